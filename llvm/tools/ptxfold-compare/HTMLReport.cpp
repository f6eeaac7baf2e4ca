//===- HTMLReport.cpp - A comparison as one page --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gathers the values that Report.mustache and Kernel.mustache show. The
// templates escape all of them, and the page has no scripts.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "Reports.h"
#include "SourcePanes.h"
#include "ToolSupport/Reporting.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ptxfold::compare {

static constexpr StringRef PageTemplate =
#include "Report.inc"
    ;
static constexpr StringRef KernelTemplate =
#include "Kernel.inc"
    ;

/// One table of a kernel: a row for each compiler.
static json::Object describeTable(const ComparedKernel &Kernel,
                                  ArrayRef<Measure> Columns) {
  json::Array Headings, Rows;
  for (const Measure &What : Columns)
    Headings.push_back(json::Object{{"heading", What.Heading},
                                    {"description", What.Description}});
  for (Compiler Which : Compilers) {
    if (!Kernel.Builds[Which])
      continue;
    json::Array Cells;
    for (const Measure &What : Columns)
      Cells.push_back(What.format(Kernel.cost(Which)));
    Rows.push_back(json::Object{{"compiler", CompilerNames[Which]},
                                {"cells", std::move(Cells)}});
  }
  return json::Object{{"headings", std::move(Headings)},
                      {"rows", std::move(Rows)}};
}

static json::Object describeKernel(const ComparedKernel &Kernel,
                                   SourcePanes &Panes) {
  json::Array Losses;
  for (Compiler Other : {Stock, NVCC})
    if (std::optional<Loss> Found = findLoss(Kernel, Other))
      Losses.push_back(json::Object{{"compiler", CompilerNames[Other]},
                                    {"reason", Found->Reason}});
  json::Object Values = Panes.describe(Kernel);
  Values["name"] = text(Kernel.Name);
  Values["file"] = text(Kernel.File);
  Values["fileName"] = text(sys::path::filename(Kernel.File));
  Values["relocatable"] = Kernel.Relocatable;
  Values["losses"] = std::move(Losses);
  Values["speed"] = describeTable(Kernel, speedMeasures());
  Values["size"] = describeTable(Kernel, sizeMeasures());
  return Values;
}

static json::Array describeMeans(const Comparison &Result,
                                 ArrayRef<Measure> Rows) {
  json::Array Means;
  for (const Measure &What : Rows) {
    json::Array Cells;
    for (Compiler Other : baselines(Result))
      Cells.push_back(formatAggregate(Result, What, Other));
    Means.push_back(json::Object{{"description", What.Description},
                                 {"cells", std::move(Cells)}});
  }
  return Means;
}

static json::Object describePage(const Comparison &Result,
                                 const Toolchain &Tools) {
  json::Array Baselines, Losers, Others, Failures, Marks;
  SetVector<const ComparedKernel *> Lost;
  for (Compiler Other : baselines(Result)) {
    std::vector<Loss> Losses = findLosses(Result, Other);
    for (const Loss &Found : Losses)
      Lost.insert(Found.Kernel);
    Baselines.push_back(
        json::Object{{"compiler", CompilerNames[Other]},
                     {"count", utostr(countKernels(Result, Other))},
                     {"lost", utostr(Losses.size())}});
  }
  SourcePanes Panes;
  for (const ComparedKernel *Kernel : Lost)
    Losers.push_back(describeKernel(*Kernel, Panes));
  for (const ComparedKernel &Kernel : Result.Kernels)
    if (!Lost.contains(&Kernel))
      Others.push_back(describeKernel(Kernel, Panes));
  for (unsigned Mark : seq(Panes.markCount()))
    Marks.push_back(utostr(Mark));
  for (const Failure &Failed : Result.Failures)
    Failures.push_back(text(Failed.describe()));
  for (const Warning &Said : Result.Warnings)
    Failures.push_back(text(Said.describe()));
  return json::Object{{"setup", text(describeSetup(Tools))},
                      {"baselines", std::move(Baselines)},
                      {"speedMeans", describeMeans(Result, speedMeasures())},
                      {"sizeMeans", describeMeans(Result, sizeMeasures())},
                      {"hasOthers", !Others.empty()},
                      {"losers", std::move(Losers)},
                      {"others", std::move(Others)},
                      {"marks", std::move(Marks)},
                      {"failures", std::move(Failures)},
                      {"subject", "comparison"}};
}

std::string renderHTML(const Comparison &Result, const Toolchain &Tools) {
  return renderPage(PageTemplate, {{"kernel", KernelTemplate}},
                    describePage(Result, Tools));
}

} // namespace ptxfold::compare
