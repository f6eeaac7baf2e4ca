//===- Comparison.cpp - Runs both builds from the same memory -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"
#include "Watch/Symbols.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

/// A short slice would make the order of the threads depend on how many
/// instructions a build has. An endless one would never end a spinning
/// thread's.
static constexpr uint64_t SliceLength = 1 << 18;
/// PTXFold's build hangs if it takes this many times as long as nvcc's, and
/// more than this many instructions.
static constexpr uint64_t Patience = 20, LeastHang = 50'000'000;

Trial Comparison::run(Build B, Launch L, bool SplitsFMA, BlockList Blocks) {
  // A variable that has not been written has the build's own initializer.
  SmallVector<const LoadedModule::Disagreement *> Swapped;
  for (const auto &D : Module.disagreements())
    if (B == Build::Ours &&
        std::equal(D.Theirs.begin(), D.Theirs.end(), D.Variable->Bytes)) {
      copy(D.Ours, D.Variable->Bytes);
      Swapped.push_back(&D);
    }

  Trial T;
  raw_string_ostream OS(T.Printed);
  L.Output = &OS;
  L.External = &Memory;
  L.SliceLength = SliceLength;
  uint64_t Instructions = 0;
  do {
    if (!Blocks.empty())
      L.OnlyBlock = Blocks.consume_front();
    handleAllErrors(
        Module.code(B, SplitsFMA).run(L).moveInto(T.Counts),
        [&](const RunError &E) { T.Failure = E; },
        [&](const ErrorInfoBase &E) {
          T.Failure.emplace(RunError::Fault, E.message());
        });
    Instructions += T.Counts.Instructions;
  } while (!Blocks.empty() && !T.Failure);
  T.Counts.Instructions = Instructions;
  T.Written = Memory.takeChanges();
  for (const auto *D : Swapped)
    copy(D->Theirs, D->Variable->Bytes);
  return T;
}

Trial Comparison::runTheirs(Launch L) {
  L.ForgivesStrays = true;
  return run(Build::Theirs, std::move(L));
}

std::string Comparison::describe(const Launch &L, const Allocation &A) const {
  if (!A.Name.empty())
    return "the variable '" + A.Name + "'";
  for (auto [Index, Arg] : enumerate(L.Arguments))
    for (size_t At = 0; At + 8 <= Arg.Bytes.size(); At += 8)
      if (support::endian::read64le(&Arg.Bytes[At]) - A.Address < A.Size)
        return "the buffer of argument " + utostr(Index + 1);
  return "a buffer of " + utostr(A.Size) + " bytes";
}

/// The stretch of \p A at \p Offset, after the first of \p Lines that lie in
/// it. Drops those.
static std::string takeStretch(const Allocation &A, uint64_t Offset,
                               ArrayRef<Line> &Lines) {
  std::string Bytes(A.Bytes + Offset,
                    A.Bytes + std::min(A.Size, Offset + StretchSize));
  for (; !Lines.empty() && Lines[0].Home == &A &&
         Lines[0].Offset < Offset + StretchSize;
       Lines = Lines.drop_front())
    Lines[0].copyTo(
        reinterpret_cast<uint8_t *>(&Bytes[Lines[0].Offset - Offset]));
  return Bytes;
}

/// The aligned word at \p At, or what the stretch has of it.
static std::string wordAt(StringRef Stretch, size_t At) {
  StringRef Word = Stretch.substr(alignDown(At, 4), 4);
  return "0x" +
         toHex(std::string(Word.rbegin(), Word.rend()), /*LowerCase=*/true);
}

Difference Comparison::compare(const Launch &L, const Trial &Reference,
                               const Trial &Other, const Trial *Again,
                               Precision Asked) const {
  if (Reference.Failure || Other.Failure)
    return {Verdict::Different, "in that one fails"};
  Difference Result;
  ArrayRef<std::string> Floats;
  if (Asked == Rounded)
    Floats = Reached.Floats;
  ArrayRef<Line> Left = Reference.Written, Right = Other.Written;
  while (!Left.empty() || !Right.empty()) {
    const Line &First =
        Right.empty() ||
                (!Left.empty() && Left[0].address() < Right[0].address())
            ? Left[0]
            : Right[0];
    const Allocation &A = *First.Home;
    uint64_t Offset = alignDown(First.Offset, StretchSize);
    std::string Wanted = takeStretch(A, Offset, Left),
                Got = takeStretch(A, Offset, Right);
    if (Wanted == Got || !A.IsCompared)
      continue;
    if (Again) {
      ArrayRef<Line> Rest = Again->Written;
      Rest = Rest.drop_front(partition_point(Rest,
                                             [&](const Line &Written) {
                                               return Written.address() <
                                                      A.Address + Offset;
                                             }) -
                             Rest.begin());
      if (takeStretch(A, Offset, Rest) != Wanted)
        continue;
    }
    Result.Kind = Verdict::Close;
    if (std::optional<size_t> Far = findFar(Wanted, Got, Floats))
      return {Verdict::Different,
              formatv("at byte {0} of {1} ({2} and {3})", Offset + *Far,
                      describe(L, A), wordAt(Wanted, *Far), wordAt(Got, *Far))};
  }
  if (Reference.Printed != Other.Printed &&
      (!Again || Again->Printed == Reference.Printed))
    return {Verdict::Different, "in what they print"};
  return Result;
}

