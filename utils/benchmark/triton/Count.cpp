//===- Count.cpp - Static counts of a Triton kernel -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints as JSON what cubins.py reports of one kernel's listing. Triton's loops
// are counted from the outside, so these are not ptxfold-compare's loops.
//
//===----------------------------------------------------------------------===//

#include "PTXFold/GPUs.h"
#include "ToolSupport/Files.h"
#include "Toolkit/Listing.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ::ptxfold::sass;
using llvm::ptxfold::GPULimits;

static cl::OptionCategory Category("Options");
static cl::opt<std::string> ListingPath(cl::Positional, cl::Required,
                                        cl::cat(Category), cl::desc("LISTING"));
static cl::opt<std::string> Arch("arch", cl::Required, cl::cat(Category),
                                 cl::desc("The GPU, such as sm_90a"));
static cl::opt<unsigned> Warps("warps", cl::Required, cl::cat(Category),
                               cl::desc("The warps of a block"));
static cl::opt<unsigned> Registers("registers", cl::Required, cl::cat(Category),
                                   cl::desc("The registers of a thread"));

/// Each copy of a loop's body has as many of these as the source does.
static bool isWork(const Syntax &S) {
  return S.is({"LDG", "STG", "LDGSTS", "UTMALDG"}) || S.Opcode.ends_with("MMA");
}

static json::Object count(ArrayRef<ListedFunction> Functions) {
  std::vector<Syntax> Code;
  StringMap<size_t> Labels;
  // Where each backward branch goes to, and the position after the branch.
  SmallVector<std::pair<size_t, size_t>> Spans;
  // ptxas moves rare paths behind the last EXIT, and they branch back.
  size_t Limit = 0;
  for (const ListedFunction &F : Functions)
    for (const ListedInstruction &I : F.Code) {
      for (StringRef Label : I.Labels)
        Labels[Label] = Code.size();
      if (isPadding(I))
        continue;
      const Syntax &S = Code.emplace_back(I.Text);
      if (S.is({"BRA"}) && !S.Targets.empty() && Labels.contains(S.Targets[0]))
        Spans.emplace_back(Labels[S.Targets[0]], Code.size());
      // A loop that ends the kernel may exit and then branch back.
      if (S.is({"EXIT"}) || (S.is({"BRA"}) && Limit + 1 == Code.size()))
        Limit = Code.size();
    }

  json::Array Loops;
  for (auto [Begin, End] : reverse(Spans)) {
    size_t Work = count_if(ArrayRef(Code).slice(Begin, End - Begin), isWork);
    if (Work && End <= Limit) {
      Loops.insert(Loops.begin(),
                   json::Object{{"instructions", End - Begin}, {"work", Work}});
      Limit = Begin;
    }
  }
  return json::Object{{"instructions", Code.size()},
                      {"loops", std::move(Loops)}};
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Counts the output of nvdisasm -c, for compare_kernels.py.\n");
  ExitOnError OrExit("ptxfold-count-sass: error: ");
  if (!Warps)
    OrExit(createStringError("--warps must be at least 1"));
  std::string Listing = OrExit(::ptxfold::readFile(ListingPath));
  json::Object Counts = count(readListing(Listing));
  Counts["blocks"] = GPULimits::of(Arch).residentBlocks(
      Warps * GPULimits::WarpSize, Registers);
  outs() << json::Value(std::move(Counts)) << '\n';
}
