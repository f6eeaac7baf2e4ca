//===- CheckTypes.cpp - Types that cannot be compiled ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reports the types that PTX lacks, and the calls to intrinsics whose types
// have no meaning, which LLVM's verifier often accepts:
//
//   call i32 @llvm.fptosi.sat(<4 x float> %x)
//
// The expansions of intrinsics rely on this check.
//
//===----------------------------------------------------------------------===//

#include "Legalize/Legalize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Why \p Ty cannot be compiled; empty if it can.
static StringRef checkType(Type *Ty) {
  if (Ty->isScalableTy())
    return "PTX has no scalable vectors";
  if (Ty->isX86_FP80Ty() || Ty->isPPC_FP128Ty() || Ty->isX86_AMXTy() ||
      Ty->isTargetExtTy())
    return "a value has a type of another target";
  for (Type *Part : Ty->subtypes())
    if (StringRef Why = checkType(Part); !Why.empty())
      return Why;
  return "";
}

/// A letter for each result of an intrinsic, then for its first arguments:
///
///   i f p     an integer, a floating-point number, a pointer
///   I F P     the same or a vector of them; all of these have as many lanes
///   A B       the same with any lanes, and with lanes that have no padding
///   .         anything, or no result
static StringRef patternOf(Intrinsic::ID ID) {
  switch (ID) {
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
  case Intrinsic::llrint:
  case Intrinsic::llround:
  case Intrinsic::lrint:
  case Intrinsic::lround:
  case Intrinsic::is_fpclass:
  case Intrinsic::vp_fcmp:
  case Intrinsic::vp_is_fpclass:
  case Intrinsic::vp_llrint:
  case Intrinsic::vp_lrint:
    return "IF";
  case Intrinsic::convert_to_fp16:
    return ".f";
  case Intrinsic::fptrunc_round:
    return "FF";
  case Intrinsic::frexp:
    return "FI";
  case Intrinsic::ldexp:
    return "F.I";
  case Intrinsic::powi:
    return "F.i";
  case Intrinsic::experimental_cttz_elts:
  case Intrinsic::vp_cttz_elts:
    return "iI";
  case Intrinsic::experimental_get_vector_length:
    return ".i";
  case Intrinsic::convert_from_fp16:
  case Intrinsic::vector_reduce_fmaximum:
  case Intrinsic::vector_reduce_fminimum:
    return "f";
  case Intrinsic::get_active_lane_mask:
    return "Ii";
  case Intrinsic::loop_dependence_raw_mask:
  case Intrinsic::loop_dependence_war_mask:
  case Intrinsic::vector_partial_reduce_add:
    return "I";
  case Intrinsic::objectsize:
    return "i";
  case Intrinsic::experimental_vector_histogram_add:
  case Intrinsic::experimental_vector_histogram_uadd_sat:
  case Intrinsic::experimental_vector_histogram_umax:
  case Intrinsic::experimental_vector_histogram_umin:
    return ".Pi";
  case Intrinsic::masked_gather:
  case Intrinsic::vp_gather:
    return "AP";
  case Intrinsic::masked_scatter:
  case Intrinsic::vp_scatter:
    return ".AP";
  case Intrinsic::masked_load:
  case Intrinsic::vp_load:
  case Intrinsic::vp_load_ff:
    return "B";
  case Intrinsic::masked_store:
  case Intrinsic::vp_store:
    return ".B";
  case Intrinsic::experimental_vp_strided_load:
  case Intrinsic::load_relative:
  case Intrinsic::matrix_column_major_load:
    return "..i";
  case Intrinsic::experimental_vp_strided_store:
  case Intrinsic::matrix_column_major_store:
  case Intrinsic::experimental_memset_pattern:
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    return "...i";
  case Intrinsic::vector_partial_reduce_fadd:
    return "F";
  default:
    return "";
  }
}

static bool fits(Type *Ty, char Letter, const DataLayout &DL) {
  Type *Lane = isUpper(Letter) ? Ty->getScalarType() : Ty;
  switch (toLower(Letter)) {
  case 'i':
    return Lane->isIntegerTy();
  case 'f':
    return Lane->isFloatingPointTy();
  case 'p':
    return Lane->isPointerTy();
  case 'b':
    return DL.getTypeSizeInBits(Lane) == DL.getTypeAllocSizeInBits(Lane);
  default:
    return true;
  }
}

