//===- IntrinsicSelector.cpp - NVVM intrinsics in the DAG -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every intrinsic becomes one of six instructions, which differ only in what
// machine passes may do with them. IntrinsicPrinter.cpp gives their operands.
//
//===----------------------------------------------------------------------===//

#include "Lowering/IntrinsicSelector.h"
#include "Intrinsics/IntrinsicTable.h"
#include "Intrinsics/Template.h"
#include "Lowering/AddressMatcher.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Target/TargetMachine.h"
#include <array>

using namespace llvm;
using namespace llvm::ptxfold;

static bool hasChain(const SDNode *N) {
  return N->getOpcode() != ISD::INTRINSIC_WO_CHAIN;
}

static Intrinsic::ID idOf(const SDNode *N) {
  return N->getConstantOperandVal(hasChain(N));
}

/// The operands of \p N after its chain and its ID.
static ArrayRef<SDUse> operandsOf(const SDNode *N) {
  return N->ops().drop_front(hasChain(N) + 1);
}

static bool isUniformLoad(Intrinsic::ID ID) {
  return ID == Intrinsic::nvvm_ldu_global_i ||
         ID == Intrinsic::nvvm_ldu_global_f ||
         ID == Intrinsic::nvvm_ldu_global_p;
}

bool ptxfold::describeIntrinsicAccess(TargetLowering::IntrinsicInfo &Info,
                                      const CallBase &Call) {
  // Without a memory operand an instruction may access anything, which is
  // accurate enough for most. Those overloaded on a space need one, because the
  // DAG records the address space nowhere else.
  if (!isOverloadedOnSpace(Call.getIntrinsicID()))
    return false;

  const Value *Pointer = Call.getArgOperand(0);
  Info.opc =
      Call.getType()->isVoidTy() ? ISD::INTRINSIC_VOID : ISD::INTRINSIC_W_CHAIN;
  if (!Call.getCalledFunction()->onlyWritesMemory())
    Info.flags |= MachineMemOperand::MOLoad;
  if (!Call.getCalledFunction()->onlyReadsMemory())
    Info.flags |= MachineMemOperand::MOStore;

  if (isUniformLoad(Call.getIntrinsicID())) {
    Info.ptrVal = Pointer;
    Info.memVT = EVT::getIntegerVT(
        Call.getContext(),
        Call.getDataLayout().getTypeStoreSizeInBits(Call.getType()));
    return true;
  }
  // A matrix has a stride, or rows at other threads' addresses.
  Info.fallbackAddressSpace = Pointer->getType()->getPointerAddressSpace();
  Info.memVT = MVT::i8;
  Info.size = MemoryLocation::UnknownSize;
  return true;
}

//===----------------------------------------------------------------------===//
// Legal types
//===----------------------------------------------------------------------===//

/// Loads the bits of \p Load's value into integer registers.
static SDValue legalizeUniformLoad(MemSDNode *Load, SelectionDAG &DAG) {
  EVT VT = Load->getValueType(0);
  if (VT == MVT::i16 || VT == MVT::i32 || VT == MVT::i64)
    return {};

  SDLoc DL(Load);
  EVT MemoryVT = Load->getMemoryVT();
  unsigned Count = countRegisters(MemoryVT);
  SmallVector<EVT, 3> Types(
      Count, MVT::getIntegerVT(std::clamp<unsigned>(
                 MemoryVT.getFixedSizeInBits(), /*lo=*/16, /*hi=*/64)));
  Types.push_back(MVT::Other);
  SDValue New = DAG.getMemIntrinsicNode(
      Load->getOpcode(), DL, DAG.getVTList(Types),
      SmallVector<SDValue, 4>(Load->ops()), MemoryVT, Load->getMemOperand());

  SDValue Bits = Count == 1 ? New
                            : DAG.getNode(ISD::BUILD_PAIR, DL, MemoryVT, New,
                                          New.getValue(1));
  EVT BitsVT = EVT::getIntegerVT(*DAG.getContext(), VT.getFixedSizeInBits());
  SDValue Value = DAG.getBitcast(VT, DAG.getAnyExtOrTrunc(Bits, DL, BitsVT));
  return DAG.getMergeValues({Value, New.getValue(Count)}, DL);
}

