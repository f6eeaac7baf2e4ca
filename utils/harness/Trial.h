//===- Trial.h - A kernel's inputs and expected results ---------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A reference creates buffers, describes the launch, and then does on the host
// what the kernel should do. The kernel must leave the same contents in every
// buffer.
//
//   REFERENCE(twice) {
//     int N = T.size(1000, 1 << 24);
//     auto X = T.buffer<float>(N);
//     T.launch({blocks(N, 256)}, {256}, X, N);
//     for (float &Value : X)
//       Value *= 2;
//   }
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_UTILS_HARNESS_TRIAL_H
#define PTXFOLD_UTILS_HARNESS_TRIAL_H

#include "Interpreter/Interpreter.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <random>

namespace ptxfold::harness {

template <typename T> using Buffer = llvm::MutableArrayRef<T>;
using llvm::seq;

class Trial {
public:
  struct Reference {
    void (*Compute)(Trial &);
    /// Kernels that are built and measured together share a set.
    llvm::StringRef Set;
  };

  /// Every reference, by the name of its kernel.
  static std::map<std::string, Reference> &references();

  Trial(llvm::StringRef Kernel, Reference Host, bool Large);

  const Launch &request() const { return Request; }

  /// Names the first element that a finished launch got wrong.
  llvm::Error verify(const Launch &Finished) const;

  // The rest is for references.

  /// A size for the interpreter, or one that keeps a GPU busy.
  int size(int Small, int Big) const { return Large ? Big : Small; }

  int random(int Low, int High) { return Low + Engine() % (High - Low + 1); }

  /// Random whole numbers, whose sums are exact in any order. Results start
  /// out random too, so that a missing store shows.
  template <typename T>
  Buffer<T> buffer(size_t Count, int Low = -8, int High = 8) {
    Storage &New = Buffers.emplace_back();
    New.Bytes.resize(Count * sizeof(T));
    New.Compare = &Trial::compare<T>;
    Buffer<T> Elements(reinterpret_cast<T *>(New.Bytes.data()), Count);
    for (T &Element : Elements)
      Element = T(random(Low, High));
    return Elements;
  }

  /// Random numbers with fractions, from [Low, High).
  template <typename T> Buffer<T> reals(size_t Count, double Low, double High) {
    Buffer<T> Elements = buffer<T>(Count);
    for (T &Element : Elements)
      Element = T(Low + (High - Low) * Engine() / std::minstd_rand::modulus);
    return Elements;
  }

  template <typename T> Buffer<T> copy(const std::vector<T> &Values) {
    Buffer<T> Elements = buffer<T>(Values.size());
    std::copy(Values.begin(), Values.end(), Elements.begin());
    return Elements;
  }

  /// A copy in half precision.
  Buffer<uint16_t> halves(llvm::ArrayRef<float> Values);

  void setSharedBytes(uint32_t Bytes) { Request.SharedBytes = Bytes; }

  /// Lets a floating-point result differ from its expected value X by
  /// Relative * (|X| + Floor). The default is 0.002% of the largest expected
  /// magnitude in its buffer. Integers must always be equal.
  void setTolerance(double Relative, double Floor = 0) {
    Allowed = Tolerance{Relative, Floor};
  }

  /// Records the arguments as they are now.
  template <typename... Ts>
  void launch(Dim3 Grid, Dim3 Block, const Ts &...Arguments) {
    Request.Grid = Grid;
    Request.Block = Block;
    (pass(Arguments), ...);
  }

private:
  using Memory = std::vector<uint8_t>;

  struct Storage {
    Memory Bytes;
    llvm::Error (Trial::*Compare)(const Memory &Right, const Memory &Got) const;
  };

  struct Tolerance {
    double Relative, Floor;
  };

  /// Instantiated in Trial.cpp for each type of element.
  template <typename T>
  llvm::Error compare(const Memory &Right, const Memory &Got) const;

  void passBuffer(const void *Start);
  template <typename T> void pass(Buffer<T> Elements) {
    passBuffer(Elements.data());
  }
  template <typename T> void pass(const T &Value) {
    Request.Arguments.push_back(Argument::scalar(Value));
  }

  bool Large;
  std::optional<Tolerance> Allowed;
  std::minstd_rand Engine;
  std::deque<Storage> Buffers;
  Launch Request;
  /// The buffer that holds the expected result, for each argument index.
  std::map<size_t, const Storage *> Results;
};

/// How many blocks cover Count items.
inline uint32_t blocks(size_t Count, uint32_t PerBlock = 1) {
  return llvm::divideCeil(Count, PerBlock);
}

} // namespace ptxfold::harness

/// Defines the reference for a kernel. Its body has a Trial named T.
#define REFERENCE(Kernel) REFERENCE_IN("", Kernel)
#define REFERENCE_IN(Set, Kernel)                                              \
  static void Kernel##Reference(ptxfold::harness::Trial &T);                   \
  static const auto Kernel##Entry =                                            \
      ptxfold::harness::Trial::references().insert(                            \
          {#Kernel, {Kernel##Reference, Set}});                                \
  static void Kernel##Reference(ptxfold::harness::Trial &T)

#endif // PTXFOLD_UTILS_HARNESS_TRIAL_H
