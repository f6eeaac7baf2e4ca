//===- Main.cpp - Checks and times twins on a GPU -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `gpu-suite twins` runs this. Its folder has kernels.cu as PTX: nvcc.ptx, and
// PTXFold's with the usual twins (usual.ptx) and with each K (2.ptx, 4.ptx and
// 8.ptx). Every build of every launch must leave the bytes that nvcc's does.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Timer.h"
#include "Tables.h"
#include "ToolSupport/CommandLine.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/OutOfMemory.h"
#include "ToolSupport/Outputs.h"
#include "Toolkit/Interface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <chrono>
#include <random>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::sweep;
using llvm::twins::TwinKind;

const char ptxfold::ToolName[] = "ptxfold-sweep-twins";

static cl::OptionCategory Category("Options");
static cl::opt<bool> Times("time", cl::cat(Category),
                           cl::desc("Try all sizes, and print their times"));
static cl::list<unsigned>
    BlockSizes("threads", cl::CommaSeparated, cl::cat(Category),
               cl::value_desc("list"),
               cl::desc("The sizes of a block (default: 64,256,1024)"));
static cl::list<unsigned> GridSizes(
    "blocks", cl::CommaSeparated, cl::cat(Category), cl::value_desc("list"),
    cl::desc("The sizes of the grid (default: 1025, 2049 and so on)"));
static cl::opt<unsigned>
    Rounds("rounds", cl::init(21), cl::cat(Category),
           cl::desc("Take the median of this many launches (default: 21)"));
static cl::opt<unsigned>
    TimeLimit("time-limit", cl::init(240), cl::cat(Category),
              cl::value_desc("seconds"),
              cl::desc("Start no launch after this long (default: 240)"));

static constexpr uint64_t MostElements = 1 << 27, WidestElement = 16;
/// What a kernel may read after its elements. None may write there.
static constexpr uint64_t Margin = 64 << 10;

namespace {

struct Build {
  Interface Declared;
  cu::Module Module = nullptr;
};

struct Variant {
  std::string Name;
  cu::Function Function = nullptr;
  /// 1 unless it is a twin.
  unsigned Copies = 1;
};

class Sweep {
public:
  Sweep(StringRef Folder, uint64_t Elements);

  std::vector<std::string> kernels() const {
    return Builds.at("nvcc").Declared.kernels();
  }
  /// Returns nothing if a build is wrong, which it reports.
  std::optional<Row> run(const std::string &Kernel, unsigned Threads,
                         unsigned Blocks);

private:
  void orFail() const;
  const TwinKind *twinIn(StringRef File, StringRef Kernel) const;
  SmallVector<Variant> variantsOf(const std::string &Kernel);
  void launch(const Variant &V, const Row &R);
  bool check(ArrayRef<Variant> Variants, const Row &R);

  Driver CUDA;
  std::map<StringRef, Build> Builds;
  int Processors = 0, ThreadsOnEach = 0, BlocksOnEach = 0;
  cu::Address In = 0, Out = 0;
  std::vector<uint8_t> Wanted, Found;
};

} // namespace

void Sweep::orFail() const {
  flushStandardOutput();
  if (Error Failure = CUDA.error())
    fail(toString(std::move(Failure)));
}

