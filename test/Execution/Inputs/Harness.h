//===- Harness.h - The two halves of an execution test ----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An execution test is one file that is compiled twice. CUDA compilers see its
// kernels. The host compiler sees a REFERENCE for each kernel (see
// utils/harness/Trial.h), and links them with the harness into a program:
//
//   check FILE.ptx... [--gpu]
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H
#define PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__

#define KERNEL extern "C" __global__ void

#else

#include "Trial.h"

using namespace ptxfold::harness;
using ptxfold::Dim3;

#endif

#endif // PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H
