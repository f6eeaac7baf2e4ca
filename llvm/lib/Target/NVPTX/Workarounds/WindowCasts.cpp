//===- WindowCasts.cpp - Inference must stay inside a window --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Symptom: infer-address-spaces turns cast(p) + n into cast(p + n) even where
// the result stays generic, and it compares such pointers in p's space. If
// p + n is outside its object it may be outside the space's window too. The
// cast then loses its high bits, and the comparison wraps. The pass also
// crashes on a pointer all of whose sources are undef, and on a chain of calls
// to llvm.ptrmask. And it gives a pointer that went to an integer and back the
// first space that it finds for the source, which may be that of a null
// pointer.
//
// Seen in: LLVM 22.1.
//
// Test: test/Workarounds/window-casts.ll.
//
// Such pointers are computed again in the generic space:
//
//   %q = ptradd shared %p, %n          %g = addrspacecast %p to generic
//   icmp ult %q, %p              =>    %q = ptradd %g, %n
//                                      icmp ult %q, %g
//
//===----------------------------------------------------------------------===//

#include "Support/AddressSpaces.h"
#include "Workarounds/Workarounds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::ptxfold;

using ValueSet = SmallPtrSet<Value *, 16>;

/// The pointers from which inference takes the space of \p I. Empty if it does
/// not look into \p I.
static SmallVector<Value *, 2> pointerSources(Instruction &I) {
  Value *Source = nullptr;
  if (!I.getType()->isPtrOrPtrVectorTy())
    return {};
  if (match(&I, m_IntToPtr(m_PtrToInt(m_Value(Source)))))
    return {Source};
  if (isa<GetElementPtrInst, BitCastInst>(I))
    return {I.getOperand(0)};
  if (isa<PHINode, SelectInst>(I))
    return to_vector<2>(drop_begin(I.operand_values(), isa<SelectInst>(I)));
  return {};
}

/// The pointers of \p F that derive from one that \p IsSource accepts, by way
/// of none that is in \p Stops.
static ValueSet findDerived(Function &F, function_ref<bool(Value *)> IsSource,
                            const ValueSet &Stops) {
  DenseMap<Value *, SmallVector<Instruction *, 2>> Users;
  ValueSet Derived;
  SmallVector<Value *> Worklist;
  auto Add = [&](Value *V) {
    if (!Stops.contains(V) && Derived.insert(V).second)
      Worklist.push_back(V);
  };
  for (Instruction &I : instructions(F)) {
    for (Value *Source : pointerSources(I))
      Users[Source].push_back(&I);
    for (Value *Operand : I.operand_values())
      if (Operand->getType()->isPtrOrPtrVectorTy() && IsSource(Operand))
        Add(Operand);
  }
  while (!Worklist.empty())
    for_each(Users.lookup(Worklist.pop_back_val()), Add);
  return Derived;
}

static void foldUndefinedPointers(Function &F) {
  auto HasUndef = [](Instruction &I) {
    return any_of(pointerSources(I), IsaPred<UndefValue>);
  };
  if (none_of(instructions(F), HasUndef))
    return;
  auto IsDefined = [](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I ? pointerSources(*I).empty() : !isa<UndefValue>(V);
  };
  ValueSet Defined = findDerived(F, IsDefined, {});
  SmallVector<Instruction *> Undefined;
  for (Instruction &I : instructions(F))
    if (!pointerSources(I).empty() && !Defined.contains(&I))
      Undefined.push_back(&I);
  for (Instruction *I : Undefined) {
    I->replaceAllUsesWith(UndefValue::get(I->getType()));
    I->eraseFromParent();
  }
}

/// Inference looks through these pairs, but does not return to one when the
/// space of its source changes.
static void foldRoundTrips(Function &F) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(F))
    if (Value *Source; match(&I, m_IntToPtr(m_PtrToIntSameSize(
                                     F.getDataLayout(), m_Value(Source)))) &&
                       Source->getType() == I.getType()) {
      I.replaceAllUsesWith(Source);
      Dead.push_back(&I);
    }
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
}

static void expandPointerMasks(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Pointer = nullptr, *Mask = nullptr;
    if (!match(&I, m_Intrinsic<Intrinsic::ptrmask>(m_Value(Pointer),
                                                   m_Value(Mask))) ||
        I.getType()->getPointerAddressSpace() != Space::Generic)
      continue;
    IRBuilder<> Builder(&I);
    Value *Cleared =
        Builder.CreateAnd(Builder.CreatePtrToInt(Pointer, Mask->getType()),
                          Builder.CreateNot(Mask));
    I.replaceAllUsesWith(
        Builder.CreatePtrAdd(Pointer, Builder.CreateNeg(Cleared)));
    I.eraseFromParent();
  }
}

