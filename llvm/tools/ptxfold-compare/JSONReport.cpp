//===- JSONReport.cpp - A comparison for scripts --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The format is described in docs/comparing.md.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "Reports.h"
#include "Summary.h"
#include "ToolSupport/Reporting.h"

using namespace llvm;

namespace ptxfold::compare {

static json::Object describe(const Metrics &Cost) {
  LoopProfile Loop = Cost.MainLoop.value_or(LoopProfile());
  json::Object Values{{"stack_bytes", Cost.StackBytes},
                      {"loop_total", Loop.Instructions},
                      {"loop_address", Loop.AddressInstructions},
                      {"loop_accesses", Loop.Accesses},
                      {"loops", Cost.Loops.size()},
                      {"main_paired", Cost.IsMainLoopPaired},
                      {"indexed_constant", Cost.Whole.IndexedConstant},
                      {"calls", Cost.Whole.Calls},
                      {"fences", Cost.Whole.Fences}};
  for (const Measure &What : measures())
    Values[What.Key] = What.value(Cost);
  return Values;
}

static json::Object describe(const ComparedKernel &Kernel) {
  json::Array Remarks;
  for (const auto &[Said, Count] : Kernel.Why.Remarks)
    Remarks.push_back(json::Object{{"file", text(Said.File)},
                                   {"line", Said.Line},
                                   {"name", text(Said.Name)},
                                   {"message", text(Said.Message)},
                                   {"missed", Said.Missed},
                                   {"count", Count}});
  json::Object Values{{"file", text(Kernel.File)},
                      {"name", text(Kernel.Name)},
                      {"symbol", text(Kernel.Builds[Fork]->Symbol)},
                      {"built_by", Kernel.BuiltBy},
                      {"relocatable", Kernel.Relocatable},
                      {"remarks", std::move(Remarks)}};
  for (Compiler Which : Compilers)
    if (Kernel.Builds[Which])
      Values[CompilerNames[Which].lower()] = describe(Kernel.cost(Which));
  return Values;
}

static json::Object summarise(const Comparison &Result, Compiler Other) {
  json::Object Values;
  for (const Measure &What : measures()) {
    Aggregate Sum = aggregate(Result, What, Other);
    json::Object Entry{{"kernels", Sum.Kernels}};
    if (What.Kind != Measure::RareCount && Sum.Kernels != 0)
      Entry["geomean"] = Sum.Geomean;
    if (!What.Per) {
      Entry["ptxfold_sum"] = Sum.ForkSum;
      Entry["other_sum"] = Sum.OtherSum;
    }
    Values[What.Key] = std::move(Entry);
  }
  json::Array Losses;
  for (const Loss &Found : findLosses(Result, Other))
    Losses.push_back(json::Object{{"file", text(Found.Kernel->File)},
                                  {"name", text(Found.Kernel->Name)},
                                  {"causes", json::Array(Found.Causes)},
                                  {"reason", Found.Reason}});
  Values["losses"] = std::move(Losses);
  return Values;
}

void printJSON(const Comparison &Result, const Toolchain &Tools,
               raw_ostream &OS) {
  json::Array Kernels, Failures, Warnings;
  for (const ComparedKernel &Kernel : Result.Kernels)
    Kernels.push_back(describe(Kernel));
  for (const Failure &Failed : Result.Failures)
    for (Compiler Which : Failed.Which)
      Failures.push_back(
          json::Object{{"file", text(Failed.File)},
                       {"compiler", CompilerNames[Which].lower()},
                       {"message", text(Failed.Message)}});
  for (const Warning &Said : Result.Warnings)
    Warnings.push_back(json::Object{{"file", text(Said.File)},
                                    {"message", text(Said.Message)}});
  json::Object Summary;
  for (Compiler Other : baselines(Result))
    Summary[CompilerNames[Other].lower()] = summarise(Result, Other);

  json::Value Report = json::Object{
      {"arch", text(Tools.Arch)},           {"ptxas", text(Tools.PtxasVersion)},
      {"same_ir", Tools.ForkClang.empty()}, {"kernels", std::move(Kernels)},
      {"precise_sqrt", Tools.PreciseSqrt},  {"summary", std::move(Summary)},
      {"failures", std::move(Failures)},    {"warnings", std::move(Warnings)}};
  ptxfold::printJSON(Report, OS);
}

} // namespace ptxfold::compare
