//===- FrontEnd.cpp - Compiles nvcc's C to bitcode ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FrontEnd.h"
#include "Commands.h"
#include "Translate.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// Adds the functions in which \p Log, clang's output for \p File, has an
/// error. Returns whether there is a new one, and no error is elsewhere.
static bool leaveOutRejected(const DeviceC &C, StringRef File, StringRef Log,
                             Unsupported &LeftOut) {
  size_t Before = LeftOut.size();
  for (StringRef Line : split(Log, '\n')) {
    auto [Place, Message] = Line.split(" error: ");
    if (Message.empty())
      continue;
    unsigned Number = 0;
    if (!Place.consume_front(File) || !Place.consume_front(":") ||
        Place.consumeInteger(10, Number))
      return false;
    const Item *Culprit = C.atLine(Number);
    if (!Culprit || Culprit->Kind != Item::Function)
      return false;
    LeftOut.try_emplace(Culprit->name().str(),
                        Message.contains("__ptxfold_long_double")
                            ? "it computes with a long double"
                            : Message.split(';').first.str());
  }
  return LeftOut.size() != Before;
}

Error nvcc::runFrontEnd(const Job &J, const DeviceC &C, Unsupported &LeftOut,
                        const std::string &Output) {
  std::string Prelude = J.file("prelude.h"), File = J.file("device.c");
  if (Error Failure = writeFile(Prelude, prelude(C)))
    return Failure;
  while (true) {
    if (Error Failure = writeFile(File, translate(C, LeftOut)))
      return Failure;
    Error Failure =
        runTool(frontEndCommand(J), {"-include", Prelude, File}, Output);
    if (!Failure || !leaveOutRejected(C, File, logOf(Output), LeftOut))
      return Failure;
    consumeError(std::move(Failure));
  }
}
