//===- IntrinsicTable.cpp - Queries on the intrinsic table ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the table's rows against calls in the IR.
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/IntrinsicTable.h"
#include "Intrinsics/Requirement.h"
#include "Intrinsics/Template.h"
#include "Support/AddressSpaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
struct SpecificForm {
  Intrinsic::ID Generic;
  uint8_t Space;
  Intrinsic::ID Specific;
};

#define GET_IntrinsicRows_IMPL
#define GET_SpecificForms_IMPL
#include "NVVMIntrinsics.inc"
} // namespace

const IntrinsicRow *ptxfold::lookupIntrinsic(Intrinsic::ID ID) {
  return findRow(ID);
}

static EVT valueTypeOf(Type *Ty, const DataLayout &DL) {
  if (Ty->isPtrOrPtrVectorTy())
    Ty = DL.getIntPtrType(Ty);
  return EVT::getEVT(Ty, /*HandleUnknown=*/true);
}

/// The argument that is, or holds, a template's operand number \p Operand.
static const Use &argumentFor(const CallBase &Call, unsigned Operand) {
  for (const Use &Argument : Call.args()) {
    unsigned Count =
        countRegisters(valueTypeOf(Argument->getType(), Call.getDataLayout()));
    if (Operand < Count)
      return Argument;
    Operand -= Count;
  }
  llvm_unreachable("a template names an operand that the call lacks");
}

static std::string labelFor(const CallBase &Call,
                            const TemplateChoice &Choice) {
  const DataLayout &DL = Call.getDataLayout();
  const Value *Argument = argumentFor(Call, Choice.Operand);
  switch (Choice.Key) {
  case TemplateChoice::ByFlag:
    return utostr(cast<ConstantInt>(Argument)->getZExtValue());
  case TemplateChoice::ByType:
    return valueTypeOf(Argument->getType(), DL).getEVTString();
  case TemplateChoice::BySpace:
    return spaceLabel(Argument->getType()->getPointerAddressSpace());
  case TemplateChoice::ByBytes:
    return utostr(DL.getTypeStoreSize(Call.getType()).getKnownMinValue());
  case TemplateChoice::ByMode:
    return textureModeLabel(Call.getModule()->getTargetTriple()).str();
  case TemplateChoice::BySubtarget:
    break;
  }
  llvm_unreachable("the call does not know the subtarget");
}

static std::string explainMisfit(const CallBase &Call,
                                 const TemplateChoice &Choice) {
  SmallVector<StringRef> Labels;
  for (const TemplateChoice::Alternative &Alternative : Choice.Alternatives)
    Alternative.Labels.split(Labels, ',');
  std::string Allowed = Labels.pop_back_val().str();
  if (!Labels.empty())
    Allowed = join(Labels, ", ") + " or " + Allowed;

  std::string Given = labelFor(Call, Choice);
  if (Choice.Key == TemplateChoice::ByBytes)
    return formatv("needs a result of {0} bytes, not {1}", Allowed, Given);
  if (Choice.Key == TemplateChoice::ByMode)
    return formatv("needs the {0} texture mode; the nvcl triple has the "
                   "independent one, and all others the unified",
                   Allowed);
  StringRef Verb = Choice.Key == TemplateChoice::ByFlag   ? "be"
                   : Choice.Key == TemplateChoice::ByType ? "have type"
                                                          : "point into space";
  return formatv("needs argument {0} to {1} {2}, not {3}",
                 argumentFor(Call, Choice.Operand).getOperandNo() + 1, Verb,
                 Allowed, Given);
}

std::optional<std::string>
ptxfold::whyUnavailable(const CallBase &Call, const SubtargetDesc &Target) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->getName().starts_with("llvm.nvvm."))
    return std::nullopt;
  if (!Callee->getIntrinsicID())
    return "is not an intrinsic that LLVM knows";
  const IntrinsicRow *Row = lookupIntrinsic(Callee->getIntrinsicID());
  if (!Row)
    return "has no PTX instruction";

  // A form's requirement is stricter than its row's, so it is reported first.
  std::optional<std::string> Reason;
  walkTemplate(
      Row->Template,
      [&](const TemplatePiece &Piece) {
        if (Piece.Kind == TemplatePiece::Needs && !Reason)
          Reason = whyNotMet(Piece.Text, Target);
      },
      [&](const TemplateChoice &Choice) {
        if (Choice.Key == TemplateChoice::BySubtarget)
          return Choice.find(Target);
        std::optional<unsigned> Chosen = Choice.find(labelFor(Call, Choice));
        if (!Chosen)
          Reason = explainMisfit(Call, Choice);
        return Chosen;
      });
  return Reason ? Reason : whyNotMet(Row->Needs, Target);
}

// Addresses and choices by space are never nested in a choice, so the two walks
// below may take any alternative.

