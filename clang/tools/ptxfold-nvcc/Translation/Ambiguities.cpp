//===- Ambiguities.cpp - Where nvcc's C does not tell all -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/Ambiguities.h"
#include "Translation/HiddenNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Whether \p Source spells a NaN that is negative or signaling.
static bool hasUnusualNaN(const SourceFile &Source) {
  ArrayRef<Token> Tokens = Source.tokens();
  bool IsNegated = false;
  for (auto [Before, T] : zip(Tokens, drop_begin(Tokens))) {
    if (T == "-" && !T.IsInSystemHeader)
      IsNegated = true;
    else if (StringRef(",;{}=?:").contains(T.Text) || T.isNumber())
      IsNegated = false;
    else if (IsNegated &&
             (T.Text.starts_with("__builtin_nan") || T == "quiet_NaN"))
      return true;
    if (T == "signaling_NaN" && Before == "::" && !T.IsInSystemHeader)
      return true;
  }
  return false;
}

/// The constants in the PTX that the NaN \p Call may stand for, other than the
/// one that it spells.
static SmallVector<uint64_t> otherNaNs(ArrayRef<Token> Call) {
  uint64_t Payload = 0;
  to_integer(Call[2].Text.trim('"'), Payload);
  SmallVector<uint64_t> Bits;
  for (auto [Quiet, Sign] : {std::pair(0x7FC00000ULL, 1ULL << 31),
                             std::pair(0x7FF8ULL << 48, 1ULL << 63)})
    append_values(Bits, Quiet | Payload | Sign,
                  Quiet | (Payload ? Payload | Sign : 1));
  return Bits;
}

/// The bits of each number in \p PTX, also without the upper half's ones.
static std::set<uint64_t> constantsIn(StringRef PTX) {
  std::set<uint64_t> Found;
  bool IsNegative = false;
  forEachToken(PTX, [&](StringRef Word) {
    if (std::optional<uint64_t> Bits = bitsOf(Word))
      Found.insert({IsNegative ? -*Bits : *Bits,
                    IsNegative ? static_cast<uint32_t>(-*Bits) : *Bits});
    IsNegative = Word == "-";
  });
  return Found;
}

/// The functions with a NaN whose sign or quiet bit the C may have lost.
static void addLostNaNs(const DeviceC &C, const SourceFile &Source,
                        const Interface &Theirs, Unsupported &Found) {
  std::optional<std::set<uint64_t>> Constants;
  bool HasUnusualNaN = false;
  // The variables that start with such a NaN, or that lead to one.
  StringSet<> Tables;
  auto IsLost = [&](const Token &T) {
    if (!T.Text.starts_with("__builtin_nan"))
      return Tables.contains(T.Text);
    if (!Constants) {
      Constants = constantsIn(Theirs.Text);
      HasUnusualNaN = hasUnusualNaN(Source);
    }
    return HasUnusualNaN || any_of(otherNaNs({&T, 3}), [&](uint64_t Bits) {
             return Constants->count(Bits);
           });
  };
  for (const Item &I : C.items())
    if (I.Kind == Item::Variable && any_of(I.Tokens, IsLost))
      Tables.insert(I.name());
    else if (I.Kind == Item::Function && any_of(I.Body, IsLost))
      Found.try_emplace(I.name().str(),
                        "a NaN constant may be negative or signaling");
}

Unsupported nvcc::findAmbiguousFunctions(const DeviceC &C,
                                         const SourceFile &Source,
                                         const Interface &Theirs) {
  Unsupported Found = findHiddenNames(C, Source);
  addLostNaNs(C, Source, Theirs, Found);
  // __builtin_popcount is written as popcount.
  StringSet<> LikeBuiltins;
  for (const Item &I : C.items())
    if (I.Kind == Item::Prototype && !I.has("__device_builtin__") &&
        !I.has("__global__") && !I.name().starts_with("_") &&
        !is_contained({"malloc", "free"}, I.name()) &&
        Source.text().contains(("__builtin_" + I.name()).str()))
      LikeBuiltins.insert(I.name());

  for (const Item &Function : C.items())
    for (const Token &T : Function.Body)
      if (LikeBuiltins.contains(T.Text))
        Found.try_emplace(
            Function.name().str(),
            formatv("'{0}' may stand for '__builtin_{0}'", T.Text));
  return Found;
}
