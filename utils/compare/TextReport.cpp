//===- TextReport.cpp - A comparison for the terminal ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table of kernels, marked listings, and the summary.
//
//===----------------------------------------------------------------------===//

#include "Reports.h"
#include "Summary.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

std::string describeSetup(const Toolchain &Tools) {
  bool WholePipelines = !Tools.ForkClang.empty();
  return formatv("{0}, ptxas {1}, {2}", Tools.Arch, Tools.PtxasVersion,
                 WholePipelines ? "each compiler's whole pipeline"
                                : "both back ends on the same IR");
}

static void printRow(StringRef Label,
                     function_ref<std::string(const Measure &)> Cell,
                     raw_ostream &OS) {
  OS << formatv("    {0,-7}", Label);
  for (const Measure &What : measures())
    OS << right_justify(Cell(What),
                        std::max<size_t>(What.Heading.size(), 5) + 2);
  OS << '\n';
}

static void printRemarks(const Explanation &Why, raw_ostream &OS) {
  for (const auto &[Said, Count] : Why.Remarks) {
    OS << "    ";
    if (Said.Line != 0)
      OS << sys::path::filename(Said.File) << ':' << Said.Line << ": ";
    OS << (Said.Missed ? "missed: " : "done: ") << Said.Message;
    if (Count > 1)
      OS << " (and " << Count - 1 << " like it)";
    OS << '\n';
  }
}

void printKernels(const Comparison &Result, bool WithRemarks, raw_ostream &OS) {
  StringRef File;
  for (const ComparedKernel &Kernel : Result.Kernels) {
    if (Kernel.File != File) {
      OS << (File.empty() ? "" : "\n") << Kernel.File
         << (Kernel.Relocatable ? " (relocatable code)\n" : "\n");
      File = Kernel.File;
      printRow("", [](const Measure &What) { return What.Heading.str(); }, OS);
    }
    OS << "  " << Kernel.Name << '\n';
    for (Compiler Which : Compilers)
      if (Kernel.Builds[Which])
        printRow(
            CompilerNames[Which],
            [&](const Measure &What) {
              return What.format(Kernel.cost(Which));
            },
            OS);
    if (WithRemarks)
      printRemarks(Kernel.Why, OS);
  }
  OS << '\n';
}

static void printListing(const MachineKernel &Kernel, raw_ostream &OS) {
  for (const Instruction &I : Kernel.Code) {
    for (StringRef Label : I.Labels)
      OS << Label << ":\n";
    bool Access = I.Kind == InstructionKind::Access;
    OS << (I.ComputesAddress ? 'A'
           : Access          ? 'M'
                             : ' ')
       << (I.InLargestLoop ? " | " : "   ") << I.Text << '\n';
  }
}

void printListings(const Comparison &Result, StringRef Pattern,
                   raw_ostream &OS) {
  for (const ComparedKernel &Kernel : Result.Kernels) {
    if (!StringRef(Kernel.Name).contains(Pattern))
      continue;
    for (Compiler Which : Compilers) {
      if (!Kernel.Builds[Which])
        continue;
      OS << "== " << Kernel.Name << ", " << CompilerNames[Which] << '\n';
      printListing(*Kernel.Builds[Which], OS);
      OS << '\n';
    }
  }
}

void printSummary(const Comparison &Result, const Toolchain &Tools,
                  raw_ostream &OS) {
  auto PrintLine = [&](StringRef Label, auto Cell) {
    OS << formatv("  {0,-37}", Label);
    for (Compiler Other : baselines(Result))
      OS << formatv("{0,17}", Cell(Other));
    OS << '\n';
  };
  OS << "Static counts for " << describeSetup(Tools) << ":\n";
  PrintLine("Geometric means and sums", [](Compiler Other) {
    return "PTXFold / " + CompilerNames[Other].str();
  });
  for (const Measure &What : measures())
    PrintLine(What.Description, [&](Compiler Other) {
      return formatAggregate(Result, What, Other);
    });
  PrintLine("Kernels", [&](Compiler Other) {
    return aggregate(Result, measures().front(), Other).Kernels;
  });
  PrintLine("Losses",
            [&](Compiler Other) { return findLosses(Result, Other).size(); });

  for (Compiler Other : baselines(Result)) {
    std::vector<const ComparedKernel *> Losses = findLosses(Result, Other);
    if (!Losses.empty())
      OS << "\nLosses against " << CompilerNames[Other] << ":\n";
    for (const ComparedKernel *Kernel : Losses)
      OS << "  " << Kernel->File << ": " << Kernel->Name << ": "
         << describeLoss(*Kernel, Other) << '\n';
  }
}

} // namespace ptxfold::compare
