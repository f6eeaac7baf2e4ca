//===- TextReport.cpp - A comparison for the terminal ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table of kernels, marked listings, and the summary.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "Reports.h"
#include "ToolSupport/Reporting.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

std::string describeSetup(const Toolchain &Tools) {
  StringRef Builds = "both back ends on the same IR";
  if (!Tools.ForkNvcc.empty())
    Builds = "each compiler's whole pipeline, with ptxfold-nvcc";
  else if (!Tools.ForkClang.empty())
    Builds = "each compiler's whole pipeline, with ptxfold-clang++";
  return formatv("{0}, ptxas {1}, {2}", Tools.Arch, Tools.PtxasVersion, Builds);
}

static void printRow(StringRef Label, ArrayRef<Measure> Columns,
                     function_ref<std::string(const Measure &)> Cell,
                     raw_ostream &OS) {
  OS << formatv("    {0,-7}", Label);
  for (const Measure &What : Columns)
    printCell(What.Heading, Cell(What), OS);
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

void printKernels(const Comparison &Result, ArrayRef<Measure> Columns,
                  bool WithRemarks, raw_ostream &OS) {
  StringRef File;
  for (const ComparedKernel &Kernel : Result.Kernels) {
    if (Kernel.File != File) {
      OS << (File.empty() ? "" : "\n") << Kernel.File
         << (Kernel.Relocatable ? " (relocatable code)\n" : "\n");
      File = Kernel.File;
      printRow(
          "", Columns, [](const Measure &What) { return What.Heading.str(); },
          OS);
    }
    OS << "  " << Kernel.Name << '\n';
    for (Compiler Which : Compilers)
      if (Kernel.Builds[Which])
        printRow(
            CompilerNames[Which], Columns,
            [&](const Measure &What) {
              return What.format(Kernel.cost(Which));
            },
            OS);
    if (WithRemarks)
      printRemarks(Kernel.Why, OS);
  }
  OS << '\n';
}

static void printListing(const MeasuredKernel &Kernel, raw_ostream &OS) {
  for (const Instruction &I : Kernel.Code) {
    for (StringRef Label : I.Labels)
      OS << Label << ":\n";
    bool Access = I.Kind == InstructionKind::Access;
    OS << (I.ComputesAddress ? 'A'
           : Access          ? 'M'
                             : ' ')
       << (Kernel.Cost.isInMainLoop(I) ? " | " : "   ") << I.Text << '\n';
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
  auto PrintMeasures = [&](StringRef Title, ArrayRef<Measure> Rows) {
    PrintLine(Title, [](Compiler Other) {
      return "PTXFold / " + CompilerNames[Other].str();
    });
    for (const Measure &What : Rows)
      PrintLine(What.Description, [&](Compiler Other) {
        return formatAggregate(Result, What, Other);
      });
  };
  PrintMeasures("What goes with run time", speedMeasures());
  PrintLine("Kernels",
            [&](Compiler Other) { return countKernels(Result, Other); });
  PrintLine("Losses (likely slowdowns)",
            [&](Compiler Other) { return findLosses(Result, Other).size(); });
  OS << '\n';
  PrintMeasures("Size, which says little about time", sizeMeasures());

  for (Compiler Other : baselines(Result)) {
    std::vector<Loss> Losses = findLosses(Result, Other);
    if (!Losses.empty())
      OS << "\nLosses against " << CompilerNames[Other] << ":\n";
    for (const Loss &Found : Losses)
      OS << "  " << Found.Kernel->File << ": " << Found.Kernel->Name << ": "
         << Found.Reason << '\n';
  }
}

} // namespace ptxfold::compare
