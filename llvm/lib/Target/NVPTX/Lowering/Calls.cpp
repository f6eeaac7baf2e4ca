//===- Calls.cpp - Arguments, calls and returns ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parameters are memory, so they are moved by ordinary loads and stores. The
// legalization of those (odd widths, packed structs) then applies to calls too:
//
//   CALL_BEGIN            {  .param .b32 param0;  .param .b32 retval0;
//   store param0             st.param.u32 [param0], %r1;
//   CALL                     call.uni (retval0), f, (param0);
//   load retval0             ld.param.u32 %r2, [retval0];
//   CALL_END              }
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "Machine/FunctionInfo.h"
#include "Support/AddressSpaces.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
/// Moves values between registers and one `.param` variable.
class Parameter {
public:
  Parameter(const PTXTargetLowering &TLI, SelectionDAG &DAG, SDLoc DL,
            const std::string &Name, ParamSlot Slot)
      : TLI(TLI), DAG(DAG), DL(std::move(DL)), Slot(Slot),
        Symbol(DAG.getTargetExternalSymbol(
            DAG.getMachineFunction().createExternalSymbolName(Name),
            TLI.getPointerTy(DAG.getDataLayout(), Space::Param))) {}

  /// Appends the parts of a value of type \p Ty to \p Values, which runs
  /// parallel to \p Ins. The loads' chains go to \p Chains.
  void load(SDValue Chain, Type *Ty, ArrayRef<ISD::InputArg> Ins,
            MachineMemOperand::Flags Flags, SmallVectorImpl<SDValue> &Values,
            SmallVectorImpl<SDValue> &Chains) const;

  /// Stores the parts at the front of \p Values, and drops them from both
  /// lists.
  void store(SDValue Chain, Type *Ty, ArrayRef<ISD::OutputArg> &Outs,
             ArrayRef<SDValue> &Values, SmallVectorImpl<SDValue> &Chains) const;

  void copyFrom(SDValue Chain, SDValue Source, MachinePointerInfo SourceInfo,
                Align SourceAlign, SmallVectorImpl<SDValue> &Chains) const;

  /// Taking a device function parameter's address moves it to local memory.
  SDValue spilledAddress(EVT PointerVT, unsigned AS) const;

private:
  struct Part {
    uint64_t Offset;
    unsigned Size;
  };
  SmallVector<Part> parts(Type *Ty) const;

  SDValue addressOf(uint64_t Offset) const {
    return DAG.getObjectPtrOffset(DL, Symbol, TypeSize::getFixed(Offset));
  }
  SDValue storeAt(SDValue Chain, SDValue Value, Part Where) const;

  const PTXTargetLowering &TLI;
  SelectionDAG &DAG;
  SDLoc DL;
  ParamSlot Slot;
  SDValue Symbol;
};
} // namespace

/// The memory type for \p Size bytes of a register of type \p VT.
static EVT memoryType(EVT VT, unsigned Size) {
  return VT.getStoreSize() > Size ? MVT::getIntegerVT(Size * 8) : VT;
}

SmallVector<Parameter::Part> Parameter::parts(Type *Ty) const {
  SmallVector<EVT> Types;
  SmallVector<uint64_t> Offsets;
  ComputeValueVTs(TLI, DAG.getDataLayout(), Ty, Types, nullptr, &Offsets, 0);
  SmallVector<Part> Result;
  for (auto [VT, Offset] : zip(Types, Offsets)) {
    auto [Register, Count, Stride] = TLI.partsOf(*DAG.getContext(), VT);
    for (unsigned I = 0; I != Count; ++I)
      Result.push_back({Offset + I * Stride, Stride});
  }
  return Result;
}