namespace {
/// Gives pointers into windows their generic addresses.
class GenericPointers {
public:
  /// \p Inside has the pointers that the source itself casts. They are inside
  /// the window, and the arithmetic before them wraps at their own width.
  GenericPointers(Function &F, const ValueSet &Inside)
      : F(F), Inside(Inside),
        Outside(findDerived(
            F, [this](Value *V) { return leavesObject(V); }, Inside)) {}

  bool mayBeOutside(Value *Pointer) const {
    return Pointer->getType()->isPointerTy() &&
           isWindow(Pointer->getType()->getPointerAddressSpace()) &&
           (Outside.contains(Pointer) || leavesObject(Pointer));
  }

  /// Returns the generic address of \p Pointer. Only pointers that are inside
  /// their object are cast.
  Value *get(Value *Pointer);

private:
  bool leavesObject(Value *Pointer) const {
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    return GEP && !GEP->isInBounds() && !Inside.contains(GEP);
  }
  Value *create(Value *Pointer, SmallVectorImpl<Instruction *> &Clones);

  Function &F;
  const ValueSet &Inside;
  ValueSet Outside;
  DenseMap<Value *, Value *> Created;
};
} // namespace

/// The caller must still make the operands of each new member of \p Clones
/// generic.
Value *GenericPointers::create(Value *Pointer,
                               SmallVectorImpl<Instruction *> &Clones) {
  if (Value *Earlier = Created.lookup(Pointer))
    return Earlier;
  Type *Generic = PointerType::get(Pointer->getContext(), Space::Generic);
  if (auto *C = dyn_cast<Constant>(Pointer)) {
    if (!mayBeOutside(C))
      return ConstantExpr::getAddrSpaceCast(C, Generic);
    SmallVector<Value *> Indices(cast<GEPOperator>(C)->indices());
    return ConstantExpr::getGetElementPtr(
        cast<GEPOperator>(C)->getSourceElementType(),
        cast<Constant>(create(C->getOperand(0), Clones)), Indices);
  }

  auto *I = dyn_cast<Instruction>(Pointer);
  if (!mayBeOutside(Pointer) || !isa<GetElementPtrInst, PHINode, SelectInst>(I))
    return Created[Pointer] = new AddrSpaceCastInst(
               Pointer, Generic, "",
               I ? *I->getInsertionPointAfterDef() : F.getEntryBlock().begin());
  Instruction *Clone = Clones.emplace_back(I->clone());
  Clone->mutateType(Generic);
  Clone->insertAfter(I);
  return Created[Pointer] = Clone;
}

Value *GenericPointers::get(Value *Pointer) {
  SmallVector<Instruction *> Clones;
  Value *Result = create(Pointer, Clones);
  while (!Clones.empty())
    for (Use &Operand : Clones.pop_back_val()->operands())
      if (Operand->getType()->isPointerTy())
        Operand.set(create(Operand, Clones));
  return Result;
}

static bool comparesGenericPointers(const Instruction &I) {
  return isa<ICmpInst>(I) &&
         I.getOperand(0)->getType() ==
             PointerType::get(I.getContext(), Space::Generic);
}

void ptxfold::keepCastsInsideWindows(Function &F, function_ref<void()> Infer) {
  expandPointerMasks(F);
  foldRoundTrips(F);
  foldUndefinedPointers(F);
  SmallVector<WeakVH> Written, Comparisons;
  for (Instruction &I : instructions(F)) {
    if (isa<AddrSpaceCastInst>(I))
      Written.emplace_back(I.getOperand(0));
    else if (comparesGenericPointers(I))
      Comparisons.emplace_back(&I);
  }
  Infer();
  ValueSet Inside(llvm::from_range, Written);
  GenericPointers Generic(F, Inside);

  SmallVector<Use *> Casts;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(U.get());
          Cast && Cast->getDestAddressSpace() == Space::Generic &&
          Generic.mayBeOutside(Cast->getPointerOperand()))
        Casts.push_back(&U);
  for (Use *U : Casts)
    U->set(Generic.get(cast<User>(U->get())->getOperand(0)));

  for (Value *V : Comparisons)
    if (auto *Compare = cast_or_null<ICmpInst>(V);
        Compare && any_of(Compare->operand_values(), [&](Value *Operand) {
          return Generic.mayBeOutside(Operand);
        }))
      for (Use &Operand : Compare->operands())
        Operand.set(Generic.get(Operand));
}
