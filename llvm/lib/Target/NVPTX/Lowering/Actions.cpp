//===- Actions.cpp - Which types and operations are legal -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/TargetLowering.h"
#include "Machine/RegisterInfo.h"
#include "Support/StockOptions.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace llvm::ptxfold;
using namespace llvm::ISD;

static constexpr MVT PackedVectors[] = {MVT::v2i16, MVT::v2f16, MVT::v2bf16,
                                        MVT::v4i8, MVT::v2f32};
static constexpr unsigned Arithmetic[] = {FADD, FSUB, FMUL};
static constexpr unsigned MinMax[] = {FMINNUM, FMAXNUM, FMINIMUMNUM,
                                      FMAXIMUMNUM};
static constexpr unsigned MinMaxNaN[] = {FMINIMUM, FMAXIMUM};
static constexpr unsigned RoundToIntegral[] = {FFLOOR, FCEIL,      FTRUNC,
                                               FRINT,  FNEARBYINT, FROUNDEVEN};
static constexpr unsigned Approximated[] = {FSIN, FCOS, FTANH, FEXP2, FLOG2};

PTXTargetLowering::PTXTargetLowering(const TargetMachine &TM,
                                     const TargetSubtargetInfo &STI,
                                     const SubtargetDesc &Target)
    : TargetLowering(TM, STI), Target(Target) {
  addRegisterClass(MVT::i1, &PTX::PredRegClass);
  for (MVT VT : {MVT::i16, MVT::f16, MVT::bf16})
    addRegisterClass(VT, &PTX::B16RegClass);
  for (MVT VT :
       {MVT::i32, MVT::f32, MVT::v2i16, MVT::v2f16, MVT::v2bf16, MVT::v4i8})
    addRegisterClass(VT, &PTX::B32RegClass);
  for (MVT VT : {MVT::i64, MVT::f64})
    addRegisterClass(VT, &PTX::B64RegClass);
  if (Target.has(100, 86) && !stockFlag("nvptx-no-f32x2"))
    addRegisterClass(MVT::v2f32, &PTX::B64RegClass);
  computeRegisterProperties(STI.getRegisterInfo());

  setBooleanContents(ZeroOrOneBooleanContent);
  setBooleanVectorContents(ZeroOrNegativeOneBooleanContent);
  // Jumps are expensive because a branch may diverge.
  setJumpIsExpensive(true);
  // The order matters little, because ptxas schedules the code again.
  setSchedulingPreference(stockFlag("nvptx-sched4reg") ? Sched::RegPressure
                                                       : Sched::Source);

  for (MVT VT : MVT::all_valuetypes())
    setOperationAction({SELECT_CC, BR_CC}, VT, Expand);
  setOperationAction(BR_JT, MVT::Other, Target.has(30, 60) ? Custom : Expand);
  setOperationAction(BRIND, MVT::Other, Expand);
  setOperationAction(PCMARKER, MVT::Other, Custom);
  setOperationAction({FRAMEADDR, RETURNADDR}, {MVT::i32, MVT::i64}, Expand);
  setOperationAction(GET_ROUNDING, MVT::i32, Expand);
  setOperationAction({TRAP, DEBUGTRAP}, MVT::Other, Legal);
  setOperationAction({READCYCLECOUNTER, READSTEADYCOUNTER}, MVT::i64, Legal);
  setOperationAction({CopyToReg, CopyFromReg}, MVT::i128, Custom);

  setIntegerActions();
  setFloatActions();
  setVectorActions();
  setHalfActions();
  setMemoryActions();

  setTargetDAGCombine({SREM, UREM, FDIV, FFREXP, INTRINSIC_WO_CHAIN,
                       INTRINSIC_W_CHAIN, INTRINSIC_VOID});
}

