//===- MergeArrays.cpp - One symbol for a function's arrays ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every symbol needs its own base register, and so does every index into it.
// When arrays are laid out as one symbol, their addresses differ by a constant:
//
//   x[t], y[t]      =>      [all + 4t], [all + 4t + 1024]
//
// The change must not be observable: the function is the arrays' only user, and
// each array keeps its alignment. Alias analysis can no longer tell the arrays
// apart, so this runs after the passes that depend on it.
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "Placement/Placement.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/OptimizedStructLayout.h"

using namespace llvm;
using namespace llvm::ptxfold;

/// The largest offset that a machine instruction holds.
static constexpr uint64_t MaxMergedSize = 1 << 23;

namespace {
struct Array {
  GlobalVariable *Variable;
  /// Whether an address in it is computed at run time.
  bool IsIndexed;
};
using Field = OptimizedStructLayoutField;
} // namespace

static bool mayMove(const GlobalVariable &GV) {
  if (!GV.hasInitializer() || GV.isExternallyInitialized() || GV.hasSection() ||
      GV.isThreadLocal() ||
      GV.getDataLayout().getTypeAllocSize(GV.getValueType()).isZero())
    return false;
  if (GV.getAddressSpace() == Space::Shared)
    return GV.hasLocalLinkage() || GV.hasLinkOnceODRLinkage();
  return GV.isConstant() && GV.hasLocalLinkage() &&
         is_contained({Space::Global, Space::Const}, GV.getAddressSpace());
}

/// The one function that uses \p A, if no initializer does. Sets IsIndexed.
static Function *findOnlyUser(Array &A) {
  Function *Only = nullptr;
  A.Variable->removeDeadConstantUsers();
  SmallSetVector<User *, 16> Users(llvm::from_range, A.Variable->users());
  for (size_t N = 0; N != Users.size(); ++N) {
    User *U = Users[N];
    if (isa<GlobalValue>(U))
      return nullptr;
    auto *GEP = dyn_cast<GetElementPtrInst>(U);
    if (isa<Constant, AddrSpaceCastInst>(U) ||
        (GEP && GEP->hasAllConstantIndices()))
      Users.insert_range(U->users());
    else
      A.IsIndexed |= isa<GetElementPtrInst, PHINode, PtrToIntInst>(U);
    if (auto *I = dyn_cast<Instruction>(U)) {
      if (Only && Only != I->getFunction())
        return nullptr;
      Only = I->getFunction();
    }
  }
  return Only;
}

/// Another module may have its own uses of a linkonce_odr array. They cannot
/// interact with ours if no code of another module runs in the same launch.
static bool runsAlone(const Function &Kernel) {
  if (!isKernel(Kernel))
    return false;
  SmallSetVector<const Function *, 8> Reached;
  Reached.insert(&Kernel);
  for (size_t N = 0; N != Reached.size(); ++N)
    for (const Instruction &I : instructions(*Reached[N])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm())
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee)
        return false;
      if (Callee->hasExactDefinition())
        Reached.insert(Callee);
      else if (!Callee->isIntrinsic() &&
               !is_contained({"vprintf", "__assertfail", "malloc", "free"},
                             Callee->getName()))
        return false;
    }
  return true;
}

static Align alignmentOf(const GlobalVariable &GV) {
  return GV.getAlign().value_or(GV.getDataLayout().getPreferredAlign(&GV));
}

static GlobalVariable &variableOf(const Field &Member) {
  return *static_cast<const Array *>(Member.Id)->Variable;
}

/// The arrays in order of offset. Empty if they would take more memory than
/// they do one after another.
static SmallVector<Field> layOut(ArrayRef<Array> Arrays) {
  SmallVector<Field> Fields;
  uint64_t SizeApart = 0;
  for (const Array &A : Arrays) {
    const GlobalVariable &GV = *A.Variable;
    uint64_t Size = GV.getDataLayout().getTypeAllocSize(GV.getValueType());
    SizeApart = alignTo(SizeApart, alignmentOf(GV)) + Size;
    // ptxas widens accesses to an array that happens to be well aligned, so
    // arrays of odd sizes go last.
    Fields.emplace_back(
        &A, Size, std::max(alignmentOf(GV), commonAlignment(Align(16), Size)));
  }
  if (performOptimizedStructLayout(Fields).first >
      std::min(SizeApart, MaxMergedSize))
    return {};
  return Fields;
}

