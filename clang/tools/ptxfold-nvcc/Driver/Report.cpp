//===- Report.cpp - Whose code each kernel is -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Report.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"
#include <map>
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static constexpr StringLiteral Marker = "ptxfold-record-1:";

std::string nvcc::embedRecord(const Record &R) {
  Arguments Fields = {R.File, R.Target, R.Identity, utostr(R.Kernels), R.Cause};
  // Base64 needs no escapes in C or in assembly.
  return R"(__asm__(".pushsection .ptxfold,\"\",%progbits\n.ascii \")" +
         Marker.str() + encodeBase64(join(Fields, StringRef("\0", 1))) +
         R"(;\"\n.popsection");)" + "\n";
}

static void addTo(std::set<std::string> &Encoded, StringRef Bytes) {
  while (!(Bytes = Bytes.split(Marker).second).empty())
    Encoded.insert(Bytes.split(';').first.str());
}

static std::vector<Record> decode(const std::set<std::string> &Encoded) {
  std::vector<Record> Records;
  for (const std::string &Text : Encoded) {
    std::vector<char> Bytes;
    if (errorToBool(decodeBase64(Text, Bytes)))
      continue;
    SmallVector<StringRef, 5> Fields;
    StringRef(Bytes.data(), Bytes.size()).split(Fields, '\0');
    uint64_t Kernels = 0;
    if (Fields.size() == 5 && to_integer(Fields[3], Kernels))
      Records.push_back({Fields[0].str(), Fields[1].str(), Fields[2].str(),
                         Kernels, Fields[4].str()});
  }
  sort(Records, [](const Record &A, const Record &B) {
    return std::tie(A.File, A.Target) < std::tie(B.File, B.Target);
  });
  return Records;
}

std::vector<Record> nvcc::findRecords(StringRef Bytes) {
  std::set<std::string> Encoded;
  addTo(Encoded, Bytes);
  return decode(Encoded);
}

void nvcc::diagnose(ArrayRef<Record> Records, bool IsError) {
  std::map<std::string, std::vector<const Record *>> Kept;
  for (const Record &R : Records)
    if (!R.Cause.empty())
      Kept[R.File].push_back(&R);
  for (const auto &[File, Group] : Kept) {
    (IsError ? WithColor::error(errs(), "ptxfold-nvcc")
             : WithColor::warning(errs(), "ptxfold-nvcc"))
        << File << (IsError ? ": cannot replace" : ": keeping")
        << " nvcc's code for ";
    SmallSetVector<StringRef, 4> Targets;
    for (const Record *R : Group)
      Targets.insert(R->Target);
    errs() << join(Targets, ", ") << ": " << Group.front()->Cause << '\n';
  }
}

void nvcc::printSummary(ArrayRef<Record> Records, raw_ostream &Out) {
  uint64_t Ours = 0, All = 0;
  for (const Record &R : Records) {
    All += R.Kernels;
    if (R.Cause.empty())
      Ours += R.Kernels;
    else
      Out << R.File << " (" << R.Target << "): " << R.Kernels
          << " from nvcc: " << R.Cause << '\n';
  }
  Out << Ours << " of " << All << " kernels are from PTXFold\n";
}

/// Adds the records of a binary. Fails on another kind of file if \p IsNamed.
static Error scan(const std::string &Path, bool IsNamed,
                  std::set<std::string> &Encoded) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Bytes = (*Buffer)->getBuffer();
  if (Bytes.starts_with("\177ELF") || Bytes.starts_with("!<arch>"))
    addTo(Encoded, Bytes);
  else if (IsNamed)
    return createStringError("'" + Twine(Path) +
                             "' is not an object, a library or a program");
  return Error::success();
}

Expected<std::vector<Record>> nvcc::collectRecords(const Arguments &Paths) {
  std::set<std::string> Encoded;
  for (const std::string &Path : Paths) {
    if (!sys::fs::is_directory(Path)) {
      if (Error Failure = scan(Path, /*IsNamed=*/true, Encoded))
        return Failure;
      continue;
    }
    std::error_code Code;
    for (sys::fs::recursive_directory_iterator
             Entry(Path, Code, /*follow_symlinks=*/false),
         End;
         !Code && Entry != End; Entry.increment(Code))
      if (Entry->type() == sys::fs::file_type::regular_file)
        if (Error Failure = scan(Entry->path(), /*IsNamed=*/false, Encoded))
          return Failure;
    if (Code)
      return createFileError(Path, Code);
  }
  return decode(Encoded);
}