void PTXTargetLowering::setIntegerActions() {
  for (MVT VT : {MVT::i1, MVT::i16, MVT::i32, MVT::i64})
    setOperationAction({SDIVREM, UDIVREM, SMUL_LOHI, UMUL_LOHI, SHL_PARTS,
                        SRA_PARTS, SRL_PARTS, ROTL, ROTR, BSWAP},
                       VT, Expand);
  // Not ISD::ABS: see Workarounds/SignOfAbs.cpp.
  for (MVT VT : {MVT::i16, MVT::i32, MVT::i64})
    setOperationAction({SMIN, SMAX, UMIN, UMAX}, VT, Legal);

  setOperationAction({SELECT, SETCC, ADD, SUB, MUL, MULHU, SDIV, UDIV, SREM,
                      UREM, SHL, SRA, SRL, CTPOP, CTLZ, CTTZ},
                     MVT::i1, Custom);
  // The combiner would form this, and then take a factor of true for +1.
  setOperationAction(MULHS, MVT::i1, Expand);
  // Otherwise the combiner would loop, turning a branch's xor back into a
  // setcc.
  setCondCodeAction({SETEQ, SETNE}, MVT::i1, Custom);
  setOperationAction(SIGN_EXTEND_INREG, MVT::i1, Expand);
  setOperationAction({SINT_TO_FP, UINT_TO_FP}, MVT::i1, Custom);
  setOperationAction({FP_TO_SINT, FP_TO_UINT}, MVT::i1, Promote);

  setOperationPromotedToType({CTPOP, CTLZ, CTTZ, BITREVERSE}, MVT::i16,
                             MVT::i32);
  setOperationAction(BITREVERSE, {MVT::i32, MVT::i64}, Legal);
  setOperationAction(CTTZ, {MVT::i32, MVT::i64}, Custom);
  setOperationAction(BSWAP, MVT::i32, Legal);
  setOperationAction(BSWAP, MVT::i64, Custom);
  if (Target.has(32, 31)) {
    setOperationAction({FSHL, FSHR, ROTL, ROTR}, MVT::i32, Legal);
    setOperationAction({FSHL, FSHR, ROTL, ROTR}, MVT::i64, Custom);
  }
  if (Target.has(20, 43))
    setOperationAction({ADD, SUB}, MVT::i128, Custom);

  // There is no runtime library: anything wider is expanded in the IR.
  setMaxDivRemBitWidthSupported(64);
  setMaxLargeFPConvertBitWidthSupported(64);
}

void PTXTargetLowering::setFloatActions() {
  for (MVT VT : {MVT::f32, MVT::f64}) {
    setOperationAction(MinMax, VT, Legal);
    setOperationAction(RoundToIntegral, VT, Legal);
    setOperationAction({ISD::ConstantFP, FCANONICALIZE}, VT, Legal);
    setOperationAction({FCOPYSIGN, FROUND}, VT, Custom);
    setOperationAction({FREM, FLDEXP, FFREXP}, VT, Expand);
  }
  for (MVT VT : {MVT::f16, MVT::bf16, MVT::f32, MVT::f64})
    setOperationAction({LROUND, LLROUND, LRINT, LLRINT}, VT, Custom);
  setOperationAction(Approximated, MVT::f32, Legal);
  if (Target.has(80, 70))
    setOperationAction(MinMaxNaN, MVT::f32, Legal);
}

void PTXTargetLowering::setVectorActions() {
  for (MVT VT : MVT::fixedlen_vector_valuetypes())
    setOperationAction(SIGN_EXTEND_INREG, VT, Expand);

  for (MVT VT : PackedVectors) {
    if (!isTypeLegal(VT))
      continue;
    for (unsigned Op = 0; Op != BUILTIN_OP_END; ++Op)
      setOperationAction(Op, VT, Expand);
    setOperationAction({UNDEF, POISON, FREEZE, BITCAST, SELECT, LOAD, STORE,
                        CopyFromReg, ISD::Register, AssertNoFPClass,
                        ARITH_FENCE, INTRINSIC_WO_CHAIN, INTRINSIC_W_CHAIN},
                       VT, Legal);
    setOperationAction({BUILD_VECTOR, SCALAR_TO_VECTOR, EXTRACT_VECTOR_ELT,
                        INSERT_VECTOR_ELT, VECTOR_SHUFFLE},
                       VT, Custom);
  }

  setOperationAction({AND, OR, XOR}, {MVT::v2i16, MVT::v4i8}, Legal);
  if (Target.has(90, 80))
    setOperationAction({ADD, SMIN, SMAX, UMIN, UMAX}, MVT::v2i16, Legal);
  if (isTypeLegal(MVT::v2f32))
    setOperationAction({FADD, FSUB, FMUL, FMA}, MVT::v2f32, Legal);
}

