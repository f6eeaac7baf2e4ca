//===- AddressObjects.cpp - What a program accesses -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Variables, parameters and stack arrays, and the loops that fill and copy
// them.
//
//===----------------------------------------------------------------------===//

#include "AddressProgram.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

/// Often just at a multiple of 4 GiB, or at 2 GiB, so that carries matter.
uint64_t AddressProgram::arenaOffset() {
  uint64_t Middle = B.Mem.arena().Size / 2;
  return Middle + 16 * (R.chance(40) ? R.between(-8, 8)
                                     : R.between(-(1 << 22), 1 << 22));
}

Type *AddressProgram::randomWord() {
  return B.getIntNTy(R.pick({16, 32, 32, 64, 64}));
}

void AddressProgram::addRoot(Value *Pointer) {
  Here.Roots.push_back(R.chance(40) ? Accesses.toGeneric(Pointer) : Pointer);
}

GlobalVariable *AddressProgram::addVariable(Space Home) {
  Type *Word = randomWord();
  auto *Ty = ArrayType::get(Word, StaticWords);
  Constant *Contents = UndefValue::get(Ty);
  if (Home != SharedSpace) {
    std::string Bytes(DL.getTypeAllocSize(Ty), 0);
    for (char &Byte : Bytes)
      Byte = R.below(256);
    Contents = ConstantDataArray::getRaw(Bytes, StaticWords, Word);
  }
  auto Linkage = R.chance(80) ? GlobalValue::InternalLinkage
                              : R.pick({GlobalValue::LinkOnceODRLinkage,
                                        GlobalValue::ExternalLinkage});
  if (Home == SharedSpace && SharedArrays.empty() && R.chance(15)) {
    static_assert(StaticWords * 8 == DynamicSharedBytes);
    Word = B.getInt64Ty();
    Ty = ArrayType::get(Word, 0);
    Contents = nullptr;
    Linkage = GlobalValue::ExternalLinkage;
  }
  bool ReadOnly = Home != SharedSpace && R.chance(Home == ConstSpace ? 80 : 40);
  auto *GV = new GlobalVariable(B.M, Ty, ReadOnly, Linkage, Contents,
                                "array" + Twine(B.M.global_size()), nullptr,
                                GlobalValue::NotThreadLocal, Home);
  GV->setAlignment(R.chance(50) ? DL.getABITypeAlign(Word) : Align(16));
  if (B.Mem.place(*GV).Writable)
    (Home == SharedSpace ? SharedArrays : GlobalArrays).push_back({GV, Word});
  addRoot(GV);
  if (Home == SharedSpace && B.S.smVersion() >= 90 && R.chance(25))
    Here.Roots.push_back(
        B.CreateIntrinsic(Intrinsic::nvvm_mapa_shared_cluster,
                          {GV, B.constantOrParameter(APInt(32, 0))}));
  return GV;
}

/// A struct that starts with a pointer into the arena.
void AddressProgram::addByValParameter() {
  Type *Ty = ArrayType::get(B.getInt64Ty(), R.pick({3, 12, 34}));
  APInt Bytes = R.bits(DL.getTypeAllocSizeInBits(Ty));
  APInt Target(DL.getPointerSizeInBits(), B.Mem.arena().Begin + arenaOffset());
  Bytes.insertBits(Target, 0);
  Align Alignment(R.pick({8, 16}));
  Value *Struct = B.byValParameter(Ty, Bytes, Alignment);
  bool Writable = R.chance(30);
  B.bind(Struct, [&](Lane &) {
    return Datum::pointerTo(
        B.Mem.place(Bytes.getBitWidth() / 8, Alignment, LocalSpace, Writable),
        B.getPtrTy(), B.Mem);
  });
  Value *Member = B.CreateLoad(B.getPtrTy(), Struct);
  B.bind(Member,
         [&](Lane &) { return fromBytes(Target, B.getPtrTy(), B.Mem); });
  Here.Roots.insert(Here.Roots.end(), {Struct, Struct, Member});
}

/// Reads through a const pointer that the host passes, like OpenCL's
/// `__constant` arguments. From sm_90 on, that is a 64-bit global address.
void AddressProgram::readConstParameter() {
  Value *Table = B.arenaParameter(ConstSpace, arenaOffset());
  IndexFamily Family = Indices.family(Indices.source(32), /*Varies=*/true);
  for (unsigned Member = 0; Member < 2; ++Member) {
    Value *Address = B.withFlags(
        B.CreateGEP(B.getInt32Ty(), Table, Indices.member(Family, Member)),
        Family.Odds);
    if (Value *Loaded = Accesses.loadIndex(Address, B.getInt32Ty()))
      B.observe(Loaded);
  }
}

void AddressProgram::addLocalArray() {
  Type *Word = B.getIntNTy(R.pick({32, 64}));
  AllocaInst *Slot =
      B.stackSlot(ArrayType::get(Word, LocalWords), Align(R.pick({8, 16})));
  B.bind(Slot, [&](Lane &) {
    return Datum::pointerTo(
        B.Mem.place(*Slot->getAllocationSize(DL), Slot->getAlign(), LocalSpace),
        Slot->getType(), B.Mem);
  });
  LocalArrays.push_back({Slot, Word});
  Here.Roots.push_back(
      R.chance(80) ? Slot
                   : B.CreateAddrSpaceCast(Slot, B.getPtrTy(LocalSpace)));
}

/// A loop that fills \p Arrays or copies them out. The threads share its work
/// if \p Together; otherwise each has arrays of its own.
void AddressProgram::sweep(ArrayRef<Array> Arrays, unsigned Words, bool Fill,
                           bool Together) {
  if (Arrays.empty())
    return;
  Value *First = Together ? B.threadIndex() : B.getInt32(0);
  BasicBlock *Before = B.GetInsertBlock(), *Body = B.newBlock("sweep");
  BasicBlock *After = B.newBlock("swept");
  if (B.S.threads() > Words && Together)
    B.CreateCondBr(B.CreateICmpULT(First, B.getInt32(Words)), Body, After);
  else
    B.CreateBr(Body);

  B.SetInsertPoint(Body);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Slot = Index;
  if (!Fill && !Together)
    Slot = B.CreateAdd(Index, B.CreateMul(B.threadIndex(), B.getInt32(Words)));
  for (const auto &[Pointer, Word] : Arrays) {
    Value *Address = B.CreateInBoundsGEP(Word, Pointer, Index);
    if (Fill) {
      Value *Odd = B.CreateZExtOrTrunc(B.CreateAdd(Index, B.getInt32(3)), Word);
      B.CreateStore(
          B.CreateMul(Odd, B.getInt(R.bits(Word->getIntegerBitWidth()) | 1)),
          Address);
    } else {
      Value *Copy = B.CreateLoad(Word, Address);
      B.CreateStore(Copy, B.CreateGEP(Word, B.resultBuffer(), Slot));
    }
  }
  Value *Next = B.CreateAdd(Index, B.getInt32(Together ? B.S.threads() : 1));
  Index->addIncoming(First, Before);
  Index->addIncoming(Next, Body);
  B.CreateCondBr(B.CreateICmpULT(Next, B.getInt32(Words)), Body, After);
  B.SetInsertPoint(After);
}
