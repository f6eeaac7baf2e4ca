//===- Pack.cpp - Save a program for a GPU --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each line of the arena goes to the nearest pointer argument at or below it.
//
//===----------------------------------------------------------------------===//

#include "Pack.h"
#include "ToolSupport/StagedFile.h"
#include <map>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static void append(RecordedArgument &Buffer, uint32_t Offset,
                   const ExpectedLine &Line) {
  if (Buffer.Given.empty() || Offset != *Buffer.BufferSize) {
    Buffer.Given.push_back({Offset});
    Buffer.Expected.push_back({Offset});
  }
  for (unsigned I = 0; I < Memory::LineSize; ++I)
    Buffer.Given.back().Data.Bytes.emplace_back(
        Memory::initialByte(Line.Address + I));
  append_range(Buffer.Expected.back().Data.Bytes, Line.Bytes);
  Buffer.BufferSize = Offset + Memory::LineSize;
}

Expected<RecordedLaunch> generate::recordLaunch(const llvm::Module &M,
                                                const Settings &S,
                                                const ExpectedMemory &Lines) {
  if (!M.getTargetTriple().isArch64Bit() || S.Grid != Extent{1, 1, 1})
    return createStringError("it is not a 64-bit program of one block");
  RecordedLaunch Recorded{Settings::KernelName.str(),
                          /*Grid=*/{},
                          {S.Block.begin(), S.Block.end()}};
  // The arguments' numbers, by descending address.
  std::map<uint64_t, unsigned, std::greater<>> Buffers;
  for (const llvm::Argument &A : M.getFunction(Settings::KernelName)->args()) {
    RecordedArgument &Passed = Recorded.Arguments.emplace_back();
    APInt Bits = argumentBytes(A);
    if (A.getType()->isPointerTy() && !A.hasByValAttr()) {
      Passed.BufferSize = 0;
      if (Bits.getZExtValue() % Memory::LineSize ||
          !Buffers.emplace(Bits.getZExtValue(), A.getArgNo()).second)
        return createStringError("its pointer arguments are not distinct "
                                 "multiples of 16");
      continue;
    }
    Passed.Value.emplace();
    for (unsigned Bit = 0; Bit < Bits.getBitWidth(); Bit += 8)
      Passed.Value->Bytes.emplace_back(Bits.extractBitsAsZExtValue(8, Bit));
  }

  constexpr uint64_t LargestBuffer = 1 << 20;
  for (const ExpectedLine &Line : Lines) {
    auto Owner = Buffers.lower_bound(Line.Address);
    if (Owner == Buffers.end() || Line.Address - Owner->first >= LargestBuffer)
      return createStringError(
          "it accesses memory that is not within 1 MiB after an argument");
    append(Recorded.Arguments[Owner->second], Line.Address - Owner->first,
           Line);
  }
  return Recorded;
}

Error generate::pack(const Twine &Stem, StringRef PTX,
                     const RecordedLaunch &Recorded) {
  StagedFile Module((Stem + ".ptx").str()), Launches((Stem + ".yaml").str());
  std::error_code Code = Module.write(PTX);
  if (!Code)
    Code = Launches.write(printRecording({Recorded}));
  if (!Code)
    Code = Launches.commit();
  if (!Code)
    Code = Module.commit();
  return Code ? createFileError(Module.path(), Code) : Error::success();
}