Finding Comparison::explain(Launch L, const Trial &Theirs, const Trial &Ours) {
  if (Ours.failedBy(RunError::Unsupported) ||
      (Ours.failedBy(RunError::Deadlock) && L.OnlyThreads != UINT32_MAX))
    return {Verdict::Skipped, Ours.Failure->Message};
  Difference Plain = compare(L, Theirs, Ours);
  if (Plain.Kind == Verdict::Identical)
    return {Verdict::Identical};

  Verdict Split = Reached.Floats.empty()
                      ? Plain.Kind
                      : compare(L, run(Build::Theirs, L, /*SplitsFMA=*/true),
                                run(Build::Ours, L, /*SplitsFMA=*/true))
                            .Kind;
  if (Split == Verdict::Identical)
    return {Verdict::Close, Plain.Kind == Verdict::Close
                                ? ""
                                : "the builds are far apart, but only because "
                                  "they fuse different multiplies and adds"};
  if (Split == Verdict::Close || Plain.Kind == Verdict::Close)
    return {Verdict::Close,
            "the builds round differently, and not only by what they fuse"};

  if (Theirs.Counts.DividesByZero)
    return {Verdict::Skipped,
            "the builds differ after nvcc's has divided an integer by zero"};
  // The builds' code addresses and heaps are their own.
  for (const std::string &Obstacle : Reached.Obstacles)
    if (Obstacle != UsesManagedMemory)
      return {Verdict::Skipped, Obstacle};
  if (Ours.Failure)
    return {Verdict::Different,
            "only PTXFold's build fails: " + Ours.Failure->Message};

  L.Backwards = true;
  Trial Again = runTheirs(L);
  Difference Rest = Again.Failure ? Plain : compare(L, Theirs, Ours, &Again);
  if (Rest.Kind == Verdict::Different)
    return {Verdict::Different, "the builds differ " + Rest.Where};
  return {Verdict::Unstable, "the builds differ " + Plain.Where +
                                 ", but so do two runs of nvcc's build"};
}

static void allowFor(const Trial &Theirs, Launch &L) {
  L.ForgivesStrays = !Theirs.Counts.FirstStray.empty();
  L.StepLimit = std::max(Patience * Theirs.Counts.Instructions, LeastHang);
}

Finding Comparison::judge(Launch L, const Trial &Theirs) {
  allowFor(Theirs, L);
  Trial Ours = run(Build::Ours, L);
  Finding Found = explain(std::move(L), Theirs, Ours);
  Found.OurInstructions = Ours.Counts.Instructions;
  return Found;
}

/// No block sees what another has written. Where several write, the first wins,
/// and their threads run in the opposite order.
Trial Comparison::runEachAlone(Launch L, BlockList Blocks) {
  L.Backwards = true;
  Trial All;
  std::multimap<uint64_t, Line> ByAddress;
  for (const Dim3 &Block : reverse(Blocks)) {
    Trial One = run(Build::Ours, L, /*SplitsFMA=*/false, Block);
    for (const Line &Written : One.Written)
      ByAddress.emplace(Written.address(), Written);
    All.Printed += One.Printed;
  }
  append_range(All.Written, make_second_range(ByAddress));
  return All;
}

/// The blocks that are merged with L.OnlyBlock, or else all.
static std::vector<Dim3> coveredBlocks(const Launch &L, uint32_t Copies) {
  Dim3 First = {0, 0, 0}, End = L.Grid;
  if (L.OnlyBlock) {
    First = *L.OnlyBlock;
    First.X -= First.X % Copies;
    End = {std::min(First.X + Copies, End.X), First.Y + 1, First.Z + 1};
  }
  std::vector<Dim3> Blocks;
  for (uint32_t Z : seq(First.Z, End.Z))
    for (uint32_t Y : seq(First.Y, End.Y))
      for (uint32_t X : seq(First.X, End.X))
        Blocks.push_back({X, Y, Z});
  return Blocks;
}

Finding Comparison::judgeTwin(Launch L, const Trial &Theirs,
                              const std::string &Name, uint32_t Copies) {
  allowFor(Theirs, L);
  std::vector<Dim3> Blocks = coveredBlocks(L, Copies);
  Trial Kernel = run(Build::Ours, L, /*SplitsFMA=*/false,
                     L.OnlyBlock ? BlockList(Blocks) : BlockList());
  // nvcc's build has not run the block's neighbors, and may fail there too.
  if (Kernel.Failure)
    return {};

  Launch Merged = L.merged(Name, Copies);
  allowFor(Kernel, Merged);
  Merged.ForgivesStrays = L.ForgivesStrays;
  Trial Twin = run(Build::Ours, Merged);
  auto Found = [&](Verdict Result, std::string Note = "") {
    return Finding{Result, std::move(Note), Kernel.Counts.Instructions};
  };
  if (Twin.failedBy(RunError::Unsupported) ||
      (Twin.failedBy(RunError::Deadlock) && L.OnlyThreads != UINT32_MAX))
    return Found(Verdict::Skipped);
  if (Twin.Failure)
    return Found(Verdict::Different,
                 "only the twin fails: " + Twin.Failure->Message);

  Difference Plain = compare(L, Kernel, Twin, /*Again=*/nullptr, Exact);
  if (Plain.Kind == Verdict::Identical)
    return Found(Verdict::Identical);
  Trial Alone = runEachAlone(L, Blocks);
  if (Difference Rest = compare(L, Kernel, Twin, &Alone, Exact);
      Rest.Kind == Verdict::Different)
    return Found(Verdict::Different,
                 "the kernel and its twin differ " + Rest.Where);
  return Found(compare(L, Kernel, Twin).Kind == Verdict::Close
                   ? Verdict::Close
                   : Verdict::Unstable,
               "the kernel and its twin differ " + Plain.Where +
                   ", which depends on the order of the blocks");
}
