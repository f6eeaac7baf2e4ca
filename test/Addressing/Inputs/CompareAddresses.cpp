//===- CompareAddresses.cpp - Do two modules access the same bytes? -------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   compare-addresses BEFORE.ll AFTER.ll
//
// Runs each function of both modules on every value of its i8 arguments, and
// compares the addresses accessed and the integers stored. Poison is tracked:
// inputs on which BEFORE has undefined behaviour are skipped, and AFTER may
// have none on the others. It shares no code with the planner.
//
//===----------------------------------------------------------------------===//

#include "Executor.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace ptxfold::generate;

namespace {

/// An empty number is poison.
using Number = std::optional<uint64_t>;

/// Runs a function without memory, and records what it passes to its stores and
/// its inline assembly.
class Tracer : Executor {
public:
  explicit Tracer(const Function &F);

  /// Returns false on undefined behaviour.
  bool run(unsigned Input);
  unsigned inputs() const { return 1U << (8 * Bytes.size()); }

  std::vector<Number> Trace;

private:
  void record(const Datum &D) {
    Trace.push_back(D.isPoison() ? Number() : D.address());
  }
  void execute(const Instruction &I);

  /// Every address is in bounds.
  static constexpr Object Everything{0, UINT64_MAX, Align(), GlobalSpace, true};

  const Function &F;
  std::vector<Frame> Frames{1};
  SmallVector<const Argument *> Bytes;
};

} // namespace

Tracer::Tracer(const Function &F)
    : Executor(F.getDataLayout(), /*Placement=*/0), F(F) {
  Stack = &Frames;
  for (const Argument &A : F.args()) {
    if (A.getType()->isIntegerTy(8)) {
      Bytes.push_back(&A);
      continue;
    }
    APInt Bits(64, 0x123'8000'0000 * (A.getArgNo() + 1));
    define(A, {Bits.zextOrTrunc(Mem.layout().getTypeSizeInBits(A.getType())),
               nullptr, A.getType()->isPointerTy() ? &Everything : nullptr});
  }
}

void Tracer::execute(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    record(valueOf(Store->getValueOperand()));
    // Only the generic and the global space look past the low 32 bits.
    uint64_t Address = definedValueOf(Store->getPointerOperand()).address();
    Trace.emplace_back(Store->getPointerAddressSpace() > GlobalSpace
                           ? uint32_t(Address)
                           : Address);
  } else if (isa<CallInst>(I) && cast<CallInst>(I).isInlineAsm()) {
    record(valueOf(I.getOperand(0)));
  } else if (isa<FreezeInst>(I)) {
    // The executor would keep poison unknown. Here any one value will do.
    const Datum &D = valueOf(I.getOperand(0));
    define(I,
           D.isPoison() ? Datum::integer(APInt(D.Bits.getBitWidth(), 1)) : D);
  } else {
    interpret(I);
  }
}

bool Tracer::run(unsigned Input) {
  for (auto [N, A] : enumerate(Bytes))
    define(*A, Datum::integer(APInt(8, Input >> (8 * N) & 0xff)));
  Trace.clear();
  Problem.clear();
  Frames.back().Next = &F.getEntryBlock().front();
  // This is long enough for an 8-bit counter to wrap around.
  constexpr unsigned MaxBranches = 600;
  for (unsigned Branches = 0; isRunning() && Branches < MaxBranches;) {
    const Instruction &I = fetch();
    // The frame stays for the next input.
    if (isa<ReturnInst>(I))
      break;
    Branches += isa<BranchInst>(I);
    execute(I);
  }
  return Problem.empty();
}

/// Reports the first input on which \p After does not refine \p Before.
static bool agree(const Function &Before, const Function &After,
                  uint64_t &Defined) {
  Tracer Old(Before), New(After);
  for (unsigned Input = 0; Input < Old.inputs(); ++Input) {
    if (!Old.run(Input))
      continue;
    ++Defined;
    if (New.run(Input) &&
        llvm::equal(Old.Trace, New.Trace,
                    [](Number A, Number B) { return !A || A == B; }))
      continue;
    outs() << "mismatch in " << Before.getName() << " at " << (Input & 0xff)
           << ", " << (Input >> 8) << ":\n"
           << Before << After;
    return false;
  }
  return true;
}

int main(int Count, char **Arguments) {
  cl::opt<std::string> BeforePath(cl::Positional, cl::Required,
                                  cl::desc("<before>"));
  cl::opt<std::string> AfterPath(cl::Positional, cl::Required,
                                 cl::desc("<after>"));
  cl::ParseCommandLineOptions(Count, Arguments);
  LLVMContext Context;
  SMDiagnostic Error;
  std::unique_ptr<Module> Before = parseIRFile(BeforePath, Error, Context);
  std::unique_ptr<Module> After = parseIRFile(AfterPath, Error, Context);
  if (!Before || !After) {
    Error.print(Arguments[0], errs());
    return 2;
  }
  uint64_t Functions = 0, Defined = 0;
  for (const Function &F : Before->getFunctionDefs()) {
    if (!agree(F, *After->getFunction(F.getName()), Defined))
      return 1;
    ++Functions;
  }
  outs() << Functions << " functions agree on " << Defined << " inputs\n";
}
