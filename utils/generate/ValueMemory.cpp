//===- ValueMemory.cpp - Operations on memory -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The memory intrinsics, atomics and by-value copies of a value program.
//
//===----------------------------------------------------------------------===//

#include "ValueProgram.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

void ValueProgram::emitTransfer(Value *To, Value *From, Align Alignment,
                                uint64_t Size, bool MayOverlap) {
  Intrinsic::ID ID = MayOverlap || R.chance(40)
                         ? Intrinsic::memmove
                         : R.pick({Intrinsic::memcpy, Intrinsic::memcpy,
                                   Intrinsic::memcpy_inline});
  B.CreateMemTransferInst(ID, To, Alignment, From, Alignment, B.length(Size),
                          /*isVolatile=*/R.chance(8));
}

/// Fills at most \p Size bytes with an integer.
void ValueProgram::emitFill(Value *To, Align Alignment, uint64_t Size,
                            Value *Pattern) {
  uint64_t Stride = DL.getTypeAllocSize(Pattern->getType());
  Value *Count = B.length(Size / Stride);
  CallInst *Call;
  if (Stride == 1 && R.chance(85))
    Call = B.CreateIntrinsic(
        R.chance(75) ? Intrinsic::memset : Intrinsic::memset_inline,
        {To->getType(), Count->getType()}, {To, Pattern, Count, B.getFalse()});
  else
    Call =
        B.CreateIntrinsic(Intrinsic::experimental_memset_pattern,
                          {To->getType(), Pattern->getType(), Count->getType()},
                          {To, Pattern, Count, B.getFalse()});
  Call->addParamAttr(0, Attribute::getWithAlignment(B.getContext(), Alignment));
}

/// Lengths from 128 on have the sign bit of a narrow type set.
void ValueProgram::emitCopy() {
  uint64_t Size = R.pick({R.between(0, 40), R.between(0, 40),
                          R.between(120, 255), R.between(120, 600)});
  Align Alignment(R.pick({1, 1, 2, 4, 8, 16}));
  Value *To = slot(Size + 16, Alignment);
  if (R.chance(40)) {
    emitFill(To, Alignment, Size,
             operand(B.getIntNTy(R.pick({8, 8, 8, 16, 32}))));
  } else if (R.chance(60)) {
    emitTransfer(To, slot(Size, Alignment), Alignment, Size,
                 /*MayOverlap=*/false);
  } else {
    Value *From = B.CreateConstGEP1_32(B.getInt8Ty(), To, Alignment.value());
    if (R.chance(50))
      std::swap(To, From);
    emitTransfer(To, From, Alignment, Size, /*MayOverlap=*/true);
  }
}

/// A length that has the sign bit of an i16 set. That takes milliseconds to
/// run, so only one thread does it.
void ValueProgram::emitLargeCopy() {
  uint64_t Size = R.between(32768, 33000);
  Align Alignment(R.pick({1, 1, 4, 16}));
  Value *Byte = operand(B.getInt8Ty());
  Value *First = B.arenaParameter(GlobalSpace, ProgramBuilder::ResultBytes);
  B.emitIf(B.CreateIsNull(B.threadIndex()), [&] {
    if (R.chance(50))
      return emitFill(First, Alignment, Size, Byte);
    bool Overlaps = R.chance(50);
    Value *Second =
        B.CreateConstGEP1_32(B.getInt8Ty(), First, Overlaps ? 16 : 1 << 16);
    if (R.chance(50))
      std::swap(First, Second);
    emitTransfer(First, Second, Alignment, Size, Overlaps);
  });
}

void ValueProgram::emitAtomic() {
  Align Size(R.pick({1, 2, 4, 4, 8}));
  Type *Ty = B.getIntNTy(Size.value() * 8);
  Value *Pointer = slot(Size.value(), Size), *Operand = operand(Ty);
  Value *Old = operand(Ty);
  B.CreateAlignedStore(Old, Pointer, Size);
  AtomicOrdering Order =
      R.pick({AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
              AtomicOrdering::SequentiallyConsistent});
  if (R.chance(25)) {
    Value *Wanted = R.chance(50) ? Old : operand(Ty);
    Value *Pair =
        B.CreateAtomicCmpXchg(Pointer, Wanted, Operand, Size, Order, Order);
    B.observe(B.CreateExtractValue(Pair, 1));
    return keep(sameAs(B.CreateExtractValue(Pair, 0), Old));
  }
  using RMW = AtomicRMWInst;
  RMW::BinOp Operation = R.pick(
      {RMW::Xchg, RMW::Add, RMW::Sub, RMW::And, RMW::Nand, RMW::Or, RMW::Xor,
       RMW::Max, RMW::Min, RMW::UMax, RMW::UMin, RMW::UIncWrap, RMW::UDecWrap});
  keep(
      sameAs(B.CreateAtomicRMW(Operation, Pointer, Operand, Size, Order), Old));
}

