//===- Trial.cpp - A kernel's inputs and expected results -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes buffers to a launch, and compares what comes back.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold::harness {

std::map<std::string, Trial::Reference> &Trial::references() {
  static std::map<std::string, Reference> All;
  return All;
}

// NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
Trial::Trial(StringRef Kernel, Reference Host, bool Large) : Large(Large) {
  Request.Kernel = Kernel.str();
  Host.Compute(*this);
}

Buffer<uint16_t> Trial::halves(ArrayRef<float> Values) {
  Buffer<uint16_t> Halves = buffer<uint16_t>(Values.size());
  transform(Values, Halves.begin(), [](float Value) {
    APFloat Half(Value);
    bool Inexact;
    Half.convert(APFloat::IEEEhalf(), RoundingMode::NearestTiesToEven,
                 &Inexact);
    return Half.bitcastToAPInt().getZExtValue();
  });
  return Halves;
}

void Trial::passBuffer(const void *Start) {
  const Storage &Passed = *find_if(
      Buffers, [&](const Storage &S) { return S.Bytes.data() == Start; });
  Results[Request.Arguments.size()] = &Passed;
  Request.Arguments.push_back(Argument::buffer(Passed.Bytes));
}

template <typename T> static std::string show(T Value) {
  if constexpr (std::is_integral_v<T>)
    return std::to_string(Value);
  else
    return formatv("{0}",
                   format("%.*g", std::numeric_limits<T>::max_digits10, Value));
}

template <typename T>
Error Trial::compare(const Memory &RightBytes, const Memory &GotBytes) const {
  ArrayRef Right(reinterpret_cast<const T *>(RightBytes.data()),
                 RightBytes.size() / sizeof(T));
  const T *Got = reinterpret_cast<const T *>(GotBytes.data());

  // Compilers may fuse and approximate operations. A result that cancels to
  // almost nothing keeps the rounding errors of its larger terms.
  double Largest = 0;
  for (double Value : Right)
    Largest = std::max(Largest, std::abs(Value));
  auto IsClose = [&](double Value, double Expected) {
    return std::abs(Value - Expected) <=
           (Allowed ? Allowed->Relative * (std::abs(Expected) + Allowed->Floor)
                    : 2e-5 * Largest);
  };
  for (size_t I : seq(Right.size()))
    if (std::is_integral_v<T> ? Got[I] != Right[I] : !IsClose(Got[I], Right[I]))
      return createStringError(formatv("element {0} is {1} instead of {2}", I,
                                       show(Got[I]), show(Right[I])));
  return Error::success();
}

template Error Trial::compare<int8_t>(const Memory &, const Memory &) const;
template Error Trial::compare<uint8_t>(const Memory &, const Memory &) const;
template Error Trial::compare<int16_t>(const Memory &, const Memory &) const;
template Error Trial::compare<uint16_t>(const Memory &, const Memory &) const;
template Error Trial::compare<int32_t>(const Memory &, const Memory &) const;
template Error Trial::compare<uint32_t>(const Memory &, const Memory &) const;
template Error Trial::compare<int64_t>(const Memory &, const Memory &) const;
template Error Trial::compare<uint64_t>(const Memory &, const Memory &) const;
template Error Trial::compare<float>(const Memory &, const Memory &) const;
template Error Trial::compare<double>(const Memory &, const Memory &) const;

Error Trial::verify(const Launch &Finished) const {
  for (auto [Index, Right] : Results)
    if (Error Wrong = (this->*Right->Compare)(Right->Bytes,
                                              Finished.Arguments[Index].Bytes))
      return createStringError("argument " + Twine(Index) + ": " +
                               toString(std::move(Wrong)));
  return Error::success();
}

} // namespace ptxfold::harness