void Parameter::load(SDValue Chain, Type *Ty, ArrayRef<ISD::InputArg> Ins,
                     MachineMemOperand::Flags Flags,
                     SmallVectorImpl<SDValue> &Values,
                     SmallVectorImpl<SDValue> &Chains) const {
  for (auto [Offset, Size] : parts(Ty)) {
    const ISD::InputArg &In = Ins[Values.size()];
    ISD::LoadExtType Extension = In.Flags.isSExt()   ? ISD::SEXTLOAD
                                 : In.Flags.isZExt() ? ISD::ZEXTLOAD
                                                     : ISD::EXTLOAD;
    // A load of i1 would promise that the byte's other bits are clear.
    MVT Register = In.VT == MVT::i1 ? MVT::i16 : In.VT;
    SDValue Part = DAG.getExtLoad(
        Extension, DL, Register, Chain, addressOf(Offset),
        MachinePointerInfo(Space::Param), memoryType(Register, Size),
        commonAlignment(Slot.Alignment, Offset), Flags | KeepsItsAddress);
    Chains.push_back(Part.getValue(1));
    Values.push_back(
        In.VT == Register ? Part : DAG.getNode(ISD::TRUNCATE, DL, In.VT, Part));
  }
}

SDValue Parameter::storeAt(SDValue Chain, SDValue Value, Part Where) const {
  return DAG.getTruncStore(Chain, DL, Value, addressOf(Where.Offset),
                           MachinePointerInfo(Space::Param),
                           memoryType(Value.getValueType(), Where.Size),
                           commonAlignment(Slot.Alignment, Where.Offset));
}

void Parameter::store(SDValue Chain, Type *Ty, ArrayRef<ISD::OutputArg> &Outs,
                      ArrayRef<SDValue> &Values,
                      SmallVectorImpl<SDValue> &Chains) const {
  for (Part Where : parts(Ty)) {
    SDValue Value = Values.consume_front();
    bool Signed = Outs.consume_front().Flags.isSExt();
    if (Slot.IsScalar && Ty->isIntegerTy()) {
      Where.Size = Slot.Size;
      Value = DAG.getExtOrTrunc(Signed, Value, DL,
                                MVT::getIntegerVT(Slot.Size * 8));
    }
    Chains.push_back(storeAt(Chain, Value, Where));
  }
}

void Parameter::copyFrom(SDValue Chain, SDValue Source,
                         MachinePointerInfo SourceInfo, Align SourceAlign,
                         SmallVectorImpl<SDValue> &Chains) const {
  Align Widest = std::min({SourceAlign, Slot.Alignment, Align(8)});
  for (uint64_t Offset = 0; Offset != Slot.Size;) {
    unsigned Size = std::min(Widest.value(), bit_floor(Slot.Size - Offset));
    SDValue Value = DAG.getExtLoad(
        ISD::EXTLOAD, DL, MVT::getIntegerVT(std::max(Size, 2U) * 8), Chain,
        DAG.getObjectPtrOffset(DL, Source, TypeSize::getFixed(Offset)),
        SourceInfo.getWithOffset(Offset), MVT::getIntegerVT(Size * 8), Widest);
    Chains.push_back(storeAt(Value.getValue(1), Value, {Offset, Size}));
    Offset += Size;
  }
}

SDValue Parameter::spilledAddress(EVT PointerVT, unsigned AS) const {
  EVT VT = Symbol.getValueType();
  SDValue Local(DAG.getMachineNode(
                    VT == MVT::i64 ? PTX::ADDRESS_OF_I64 : PTX::ADDRESS_OF_I32,
                    DL, VT, Symbol, DAG.getTargetConstant(0, DL, MVT::i32)),
                0);
  Local = DAG.getZExtOrTrunc(
      Local, DL, TLI.getPointerTy(DAG.getDataLayout(), Space::Local));
  return AS == Space::Local
             ? Local
             : DAG.getAddrSpaceCast(DL, PointerVT, Local, Space::Local, AS);
}

SDValue PTXTargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID, bool,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, Values &InVals) const {
  const Function &F = DAG.getMachineFunction().getFunction();
  Signature Slots(F);
  SmallVector<SDValue> UnusedChains;
  for (const Argument &Arg : F.args()) {
    ParamSlot Slot = Slots.Params[Arg.getArgNo()];
    Parameter Param(*this, DAG, DL, parameterName(F, Arg.getArgNo()), Slot);
    if (!Arg.hasByValAttr()) {
      Param.load(Chain, Arg.getType(), Ins,
                 MachineMemOperand::MOInvariant |
                     MachineMemOperand::MODereferenceable,
                 InVals, UnusedChains);
      continue;
    }
    // ByValArguments.cpp has replaced every use in a kernel.
    EVT VT = Ins[InVals.size()].VT;
    InVals.push_back(isKernel(F) || Arg.use_empty() || !Slot.Size
                         ? DAG.getUNDEF(VT)
                         : Param.spilledAddress(
                               VT, Arg.getType()->getPointerAddressSpace()));
  }
  return Chain;
}