Sweep::Sweep(StringRef Folder, uint64_t Elements)
    : Wanted(Elements * WidestElement + Margin), Found(Wanted.size()) {
  int Device = 0;
  CUDA.call(cu::Init, 0);
  CUDA.call(cu::DeviceGet, &Device, 0);
  std::string GPU = CUDA.openDevice(Device);
  CUDA.call(cu::DeviceGetAttribute, &Processors, cu::Processors, Device);
  CUDA.call(cu::DeviceGetAttribute, &ThreadsOnEach, cu::ThreadsOnEach, Device);
  CUDA.call(cu::DeviceGetAttribute, &BlocksOnEach, cu::BlocksOnEach, Device);
  for (StringRef Name : {"nvcc", "usual", "2", "4", "8"}) {
    Expected<std::string> PTX = readFile(Folder + "/" + Name + ".ptx");
    if (!PTX)
      fail("cannot read " + toString(PTX.takeError()));
    Builds[Name] = {Interface::parse(*PTX), CUDA.loadModule(PTX->c_str())};
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
  std::mt19937_64 Random;
  for (size_t At = 0; At < Found.size(); At += sizeof(uint64_t))
    support::endian::write64le(&Found[At], Random());
  In = CUDA.allocate(Found.size());
  Out = CUDA.allocate(Found.size());
  CUDA.call(cu::MemcpyHtoD, In, Found.data(), Found.size());
  orFail();
  outs() << formatv("On {0}, with {1} multiprocessors\n", GPU, Processors);
}

const TwinKind *Sweep::twinIn(StringRef File, StringRef Kernel) const {
  return twins::findTwin(Kernel, [&](StringRef Name) {
    return Builds.at(File).Declared.find(Name);
  });
}

/// nvcc's kernel twice, PTXFold's, and then its twins.
SmallVector<Variant> Sweep::variantsOf(const std::string &Kernel) {
  SmallVector<Variant> Variants;
  auto Add = [&](StringRef File, const std::string &Name, unsigned Copies) {
    Variant &V = Variants.emplace_back(
        Variant{Name + " in " + File.str() + ".ptx", nullptr, Copies});
    CUDA.call(cu::ModuleGetFunction, &V.Function, Builds.at(File).Module,
              Name.c_str());
  };
  for (StringRef File : {"nvcc", "nvcc", "usual"})
    Add(File, Kernel, 1);
  // A kernel with a loop has the same K in each file.
  for (StringRef File : {"usual", "2", "4", "8"})
    if (const TwinKind *Kind = twinIn(File, Kernel);
        Kind && none_of(Variants, [&](const Variant &V) {
          return V.Copies == Kind->Copies;
        }))
      Add(File, twinName(Kernel, *Kind), Kind->Copies);
  return Variants;
}

/// The last block is only partly used.
void Sweep::launch(const Variant &V, const Row &R) {
  unsigned Elements = R.Blocks * R.Threads - R.Threads / 3, Width = R.Blocks;
  void *Arguments[] = {&In, &Out, &Elements, &Width};
  CUDA.call(cu::LaunchKernel, V.Function, divideCeil(Width, V.Copies), 1, 1,
            R.Threads, 1, 1,
            /*SharedBytes=*/0, /*Stream=*/nullptr, +Arguments,
            /*Extra=*/nullptr);
}

bool Sweep::check(ArrayRef<Variant> Variants, const Row &R) {
  size_t Size = size_t(R.Blocks) * R.Threads * R.ElementBytes + Margin / 2;
  bool IsRight = true;
  for (const Variant &V : Variants) {
    bool IsFirst = &V == Variants.begin();
    // Out must not start as what a copy would leave.
    CUDA.call(cu::MemcpyDtoDAsync, Out, In + Margin / 2, Size,
              /*Stream=*/nullptr);
    launch(V, R);
    CUDA.call(cu::MemcpyDtoH, (IsFirst ? Wanted : Found).data(), Out, Size);
    orFail();
    if (IsFirst || !memcmp(Wanted.data(), Found.data(), Size))
      continue;
    IsRight = false;
    outs() << formatv(
        "FAIL: {0}, for {1} blocks of {2}, differs from nvcc's at byte {3}\n",
        V.Name, R.Blocks, R.Threads,
        mismatch(Wanted, Found).first - Wanted.begin());
  }
  return IsRight;
}

std::optional<Row> Sweep::run(const std::string &Kernel, unsigned Threads,
                              unsigned Blocks) {
  Row R{Kernel, 0, Threads, Blocks};
  if (!to_integer(StringRef(Kernel).rsplit('_').second, R.ElementBytes) ||
      R.ElementBytes > WidestElement)
    fail("the name '" + Kernel + "' does not end in the size of an element");
  R.Resident =
      Processors *
      std::min<unsigned>(BlocksOnEach, ThreadsOnEach / alignTo(Threads, 32));
  R.Usual = twinIn("usual", Kernel);
  SmallVector<Variant> Variants = variantsOf(Kernel);
  if (!check(ArrayRef(Variants).drop_front(), R))
    return std::nullopt;
  if (!Times)
    return R;

  // No kernel's time depends on what Out holds, so it is not restored.
  std::vector<float> Medians = timeInRotation(
      CUDA, Variants.size(), Rounds, [](size_t) {},
      [&](size_t Index) { launch(Variants[Index], R); });
  orFail();
  R.Theirs = 1e3 * Medians[0];
  R.TheirsAgain = 1e3 * Medians[1];
  R.Ours = 1e3 * Medians[2];
  for (auto [V, Median] : drop_begin(zip(Variants, Medians), 3))
    R.Merged[V.Copies] = 1e3 * Median;
  printRow(R);
  return R;
}

/// The threads and the blocks of each launch. The largest come last, so that a
/// slow GPU loses those to the time limit.
static std::vector<std::pair<unsigned, unsigned>> chooseShapes() {
  std::vector<unsigned> Threads = BlockSizes, Blocks = GridSizes;
  if (Threads.empty())
    Threads = {64, 256, 1024};
  // One more than a power of two leaves a twin's last block ragged.
  if (Blocks.empty())
    for (unsigned Size = 1024; Size <= (Times ? 1 << 20 : 4096); Size *= 2)
      Blocks.push_back(Size + 1);
  std::vector<std::pair<unsigned, unsigned>> Shapes;
  for (unsigned Grid : Blocks)
    for (unsigned Block : Threads) {
      if (Block < 1 || Block > 1024 || Grid < 1)
        fail("a block has 1 to 1024 threads, and a grid at least one block");
      if (uint64_t(Grid) * Block <= MostElements)
        Shapes.emplace_back(Block, Grid);
    }
  if (Shapes.empty())
    fail("a launch has at most " + Twine(MostElements) + " threads");
  sort(Shapes, [](auto A, auto B) {
    return std::pair(A.first * A.second, A) < std::pair(B.first * B.second, B);
  });
  return Shapes;
}

int main(int Argc, char **Argv) {
  reportOutOfMemory(ToolName, "running the kernels");
  parseOptions(
      ToolName, Category, Argc, Argv,
      "checks and times kernels and their twins beside nvcc's, on a GPU.\n");
  if (Rounds < 1 || Rounds > 1000)
    fail("--rounds must be from 1 to 1000");
  auto Shapes = chooseShapes();
  if (Error Failure = Driver::load())
    fail("this machine has no CUDA driver: " + toString(std::move(Failure)));

  using Clock = std::chrono::steady_clock;
  Clock::time_point End = Clock::now() + std::chrono::seconds(TimeLimit);
  std::string Self = sys::fs::getMainExecutable(Argv[0], &Category);
  Sweep All(sys::path::parent_path(Self),
            uint64_t(Shapes.back().first) * Shapes.back().second);
  if (Times)
    printHeading();
  std::vector<Row> Rows;
  unsigned Wrong = 0, Late = 0;
  for (auto [Threads, Blocks] : Shapes)
    for (const std::string &Kernel : All.kernels())
      if (Clock::now() > End)
        ++Late;
      else if (std::optional<Row> R = All.run(Kernel, Threads, Blocks))
        Rows.push_back(std::move(*R));
      else
        ++Wrong;
  if (Times)
    printSummaries(Rows);
  outs() << formatv(
      "\n{0} launches right, {1} wrong, {2} left out by --time-limit\n",
      Rows.size(), Wrong, Late);
  flushStandardOutput();
  return Wrong != 0 || Rows.empty();
}
