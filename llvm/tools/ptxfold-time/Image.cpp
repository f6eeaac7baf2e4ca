//===- Image.cpp - Saved memory, moved to new addresses -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable may lie within an allocation of the driver's, so variables are
// searched first.
//
//===----------------------------------------------------------------------===//

#include "Image.h"
#include "Ranges.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptxfold::timing;

/// Many programs read a little outside their buffers, and a GPU lets them.
static constexpr uint64_t Padding = 64 << 10;

Image::Image(std::vector<Region> Regions) {
  sort(Regions,
       [](const Region &A, const Region &B) { return A.Address < B.Address; });
  uint64_t End = Padding;
  for (Region &R : Regions) {
    uint64_t Offset = alignTo(End, Alignment, R.Address % Alignment);
    End = Offset + R.Size;
    Parts.push_back({std::move(R), Offset});
  }
  Size = alignTo(End, Alignment) + Padding;
}

Expected<std::string> Image::read(const Session &S) const {
  std::string Bytes(Size, 0);
  for (const Part &P : Parts) {
    auto Next = Bytes.begin() + P.Offset;
    for (const std::string &Name : P.Saved.Blocks) {
      Expected<std::string> Block = S.read(Name);
      if (!Block)
        return Block;
      Next = copy(*Block, Next);
    }
  }
  return Bytes;
}

std::vector<uint64_t> Image::savedAddresses() const {
  std::vector<uint64_t> Addresses;
  Addresses.reserve(Parts.size());
  for (const Part &P : Parts)
    Addresses.push_back(P.Saved.Address);
  return Addresses;
}

std::vector<uint64_t> Image::addressesAt(uint64_t Base) const {
  std::vector<uint64_t> Addresses;
  Addresses.reserve(Parts.size());
  for (const Part &P : Parts)
    Addresses.push_back(Base + P.Offset);
  return Addresses;
}

bool Image::relocate(std::string &Bytes, ArrayRef<uint64_t> From,
                     ArrayRef<uint64_t> To) const {
  if (From == To)
    return false;
  Ranges<uint64_t> Variables, Allocations;
  for (auto [P, Old, New] : zip_equal(Parts, From, To))
    (P.Saved.Variable.empty() ? Allocations : Variables)
        .add(Old, P.Saved.Size, New);

  bool Changed = false;
  for (size_t At = 0; At + 8 <= Bytes.size(); At += 8) {
    uint64_t Word = support::endian::read64le(&Bytes[At]);
    const auto *Target = Variables.find(Word);
    if (!Target)
      Target = Allocations.find(Word);
    if (!Target || Target->Value == Target->Start)
      continue;
    support::endian::write64le(&Bytes[At],
                               Word - Target->Start + Target->Value);
    Changed = true;
  }
  return Changed;
}
