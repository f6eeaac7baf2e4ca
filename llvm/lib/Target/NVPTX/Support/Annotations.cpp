//===- Annotations.cpp - What front ends say of kernels and data ----------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Annotations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

using Numbers = SmallVector<unsigned, 3>;

static Expected<Numbers> numbersOf(const Function &F, StringRef Attribute,
                                   unsigned AtMost) {
  Numbers Result;
  if (!F.hasFnAttribute(Attribute))
    return Result;
  StringRef Text = F.getFnAttribute(Attribute).getValueAsString();
  for (StringRef Word : split(Text, ','))
    if (Word.trim().getAsInteger(0, Result.emplace_back()) ||
        Result.size() > AtMost)
      return createStringError("the attribute \"" + Attribute + "\" takes " +
                               (AtMost == 1 ? "a number" : "1 to 3 numbers") +
                               ", not \"" + Text + "\"");
  return Result;
}

Expected<std::string> ptxfold::kernelDirectives(const Function &Kernel,
                                                const Chip &Target) {
  static constexpr struct {
    const char *Attribute;
    const char *Directive;
    unsigned AtMost;
    unsigned FirstSM;
  } Bounds[] = {{"nvvm.reqntid", ".reqntid", 3, 0},
                {"nvvm.maxntid", ".maxntid", 3, 0},
                {"nvvm.minctasm", ".minnctapersm", 1, 0},
                {"nvvm.maxnreg", ".maxnreg", 1, 0},
                {"nvvm.cluster_dim", ".reqnctapercluster", 3, 90},
                {"nvvm.maxclusterrank", ".maxclusterrank", 1, 90}};

  std::string Text;
  raw_string_ostream OS(Text);
  for (auto [Attribute, Directive, AtMost, FirstSM] : Bounds) {
    Expected<Numbers> Values = numbersOf(Kernel, Attribute, AtMost);
    if (!Values)
      return Values.takeError();
    // A cluster shape of zeros is left to the launch.
    if (Values->empty() || !Values->front() || Target.SM < FirstSM)
      continue;
    interleaveComma(*Values, OS << Directive << ' ');
    OS << '\n';
  }
  if (Target.SM < 90)
    return Text;

  bool HasShape = Kernel.hasFnAttribute("nvvm.cluster_dim");
  if (!Kernel.hasFnAttribute("nvvm.blocksareclusters"))
    return Text + (HasShape ? ".explicitcluster\n" : "");
  if (!HasShape || !Kernel.hasFnAttribute("nvvm.reqntid") || Target.PTX < 90)
    return createStringError("\"nvvm.blocksareclusters\" needs PTX 9.0, "
                             "\"nvvm.reqntid\" and \"nvvm.cluster_dim\"");
  return Text + ".blocksareclusters\n";
}

SmallVector<uint64_t, 1> ptxfold::annotations(const GlobalValue &GV,
                                              StringRef Key) {
  SmallVector<uint64_t, 1> Values;
  const NamedMDNode *All = GV.getParent()->getNamedMetadata("nvvm.annotations");
  if (!All || !GV.isUsedByMetadata())
    return Values;
  // Each is (global, key, value, key, value, ...).
  for (const MDNode *Entry : All->operands()) {
    auto *Subject =
        Entry->getNumOperands()
            ? mdconst::dyn_extract_or_null<Constant>(Entry->getOperand(0))
            : nullptr;
    if (!Subject || Subject->stripPointerCasts() != &GV)
      continue;
    for (unsigned I = 1; I + 1 < Entry->getNumOperands(); I += 2)
      if (auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(
              Entry->getOperand(I + 1));
          Value && Entry->getOperand(I).equalsStr(Key))
        Values.push_back(Value->getLimitedValue());
  }
  return Values;
}