static bool matchesPattern(const IntrinsicInst &Call) {
  SmallVector<Type *> Types = {Call.getType()};
  if (Call.getType()->isStructTy())
    Types.assign(Call.getType()->subtypes());
  append_range(Types, Call.getFunctionType()->params());
  SmallVector<unsigned> Lanes;
  for (auto [Letter, Ty] : zip(patternOf(Call.getIntrinsicID()), Types)) {
    if (!fits(Ty, Letter, Call.getDataLayout()))
      return false;
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty); isUpper(Letter))
      Lanes.push_back(Vector ? Vector->getNumElements() : 0);
  }
  if (Call.getIntrinsicID() == Intrinsic::vector_partial_reduce_add ||
      Call.getIntrinsicID() == Intrinsic::vector_partial_reduce_fadd)
    return Types[0]->isVectorTy() && Types[2]->isVectorTy() &&
           Types[0]->getScalarType() == Types[2]->getScalarType();
  return all_equal(Lanes);
}

/// A predicated operation takes the types that the plain one does.
static bool matchesPlainOperation(const VPIntrinsic &Call) {
  std::optional<unsigned> Opcode = Call.getFunctionalOpcode();
  if (Opcode &&
      (Instruction::isBinaryOp(*Opcode) || Instruction::isUnaryOp(*Opcode)))
    return is_contained(
               std::initializer_list<unsigned>{
                   Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                   Instruction::FDiv, Instruction::FRem, Instruction::FNeg},
               *Opcode)
               ? Call.getType()->isFPOrFPVectorTy()
               : Call.getType()->isIntOrIntVectorTy();
  if (Opcode == Instruction::ICmp)
    return !Call.getArgOperand(0)->getType()->isFPOrFPVectorTy();
  std::optional<Intrinsic::ID> Plain = Call.getFunctionalIntrinsicID();
  if (!Plain || !patternOf(Call.getIntrinsicID()).empty())
    return true;
  if (isa<VPReductionIntrinsic>(Call))
    return Intrinsic::getBaseName(*Plain).starts_with("llvm.vector.reduce.f")
               ? Call.getType()->isFloatingPointTy()
               : Call.getType()->isIntegerTy();
  if (*Plain == Intrinsic::bswap && Call.getType()->getScalarSizeInBits() % 16)
    return false;
  SmallVector<Type *> Overloads;
  return Intrinsic::getIntrinsicSignature(
      *Plain,
      FunctionType::get(Call.getType(),
                        Call.getFunctionType()->params().drop_back(2), false),
      Overloads);
}

static std::string checkTypesOf(const Instruction &I) {
  SmallVector<Type *, 8> Types = {I.getType()};
  for (const Value *Operand : I.operands())
    Types.push_back(Operand->getType());
  if (auto *Alloca = dyn_cast<AllocaInst>(&I);
      Alloca && Alloca->getAllocatedType()->isScalableTy())
    Types.push_back(Alloca->getAllocatedType());
  for (Type *Ty : Types)
    if (StringRef Why = checkType(Ty); !Why.empty())
      return Why.str();

  auto *Call = dyn_cast<IntrinsicInst>(&I);
  auto *Predicated = dyn_cast<VPIntrinsic>(&I);
  if (!Call || (matchesPattern(*Call) &&
                (!Predicated || matchesPlainOperation(*Predicated))))
    return "";
  return Call->getCalledFunction()->getName().str() +
         " is not supported at these types";
}

static bool hasOnlyValidTypes(const Function &F) {
  std::string Previous;
  auto Report = [&](StringRef Why, const DiagnosticLocation &Where) {
    if (!Why.empty() && Why != std::exchange(Previous, Why))
      F.getContext().diagnose(DiagnosticInfoUnsupported(F, Why, Where));
  };
  Report(checkType(F.getFunctionType()), F.getSubprogram());
  for (const Instruction &I : instructions(F))
    Report(checkTypesOf(I), I.getDebugLoc());
  return Previous.empty();
}

bool ptxfold::checkTypes(Function &F) {
  if (hasOnlyValidTypes(F))
    return false;
  F.deleteBody();
  return true;
}
