//===- Tables.cpp - What the times of twins say ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each summary varies one thing that the compiler or the launch decides by, and
// leaves out the launches that another threshold would refuse.
//
//===----------------------------------------------------------------------===//

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::sweep;
using llvm::twins::TwinKind;

namespace {
/// Of a twin's time to its kernel's.
struct Ratios {
  void add(double Ratio) {
    ++Count;
    Logarithms += std::log(Ratio);
    Worst = std::max(Worst, Ratio);
  }
  std::string cells() const {
    return formatv("{0,9}{1,7:f2}{2,7:f2}", Count, std::exp(Logarithms / Count),
                   Worst);
  }

  unsigned Count = 0;
  double Logarithms = 0, Worst = 0;
};
} // namespace

static double usualRatio(const Row &R) {
  return R.Merged.at(R.Usual->Copies) / R.Ours;
}

static double usualWaves(const Row &R) {
  return double(divideCeil(R.Blocks, R.Usual->Copies)) / R.Resident;
}

/// The cells for K = 2, 4 and 8, and the usual K.
static std::string twinCells(const Row &R, double Reference) {
  std::string Cells;
  for (unsigned Copies : {2, 4, 8})
    Cells += R.Merged.count(Copies)
                 ? formatv("{0,6:f2}", R.Merged.at(Copies) / Reference).str()
                 : "     -";
  return Cells +
         (R.Usual ? formatv("{0,8}", R.Usual->Copies).str() : "       -");
}

void sweep::printHeading() {
  outs() << "\nEach launch: times over nvcc's\n"
            "kernel     threads  blocks  nvcc us  blocks/us  noise  alone   "
            "K=2   K=4   K=8  usual K\n";
}

void sweep::printRow(const Row &R) {
  double Theirs = (R.Theirs + R.TheirsAgain) / 2;
  outs() << formatv("{0,-10}{1,8}{2,8}{3,9:f1}{4,11:f0}{5,7:p1}{6,7:f2}{7}\n",
                    R.Kernel, R.Threads, R.Blocks, Theirs, R.Blocks / Theirs,
                    std::abs(R.Theirs - R.TheirsAgain) / Theirs,
                    R.Ours / Theirs, twinCells(R, Theirs));
  outs().flush();
}

static void printCopies(ArrayRef<Row> Rows) {
  std::map<std::pair<unsigned, StringRef>, const Row *> Largest;
  for (const Row &R : Rows)
    if (const Row *&Known = Largest[{R.Threads, R.Kernel}];
        !Known || Known->Blocks < R.Blocks)
      Known = &R;
  outs() << "\nK and TwinArrayBytes: times over the kernel's alone, for the "
            "largest grid\n"
            "kernel     threads   K=2   K=4   K=8  usual K  best K  bytes of "
            "an array\n";
  for (const Row *R : make_second_range(Largest)) {
    std::pair<double, unsigned> Best = {R->Ours, 1};
    for (auto [Copies, Time] : R->Merged)
      Best = std::min(Best, {Time, Copies});
    outs() << formatv("{0,-10}{1,8}{2}{3,8}{4,19}\n", R->Kernel, R->Threads,
                      twinCells(*R, R->Ours), Best.second,
                      Best.second * R->ElementBytes);
  }
}

static void printWaves(ArrayRef<Row> Rows) {
  static constexpr unsigned Steps[] = {0, 1, 2, 3, 4, 6, 8, 16, 32, 64};
  std::map<std::pair<const TwinKind *, unsigned>, Ratios> Found;
  for (const Row &R : Rows)
    if (R.Usual)
      Found[{R.Usual, *std::prev(upper_bound(Steps, usualWaves(R)))}].add(
          usualRatio(R));
  outs() << "\nWaves: the usual twin over its kernel, by how often it fills "
            "the GPU\n"
            "kind            from waves launches   mean  worst  enough today\n";
  for (const auto &[Key, Times] : Found)
    outs() << formatv("{0,-15}{1,11}{2}  {3}\n", Key.first->Suffix, Key.second,
                      Times.cells(),
                      Key.second >= Key.first->Waves ? "yes" : "no");
}

static void printFloor(ArrayRef<Row> Rows) {
  std::map<unsigned, Ratios> Found;
  for (const Row &R : Rows)
    if (R.Usual && usualWaves(R) >= R.Usual->Waves)
      Found[R.Blocks].add(usualRatio(R));
  outs() << "\nThe least grid: the usual twin over its kernel, where it has "
            "enough waves\n"
            "  blocks launches   mean  worst\n";
  for (const auto &[Blocks, Times] : Found)
    outs() << formatv("{0,8}{1}\n", Blocks, Times.cells());
}

void sweep::printSummaries(ArrayRef<Row> Rows) {
  printCopies(Rows);
  printWaves(Rows);
  printFloor(Rows);
}
