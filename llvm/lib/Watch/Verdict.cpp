//===- Verdict.cpp - Tells rounding from wrong results --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An error is measured against the larger of the value and its neighbours'
// median, because a sum that cancels is small but as inexact as its terms.
// Small integers look like denormals or NaNs, so those get no such allowance.
//
//===----------------------------------------------------------------------===//

#include "Watch/Verdict.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace ptxfold;

namespace {

struct Format {
  StringRef Name;
  unsigned Bytes, FractionBits;
  double Tolerance;

  uint64_t bits(StringRef Data, size_t At) const {
    uint64_t Bits = 0;
    memcpy(&Bits, Data.data() + At, Bytes);
    return Bits;
  }
  uint64_t magnitudeMask() const {
    return maskTrailingOnes<uint64_t>(8 * Bytes - 1);
  }
  int bias() const { return magnitudeMask() >> FractionBits >> 1; }
  double leastNormal() const { return std::ldexp(1, 1 - bias()); }

  /// Every infinity and NaN becomes a NaN.
  double value(uint64_t Bits) const {
    int Exponent = (Bits & magnitudeMask()) >> FractionBits;
    uint64_t Fraction = Bits & maskTrailingOnes<uint64_t>(FractionBits);
    if (Exponent > 2 * bias())
      return NAN;
    if (Exponent != 0)
      Fraction |= uint64_t(1) << FractionBits;
    double Magnitude = std::ldexp(Fraction, std::max(Exponent, 1) - bias() -
                                                int(FractionBits));
    return Bits > magnitudeMask() ? -Magnitude : Magnitude;
  }

  /// Whether it is a NaN that an instruction returns, and not the integer -1.
  bool isDefaultNaN(uint64_t Bits) const {
    uint64_t Quiet =
        magnitudeMask() & ~maskTrailingOnes<uint64_t>(FractionBits - 1);
    return Bits == magnitudeMask() || (Bits & magnitudeMask()) == Quiet;
  }
};

} // namespace

static constexpr Format Formats[] = {{"f16", 2, 10, 4e-3},
                                     {"bf16", 2, 7, 2e-2},
                                     {"f32", 4, 23, 1e-4},
                                     {"f64", 8, 52, 1e-10}};

static double medianMagnitude(const Format &F, StringRef Data) {
  SmallVector<double, StretchSize / 2> Magnitudes;
  for (size_t At = 0; At < Data.size(); At += F.Bytes)
    if (double Size = std::abs(F.value(F.bits(Data, At)));
        Size >= F.leastNormal())
      Magnitudes.push_back(Size);
  if (Magnitudes.empty())
    return 0;
  auto *Middle = Magnitudes.begin() + (Magnitudes.size() - 1) / 2;
  std::nth_element(Magnitudes.begin(), Middle, Magnitudes.end());
  return *Middle;
}

/// The offset of the first value that is not close, or else the size.
static size_t closeUpTo(const Format &F, StringRef Reference, StringRef Other) {
  double Scale = medianMagnitude(F, Reference);
  for (size_t At = 0; At < Reference.size(); At += F.Bytes) {
    uint64_t A = F.bits(Reference, At), B = F.bits(Other, At);
    if (A == B || (F.isDefaultNaN(A) && F.isDefaultNaN(B)))
      continue;
    double X = F.value(A), Y = F.value(B),
           Larger = std::max(std::abs(X), std::abs(Y));
    // Denormals are common in f16, whose range is small.
    bool Plausible =
        Larger == 0 || Larger >= F.leastNormal() || F.Name == "f16";
    if (!Plausible ||
        !(std::abs(X - Y) <= F.Tolerance * std::max(Larger, Scale)))
      return At;
  }
  return Reference.size();
}

std::optional<size_t> ptxfold::findFar(StringRef Reference, StringRef Other,
                                       ArrayRef<std::string> Floats) {
  size_t Far = mismatch(Reference, Other).first - Reference.begin();
  for (const Format &F : Formats)
    if (is_contained(Floats, F.Name) && Reference.size() % F.Bytes == 0)
      Far = std::max(Far, closeUpTo(F, Reference, Other));
  return Far < Reference.size() ? std::optional(Far) : std::nullopt;
}

StringRef ptxfold::nameOf(Verdict Result) {
  static constexpr StringRef Names[] = {"skipped", "identical", "close",
                                        "unstable", "different"};
  return Names[int(Result)];
}