SmallVector<unsigned, 3> ptxfold::addressArguments(const CallBase &Call) {
  SmallVector<unsigned, 3> Arguments;
  if (const IntrinsicRow *Row = lookupIntrinsic(Call.getIntrinsicID()))
    walkTemplate(
        Row->Template,
        [&](const TemplatePiece &Piece) {
          if (Piece.Kind == TemplatePiece::Address)
            Arguments.push_back(argumentFor(Call, Piece.Number).getOperandNo());
        },
        [](const TemplateChoice &) { return 0; });
  return Arguments;
}

/// The choice that an intrinsic with an overloaded pointer makes by its space.
static std::optional<TemplateChoice> findChoiceBySpace(Intrinsic::ID ID) {
  std::optional<TemplateChoice> Found;
  if (const IntrinsicRow *Row = lookupIntrinsic(ID))
    walkTemplate(
        Row->Template, [](const TemplatePiece &) {},
        [&](const TemplateChoice &Choice) {
          if (Choice.Key == TemplateChoice::BySpace)
            Found = Choice;
          return 0;
        });
  return Found;
}

bool ptxfold::isOverloadedOnSpace(Intrinsic::ID ID) {
  return findChoiceBySpace(ID).has_value();
}

bool ptxfold::isFloatArithmetic(Intrinsic::ID ID) {
  static constexpr StringLiteral Families[] = {
      "add.",   "ceil.",     "cos.", "d2",     "div.",  "ex2.",
      "f2",     "fabs",      "ff2",  "floor.", "fma.",  "fmax.",
      "fmin.",  "lg2.",      "mul.", "neg.",   "rcp.",  "round.",
      "rsqrt.", "saturate.", "sin.", "sqrt.",  "trunc."};
  StringRef Name = Intrinsic::getBaseName(ID).drop_front(strlen("llvm.nvvm."));
  // These return the words of a double, or the sign of an ignored NaN.
  return ID != Intrinsic::nvvm_d2i_hi && ID != Intrinsic::nvvm_d2i_lo &&
         !Name.contains("xorsign") && any_of(Families, [&](StringRef Family) {
           return Name.starts_with(Family);
         });
}

std::optional<unsigned> ptxfold::spaceTestedBy(Intrinsic::ID ID) {
  switch (ID) {
  case Intrinsic::nvvm_isspacep_const:
    return Space::Const;
  case Intrinsic::nvvm_isspacep_global:
    return Space::Global;
  case Intrinsic::nvvm_isspacep_local:
    return Space::Local;
  case Intrinsic::nvvm_isspacep_shared:
    return Space::Shared;
  case Intrinsic::nvvm_isspacep_shared_cluster:
    return Space::SharedCluster;
  default:
    return std::nullopt;
  }
}

/// Whether every address of the space \p AS lies in the window of \p Tested, or
/// none does.
static std::optional<bool> liesIn(unsigned AS, unsigned Tested) {
  // A CTA's shared memory is a part of its cluster's. Where a parameter is
  // depends on whether a kernel received it.
  if (AS == Space::Shared && Tested == Space::SharedCluster)
    return true;
  if ((AS == Space::SharedCluster && Tested == Space::Shared) ||
      AS == Space::Param || spaceQualifier(AS).empty())
    return std::nullopt;
  return AS == Tested;
}

bool ptxfold::collectGenericPointerArguments(Intrinsic::ID ID,
                                             SmallVectorImpl<int> &Arguments) {
  if (!spaceTestedBy(ID) && !isOverloadedOnSpace(ID) &&
      findSpecificForms(ID).empty())
    return false;
  // In each of these the pointer comes first.
  Arguments.push_back(0);
  return true;
}

static Function *declareForPointer(IntrinsicInst &Call, Type *PointerTy) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  unsigned AS = PointerTy->getPointerAddressSpace();
  for (const SpecificForm &Form : findSpecificForms(ID))
    if (Form.Space == AS)
      return Intrinsic::getOrInsertDeclaration(Call.getModule(), Form.Specific);

  std::optional<TemplateChoice> Choice = findChoiceBySpace(ID);
  if (!Choice || !Choice->find(spaceLabel(AS)))
    return nullptr;
  SmallVector<Type *> Parameters(Call.getFunctionType()->params());
  Parameters[0] = PointerTy;
  return Intrinsic::getOrInsertDeclaration(Call.getModule(), ID, Call.getType(),
                                           Parameters);
}

Value *ptxfold::rewriteWithSpecificPointer(IntrinsicInst &Call, Value *Generic,
                                           Value *Specific) {
  if (Call.arg_empty() || Call.getArgOperand(0) != Generic)
    return nullptr;

  if (std::optional<unsigned> Tested = spaceTestedBy(Call.getIntrinsicID())) {
    std::optional<bool> Answer =
        liesIn(Specific->getType()->getPointerAddressSpace(), *Tested);
    return Answer ? ConstantInt::getBool(Call.getType(), *Answer) : nullptr;
  }

  Function *Callee = declareForPointer(Call, Specific->getType());
  if (!Callee)
    return nullptr;
  Call.setArgOperand(0, Specific);
  Call.setCalledFunction(Callee);
  // Zero is a valid address in shared and local memory.
  Call.removeParamAttr(0, Attribute::NonNull);
  return &Call;
}
