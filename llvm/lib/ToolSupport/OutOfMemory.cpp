//===- OutOfMemory.cpp - A diagnostic instead of an abort -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The message is built in advance, because the handler must not allocate.
//
//===----------------------------------------------------------------------===//

#include "ToolSupport/OutOfMemory.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

static std::string Message;

[[noreturn]] static void exitWithMessage(void *, const char *, bool) {
  outs().flush();
  errs() << Message;
  sys::RunInterruptHandlers();
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

void ptxfold::reportOutOfMemory(StringRef Tool, const Twine &Activity) {
  bool IsFirst = Message.empty();
  Message = (Tool + ": error: out of memory while " + Activity + "\n").str();
  if (IsFirst) {
    install_bad_alloc_error_handler(exitWithMessage);
    install_out_of_memory_new_handler();
  }
}