/// Gives each register of a wide operand or result a value of its own.
static SDValue splitWideValues(SDNode *N, SelectionDAG &DAG) {
  auto IsWide = [](SDValue V) { return countRegisters(V.getValueType()) > 1; };
  bool WideResult = IsWide(SDValue(N, 0));
  if (!WideResult && none_of(N->op_values(), IsWide))
    return {};

  SDLoc DL(N);
  SmallVector<SDValue> Operands;
  for (SDValue Operand : N->op_values()) {
    if (!IsWide(Operand)) {
      Operands.push_back(Operand);
    } else if (Operand.getValueType().isVector()) {
      DAG.ExtractVectorElements(Operand, Operands);
    } else {
      auto [Low, High] = DAG.SplitScalar(Operand, DL, MVT::i64, MVT::i64);
      Operands.append({Low, High});
    }
  }
  if (!WideResult)
    return DAG.getNode(N->getOpcode(), DL, N->getVTList(), Operands);

  // Only loads from tensor memory return a vector of words.
  EVT VT = N->getValueType(0);
  unsigned Count = VT.getVectorNumElements();
  SmallVector<EVT> Types(Count, VT.getVectorElementType());
  Types.push_back(MVT::Other);
  SDValue New = DAG.getNode(N->getOpcode(), DL, Types, Operands);
  SmallVector<SDValue> Elements;
  for (unsigned I = 0; I != Count; ++I)
    Elements.push_back(New.getValue(I));
  return DAG.getMergeValues(
      {DAG.getBuildVector(VT, DL, Elements), New.getValue(Count)}, DL);
}

/// The selector of a plain prmt that does what \p ID does with \p Control.
static std::optional<unsigned> byteSelector(Intrinsic::ID ID,
                                            unsigned Control) {
  unsigned Byte = Control % 4;
  switch (ID) {
  case Intrinsic::nvvm_prmt:
    return Control;
  case Intrinsic::nvvm_prmt_f4e:
    return 0x3210 + 0x1111 * Byte;
  case Intrinsic::nvvm_prmt_b4e:
    return std::array{0x5670, 0x6701, 0x7012, 0x0123}[Byte];
  case Intrinsic::nvvm_prmt_rc8:
    return 0x1111 * Byte;
  case Intrinsic::nvvm_prmt_ecl:
    return std::array{0x3210, 0x3211, 0x3222, 0x3333}[Byte];
  case Intrinsic::nvvm_prmt_ecr:
    return std::array{0x0000, 0x1110, 0x2210, 0x3210}[Byte];
  case Intrinsic::nvvm_prmt_rc16:
    return Byte % 2 ? 0x3232 : 0x1010;
  default:
    return std::nullopt;
  }
}

/// Neither the middle end nor ptxas folds a prmt of constants.
static SDValue foldPermutation(SDNode *N, SelectionDAG &DAG) {
  ArrayRef<SDUse> Operands = operandsOf(N);
  if (!byteSelector(idOf(N), 0) ||
      !all_of(Operands, [](SDValue V) { return isa<ConstantSDNode>(V); }))
    return {};
  auto Number = [&](unsigned I) { return Operands[I].get()->getAsZExtVal(); };
  uint64_t Bytes = Number(0) | (Operands.size() == 3 ? Number(1) << 32 : 0);
  unsigned Selector = *byteSelector(idOf(N), Number(Operands.size() - 1));

  uint32_t Result = 0;
  for (unsigned I = 0; I != 4; ++I, Selector >>= 4) {
    uint8_t Byte = Bytes >> 8 * (Selector & 7);
    bool SpreadsSign = Selector & 8;
    Result |= uint32_t(SpreadsSign ? (Byte >> 7) * 0xFF : Byte) << 8 * I;
  }
  return DAG.getConstant(Result, SDLoc(N), MVT::i32);
}