void PTXTargetLowering::setHalfActions() {
  // Operations that the subtarget lacks are done in f32, lane by lane.
  auto NativeIf = [&](bool Native, ArrayRef<unsigned> Ops, MVT VT) {
    if (Native)
      setOperationAction(Ops, {VT, MVT::getVectorVT(VT, 2)}, Legal);
    else
      setOperationPromotedToType(Ops, VT, MVT::f32);
  };
  auto BitwiseUnless = [&](bool Native, unsigned Op, MVT VT) {
    setOperationAction(Op, {VT, MVT::getVectorVT(VT, 2)},
                       Native ? Legal : Expand);
  };

  for (MVT VT : {MVT::f16, MVT::bf16}) {
    setOperationAction(ISD::ConstantFP, VT, Legal);
    setOperationAction({FCOPYSIGN, FREM}, VT, Expand);
    NativeIf(false, Approximated, VT);
    NativeIf(false, {FDIV, FSQRT, FROUND, FCANONICALIZE, FLDEXP, FFREXP}, VT);
  }

  bool HalfMath = Target.has(53, 42) && !stockFlag("nvptx-no-f16-math");
  NativeIf(HalfMath, Arithmetic, MVT::f16);
  NativeIf(HalfMath, {FMA, SETCC}, MVT::f16);
  NativeIf(HalfMath && Target.has(75, 70), FEXP2, MVT::f16);
  NativeIf(HalfMath && Target.has(80, 70), MinMax, MVT::f16);
  BitwiseUnless(HalfMath && Target.has(53, 60), FNEG, MVT::f16);
  BitwiseUnless(HalfMath && Target.has(53, 65), FABS, MVT::f16);
  setOperationAction(RoundToIntegral, MVT::f16, Legal);
  // An fma computed in f32 would be rounded twice.
  if (!HalfMath)
    setOperationPromotedToType(FMA, MVT::f16, MVT::f64);

  bool Ampere = Target.has(80, 70);
  bool Hopper = Target.has(90, 78);
  NativeIf(Ampere, Arithmetic, MVT::bf16);
  NativeIf(Ampere, MinMax, MVT::bf16);
  if (Ampere)
    NativeIf(true, FMA, MVT::bf16);
  else
    setOperationAction(FMA, MVT::bf16, Custom);
  NativeIf(Hopper, SETCC, MVT::bf16);
  NativeIf(Hopper, RoundToIntegral, MVT::bf16);
  BitwiseUnless(Ampere, FNEG, MVT::bf16);
  BitwiseUnless(Ampere, FABS, MVT::bf16);
  if (Ampere) {
    NativeIf(HalfMath, MinMaxNaN, MVT::f16);
    NativeIf(true, MinMaxNaN, MVT::bf16);
  }
  setOperationAction(RoundToIntegral, MVT::v2bf16, Expand);
  setOperationAction(SETCC, {MVT::v2f16, MVT::v2bf16}, Expand);

  if (!Hopper) {
    setOperationAction(FP_EXTEND, {MVT::f32, MVT::f64}, Custom);
    setOperationAction(FP_ROUND, MVT::bf16, Custom);
    setOperationAction({SINT_TO_FP, UINT_TO_FP, FP_TO_SINT, FP_TO_UINT},
                       {MVT::i16, MVT::i32, MVT::i64}, Custom);
  }
}

void PTXTargetLowering::setMemoryActions() {
  auto NeverConverts = [&](MVT Value, MVT Memory) {
    setLoadExtAction({EXTLOAD, SEXTLOAD, ZEXTLOAD}, Value, Memory, Expand);
    setTruncStoreAction(Value, Memory, Expand);
  };
  for (MVT Value : MVT::fp_valuetypes())
    for (MVT Memory : MVT::fp_valuetypes())
      NeverConverts(Value, Memory);
  for (MVT Value : MVT::fixedlen_vector_valuetypes()) {
    for (MVT Lane : {MVT::i1, MVT::i8, MVT::i16, MVT::i32, MVT::i64, MVT::f16,
                     MVT::bf16, MVT::f32})
      if (MVT Memory = MVT::getVectorVT(Lane, Value.getVectorNumElements());
          Memory.isValid())
        NeverConverts(Value, Memory);
    if (!isTypeLegal(Value))
      setOperationAction({LOAD, STORE}, Value, Custom);
  }
  for (MVT VT : MVT::integer_valuetypes())
    setLoadExtAction({EXTLOAD, SEXTLOAD, ZEXTLOAD}, VT, MVT::i1, Promote);

  setOperationAction({LOAD, STORE}, {MVT::i1, MVT::i128}, Custom);

  setOperationAction({ADDRSPACECAST, DYNAMIC_STACKALLOC, ATOMIC_LOAD_SUB},
                     {MVT::i32, MVT::i64}, Custom);
  setOperationAction({STACKSAVE, STACKRESTORE}, MVT::Other, Custom);

  setMinCmpXchgSizeInBits(32);
  setMaxAtomicSizeInBitsSupported(Target.hasWideAtomics() ? 128 : 64);
  setOperationAction({ATOMIC_LOAD, ATOMIC_SWAP, ATOMIC_CMP_SWAP}, MVT::i128,
                     Custom);

  // There is no memcpy to call.
  MaxStoresPerMemcpy = MaxStoresPerMemmove = MaxStoresPerMemset = ~0U;
  MaxStoresPerMemcpyOptSize = MaxStoresPerMemmoveOptSize =
      MaxStoresPerMemsetOptSize = ~0U;
}
