//===- Registration.cpp - Taking over nvptx and nvptx64 -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces the target machine that the registered targets create. Each target
// is copied twice: one copy keeps the stock back end usable, and the other gets
// our MC parts and printer.
//
//===----------------------------------------------------------------------===//

#include "Registration.h"
#include "MCTargetDesc/MCTargetDesc.h"
#include "PTXFold.h"
#include "Passes/LegacyPasses.h"
#include "Printer/Printer.h"
#include "TargetMachine.h"
#include "llvm/ADT/StringExtras.h"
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

/// clang asks for PTX 4.2 when it finds no toolkit. From sm_60 on, the stock
/// target machine aborts on that, so the subtarget's first version is used.
static std::string withoutFallbackVersion(StringRef CPU, StringRef Features) {
  SmallVector<StringRef> Kept(split(Features, ','));
  if (CPU.compare_numeric("sm_60") >= 0)
    erase(Kept, "+ptx42");
  return join(Kept, ",");
}

static TargetMachine *createMachine(const Target &, const Triple &TT,
                                    StringRef CPU, StringRef Features,
                                    const TargetOptions &Options,
                                    std::optional<Reloc::Model> RM,
                                    std::optional<CodeModel::Model> CM,
                                    CodeGenOptLevel Level, bool JIT) {
  Copies &Targets = copiesFor(TT);
  std::unique_ptr<TargetMachine> Stock(Targets.Stock.createTargetMachine(
      TT, CPU, withoutFallbackVersion(CPU, Features), Options, RM, CM, Level,
      JIT));
  if (UseStock)
    return Stock.release();
  Expected<SubtargetDesc> GPU =
      SubtargetDesc::describedBy(*Stock->getMCSubtargetInfo());
  if (!GPU)
    reportFatalUsageError(GPU.takeError());
  return new PTXTargetMachine(Targets.Ours, std::move(Stock), *GPU);
}

static AsmPrinter *createPrinter(TargetMachine &TM,
                                 std::unique_ptr<MCStreamer> &&Streamer) {
  return new Printer(TM, std::move(Streamer),
                     static_cast<PTXTargetMachine &>(TM).description());
}

static constexpr const char *TargetNames[] = {"nvptx", "nvptx64"};

static Target &registeredTarget(const char *Name) {
  std::string Failure;
  // The registry returns const pointers, though its targets are meant to be
  // filled in.
  return const_cast<Target &>(
      *TargetRegistry::lookupTarget(Triple(Name), Failure));
}

static void copyTargets() {
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  for (const char *Name : TargetNames) {
    Copies &Targets = copiesFor(Triple(Name));
    Targets.Stock = Targets.Ours = registeredTarget(Name);
    registerMCParts(Targets.Ours);
    TargetRegistry::RegisterAsmPrinter(Targets.Ours, createPrinter);
  }
}

void LLVMInitializePTXFold() {
  for (const char *Name : TargetNames)
    TargetRegistry::RegisterTargetMachine(registeredTarget(Name),
                                          createMachine);
}

void llvm::ptxfold::takeOverTargets(void (*InitializeStockMachines)()) {
  LLVMInitializeNVPTXTargetInfo();
  InitializeStockMachines();
  copyTargets();
  registerLegacyPasses();
  LLVMInitializePTXFold();
}