SDValue ptxfold::combineIntrinsic(SDNode *N, SelectionDAG &DAG) {
  Intrinsic::ID ID = idOf(N);
  switch (ID) {
  case Intrinsic::nvvm_sqrt_f:
    return DAG.getNode(ISD::FSQRT, SDLoc(N), MVT::f32, operandsOf(N)[0],
                       N->getFlags());
  case Intrinsic::nvvm_move_ptr:
    return SDValue(); // See revealAddresses in Selector.cpp.
  case Intrinsic::nvvm_internal_addrspace_wrap:
    return DAG.getZExtOrTrunc(operandsOf(N)[0], SDLoc(N), N->getValueType(0));
  case Intrinsic::nvvm_compiler_error:
  case Intrinsic::nvvm_compiler_warn:
    return N->getOperand(0);
  default:
    if (isUniformLoad(ID))
      return legalizeUniformLoad(cast<MemSDNode>(N), DAG);
    if (SDValue Folded = foldPermutation(N, DAG))
      return Folded;
    return lookupIntrinsic(ID) ? splitWideValues(N, DAG) : SDValue();
  }
}

//===----------------------------------------------------------------------===//
// Selection
//===----------------------------------------------------------------------===//

namespace {
/// Gathers the machine operands of one intrinsic, in its template's order.
class OperandBuilder {
public:
  OperandBuilder(SelectionDAG &DAG, SDNode *N, const SubtargetDesc &Target)
      : DAG(DAG), N(N), DL(N), Target(Target) {}

  SmallVector<SDValue, 8> build(const IntrinsicRow &Row);

private:
  void add(const TemplatePiece &Piece);
  void addNumber(unsigned Number) {
    Operands.push_back(DAG.getTargetConstant(Number, DL, MVT::i32));
  }
  std::optional<unsigned> choose(const TemplateChoice &Choice) const;
  unsigned spaceOf(unsigned Operand) const;
  SDValue asImmediate(SDValue Value) const;
  SDValue asHandle(SDValue Value) const;
  SDValue asWideBase(SDValue Base) const;

  SelectionDAG &DAG;
  SDNode *N;
  SDLoc DL;
  const SubtargetDesc &Target;
  SmallVector<SDValue, 8> Operands;
};
} // namespace

SmallVector<SDValue, 8> OperandBuilder::build(const IntrinsicRow &Row) {
  addNumber(Row.ID);
  [[maybe_unused]] bool Fits = walkTemplate(
      Row.Template, [&](const TemplatePiece &Piece) { add(Piece); },
      [&](const TemplateChoice &Choice) {
        std::optional<unsigned> Chosen = choose(Choice);
        addNumber(Chosen.value_or(0));
        return Chosen;
      });
  assert(Fits && "whyUnavailable should have rejected this call");
  if (hasChain(N))
    Operands.push_back(N->getOperand(0));
  return Operands;
}

void OperandBuilder::add(const TemplatePiece &Piece) {
  switch (Piece.Kind) {
  case TemplatePiece::Operand:
    Operands.push_back(asImmediate(operandsOf(N)[Piece.Number]));
    break;
  case TemplatePiece::Register:
    Operands.push_back(operandsOf(N)[Piece.Number]);
    break;
  case TemplatePiece::Handle:
    Operands.push_back(asHandle(operandsOf(N)[Piece.Number]));
    break;
  case TemplatePiece::Address: {
    auto [Base, Offset] =
        matchAddress(DAG, operandsOf(N)[Piece.Number], spaceOf(Piece.Number));
    if (Piece.WantsWideBase && !isNullConstant(Offset))
      Base = asWideBase(Base);
    Operands.append({Base, Offset});
    break;
  }
  default:
    break;
  }
}

std::optional<unsigned>
OperandBuilder::choose(const TemplateChoice &Choice) const {
  SDValue Operand = operandsOf(N)[Choice.Operand];
  switch (Choice.Key) {
  case TemplateChoice::ByFlag:
    return Choice.find(utostr(Operand->getAsZExtVal()));
  case TemplateChoice::ByType:
    return Choice.find(Operand.getValueType().getEVTString());
  case TemplateChoice::BySpace:
    return Choice.find(spaceLabel(spaceOf(Choice.Operand)));
  case TemplateChoice::ByBytes:
    return Choice.find(
        utostr(cast<MemSDNode>(N)->getMemoryVT().getStoreSize()));
  case TemplateChoice::ByMode:
    return Choice.find(textureModeLabel(DAG.getTarget().getTargetTriple()));
  case TemplateChoice::BySubtarget:
    return Choice.find(Target);
  }
  llvm_unreachable("unknown key");
}

