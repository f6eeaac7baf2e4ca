//===- Mutants.cpp - Near misses of the functions in tests ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mutants.h"
#include "Mutations.h"
#include "Oracle.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

/// Many mutants never end.
static constexpr OracleLimits Limits = {/*Steps=*/40'000,
                                        /*StoresAddresses=*/false};

static std::unique_ptr<Module> parse(StringRef Text, LLVMContext &Context) {
  SMDiagnostic Ignored;
  return parseAssemblyString(Text, Ignored, Context);
}

/// The back end may refuse these, and is right to.
static bool isOddAtomic(const Instruction &I) {
  if (!I.isAtomic() || isa<FenceInst>(I))
    return false;
  uint64_t Size = I.getDataLayout().getTypeStoreSize(
      isa<AtomicCmpXchgInst>(I) ? I.getOperand(1)->getType()
      : isa<StoreInst>(I)       ? getLoadStoreType(&I)
                                : I.getType());
  Align Alignment = isa<AtomicRMWInst>(I) ? cast<AtomicRMWInst>(I).getAlign()
                    : isa<AtomicCmpXchgInst>(I)
                        ? cast<AtomicCmpXchgInst>(I).getAlign()
                        : getLoadStoreAlignment(&I);
  return Size > std::min<uint64_t>(8, Alignment.value());
}

/// Makes a program of \p Root. Fails unless one of several choices of inputs
/// leaves it defined.
static Error makeDefined(Function &Root, unsigned Attempts, Random &R) {
  Module &M = *Root.getParent();
  addKernel(Root, R);
  if (verifyModule(M))
    return createStringError("invalid IR");
  for (const Function &F : M)
    if (any_of(instructions(F), isOddAtomic))
      return createStringError("a wide or misaligned atomic");
  Settings S;
  S.CPU = R.pick({"sm_90", "sm_90", "sm_120"});
  S.OptLevel = 3;
  S.OptimizeIR = R.chance(35);
  S.OwnPasses = !S.OptimizeIR && R.chance(55);
  S.SymbolInRegister = R.chance(30);
  while (true) {
    chooseInputs(M, S, R);
    Error E = Settings::readFrom(M).takeError();
    if (!E)
      E = runOracleTwice(M, S, Limits).takeError();
    if (!E || !--Attempts)
      return E;
    consumeError(std::move(E));
  }
}

/// Why the oracle cannot run \p Original, if it cannot.
static std::optional<std::string> findObstacle(const Subject &Original) {
  std::string Why = "invalid IR";
  for (uint64_t Seed : seq(6)) {
    LLVMContext Context;
    Random R(Seed);
    std::unique_ptr<Module> M = parse(Original.Text, Context);
    if (!M)
      break;
    Error E =
        makeDefined(*M->getFunction(Original.Function), /*Attempts=*/6, R);
    if (!E)
      return std::nullopt;
    Why = toString(std::move(E));
  }
  return Why;
}

Expected<Mutants> Mutants::read(ArrayRef<std::string> Files) {
  Mutants Result;
  for (StringRef File : Files)
    if (Error E = readSubjects(File, Result.Subjects))
      return E;
  erase_if(Result.Subjects, [&](const Subject &Original) {
    std::optional<std::string> Why = findObstacle(Original);
    if (Why)
      Result.LeftOut.push_back(Original.name() + ": " + *Why);
    return Why.has_value();
  });
  if (Result.Subjects.empty())
    return createStringError("the oracle can run no function of these files");
  return Result;
}

static std::optional<StringRef> mutateAnyFunction(Module &M, Random &R) {
  SmallVector<Function *> Functions(make_pointer_range(
      make_filter_range(M.getFunctionDefs(), std::not_fn(isLibraryFunction))));
  return mutate(*R.pickFrom(Functions), R);
}

std::unique_ptr<Module> Mutants::make(uint64_t Seed,
                                      LLVMContext &Context) const {
  const Subject &Original = Subjects[Seed % Subjects.size()];
  Random R(Seed);
  for (unsigned Attempt = 0; Attempt != 40; ++Attempt) {
    bool ChangesType = R.chance(8);
    std::string Text =
        ChangesType ? mutateType(Original.Text, R) : Original.Text;
    if (ChangesType &&
        StringRef(Text).rtrim() == StringRef(Original.Text).rtrim())
      continue;
    std::unique_ptr<Module> M = parse(Text, Context);
    if (!M)
      continue;
    std::optional<StringRef> Change =
        ChangesType ? "a type" : mutateAnyFunction(*M, R);
    if (Change && !errorToBool(makeDefined(*M->getFunction(Original.Function),
                                           /*Attempts=*/4, R))) {
      M->setModuleIdentifier(Original.name() + ": " + Change->str());
      return M;
    }
  }
  return nullptr;
}
