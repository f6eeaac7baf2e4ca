// Compiles only if PTXFold's declarations agree with CUDA's headers.

#include "Interpreter/Driver.h"
#include <cstddef>
#include <cuda.h>
#include <cuda_runtime.h>

using namespace ptxfold;

template <typename Ours, typename Theirs> constexpr bool isAlike() {
  using Mine = std::remove_cv_t<Ours>;
  using Original = std::remove_cv_t<Theirs>;
  if constexpr (std::is_pointer_v<Mine> && std::is_pointer_v<Original>)
    return isAlike<std::remove_pointer_t<Mine>,
                   std::remove_pointer_t<Original>>();
  else if constexpr (std::is_enum_v<Original>)
    return std::is_same_v<Mine, int> && sizeof(Original) == sizeof(int);
  else
    return std::is_same_v<Mine, Original>;
}

#define STANDS_FOR(Ours, Theirs)                                               \
  template <> constexpr bool isAlike<Ours, Theirs>() { return true; }
STANDS_FOR(cu::OpaqueContext, CUctx_st)
STANDS_FOR(cu::OpaqueEvent, CUevent_st)
STANDS_FOR(cu::OpaqueFunction, CUfunc_st)
STANDS_FOR(cu::OpaqueLink, CUlinkState_st)
STANDS_FOR(cu::OpaqueModule, CUmod_st)
STANDS_FOR(cu::OpaqueStream, CUstream_st)
STANDS_FOR(cu::UUID, CUuuid)
STANDS_FOR(const cu::LaunchConfig, const CUlaunchConfig)

template <typename... Ours, typename... Theirs>
constexpr bool agree(cu::EntryPoint<Ours...>, CUresult (*)(Theirs...)) {
  return (isAlike<Ours, Theirs>() && ...);
}

static_assert(!agree(cu::MemAlloc, cuMemGetInfo),
              "the check must be able to fail");

#define DRIVER_FUNCTION(Name, Symbol, ...)                                     \
  static_assert(agree(cu::Name, Symbol), #Symbol);
#define DRIVER_CONSTANT(Name, Value, Original)                                 \
  static_assert(cu::Name == Original, #Original);
#include "Interpreter/DriverAPI.def"

#define SAME_PLACE(Ours, Field, Theirs, Original)                              \
  static_assert(sizeof(cu::Ours) == sizeof(Theirs) &&                          \
                offsetof(cu::Ours, Field) == offsetof(Theirs, Original));
static_assert(sizeof(cu::UUID) == sizeof(CUuuid));
SAME_PLACE(LaunchAttribute, Kind, CUlaunchAttribute, id)
SAME_PLACE(LaunchAttribute, Values, CUlaunchAttribute, value.cooperative)
SAME_PLACE(LaunchAttribute, Values[2], CUlaunchAttribute, value.clusterDim.z)
SAME_PLACE(LaunchConfig, Grid, CUlaunchConfig, gridDimX)
SAME_PLACE(LaunchConfig, Block, CUlaunchConfig, blockDimX)
SAME_PLACE(LaunchConfig, SharedBytes, CUlaunchConfig, sharedMemBytes)
SAME_PLACE(LaunchConfig, Queue, CUlaunchConfig, hStream)
SAME_PLACE(LaunchConfig, Attributes, CUlaunchConfig, attrs)
SAME_PLACE(LaunchConfig, AttributeCount, CUlaunchConfig, numAttrs)

// The probe gives the runtime's handles to the driver.
static_assert(std::is_same_v<cudaStream_t, CUstream> &&
              std::is_same_v<cudaFunction_t, CUfunction>);
