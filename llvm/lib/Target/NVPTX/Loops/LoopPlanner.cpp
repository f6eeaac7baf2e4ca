//===- LoopPlanner.cpp - Summarize, choose and emit -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/RangeFacts.h"
#include "Loops/Chooser.h"
#include "Loops/Copier.h"
#include "Support/RewriteRemark.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::ptxfold;

static cl::opt<bool> PrintLoops("ptxfold-print-loops", cl::Hidden,
                                cl::desc("Print each loop's summary and plan"));

static void print(LoopStage Stage, const LoopSummary &S, const LoopPlan &Plan,
                  raw_ostream &OS) {
  constexpr StringLiteral Stages[] = {"for arrays", "before the unroller",
                                      "after the unroller", "for overlap"};
  constexpr StringLiteral Methods[] = {
      "as written", "in full", "by LLVM's unroller", "counted",
      "guarded",    "halved",  "unswitched",         "versioned"};
  OS << S.L.getHeader()->getParent()->getName() << ", loop ";
  S.L.getHeader()->printAsOperand(OS, /*PrintType=*/false);
  OS << ", " << Stages[static_cast<size_t>(Stage)] << ": size " << S.Size
     << ", " << 4 * S.Loaded << " bytes loaded"
     << (S.LoadsOverlap ? " early" : "") << " => " << Methods[Plan.Method];
  if (Plan.Copies > 1)
    OS << ", " << Plan.Copies << " copies";
  if (Plan.Touched)
    OS << ", " << Plan.Touched->Conflicts.size() << " overlap tests, "
       << Plan.Wide.size() << " wide streams";
  if (Plan.CopiesRemainder)
    OS << ", remainder copied";
  OS << (Plan.StopsPtxas ? ", not unrolled by ptxas\n" : "\n");
}

/// Has LLVM's unroller mark the remainder of \p L, if it makes one.
static void askForRemainder(Loop &L) {
  LLVMContext &Context = L.getHeader()->getContext();
  auto Named = [&](StringRef Name) {
    return MDNode::get(Context, MDString::get(Context, Name));
  };
  SmallVector<Metadata *> Request = {MDString::get(Context, RemainderRequest)};
  // A request replaces the attributes that the remainder would have inherited.
  if (MDNode *Old = L.getLoopID())
    for (Metadata *Attribute : drop_begin(Old->operands()))
      if (isa<DILocation>(Attribute) ||
          Attribute == Named("llvm.loop.mustprogress"))
        Request.push_back(Attribute);
  Request.append({Named("llvm.loop.unroll.disable"), Named(RemainderMark)});
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(), {},
                                             MDNode::get(Context, Request)));
}

/// Returns a second version that is to be planned again, as \p L then is.
static Loop *emit(Loop &L, const LoopPlan &Plan, const LoopAnalyses &Analyses) {
  switch (Plan.Method) {
  case LoopPlan::AsWritten:
    if (Plan.CopiesRemainder)
      askForRemainder(L);
    break;
  case LoopPlan::InFull:
    unrollByCount(L, Plan.Copies, /*InFull=*/true, false, Analyses);
    break;
  case LoopPlan::ByUnroller:
    addStringMetadataToLoop(&L, "llvm.loop.unroll.count", Plan.Copies);
    break;
  case LoopPlan::Counted:
    if (!unrollByCount(L, Plan.Copies, /*InFull=*/false, Plan.CopiesRemainder,
                       Analyses))
      break;
    if (Plan.StopsPtxas)
      L.setLoopAlreadyUnrolled();
    remarkOnRewrite(*L.getLoopLatch()->getTerminator(), "strided-loop",
                    "loop is unrolled, so that its strides become offsets");
    break;
  case LoopPlan::Guarded:
  case LoopPlan::Halved:
    unrollBehindGuard(L, Plan, Analyses);
    break;
  case LoopPlan::Unswitched:
    return unswitch(L, Plan, Analyses);
  case LoopPlan::Versioned:
    addVersions(L, Plan, Analyses);
    break;
  }
  return nullptr;
}

bool ptxfold::planLoops(LoopStage Stage, Function &F,
                        const LoopAnalyses &Analyses, const MachineModel &Model,
                        const LoopOptions &Options) {
  // Promotion has a budget of its own, and asks only about the loops of arrays.
  bool ForArrays = Stage == LoopStage::Arrays;
  if (F.hasOptSize() || (!ForArrays && !mayCountTrips(Analyses.LI)))
    return false;
  LoopChooser Chooser(Stage, F, Analyses, Model, Options);
  // Each loop, with the number of versions that it is one of. Unrolling in full
  // deletes a loop, but none around it, so inner loops then go first.
  SmallVector<std::pair<Loop *, unsigned>> Pending;
  for (Loop *L : Analyses.LI.getLoopsInPreorder())
    if (ForArrays ? Chooser.isUnrolledInFull(*L) : L->isInnermost())
      Pending.emplace_back(L, 1);
  if (!ForArrays)
    std::reverse(Pending.begin(), Pending.end());

  bool Changed = false;
  while (!Pending.empty()) {
    auto [L, Versions] = Pending.pop_back_val();
    LoopSummary Summary(*L);
    LoopPlan Plan = Chooser.choose(Summary, Versions);
    if (PrintLoops)
      print(Stage, Summary, Plan, errs());
    if (Loop *Second = emit(*L, Plan, Analyses))
      Pending.append({{Second, 2 * Versions}, {L, 2 * Versions}});
    Changed |= Plan.Method != LoopPlan::AsWritten || Plan.CopiesRemainder;
  }
  return Changed;
}
