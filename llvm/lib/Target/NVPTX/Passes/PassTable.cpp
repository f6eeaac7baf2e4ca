//===- PassTable.cpp - The rows of Passes.def -----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes/PassTable.h"
#include "Addressing/AddressPlanner.h"
#include "Analysis/RegisterPressure.h"
#include "Assembly/Assembly.h"
#include "Calls/Calls.h"
#include "CodeMotion/CodeMotion.h"
#include "Division/Division.h"
#include "Intrinsics/Images.h"
#include "Legalize/Legalize.h"
#include "Machine/Frame.h"
#include "Machine/MachinePasses.h"
#include "Passes/PassContext.h"
#include "Placement/Placement.h"
#include "Support/ChangeRemarks.h"
#include "Support/MachineModel.h"
#include "Twins/Twins.h"
#include "Vectorize/Vectorize.h"
#include "Workarounds/Workarounds.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::ptxfold;

// These passes are LLVM's, run only where they have something to do.

static bool callsIntrinsic(const Function &F, StringRef Prefix) {
  return any_of(instructions(F), [&](const Instruction &I) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getCalledFunction()->getName().starts_with(Prefix);
  });
}

static bool lowerMatrixIntrinsics(Function &F, PassContext &Context) {
  if (!callsIntrinsic(F, "llvm.matrix."))
    return false;
  Context.run("lower-matrix-intrinsics<minimal>", F);
  return true;
}

static bool scalarizeMaskedAccesses(Function &F, PassContext &Context) {
  if (!callsIntrinsic(F, "llvm.masked.") &&
      !callsIntrinsic(F, "llvm.experimental.vector.histogram."))
    return false;
  Context.run("scalarize-masked-mem-intrin", F);
  return true;
}

static bool promoteStackSlots(Function &F, PassContext &Context) {
  if (none_of(F.getEntryBlock(), IsaPred<AllocaInst>))
    return false;
  Context.run("sroa<preserve-cfg>", F);
  remarkOnLocalArrays(F);
  return true;
}

static void simplifyAfterInlining(Function &F, PassContext &Context) {
  // SROA needs no marks, and those of a callee would keep a variable in memory.
  unmarkBarriers(F);
  Context.run("sroa<modify-cfg>", F);
  markBarriers(F);
  Context.run(
      "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,gvn", F);
}

static void inferSpaces(Function &F, PassContext &Context) {
  findSpaces(F, [&] {
    keepCastsInsideWindows(F, [&] {
      Context.run("infer-address-spaces,nvptx-tag-invariant-loads", F);
    });
  });
  remarkOnGenericAccesses(F);
}

static bool addTwins(Module &M, PassContext &Context) {
  auto Simplify = [&](Function &F) {
    markConvergentIntrinsics(F, isOn(Part::ReadAssembly));
    hidePointerDifferences(F);
    Context.run("sroa<preserve-cfg>,early-cse", F);
  };
  auto Tidy = [&](Function &F) { Context.run("simplifycfg,dce", F); };
  return makeTwins(
      M, {Context.machine(), Context.Target, Context.Model, Simplify, Tidy});
}

/// The passes of `ptxfold-addresses` run without a target, and so without a
/// context.
static const MachineModel &modelOf(const PassContext *Context) {
  static constexpr MachineModel Generic;
  return Context ? Context->Model : Generic;
}

LoopOptions ptxfold::loopOptions() {
  return {isOn(Part::WeighPromoted), isOn(Part::Unswitch),
          isOn(Part::Deepen),        isOn(Part::Streams),
          isOn(Part::Uncounted),     isOn(Part::SplitRemainders),
          isOn(Part::Strided),       isOn(Part::ReunrollSums),
          isOn(Part::TestAlignment), isOn(Part::TestWrap)};
}

static bool plan(LoopStage Stage, Function &F, const LoopAnalyses &Analyses,
                 const PassContext *Context) {
  return planLoops(Stage, F, Analyses, modelOf(Context), loopOptions());
}

/// This leaves DT and LI stale, which the middle end allows.
static bool promoteArrays(Function &F, const LoopAnalyses &Analyses,
                          PassContext &Context) {
  if (!plan(LoopStage::Arrays, F, Analyses, &Context))
    return false;
  Context.run("instcombine<no-verify-fixpoint>,simplifycfg,sroa<modify-cfg>,"
              "early-cse<memssa>,instcombine<no-verify-fixpoint>",
              F);
  return true;
}

namespace {
/// A column of the table.
struct PassNeed {
  bool IsOptional;
  StringRef Flag;
};

/// A hidden option, which is on by default.
struct HiddenFlag : cl::opt<bool> {
  HiddenFlag(StringRef Flag, StringRef Title)
      : opt(Flag, cl::desc(Title), cl::init(true), cl::Hidden) {}
};
} // namespace

static constexpr PassNeed Required = {false}, Optional = {true};
#define Switch(Flag) (PassNeed{true, Flag})

static std::unique_ptr<HiddenFlag> flagFor(PassNeed Need, StringRef Title) {
  return Need.Flag.empty() ? nullptr
                           : std::make_unique<HiddenFlag>(Need.Flag, Title);
}

static const std::unique_ptr<HiddenFlag> PassFlags[] = {
#define PTXFOLD_PASS(Enumerator, Name, Title, Need, ...) flagFor(Need, Title),
#include "Passes/Passes.def"
};

static HiddenFlag PartFlags[] = {
#define PTXFOLD_PART(Enumerator, Flag, Title) {Flag, Title},
#include "Passes/Passes.def"
};

bool ptxfold::isOn(PTXPass Kind) {
  const auto &Flag = PassFlags[static_cast<size_t>(Kind)];
  return !Flag || *Flag;
}

bool ptxfold::isOn(Part Kind) { return PartFlags[static_cast<size_t>(Kind)]; }

template <typename Callable> static bool mayHaveChanged(Callable Run) {
  if constexpr (std::is_void_v<decltype(Run())>) {
    Run();
    return true;
  } else {
    return Run();
  }
}

ArrayRef<PassRow> ptxfold::allPasses() {
#define PARAMETERS_OnModule PassContext *Context, Module &M
#define PARAMETERS_OnFunction PassContext *Context, Function &F
#define PARAMETERS_OnLoops PARAMETERS_OnFunction, const LoopInfo &LI
#define PARAMETERS_OnEvolution                                                 \
  PARAMETERS_OnFunction, const LoopAnalyses &Analyses
#define PARAMETERS_OnMachine MachineFunction &MF
#define UNIT_OnModule M
#define UNIT_OnFunction F
#define UNIT_OnLoops F
#define UNIT_OnEvolution F
#define UNIT_OnMachine MF
#define PTXFOLD_PASS(Enumerator, Name, Title, Need, Unit, Call)                \
  {Name, "PTXFold: " Title, (Need).IsOptional,                                 \
   PassRow::Unit([](PARAMETERS_##Unit) {                                       \
     auto Run = [&] { return mayHaveChanged([&] { return Call; }); };          \
     return (Need).IsOptional ? remarkIfChanged(Name, UNIT_##Unit, Run)        \
                              : Run();                                         \
   })},
  static const PassRow Rows[] = {
#include "Passes/Passes.def"
  };
  return Rows;
}
