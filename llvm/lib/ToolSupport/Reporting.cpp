//===- Reporting.cpp - Tables, JSON and pages -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Head.mustache has the start of every page.
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/Reporting.h"
#include "ToolSupport/Outputs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Mustache.h"

using namespace llvm;

namespace ptxfold {

static constexpr StringRef HeadTemplate =
#include "Head.inc"
    ;

void printCell(StringRef Heading, StringRef Cell, raw_ostream &OS) {
  OS << ' ' << right_justify(Cell, std::max<size_t>(Heading.size(), 5) + 1);
}

void printJSON(const json::Value &Report, raw_ostream &OS) {
  OS << formatv("{0:2}\n", Report);
}

std::string renderPage(StringRef Template, ArrayRef<PartialTemplate> Partials,
                       const json::Value &Values) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  mustache::MustacheContext Context(Allocator, Saver);
  mustache::Template Page(Template, Context);
  Page.registerPartial("head", HeadTemplate.str());
  for (auto [Name, Text] : Partials)
    Page.registerPartial(Name.str(), Text.str());
  std::string Result;
  raw_string_ostream OS(Result);
  Page.render(Values, OS);
  return Result;
}

void checkReportPath(StringRef Option, StringRef Path,
                     ArrayRef<std::string> Inputs) {
  if (!canWriteOutput(Path))
    fail("cannot write '" + Path + "'; give --" + Option +
         " a file in a writable folder");
  for (StringRef File : Inputs)
    if (sys::fs::equivalent(File, Path))
      fail("--" + Option + " would overwrite the input '" + File + "'");
}

void writeReport(StringRef Path, StringRef Contents) {
  if (Error Failure = writeOutput(Path, Contents))
    fail("cannot write " + toString(std::move(Failure)));
}

} // namespace ptxfold
