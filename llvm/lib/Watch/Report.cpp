//===- Report.cpp - The table, the JSON and the page ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table and the page have the same cells and sentences.
//
//===----------------------------------------------------------------------===//

#include "Watch/Report.h"
#include "ToolSupport/Reporting.h"
#include "Toolkit/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ptxfold {

/// It changes when a key is removed or changes its meaning.
static constexpr int FormatVersion = 1;

static constexpr StringRef PageTemplate =
#include "Report.inc"
    ;

static constexpr StringRef VerdictHeading = "  results";

size_t Report::count(Verdict Result) const {
  return count_if(Rows,
                  [&](const ReportRow &Row) { return Row.Result == Result; });
}

std::string formatPercent(double Part) {
  return formatv("{0:f1}%", 100 * Part);
}

json::Array texts(ArrayRef<std::string> Strings) {
  return json::Array(map_range(Strings, text));
}

static std::vector<std::string> conclusions(const Report &R) {
  std::vector<std::string> Lines;
  if (size_t Wrong = R.count(Verdict::Different))
    Lines.push_back(
        formatv("The results differ from nvcc's in {0} of {1} kernels.", Wrong,
                R.Rows.size()));
  append_range(Lines, R.Conclusions);
  return Lines;
}

std::string renderTable(const Report &R) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << '\n' << R.Caption << '\n';
  for (StringRef Heading : R.Headings)
    printCell(Heading, Heading, OS);
  printCell(VerdictHeading, VerdictHeading, OS);
  OS << "  kernel\n";
  for (const ReportRow &Row : R.Rows) {
    for (auto [Heading, Cell] : zip_equal(R.Headings, Row.Cells))
      printCell(Heading, Cell, OS);
    printCell(VerdictHeading, nameOf(Row.Result), OS);
    OS << "  " << sourceName(Row.Symbol) << '\n';
    for (const std::string &Note : Row.Notes)
      OS.indent(R.Headings[0].size() + 4) << Note << '\n';
  }
  OS << '\n' << join(conclusions(R), "\n") << '\n';
  return Text;
}

/// The values that the JSON and the page both have.
static json::Object describe(const ReportRow &Row, json::Object Values) {
  Values["name"] = text(sourceName(Row.Symbol));
  Values["symbol"] = text(Row.Symbol);
  Values["results"] = nameOf(Row.Result);
  Values["regression"] = Row.IsRegression;
  Values["notes"] = texts(Row.Notes);
  return Values;
}

std::string renderJSON(const Report &R, ArrayRef<std::string> Command,
                       int ExitStatus) {
  json::Array Kernels;
  for (const ReportRow &Row : R.Rows)
    Kernels.push_back(describe(Row, Row.Values));
  json::Object Values = R.Values;
  Values["version"] = FormatVersion;
  Values["command"] = texts(Command);
  Values["exit_status"] = ExitStatus;
  Values["kernels"] = std::move(Kernels);
  std::string Text;
  raw_string_ostream OS(Text);
  printJSON(std::move(Values), OS);
  return Text;
}

std::string renderHTML(const Report &R, ArrayRef<std::string> Command) {
  json::Array Kernels;
  for (const ReportRow &Row : R.Rows)
    Kernels.push_back(
        describe(Row, json::Object{{"cells", texts(Row.Cells)},
                                   {"ours", formatPercent(Row.OurBar)},
                                   {"theirs", formatPercent(Row.TheirBar)}}));
  return renderPage(
      PageTemplate, {},
      json::Object{
          {"subject", R.Subject},
          {"command", text(join(Command, " "))},
          {"place", text(R.Place)},
          {"bars", R.Bars},
          {"legend", R.Legend},
          {"headings", json::Array(map_range(
                           R.Headings, [](StringRef H) { return H.trim(); }))},
          {"kernels", std::move(Kernels)},
          {"conclusions", texts(conclusions(R))}});
}

} // namespace ptxfold
