//===- ASCIIStream.cpp - Output that is all ASCII -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/ASCIIStream.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace {
class EscapingStream final : public raw_ostream {
  std::unique_ptr<raw_ostream> Out;

  void write_impl(const char *Bytes, size_t Size) override {
    for (StringRef Text(Bytes, Size); !Text.empty();) {
      StringRef Plain = Text.take_while([](char C) { return isASCII(C); });
      (*Out << Plain).write_escaped(Text.substr(Plain.size(), 1));
      Text = Text.substr(Plain.size() + 1);
    }
  }
  uint64_t current_pos() const override { return Out->tell(); }

public:
  // Callers that print to a string read it without flushing.
  explicit EscapingStream(std::unique_ptr<raw_ostream> Out)
      : raw_ostream(/*unbuffered=*/Out->GetBufferSize() == 0),
        Out(std::move(Out)) {}
};

/// As the first base, it outlives the stream that writes to it.
struct Owner {
  EscapingStream Escaping;
};

struct ASCIIStream final : Owner, formatted_raw_ostream {
  explicit ASCIIStream(std::unique_ptr<raw_ostream> Out)
      : Owner{EscapingStream(std::move(Out))}, formatted_raw_ostream(Escaping) {
  }
};
} // namespace

std::unique_ptr<formatted_raw_ostream>
ptxfold::createASCIIStream(std::unique_ptr<raw_ostream> Out) {
  return std::make_unique<ASCIIStream>(std::move(Out));
}