static CallSite describeCall(const CallBase &Call) {
  CallSite Site{Signature(Call), "", directCallee(Call) != nullptr,
                Call.doesNotReturn() && Call.getType()->isVoidTy()};
  const Module &M = *Call.getModule();
  auto HidesGlobal = [&] {
    return M.getNamedValue(Site.resultName()) ||
           any_of(seq(Call.arg_size()), [&](unsigned I) {
             return M.getNamedValue(Site.argumentName(I));
           });
  };
  while (HidesGlobal())
    Site.Prefix += '_';
  return Site;
}

SDValue PTXTargetLowering::LowerCall(CallLoweringInfo &CLI,
                                     Values &InVals) const {
  SelectionDAG &DAG = CLI.DAG;
  const SDLoc &DL = CLI.DL;
  CLI.IsTailCall = false;
  if (!CLI.CB) {
    DAG.getContext()->emitError(
        "in function " + DAG.getMachineFunction().getName() +
        ": an operation needs a runtime library, and PTX has none");
    for (const ISD::InputArg &In : CLI.Ins)
      InVals.push_back(DAG.getUNDEF(In.VT));
    return CLI.Chain;
  }

  const CallBase &Call = *CLI.CB;
  auto &Calls = DAG.getMachineFunction().getInfo<FunctionInfo>()->Calls;
  SDValue SiteIndex = DAG.getTargetConstant(Calls.size(), DL, MVT::i32);
  const CallSite &Site = Calls.emplace_back(describeCall(Call));

  SDValue Begin =
      DAG.getNode(PTXISD::CALL_BEGIN, DL, MVT::Other, CLI.Chain, SiteIndex);
  SmallVector<SDValue> Chains = {Begin};
  ArrayRef<ISD::OutputArg> Outs = CLI.Outs;
  ArrayRef<SDValue> OutVals = CLI.OutVals;
  for (auto [I, Arg] : enumerate(Call.args())) {
    Parameter Param(*this, DAG, DL, Site.argumentName(I), Site.Slots.Params[I]);
    if (!Call.isByValArgument(I)) {
      Param.store(Begin, Arg->getType(), Outs, OutVals, Chains);
      continue;
    }
    Align SourceAlign = Call.getParamAlign(I).value_or(
        DAG.getDataLayout().getABITypeAlign(Call.getParamByValType(I)));
    Param.copyFrom(Begin, OutVals.consume_front(), MachinePointerInfo(Arg),
                   SourceAlign, Chains);
    Outs.consume_front();
  }

  SDValue Callee = Site.IsDirect
                       ? DAG.getTargetGlobalAddress(directCallee(Call), DL,
                                                    CLI.Callee.getValueType())
                       : CLI.Callee;
  SDValue Called =
      DAG.getNode(PTXISD::CALL, DL, MVT::Other, DAG.getTokenFactor(DL, Chains),
                  SiteIndex, Callee);

  Chains = {Called};
  Parameter(*this, DAG, DL, Site.resultName(), Site.Slots.Result)
      .load(Called, Call.getType(), CLI.Ins, MachineMemOperand::MONone, InVals,
            Chains);
  return DAG.getNode(PTXISD::CALL_END, DL, MVT::Other,
                     DAG.getTokenFactor(DL, Chains), SiteIndex);
}

SDValue
PTXTargetLowering::LowerReturn(SDValue Chain, CallingConv::ID, bool,
                               const SmallVectorImpl<ISD::OutputArg> &AllOuts,
                               const Values &AllValues, const SDLoc &DL,
                               SelectionDAG &DAG) const {
  const Function &F = DAG.getMachineFunction().getFunction();
  SmallVector<SDValue> Chains = {Chain};
  ArrayRef<ISD::OutputArg> Outs = AllOuts;
  ArrayRef<SDValue> OutVals = AllValues;
  Parameter(*this, DAG, DL, ResultName, Signature(F).Result)
      .store(Chain, F.getReturnType(), Outs, OutVals, Chains);
  return DAG.getNode(PTXISD::RETURN, DL, MVT::Other,
                     DAG.getTokenFactor(DL, Chains));
}
