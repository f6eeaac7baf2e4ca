# Finds the optional CUDA pieces that tests and benchmarks use. utils/setup
# installs them in the folder searched here.

find_path(PTXFOLD_CUDA_PATH bin/nvdisasm
  HINTS "${PTXFOLD_TOOLS}/cuda" ENV CUDA_PATH PATHS /usr/local/cuda
  NO_DEFAULT_PATH
  DOC "CUDA toolkit with bin, include, lib64 and nvvm")
find_program(PTXFOLD_PTXAS32 ptxas
  HINTS "${PTXFOLD_TOOLS}/cuda-12.0/bin" NO_DEFAULT_PATH
  DOC "A ptxas that still takes 32-bit modules (12.0 or older)")
find_program(PTXFOLD_PTXAS13 ptxas
  HINTS "${PTXFOLD_TOOLS}/cuda-13.0/bin" NO_DEFAULT_PATH
  DOC "The ptxas of CUDA 13, with its nvdisasm beside it")
find_path(PTXFOLD_CUDA13_PATH nvvm/bin/cicc
  HINTS "${PTXFOLD_TOOLS}/cuda-13.0" NO_DEFAULT_PATH
  DOC "A whole CUDA 13 toolkit")
find_path(PTXFOLD_CUTLASS_INCLUDE cutlass/cutlass.h
  HINTS "${PTXFOLD_TOOLS}/cutlass/include" NO_DEFAULT_PATH
  DOC "CUTLASS headers")
find_program(PTXFOLD_TRITON_PYTHON python
  HINTS "${PTXFOLD_TOOLS}/triton/bin" NO_DEFAULT_PATH
  DOC "A Python that has Triton and NumPy")
find_program(PTXFOLD_PYTORCH_PYTHON python
  HINTS "${PTXFOLD_TOOLS}/pytorch/bin" NO_DEFAULT_PATH
  DOC "A Python that has PyTorch and Triton")