unsigned OperandBuilder::spaceOf(unsigned Operand) const {
  if (auto *Access = dyn_cast<MemSDNode>(N))
    return Access->getAddressSpace();
  // No pointer follows an argument that was split, so operand and argument
  // numbers agree.
  return Intrinsic::getType(*DAG.getContext(), idOf(N))
      ->getParamType(Operand)
      ->getPointerAddressSpace();
}

/// PTX has no immediates of 16-bit floating-point types, and few instructions
/// take one for a predicate.
SDValue OperandBuilder::asImmediate(SDValue Value) const {
  EVT VT = Value.getValueType();
  // pmevent rejects a mask that is written as a negative number.
  if (Value.getOpcode() == ISD::TargetConstant && VT == MVT::i16)
    return DAG.getTargetConstant(Value->getAsZExtVal(), DL, MVT::i32);
  if (auto *Integer = dyn_cast<ConstantSDNode>(Value); Integer && VT != MVT::i1)
    return DAG.getTargetConstant(Integer->getAPIntValue(), DL, VT);
  if (auto *Real = dyn_cast<ConstantFPSDNode>(Value);
      Real && (VT == MVT::f32 || VT == MVT::f64))
    return DAG.getTargetConstantFP(Real->getValueAPF(), DL, VT);
  return Value;
}

SDValue OperandBuilder::asHandle(SDValue Value) const {
  auto MakesHandle = [](const SDNode *Node) {
    return Node->getOpcode() == ISD::INTRINSIC_WO_CHAIN &&
           idOf(Node) == Intrinsic::nvvm_texsurf_handle_internal;
  };
  const SDNode *Source = MakesHandle(N) ? N : Value.getNode();
  if (!MakesHandle(Source))
    return Value;
  auto *Symbol = dyn_cast<GlobalAddressSDNode>(operandsOf(Source)[0].get());
  return Symbol ? DAG.getTargetGlobalAddress(Symbol->getGlobal(), DL, MVT::i64)
                : Value;
}

/// With a 32-bit base, ptxas 12.9 emits an add for the offset of mbarrier,
/// stmatrix and prefetch. Extending the base costs nothing. See
/// test/Intrinsics/sass.test.
SDValue OperandBuilder::asWideBase(SDValue Base) const {
  if (Base.getValueType() != MVT::i32 ||
      isa<GlobalAddressSDNode, FrameIndexSDNode>(Base) ||
      !DAG.getTarget().getTargetTriple().isArch64Bit())
    return Base;
  return SDValue(DAG.getMachineNode(PTX::ZEXT_I64_I32, DL, MVT::i64, Base), 0);
}

static unsigned opcodeFor(const SDNode *N, const IntrinsicRow &Row,
                          LLVMContext &Context) {
  AttributeSet Attributes = Intrinsic::getFnAttributes(Context, Row.ID);
  bool Convergent =
      Row.Convergent || Attributes.hasAttribute(Attribute::Convergent);
  if (!hasChain(N))
    return Convergent ? PTX::INTRINSIC_PURE_CONVERGENT : PTX::INTRINSIC_PURE;
  // An intrinsic that neither reads nor writes has a chain only for its side
  // effects.
  MemoryEffects Effects = Attributes.getMemoryEffects();
  if (Effects.onlyReadsMemory() && !Effects.doesNotAccessMemory() &&
      Attributes.hasAttribute(Attribute::WillReturn))
    return Convergent ? PTX::INTRINSIC_LOAD_CONVERGENT : PTX::INTRINSIC_LOAD;
  return Convergent ? PTX::INTRINSIC_EFFECT_CONVERGENT : PTX::INTRINSIC_EFFECT;
}

MachineSDNode *ptxfold::selectIntrinsic(SelectionDAG &DAG, SDNode *N,
                                        const SubtargetDesc &Target) {
  const IntrinsicRow *Row = lookupIntrinsic(idOf(N));
  if (!Row)
    return nullptr;
  assert(*Row->Template && "combineIntrinsic should have replaced this");
  MachineSDNode *Selected = DAG.getMachineNode(
      opcodeFor(N, *Row, *DAG.getContext()), SDLoc(N), N->getVTList(),
      OperandBuilder(DAG, N, Target).build(*Row));
  if (auto *Access = dyn_cast<MemSDNode>(N))
    DAG.setNodeMemRefs(Selected, {Access->getMemOperand()});
  return Selected;
}
