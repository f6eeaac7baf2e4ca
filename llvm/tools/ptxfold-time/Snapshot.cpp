//===- Snapshot.cpp - Saves the memory that a launch can reach ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Memory is copied on the launch's own stream, so that stream-ordered
// allocations are valid and no other stream waits. Blocks are named by their
// hashes, so what has not changed between two launches is stored once.
//
//===----------------------------------------------------------------------===//

#include "Snapshot.h"
#include "Ranges.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <deque>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

static constexpr uint64_t BlockSize = 16 << 20;
/// Every allocation of device memory is aligned to this.
static constexpr uint64_t Granule = 256;

namespace {

struct Allocation {
  /// Zero if the driver does not know the address.
  unsigned Type = 0;
  unsigned Managed = 0, Mapped = 0;
  int Device = 0;
  cu::Address Start = 0;
  size_t Size = 0;
};

class Snapshot {
public:
  Snapshot(const Session &S, int Device, cu::Stream Stream)
      : S(S), Device(Device), Stream(Stream) {}

  Error take(const Needs &Code, SavedLaunch &Launch);

private:
  void readAddressSpace();
  Error follow(uint64_t Word, const Twine &Description);
  Error save(Region &R);

  const Session &S;
  int Device;
  cu::Stream Stream;
  Ranges<const Region *> Variables;
  Ranges<bool> Allocations, AddressSpace;
  /// The granules in which the driver knows no address.
  DenseSet<uint64_t> Unknown;
  DenseSet<const Region *> ReachedVariables;
  std::deque<Region> Reached;
};

} // namespace

/// Its range may be a reservation, of which only parts have memory.
static Allocation findRange(uint64_t Address) {
  Allocation A;
  int Kinds[] = {cu::MemoryType, cu::IsManaged, cu::DeviceOrdinal,
                 cu::RangeStart, cu::RangeSize, cu::IsMapped};
  void *Values[] = {&A.Type,  &A.Managed, &A.Device,
                    &A.Start, &A.Size,    &A.Mapped};
  if (Driver::attempt(cu::PointerGetAttributes, std::size(Kinds), Kinds, Values,
                      Address))
    return {};
  return A;
}

/// In a reservation, a buffer may span several mappings. All that touch one
/// another therefore count as one allocation.
static Allocation findAllocation(uint64_t Address) {
  Allocation A = findRange(Address);
  if (A.Type != cu::DeviceMemory || A.Managed)
    return A;
  uint64_t Begin = Address, End = Address;
  auto Join = [&](uint64_t Next) {
    cu::Address Start = 0;
    size_t Size = 0;
    if (Next - A.Start >= A.Size ||
        Driver::attempt(cu::MemGetAddressRange, &Start, &Size, Next) ||
        Next - Start >= Size || findRange(Next).Device != A.Device)
      return false;
    Begin = std::min<uint64_t>(Begin, std::max(Start, A.Start));
    End = std::max<uint64_t>(End, std::min(Start + Size, A.Start + A.Size));
    return true;
  };
  if (!Join(Address))
    return A.Mapped ? A : Allocation();
  while (Join(Begin - 1) || Join(End))
    ;
  A.Start = Begin;
  A.Size = End - Begin;
  return A;
}

/// The driver reserves the addresses of its memory in the process. Most data is
/// outside all the process's mappings, and needs no call to the driver.
void Snapshot::readAddressSpace() {
  if (auto Maps = MemoryBuffer::getFileAsStream("/proc/self/maps"))
    for (StringRef Line : split((*Maps)->getBuffer(), '\n'))
      if (uint64_t Start = 0, End = 0;
          !Line.consumeInteger(16, Start) && Line.consume_front("-") &&
          !Line.consumeInteger(16, End) && int64_t(Start) > 0)
        AddressSpace.add(Start, End - Start, true);
}

