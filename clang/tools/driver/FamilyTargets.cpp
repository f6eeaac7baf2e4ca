//===- FamilyTargets.cpp - sm_120f and the like in clang ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang 22 rejects family targets, although LLVM has them. The launcher gives
// clang the architecture's target instead, which has all of the family's
// instructions: sm_120a for sm_120f. This plugin, which is loaded after
// PTXFold, changes the name back when clang creates its target machine.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/TargetRegistry.h"
#include <cstdlib>

using namespace llvm;

static Target Wrapped;

static TargetMachine *createMachine(const Target &, const Triple &TT,
                                    StringRef CPU, StringRef Features,
                                    const TargetOptions &Options,
                                    std::optional<Reloc::Model> RM,
                                    std::optional<CodeModel::Model> CM,
                                    CodeGenOptLevel Level, bool JIT) {
  StringRef Families = std::getenv("PTXFOLD_FAMILY_TARGETS");
  for (StringRef Family : split(Families, ' '))
    if (!Family.empty() && CPU == Family.drop_back().str() + "a")
      CPU = Family;
  return Wrapped.createTargetMachine(TT, CPU, Features, Options, RM, CM, Level,
                                     JIT);
}

__attribute__((constructor)) static void wrapTarget() {
  std::string Ignored;
  const Target *NVPTX =
      TargetRegistry::lookupTarget(Triple("nvptx64-nvidia-cuda"), Ignored);
  Wrapped = *NVPTX;
  TargetRegistry::RegisterTargetMachine(const_cast<Target &>(*NVPTX),
                                        createMachine);
}
