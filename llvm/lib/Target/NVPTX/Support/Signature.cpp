//===- Signature.cpp - How values cross a call ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Signature.h"
#include "Support/AddressSpaces.h"
#include "Support/StockOptions.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr char ParameterAttribute[] = "ptxfold-parameter";

static Align naturalAlignment(Type *Ty, const DataLayout &DL) {
  return std::min(DL.getABITypeAlign(Ty), Align(128)); // The most ptxas takes.
}

static ParamSlot slotFor(Type *Ty, AttributeSet Attrs, bool InKernel,
                         const DataLayout &DL) {
  if (Type *Pointee = Attrs.getByValType()) {
    Align Alignment = std::max(naturalAlignment(Pointee, DL),
                               Attrs.getAlignment().valueOrOne());
    if (InKernel)
      Alignment = std::max(Alignment, Attrs.getStackAlignment().valueOrOne());
    else if (stockFlag("nvptx-force-min-byval-param-align"))
      Alignment = std::max(Alignment, Align(4));
    return {DL.getTypeAllocSize(Pointee), Alignment, false};
  }
  if (!Ty->isSized())
    return {};

  uint64_t Size = DL.getTypeAllocSize(Ty);
  if ((Ty->isIntOrPtrTy() && Size <= 8) || Ty->isFloatTy() ||
      Ty->isDoubleTy()) {
    if (!InKernel)
      Size = std::max<uint64_t>(Size, 4);
    return {Size, Align(Size), true};
  }
  return {Size, Attrs.getStackAlignment().value_or(naturalAlignment(Ty, DL)),
          false};
}

bool ptxfold::isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::PTX_Kernel;
}

Signature::Signature(const Function &F) {
  const DataLayout &DL = F.getDataLayout();
  AttributeList Attrs = F.getAttributes();
  Result = slotFor(F.getReturnType(), Attrs.getRetAttrs(), false, DL);
  for (const Argument &Arg : F.args())
    Params.push_back(slotFor(Arg.getType(), Attrs.getParamAttrs(Arg.getArgNo()),
                             isKernel(F), DL));
  // A launch passes its arguments by position, so an empty one needs a slot
  // too, and PTX has no empty arrays.
  if (isKernel(F))
    for (ParamSlot &Slot : Params)
      Slot.Size = std::max<uint64_t>(Slot.Size, 1);
}

Signature::Signature(const CallBase &Call) {
  if (const GlobalValue *Callee = directCallee(Call)) {
    *this = Signature(*cast<Function>(Callee->getAliaseeObject()));
    return;
  }
  const DataLayout &DL = Call.getDataLayout();
  AttributeList Attrs = Call.getAttributes();
  Result = slotFor(Call.getType(), Attrs.getRetAttrs(), false, DL);
  for (auto [Index, Arg] : enumerate(Call.args()))
    Params.push_back(
        slotFor(Arg->getType(), Attrs.getParamAttrs(Index), false, DL));

  // NVVM IR's spelling of alignstack: (position << 16 | alignment), where the
  // result has position 0.
  const MDNode *Alignments = Call.getMetadata("callalign");
  if (!Alignments)
    return;
  for (const MDOperand &Entry : Alignments->operands()) {
    auto *Packed = mdconst::dyn_extract_or_null<ConstantInt>(Entry);
    uint64_t Position = Packed ? Packed->getLimitedValue() >> 16 : 0;
    uint64_t Bytes = Packed ? Packed->getLimitedValue() & 0xffff : 0;
    if (Position > Params.size() || !isPowerOf2_64(Bytes))
      continue;
    ParamSlot &Slot = Position ? Params[Position - 1] : Result;
    if (!Slot.IsScalar)
      Slot.Alignment = Align(Bytes);
  }
}

const GlobalValue *ptxfold::directCallee(const CallBase &Call) {
  auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  auto *F =
      Callee ? dyn_cast_or_null<Function>(Callee->getAliaseeObject()) : nullptr;
  if (!F || F->getFunctionType() != Call.getFunctionType())
    return nullptr;
  for (unsigned I = 0; I != F->arg_size(); ++I)
    if (Call.isByValArgument(I) != F->hasParamAttribute(I, Attribute::ByVal))
      return nullptr;
  return Callee;
}

std::string ptxfold::parameterName(const Function &F, unsigned Index) {
  return (F.getName() + "_param_" + Twine(Index)).str();
}

GlobalVariable *ptxfold::createParameterVariable(Argument &Arg) {
  Function &F = *Arg.getParent();
  std::string Name = parameterName(F, Arg.getArgNo());
  auto *GV = new GlobalVariable(
      *F.getParent(),
      Arg.hasByValAttr() ? Arg.getParamByValType() : Arg.getType(),
      /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr, Name, nullptr,
      GlobalValue::NotThreadLocal, Space::Param);
  GV->setAlignment(Signature(F).Params[Arg.getArgNo()].Alignment);
  // The module may have had a global of that name.
  GV->addAttribute(ParameterAttribute, Name);
  return GV;
}

StringRef ptxfold::parameterNameOf(const GlobalValue &GV) {
  auto *Variable = dyn_cast<GlobalVariable>(&GV);
  if (!Variable || Variable->getAddressSpace() != Space::Param)
    return "";
  return Variable->getAttribute(ParameterAttribute).getValueAsString();
}