static Constant *joinInitializers(ArrayRef<Field> Fields) {
  LLVMContext &Context = variableOf(Fields.front()).getContext();
  SmallVector<Constant *> Parts;
  uint64_t End = 0;
  for (const Field &Member : Fields) {
    if (Member.Offset != End)
      Parts.push_back(UndefValue::get(
          ArrayType::get(Type::getInt8Ty(Context), Member.Offset - End)));
    Parts.push_back(variableOf(Member).getInitializer());
    End = Member.getEndOffset();
  }
  Constant *Joined = ConstantStruct::getAnon(Parts, /*Packed=*/true);
  return all_of(Parts, IsaPred<UndefValue>) ? UndefValue::get(Joined->getType())
                                            : Joined;
}

static void moveDebugInfo(const GlobalVariable &From, GlobalVariable &To,
                          uint64_t Offset) {
  SmallVector<DIGlobalVariableExpression *, 1> Descriptions;
  From.getDebugInfo(Descriptions);
  for (DIGlobalVariableExpression *Description : Descriptions) {
    // DWARF emission recognizes an address class only as the whole expression,
    // and without one takes it from the variable's space.
    unsigned AddressClass;
    const DIExpression *Location = DIExpression::extractAddressClass(
        Description->getExpression(), AddressClass);
    To.addDebugInfo(DIGlobalVariableExpression::get(
        To.getContext(), Description->getVariable(),
        DIExpression::prepend(Location ? Location
                                       : DIExpression::get(To.getContext(), {}),
                              DIExpression::ApplyOffset, Offset)));
  }
}

static void merge(ArrayRef<Field> Fields, Function &User) {
  GlobalVariable &First = variableOf(Fields.front());
  unsigned AS = First.getAddressSpace();
  Constant *Initializer = joinInitializers(Fields);
  auto *Merged = new GlobalVariable(
      *User.getParent(), Initializer->getType(), AS != Space::Shared,
      GlobalValue::InternalLinkage, Initializer,
      User.getName() + "_$_" + spaceQualifier(AS).drop_front(), &First,
      GlobalValue::NotThreadLocal, AS);
  IRBuilder<> Builder(User.getContext());
  Align Alignment;
  for (const Field &Member : Fields) {
    GlobalVariable &GV = variableOf(Member);
    Alignment = std::max(Alignment, alignmentOf(GV));
    moveDebugInfo(GV, *Merged, Member.Offset);
    GV.replaceAllUsesWith(Builder.CreateConstInBoundsGEP1_32(
        Builder.getInt8Ty(), Merged, Member.Offset));
    GV.eraseFromParent();
  }
  Merged->setAlignment(Alignment);
}

bool ptxfold::mergeArrays(Module &M) {
  MapVector<std::pair<Function *, unsigned>, SmallVector<Array>> Groups;
  for (GlobalVariable &GV : M.globals()) {
    Array A{&GV, false};
    Function *User = mayMove(GV) ? findOnlyUser(A) : nullptr;
    // Even a shared scalar needs a base register. Scalars in other spaces do
    // not.
    if (User && !User->hasOptNone() &&
        (A.IsIndexed || GV.getAddressSpace() == Space::Shared))
      Groups[{User, GV.getAddressSpace()}].push_back(A);
  }
  Groups.remove_if([](const auto &Group) { return Group.second.size() < 2; });
  if (Groups.empty())
    return false;

  std::string Assembly = assemblyOf(M);
  for (auto &[Key, Arrays] : Groups) {
    bool RunsAlone = runsAlone(*Key.first);
    erase_if(Arrays, [&](const Array &A) {
      return (!A.Variable->hasLocalLinkage() && !RunsAlone) ||
             mentions(Assembly, A.Variable->getName());
    });
    if (none_of(Arrays, [](const Array &A) { return A.IsIndexed; }))
      continue;
    if (SmallVector<Field> Fields = layOut(Arrays); Fields.size() > 1)
      merge(Fields, *Key.first);
  }
  return true;
}
