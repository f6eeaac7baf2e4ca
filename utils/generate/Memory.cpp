//===- Memory.cpp - The oracle's memory -----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Object placement, sparse storage and race detection.
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

Memory::Memory(const DataLayout &DL, unsigned Placement)
    : DL(DL), Gap(0x1230 + 0x770 * Placement),
      NextAddress(0x1000000 + 0x12345670 * Placement) {
  // The 32-bit arena lies across 2 GiB, where a sign extension shows.
  bool Wide = DL.getPointerSizeInBits() == 64;
  uint64_t Begin = Wide ? 1ULL << 44 : 0x50000000;
  uint64_t End = Wide ? 1ULL << 46 : 0xB0000000;
  Objects.push_back({Begin, End - Begin, Align(LineSize), GlobalSpace, true});
}

const Object &Memory::place(uint64_t Size, Align Alignment, Space Home,
                            bool Writable) {
  // At an odd multiple, an access cannot be better aligned by luck.
  uint64_t Begin = alignTo(NextAddress, Alignment) | Alignment.value();
  NextAddress = Begin + Size + Gap;
  return Objects.emplace_back(Object{Begin, Size, Alignment, Home, Writable});
}

bool generate::isDynamicShared(const GlobalVariable &GV) {
  return GV.getAddressSpace() == SharedSpace && GV.isDeclaration() &&
         GV.getDataLayout().getTypeAllocSize(GV.getValueType()).isZero();
}

const Object &Memory::place(const GlobalVariable &GV) {
  auto Home = static_cast<Space>(GV.getAddressSpace());
  uint64_t Size = DL.getTypeAllocSize(GV.getValueType());
  if (isDynamicShared(GV)) {
    Size = DynamicSharedBytes;
    // All `extern __shared__` arrays are one.
    for (const GlobalVariable &Other : GV.getParent()->globals())
      if (const Object *Same = objectOf(Other); Same && isDynamicShared(Other))
        return *(Symbols[&GV] = Same);
  }
  const Object &O = place(Size, GV.getAlign().valueOrOne(),
                          Home == GenericSpace ? GlobalSpace : Home,
                          !GV.isConstant() && Home != ConstSpace);
  Symbols[&GV] = &O;
  return O;
}

void Memory::place(const Function &F) {
  Symbols[&F] = &place(0, Align(), GenericSpace, /*Writable=*/false);
}

const Object *Memory::objectAt(uint64_t Address) const {
  auto Found =
      find_if(Objects, [&](const Object &O) { return O.contains(Address); });
  return Found == Objects.end() ? nullptr : &*Found;
}

uint8_t Memory::initialByte(uint64_t Address) {
  uint64_t Hash = Address * 0x9E3779B97F4A7C15;
  return ((Hash ^ Hash >> 29) * 0xBF58476D1CE4E5B9) >> 56;
}

Memory::Byte &Memory::byteAt(uint64_t Address) {
  uint64_t First = alignDown(Address, LineSize);
  Line *&L = Lines[First / LineSize];
  if (!L) {
    L = &Storage.emplace_back();
    if (arena().contains(First))
      for (unsigned I = 0; I < LineSize; ++I)
        (*L)[I] = {initialByte(First + I), /*Defined=*/true};
  }
  return (*L)[Address - First];
}

bool Memory::Byte::claim(const Access &A) {
  Thread = !KindsSinceBarrier || Thread == A.Thread ? A.Thread : ManyThreads;
  KindsSinceBarrier |= A.Kind;
  KindsEver |= A.Kind;
  constexpr uint8_t Changes = Write | Accumulate;
  if ((KindsEver & ReadInvariant) && (KindsEver & Changes))
    return false;
  return Thread != ManyThreads || !(KindsSinceBarrier & Changes) ||
         KindsSinceBarrier == Accumulate;
}

bool Memory::claim(ArrayRef<Access> Accesses) {
  SmallVector<std::pair<Byte *, Byte>, 32> Undo;
  for (const Access &A : Accesses)
    for (uint64_t I = 0; I < A.Size; ++I) {
      Byte &B = byteAt(A.Address + I);
      Undo.emplace_back(&B, B);
      if (B.claim(A))
        continue;
      for (auto &[Where, Before] : reverse(Undo))
        *Where = Before;
      return false;
    }
  return true;
}

void Memory::synchronize() {
  for (Line &L : Storage)
    for (Byte &B : L)
      B.KindsSinceBarrier = 0;
}

std::optional<APInt> Memory::read(uint64_t Address, unsigned Size) {
  APInt Bits(Size * 8, 0);
  for (unsigned I = 0; I < Size; ++I) {
    const Byte &B = byteAt(Address + I);
    if (!B.Defined)
      return std::nullopt;
    Bits.insertBits(B.Value, I * 8, 8);
  }
  return Bits;
}

void Memory::write(uint64_t Address, const APInt &Bits) {
  for (unsigned I = 0; I < Bits.getBitWidth() / 8; ++I) {
    Byte &B = byteAt(Address + I);
    B.Value = Bits.extractBitsAsZExtValue(8, I * 8);
    B.Defined = true;
  }
}

void Memory::forget(uint64_t Address, uint64_t Size) {
  for (uint64_t I = 0; I < Size; ++I)
    byteAt(Address + I).Defined = false;
}

void Memory::copy(uint64_t To, uint64_t From, uint64_t Size) {
  for (uint64_t Done = 0; Done < Size; ++Done) {
    uint64_t I = To < From ? Done : Size - 1 - Done;
    Byte Source = byteAt(From + I);
    Byte &Target = byteAt(To + I);
    Target.Value = Source.Value;
    Target.Defined = Source.Defined;
  }
}

std::vector<uint64_t> Memory::arenaLines() const {
  std::vector<uint64_t> Addresses;
  for (uint64_t Number : Lines.keys())
    if (arena().contains(Number * LineSize, LineSize))
      Addresses.push_back(Number * LineSize);
  sort(Addresses);
  return Addresses;
}