/// Loads as many bytes as \p Pointer is aligned to, if the subtarget can.
void ValueProgram::emitAtomicLoad(Value *Pointer, Align Alignment) {
  // 128-bit atomics need a later PTX version than the default for sm_90.
  if (B.S.smVersion() < 100)
    Alignment = std::min(Alignment, Align(8));
  LoadInst *Load = B.CreateAlignedLoad(B.getIntNTy(Alignment.value() * 8),
                                       Pointer, Alignment);
  Load->setAtomic(R.pick({AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
                          AtomicOrdering::SequentiallyConsistent}));
  B.observe(Load);
}

/// An expansion to `atom` would write to the read-only space.
void ValueProgram::emitAtomicLoadOfConstant() {
  auto *GV = new GlobalVariable(
      B.M, B.getInt128Ty(), /*isConstant=*/false, GlobalValue::ExternalLinkage,
      B.getInt(R.bits(128)), "constant" + Twine(B.M.global_size()), nullptr,
      GlobalValue::NotThreadLocal, ConstSpace);
  GV->setAlignment(Align(16));
  emitAtomicLoad(R.chance(50) ? GV : B.CreateAddrSpaceCast(GV, B.getPtrTy()),
                 Align(R.pick({1, 4, 8, 16, 16, 16})));
}

/// Does one thing with a by-value array of \p Words i32s. The back end may
/// leave the array in the param space only if all of these allow it.
void ValueProgram::useCopy(Value *Copy, unsigned Words, Align Alignment,
                           unsigned Depth) {
  Type *Word = B.getInt32Ty();
  auto Element = [&](Value *Array) {
    return B.CreateGEP(Word, Array,
                       B.constantOrParameter(APInt(32, R.below(Words))));
  };
  auto Read = [&](Value *Array) {
    B.observe(B.CreateLoad(Word, Element(Array)));
  };
  auto IsLocal = [&] {
    return B.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {Copy});
  };
  // A callee cannot see where its pointer comes from, so it assumes more often.
  switch (Depth > 0 && R.chance(25) ? 1 : R.below(Depth < 2 ? 14 : 9)) {
  case 0:
    B.CreateStore(B.Checksum, Element(Copy));
    return Read(Copy);
  case 1:
    B.CreateAssumption(IsLocal());
    return Read(Copy);
  case 2:
    return R.chance(50)
               ? B.observe(IsLocal())
               : Read(B.CreateAddrSpaceCast(Copy, B.getPtrTy(LocalSpace)));
  case 3:
    return emitAtomicLoad(Copy, Alignment);
  case 4:
  case 5:
  case 8: {
    uint64_t Size = R.between(1, 4 * Words);
    return emitTransfer(slot(Size, Alignment), Copy, Align(R.pick({1, 4})),
                        Size,
                        /*MayOverlap=*/R.chance(60));
  }
  case 6:
  case 7:
    // No thread makes this access, but its offset must still assemble.
    return B.emitIf(B.parameter(APInt(1, 0)), [&] {
      int Index = R.pick({-1, -1, -1000, int(Words), 1 << 20});
      B.observe(B.CreateLoad(
          Word, B.CreateGEP(Word, Copy, B.getInt(wrapped(32, Index)))));
    });
  case 9:
  case 10:
  case 11:
    return B.emitOutlined([&] { useCopy(Copy, Words, Alignment, Depth + 1); });
  default:
    auto *Passed = cast<GetElementPtrInst>(
        B.CreateConstGEP1_32(ArrayType::get(Word, Words), Copy, 0));
    B.emitOutlined([&] { useCopy(Passed, Words, Align(4), Depth + 1); },
                   Passed);
    if (R.chance(50))
      Read(Copy);
  }
}

void ValueProgram::emitByValue() {
  unsigned Words = R.pick({4, 4, 9, 64});
  Align Alignment(R.pick({4, 16}));
  Value *Copy = B.byValParameter(ArrayType::get(B.getInt32Ty(), Words),
                                 R.bits(32 * Words), Alignment);
  for (int Uses = R.pick({1, 1, 2, 3}); Uses; --Uses)
    useCopy(Copy, Words, Alignment, /*Depth=*/0);
}
