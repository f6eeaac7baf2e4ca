//===- Programs.cpp - The program of a seed -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses the target, the compiler's flags and the launch.
//
//===----------------------------------------------------------------------===//

#include "Programs.h"
#include "ProgramBuilder.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static void chooseLaunch(Random &R, Settings &S) {
  // Large blocks and grids bring the special registers to their limits.
  S.Block = R.chance(6) ? R.pick<Extent>({{1024, 1, 1},
                                          {1024, 1, 1},
                                          {1, 1024, 1},
                                          {1, 1, 64},
                                          {32, 1, 1},
                                          {64, 2, 2}})
                        : R.pick<Extent>({{1, 1, 1},
                                          {1, 1, 1},
                                          {2, 1, 1},
                                          {3, 1, 1},
                                          {4, 1, 1},
                                          {4, 1, 1},
                                          {2, 2, 1},
                                          {1, 2, 2}});
  S.Grid = R.pick<Extent>({{3, 2, 2}, {INT32_MAX, UINT16_MAX, UINT16_MAX}});
  for (auto [Index, Size] : zip(S.BlockIndex, S.Grid))
    Index = R.chance(75) ? Size - 1 : R.below(2);
}

std::unique_ptr<Module> generate::generateProgram(uint64_t Seed, Mode Kind,
                                                  LLVMContext &Context) {
  bool OfValues =
      Kind == Mode::Values || (Kind == Mode::Mixed && Seed % 5 == 0);
  Random R(Seed);
  bool Narrow = R.chance(20), ShortPointers = !Narrow && R.chance(25);
  Triple Target(Narrow ? "nvptx-nvidia-cuda" : "nvptx64-nvidia-cuda");
  auto M = std::make_unique<Module>("seed " + std::to_string(Seed), Context);
  M->setTargetTriple(Target);
  M->setDataLayout(Target.computeDataLayout(ShortPointers ? "shortptr" : ""));

  Settings S;
  S.CPU = Narrow
              ? R.pick({"sm_52", "sm_70", "sm_80"})
              : R.pick({"sm_52", "sm_70", "sm_80", "sm_90", "sm_90", "sm_120"});
  S.OptLevel = R.pick({0, 2, 2, 2, 3, 3, 3, 3});
  S.OptimizeIR = S.OptLevel == 3 && R.chance(10);
  S.SymbolInRegister = R.chance(30);
  if (OfValues)
    S.Block = {2, 1, 1};
  else
    chooseLaunch(R, S);

  ProgramBuilder B(R, *M, S);
  OfValues ? emitValueProgram(B) : emitAddressProgram(B);
  B.finish();
  return M;
}
