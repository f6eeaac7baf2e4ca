//===- Registration.cpp - Taking over nvptx and nvptx64 -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loading the library replaces the machine that the registered targets hand
// out. Each target is copied twice: one copy keeps the stock back end usable,
// and the other gets our MC parts and printer.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "Printer/Printer.h"
#include "TargetMachine.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> UseStock("ptxfold-stock",
                              cl::desc("Use the stock NVPTX back end"));

namespace {
struct Copies {
  Target Stock;
  Target Ours;
};
} // namespace

static Copies &copiesFor(const Triple &TT) {
  static Copies ByWidth[2];
  return ByWidth[TT.isArch64Bit()];
}

static TargetMachine *createMachine(const Target &, const Triple &TT,
                                    StringRef CPU, StringRef Features,
                                    const TargetOptions &Options,
                                    std::optional<Reloc::Model> RM,
                                    std::optional<CodeModel::Model> CM,
                                    CodeGenOptLevel Level, bool JIT) {
  Copies &Targets = copiesFor(TT);
  std::unique_ptr<TargetMachine> Stock(Targets.Stock.createTargetMachine(
      TT, CPU, Features, Options, RM, CM, Level, JIT));
  if (UseStock)
    return Stock.release();
  Expected<Chip> GPU = Chip::describedBy(*Stock->getMCSubtargetInfo());
  if (!GPU)
    reportFatalUsageError(GPU.takeError());
  return new PTXTargetMachine(Targets.Ours, std::move(Stock), *GPU);
}

static AsmPrinter *createPrinter(TargetMachine &TM,
                                 std::unique_ptr<MCStreamer> &&Streamer) {
  return new Printer(TM, std::move(Streamer),
                     static_cast<PTXTargetMachine &>(TM).chip());
}

static void takeOver(const Triple &TT) {
  std::string Failure;
  // The registry hands out const pointers to targets that it means to be
  // filled in.
  auto &Registered =
      const_cast<Target &>(*TargetRegistry::lookupTarget(TT, Failure));
  Copies &Targets = copiesFor(TT);
  Targets.Stock = Targets.Ours = Registered;
  registerMCParts(Targets.Ours);
  TargetRegistry::RegisterAsmPrinter(Targets.Ours, createPrinter);
  TargetRegistry::RegisterTargetMachine(Registered, createMachine);
}

[[gnu::constructor]] static void takeOverOnLoad() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  takeOver(Triple("nvptx"));
  takeOver(Triple("nvptx64"));
}