Error Snapshot::follow(uint64_t Word, const Twine &Description) {
  if (const auto *Variable = Variables.find(Word)) {
    if (ReachedVariables.insert(Variable->Value).second)
      Reached.push_back(*Variable->Value);
    return Error::success();
  }
  // The end of one allocation may be the start of another.
  const auto *Known = Allocations.find(Word);
  if ((Known && Word != Known->Start + Known->Size) ||
      Unknown.contains(Word / Granule))
    return Error::success();

  Allocation A = findAllocation(Word);
  if (!A.Type && !Known)
    A = findAllocation(Word - 1);
  if (!A.Type) {
    uint64_t First = alignDown(Word, Granule);
    if (!findAllocation(First).Type && !findAllocation(First - 1).Type)
      Unknown.insert(Word / Granule);
    return Error::success();
  }
  if (A.Managed)
    return createStringError("it uses managed memory");
  if (A.Type != cu::DeviceMemory)
    return createStringError("it uses mapped host memory");
  if (A.Device != Device)
    return createStringError("it uses the memory of another GPU");
  // Some answers would otherwise be followed for ever.
  if (Word - A.Start > A.Size || (Known && Known->Start == A.Start))
    return Error::success();
  Allocations.add(A.Start, A.Size, true);
  Reached.push_back({A.Start, A.Size, "", Description.str()});
  return Error::success();
}

Error Snapshot::save(Region &R) {
  StringRef Origin = R.Description;
  if (!Origin.consume_front("the buffer of "))
    Origin.consume_front("a buffer behind ");
  std::vector<uint8_t> Block;
  for (uint64_t Done = 0; Done < R.Size; Done += Block.size()) {
    uint64_t Address = R.Address + Done;
    // No aligned word lies across two blocks.
    Block.resize(std::min(R.Size - Done, BlockSize - Address % 8));
    Driver CUDA;
    CUDA.call(cu::MemcpyDtoHAsync, Block.data(), Address, Block.size(), Stream);
    CUDA.call(cu::StreamSynchronize, Stream);
    if (Error Failure = CUDA.error())
      return createStringError("cannot read its memory: " +
                               toString(std::move(Failure)));

    for (size_t At = -Address % 8; At + 8 <= Block.size(); At += 8)
      if (uint64_t Word = support::endian::read64le(&Block[At]);
          AddressSpace.find(Word))
        if (Error Failure = follow(Word, "a buffer behind " + Origin))
          return Failure;

    XXH128_hash_t Hash = xxh3_128bits(Block);
    R.Blocks.push_back(utohexstr(Hash.high64) + "-" + utohexstr(Hash.low64));
    if (Error Failure = S.store(R.Blocks.back(), toStringRef(Block)))
      return Failure;
  }
  return Error::success();
}

Error Snapshot::take(const Needs &Code, SavedLaunch &Launch) {
  readAddressSpace();
  for (const Region &R : concat<const Region>(Code.Named, Code.Others))
    Variables.add(R.Address, R.Size, &R);
  for (const Region &R : Code.Named) {
    ReachedVariables.insert(&R);
    Reached.push_back(R);
  }
  for (auto [Index, Argument] : enumerate(Launch.Arguments)) {
    std::string Bytes = fromHex(Argument);
    for (size_t At = 0; At + 8 <= Bytes.size(); At += 8)
      if (Error Failure = follow(support::endian::read64le(&Bytes[At]),
                                 "the buffer of argument " + Twine(Index + 1)))
        return Failure;
  }
  for (; !Reached.empty(); Reached.pop_front()) {
    if (Error Failure = save(Reached.front()))
      return Failure;
    Launch.Regions.push_back(std::move(Reached.front()));
  }
  return Error::success();
}

Error timing::saveMemory(const Session &S, const Needs &Code, int Device,
                         cu::Stream Stream, SavedLaunch &Launch) {
  return Snapshot(S, Device, Stream).take(Code, Launch);
}
