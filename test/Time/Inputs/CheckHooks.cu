// Compiles only if each hook has the type of the runtime's function.

// clang-format off
#include "PTXFold/Probe.h"
#include "__ptxfold_nvcc_hooks.h"
// clang-format on

// The test cuts this out of a header that only nvcc's own code can include.
#include "RegisterFunction.h"

/// Several of these functions are also templates, so this picks an overload.
#define SAME_TYPE(Hook, Original)                                              \
  constexpr decltype(&ptxfold_probe::__ptxfold_##Hook) Check##Hook = Original;
SAME_TYPE(cudaLaunchKernel, cudaLaunchKernel)
SAME_TYPE(cudaLaunchKernel_ptsz, cudaLaunchKernel)
SAME_TYPE(cudaLaunchCooperativeKernel, cudaLaunchCooperativeKernel)
SAME_TYPE(cudaLaunchCooperativeKernel_ptsz, cudaLaunchCooperativeKernel)
SAME_TYPE(cudaLaunchKernelExC, cudaLaunchKernelExC)
SAME_TYPE(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC)
SAME_TYPE(cudaGetKernel, cudaGetKernel)
SAME_TYPE(__cudaRegisterFunction, __cudaRegisterFunction)
#if CUDART_VERSION >= 13000
SAME_TYPE(__cudaGetKernel, __cudaGetKernel)
SAME_TYPE(__cudaLaunchKernel, __cudaLaunchKernel)
SAME_TYPE(__cudaLaunchKernel_ptsz, __cudaLaunchKernel_ptsz)
#endif
