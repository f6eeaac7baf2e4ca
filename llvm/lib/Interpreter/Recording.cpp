//===- Recording.cpp - Launches with their expected results ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads, writes and verifies recordings.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Recording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace ptxfold;

LLVM_YAML_IS_SEQUENCE_VECTOR(ptxfold::BufferPart)
LLVM_YAML_IS_SEQUENCE_VECTOR(ptxfold::RecordedArgument)
LLVM_YAML_IS_SEQUENCE_VECTOR(ptxfold::RecordedLaunch)

/// A pattern is a type followed by numbers, or by `any`: `i16 -1 0x80 any`.
template <> struct yaml::ScalarTraits<BytePattern> {
  static void output(const BytePattern &Pattern, void *, raw_ostream &OS) {
    OS << "i8";
    for (std::optional<uint8_t> Byte : Pattern.Bytes)
      OS << ' ' << (Byte ? utostr(*Byte) : "any");
  }

  static StringRef input(StringRef Text, void *, BytePattern &Pattern) {
    SmallVector<StringRef> Words;
    SplitString(Text, Words);
    unsigned Width = 0;
    if (Words.size() < 2 || !Words[0].consume_front("i") ||
        !to_integer(Words[0], Width, 10) ||
        !is_contained({8U, 16U, 32U, 64U}, Width))
      return "expected i8, i16, i32 or i64, and then numbers";
    for (StringRef Word : drop_begin(Words)) {
      if (Word == "any") {
        Pattern.Bytes.resize(Pattern.Bytes.size() + Width / 8);
        continue;
      }
      bool Negative = Word.consume_front("-");
      uint64_t Size;
      if (!to_integer(Word, Size) ||
          Size > (Negative ? -uint64_t(minIntN(Width)) : maxUIntN(Width)))
        return "a number does not fit its type";
      for (unsigned Bit = 0; Bit < Width; Bit += 8)
        Pattern.Bytes.emplace_back((Negative ? -Size : Size) >> Bit);
    }
    return "";
  }

  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct yaml::MappingTraits<BufferPart> {
  static void mapping(IO &File, BufferPart &Part) {
    File.mapOptional("at", Part.Offset, 0U);
    File.mapRequired("data", Part.Data);
  }
};

template <> struct yaml::MappingTraits<RecordedArgument> {
  static void mapping(IO &File, RecordedArgument &A) {
    File.mapOptional("value", A.Value);
    File.mapOptional("buffer", A.BufferSize);
    File.mapOptional("given", A.Given);
    File.mapOptional("expected", A.Expected);
  }

  static std::string validate(IO &, RecordedArgument &A) {
    if (A.Value.has_value() == A.BufferSize.has_value())
      return "an argument is either a value or a buffer";
    for (const BufferPart &Part : concat<BufferPart>(A.Given, A.Expected))
      if (Part.Offset + Part.Data.Bytes.size() > A.BufferSize.value_or(0))
        return "the data does not fit in the buffer";
    return "";
  }
};

template <> struct yaml::MappingTraits<RecordedLaunch> {
  static void mapping(IO &File, RecordedLaunch &L) {
    File.mapRequired("kernel", L.Kernel);
    File.mapOptional("grid", L.Grid);
    File.mapOptional("block", L.Block);
    File.mapOptional("needs-gpu", L.NeedsGPU, false);
    File.mapRequired("arguments", L.Arguments);
  }

  static std::string validate(IO &, RecordedLaunch &L) {
    return L.Grid.size() > 3 || L.Block.size() > 3
               ? "a grid or a block has at most three dimensions"
               : "";
  }
};

Expected<Recording> ptxfold::readRecording(MemoryBufferRef File) {
  std::string Problem;
  auto KeepFirst = [](const SMDiagnostic &Diagnostic, void *Context) {
    auto &First = *static_cast<std::string *>(Context);
    if (First.empty())
      First = formatv("{0}:{1}: {2}", Diagnostic.getFilename(),
                      Diagnostic.getLineNo(), Diagnostic.getMessage());
  };
  yaml::Input Reader(File, nullptr, KeepFirst, &Problem);
  Recording Launches;
  Reader >> Launches;
  if (!Problem.empty())
    return createStringError(Twine(Problem));
  if (Reader.error() || Launches.empty())
    return createStringError(File.getBufferIdentifier() + ": lists no launch");
  return Launches;
}

std::string ptxfold::printRecording(Recording Launches) {
  std::string Text;
  raw_string_ostream OS(Text);
  yaml::Output Writer(OS);
  Writer << Launches;
  return Text;
}

static constexpr uint8_t Filler = 0xA5;

static std::vector<uint8_t> initialBytes(const RecordedArgument &A) {
  std::vector<uint8_t> Bytes(A.Value ? A.Value->Bytes.size() : *A.BufferSize,
                             Filler);
  auto Place = [&](uint32_t Offset, const BytePattern &Data) {
    for (auto [I, Byte] : enumerate(Data.Bytes))
      Bytes[Offset + I] = Byte.value_or(Filler);
  };
  if (A.Value)
    Place(0, *A.Value);
  for (const BufferPart &Part : A.Given)
    Place(Part.Offset, Part.Data);
  return Bytes;
}

Launch RecordedLaunch::request() const {
  auto Dimensions = [](std::vector<uint32_t> Sizes) {
    Sizes.resize(3, 1);
    return Dim3{Sizes[0], Sizes[1], Sizes[2]};
  };
  Launch L{Kernel, Dimensions(Grid), Dimensions(Block)};
  for (const RecordedArgument &A : Arguments)
    L.Arguments.push_back({A.BufferSize.has_value(), initialBytes(A)});
  return L;
}

Error RecordedLaunch::verify(const Launch &Finished) const {
  for (auto [Number, A, Result] : enumerate(Arguments, Finished.Arguments)) {
    std::vector<uint8_t> Wanted = initialBytes(A);
    for (const BufferPart &Part : A.Expected)
      for (auto [I, Byte] : enumerate(Part.Data.Bytes))
        Wanted[Part.Offset + I] = Byte.value_or(Result.Bytes[Part.Offset + I]);
    auto [Right, Got] = mismatch(Wanted, Result.Bytes);
    if (Right != Wanted.end())
      return createStringError(formatv(
          "{0}: byte {1} of argument {2} is {3:x2}, and should be {4:x2}",
          Kernel, Right - Wanted.begin(), Number + 1, *Got, *Right));
  }
  return Error::success();
}
