//===- SubtargetDesc.cpp - The GPU and the PTX version compiled for -------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/SubtargetDesc.h"
#include "PTXFold/GPUs.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<unsigned> LeastPTXVersion(
    "ptxfold-ptx-version", cl::value_desc("92"),
    cl::desc("Write at least this PTX version, even if LLVM does not know it"));

/// The PTX version that introduced the subtarget's name.
static unsigned firstPTXVersion(const SubtargetDesc &C) {
  unsigned Version = C.Suffix == SubtargetDesc::Family         ? 88
                     : C.Suffix == SubtargetDesc::Architecture ? 80
                                                               : 32;
  return std::max(Version, GPULimits::of(C.SM).FirstPTX);
}

Expected<SubtargetDesc>
SubtargetDesc::describedBy(const MCSubtargetInfo &Stock) {
  StringRef Name = Stock.getCPU();
  if (Name.empty() || Name == "generic" || Name == "help")
    Name = "sm_30";
  if (!Stock.isCPUStringValid(Name))
    return createStringError("unknown GPU '" + Name +
                             "'; -mcpu=help lists them");

  SubtargetDesc Result;
  Result.Suffix = Name.consume_back("a")   ? Architecture
                  : Name.consume_back("f") ? Family
                                           : Portable;
  Name.drop_front(strlen("sm_")).getAsInteger(10, Result.SM);
  Result.PTX = std::max<unsigned>(firstPTXVersion(Result), LeastPTXVersion);
  for (const SubtargetFeatureKV &Feature :
       Stock.getEnabledProcessorFeatures()) {
    StringRef Key = Feature.Key;
    unsigned Version = 0;
    if (Key.consume_front("ptx") && !Key.getAsInteger(10, Version))
      Result.PTX = std::max(Result.PTX, Version);
  }
  return Result;
}

std::string SubtargetDesc::name() const {
  std::string Name = "sm_" + std::to_string(SM);
  if (Suffix != Portable)
    Name += Suffix == Family ? 'f' : 'a';
  return Name;
}
