//===- LoadedPointers.cpp - The space of a loaded pointer -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer that a kernel loads from memory is global if no other kind of
// address can have been stored:
//
//   %p = load ptr, ptr %table
//   load float, ptr %p            =>   ld.global.f32
//
// The address of shared, local or parameter memory is valid only in the launch
// that took it. So no such address may leak from the kernel or its callees, all
// of which must be known. The address of constant memory outlasts a launch, and
// so may not leak from any function or initializer of the module.
//
// The pointer is cast to the global space and back, for inference to find.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Origin.h"
#include "Placement/Placement.h"
#include "Support/Signature.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::ptxfold;

using SpaceTest = function_ref<bool(unsigned)>;

/// Whether \p V casts a pointer out of one of \p Spaces, or is a constant that
/// is made from such a cast.
static bool isCastFrom(const Value &V, SpaceTest Spaces) {
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(&V);
      Cast && Spaces(Cast->getSrcAddressSpace()))
    return true;
  return isa<ConstantExpr, ConstantAggregate>(V) &&
         any_of(cast<User>(V).operand_values(), [&](const Value *Operand) {
           return isCastFrom(*Operand, Spaces);
         });
}

/// The driver's functions neither keep an address nor store one of their own.
static bool isSystemCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() &&
         is_contained({"vprintf", "__assertfail", "malloc", "free"},
                      Callee->getName());
}

/// Whether the address in \p U goes no further than its user.
static bool endsAt(const Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *Call = dyn_cast<CallBase>(I))
    return Call->isArgOperand(&U) && !Call->isInlineAsm() &&
           (Call->doesNotCapture(U.getOperandNo()) || isSystemCall(*Call));
  return isa<LoadInst, ICmpInst>(I) || &U == genericAddressOf(*I);
}

static bool isSource(const Instruction &I, SpaceTest Spaces) {
  if (isa<AllocaInst>(I))
    return Spaces(Space::Local);
  // An intrinsic or assembly may return an address in any space.
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? isGenericPointer(I) &&
                    (Call->isInlineAsm() || Call->getIntrinsicID())
              : isCastFrom(I, Spaces);
}

/// Assembly can take a generic address itself, or call a function that does.
static bool hidesAddress(const Instruction &I, SpaceTest Spaces) {
  auto *Call = dyn_cast<CallBase>(&I);
  auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  if (!Asm)
    return false;
  StringRef Text = Asm->getAsmString();
  return Spaces(Space::Shared) ? Text.contains("cvta") || Text.contains("call")
                               : Text.contains("cvta.const");
}

/// Whether \p F may store, return or give away the generic address of memory in
/// one of \p Spaces.
static bool leaks(const Function &F, SpaceTest Spaces) {
  SmallSetVector<const Value *, 16> Addresses;
  auto Escapes = [&](const Use &U) {
    const User *Next = U.getUser();
    if (!isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(Next))
      return !endsAt(U);
    // A cast back to the generic space is a source of its own.
    if (!isa<AddrSpaceCastInst>(Next) ||
        !isWindow(Next->getType()->getPointerAddressSpace()))
      Addresses.insert(Next);
    return false;
  };
  for (const Argument &Arg : F.args())
    if (Arg.hasByValAttr() && Spaces(Space::Local))
      Addresses.insert(&Arg);
  for (const Instruction &I : instructions(F)) {
    if (hidesAddress(I, Spaces))
      return true;
    if (isSource(I, Spaces))
      Addresses.insert(&I);
    for (const Use &U : I.operands())
      if (isa<Constant>(U) && isCastFrom(*U, Spaces) &&
          (!U->getType()->isPointerTy() || Escapes(U)))
        return true;
  }
  for (size_t N = 0; N != Addresses.size(); ++N)
    if (any_of(Addresses[N]->uses(), Escapes))
      return true;
  return false;
}

static bool launchLeaksWindows(const Function &Kernel) {
  SmallSetVector<const Function *, 4> Functions;
  Functions.insert(&Kernel);
  for (size_t N = 0; N != Functions.size(); ++N) {
    if (leaks(*Functions[N], isWindow))
      return true;
    for (const Instruction &I : instructions(*Functions[N])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm() || Call->getIntrinsicID() ||
          isSystemCall(*Call))
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee || !Callee->hasExactDefinition())
        return true;
      Functions.insert(Callee);
    }
  }
  return false;
}

static bool moduleLeaksConstants(const Module &M) {
  auto IsConst = [](unsigned AS) { return AS == Space::Const; };
  if (none_of(M.globals(), [&](const GlobalVariable &GV) {
        return IsConst(GV.getAddressSpace());
      }))
    return false;
  return any_of(M.globals(),
                [&](const GlobalVariable &GV) {
                  return GV.hasInitializer() &&
                         GV.getSection() != "llvm.metadata" &&
                         isCastFrom(*GV.getInitializer(), IsConst);
                }) ||
         any_of(M, [&](const Function &F) { return leaks(F, IsConst); });
}

static bool isUnknownPointer(const Instruction &I) {
  return isa<LoadInst>(I) && isGenericPointer(I) &&
         spaceAtSource(I) == Space::Generic;
}

bool ptxfold::markLoadedPointers(Module &M) {
  SmallVector<Instruction *> Loads;
  for (Function &F : M)
    if (isKernel(F) && !F.hasOptNone() &&
        any_of(instructions(F), isUnknownPointer) && !launchLeaksWindows(F))
      append_range(Loads, make_pointer_range(make_filter_range(
                              instructions(F), isUnknownPointer)));
  if (Loads.empty() || moduleLeaksConstants(M))
    return false;
  for (Instruction *Load : Loads)
    sendThroughSpace(Space::Global, *Load, *Load->getNextNode());
  return true;
}
