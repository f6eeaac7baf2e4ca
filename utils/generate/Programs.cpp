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
#include "AddressProgram.h"
#include "CounterProgram.h"
#include "ExpressionProgram.h"
#include "LoopProgram.h"
#include "SASSKernel.h"
#include "TeamProgram.h"
#include "TwinProgram.h"
#include "ValueProgram.h"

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
  if (Kind == Mode::Mixed)
    Kind = Seed % 5 == 0    ? Mode::Values
           : Seed % 10 == 3 ? Mode::Expressions
           : Seed % 10 == 9 ? Mode::Counters
           : Seed % 10 == 7 ? Mode::Loops
           : Seed % 10 == 1 ? Mode::Teams
                            : Mode::Addresses;
  Random R(Seed);
  bool Narrow = R.chance(20) && Kind != Mode::Twins,
       ShortPointers = !Narrow && R.chance(25);
  Triple Target(Narrow ? "nvptx-nvidia-cuda" : "nvptx64-nvidia-cuda");
  auto M = std::make_unique<Module>("seed " + std::to_string(Seed), Context);
  M->setTargetTriple(Target);
  M->setDataLayout(Target.computeDataLayout(ShortPointers ? "shortptr" : ""));

  Settings S;
  S.CPU = Narrow
              ? R.pick({"sm_52", "sm_70", "sm_80"})
              : R.pick({"sm_52", "sm_70", "sm_80", "sm_90", "sm_90", "sm_120"});
  S.OptLevel = R.pick({0, 2, 2, 2, 3, 3, 3, 3});
  // InstCombine makes most of the shapes that real expressions have, and only
  // inferred attributes let a by-value parameter be lent without a copy.
  S.OptimizeIR = S.OptLevel == 3 && R.chance(Kind == Mode::Addresses ? 10 : 50);
  S.OwnPasses = !S.OptimizeIR && (Kind == Mode::Counters || Seed % 3 == 1);
  S.SymbolInRegister = R.chance(30);
  if (Kind == Mode::Twins) {
    S.OptLevel = 3;
    S.OwnPasses = false;
    emitTwinProgram(*M, S, R);
    return M;
  }
  if (Kind == Mode::Teams) {
    // The middle end does most of the moving of accesses.
    S.OptimizeIR = R.chance(80);
    S.OwnPasses = false;
    S.Block[0] = R.pick({2, 4, 5, 33});
    S.Grid[0] = 3;
    emitTeamProgram(*M, S, R);
    return M;
  }
  if (Kind == Mode::Addresses)
    chooseLaunch(R, S);
  else
    S.Block[0] = Kind == Mode::Expressions ? 32 : 2;

  ProgramBuilder B(R, *M, S);
  if (Kind == Mode::Addresses)
    AddressProgram(B).emit();
  else if (Kind == Mode::Values)
    ValueProgram(B).emit();
  else if (Kind == Mode::Loops)
    emitLoopProgram(B);
  else if (Kind == Mode::Counters)
    emitCounterProgram(B);
  else
    emitExpressionProgram(B);
  B.finish();
  return M;
}

std::unique_ptr<Module>
generate::generateExpressionKernels(uint64_t FirstSeed, unsigned Count,
                                    LLVMContext &Context) {
  Triple Target("nvptx64-nvidia-cuda");
  auto M = std::make_unique<Module>("expressions", Context);
  M->setTargetTriple(Target);
  M->setDataLayout(Target.computeDataLayout());
  for (uint64_t Seed = FirstSeed; Seed != FirstSeed + Count; ++Seed) {
    Random R(Seed);
    addSASSKernel(*M, "e" + Twine(Seed), R);
  }
  return M;
}
