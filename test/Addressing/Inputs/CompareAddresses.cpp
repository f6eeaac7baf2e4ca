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

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace {

/// Nothing stands for poison.
using Number = std::optional<uint64_t>;

/// An instruction, with what the inner loop needs of it at hand.
struct Operation {
  const Instruction *I;
  /// Places in the table of values.
  unsigned Result;
  SmallVector<unsigned, 3> Operands;
  /// Of the result, and of the first operand.
  unsigned Width, SourceWidth;
  bool NoSignedWrap, NoUnsignedWrap;
};

class Machine {
public:
  explicit Machine(const Function &F);
  /// False on undefined behaviour.
  bool run(unsigned Input);
  unsigned inputs() const { return 1U << (8 * Bytes.size()); }

  std::vector<Number> Trace;

private:
  unsigned placeOf(const Value *V);
  Number compute(const Operation &Op) const;
  bool observe(const Operation &Op);
  unsigned enter(const BasicBlock *To, const BasicBlock *From);

  const DataLayout &DL;
  std::vector<Operation> Program;
  DenseMap<const Value *, unsigned> Places, BlockStarts;
  std::vector<Number> Values;
  SmallVector<unsigned> Bytes;
};

} // namespace

static uint64_t lowBits(uint64_t X, unsigned Width) {
  return X & maskTrailingOnes<uint64_t>(Width);
}

unsigned Machine::placeOf(const Value *V) {
  auto [Entry, IsNew] = Places.try_emplace(V, Values.size());
  if (IsNew) {
    auto *C = dyn_cast<ConstantInt>(V);
    Values.push_back(C ? Number(C->getZExtValue()) : std::nullopt);
  }
  return Entry->second;
}

Machine::Machine(const Function &F) : DL(F.getDataLayout()) {
  for (const Argument &A : F.args()) {
    unsigned Place = placeOf(&A);
    if (A.getType()->isIntegerTy(8))
      Bytes.push_back(Place);
    else
      Values[Place] = 0x123'8000'0000 * (A.getArgNo() + 1);
  }
  auto WidthOf = [&](const Value *V) -> unsigned {
    return V->getType()->isSized() ? DL.getTypeSizeInBits(V->getType()) : 0;
  };
  for (const Instruction &I : instructions(F)) {
    BlockStarts.try_emplace(I.getParent(), Program.size());
    bool MayWrap = isa<OverflowingBinaryOperator>(I);
    Program.push_back({&I,
                       placeOf(&I),
                       {},
                       WidthOf(&I),
                       I.getNumOperands() ? WidthOf(I.getOperand(0)) : 0,
                       MayWrap && I.hasNoSignedWrap(),
                       MayWrap && I.hasNoUnsignedWrap()});
    for (const Value *Operand : I.operand_values())
      Program.back().Operands.push_back(placeOf(Operand));
  }
}

/// Add, sub, mul or shl, with the flags checked on unbounded integers.
template <typename Fn>
static Number checked(const Operation &Op, uint64_t A, uint64_t B, Fn Apply) {
  using Wide = unsigned __int128;
  auto Signed = [&](uint64_t X) { return Wide(SignExtend64(X, Op.Width)); };
  uint64_t Result = lowBits(Apply(Wide(A), Wide(B)), Op.Width);
  if ((Op.NoUnsignedWrap && Apply(Wide(A), Wide(B)) != Result) ||
      (Op.NoSignedWrap && Apply(Signed(A), Signed(B)) != Signed(Result)))
    return std::nullopt;
  return Result;
}

static Number divide(const Operation &Op, uint64_t A, uint64_t B) {
  APInt X(Op.Width, A), Y(Op.Width, B);
  unsigned Opcode = Op.I->getOpcode();
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  if (B == 0 || (Signed && X.isMinSignedValue() && Y.isAllOnes()))
    return std::nullopt;
  bool Quotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  return (Quotient ? (Signed ? X.sdiv(Y) : X.udiv(Y))
                   : (Signed ? X.srem(Y) : X.urem(Y)))
      .getZExtValue();
}

static Number binary(const Operation &Op, uint64_t A, uint64_t B) {
  if (Op.I->isShift() && B >= Op.Width)
    return std::nullopt;
  switch (Op.I->getOpcode()) {
  case Instruction::Add:
    return checked(Op, A, B, std::plus());
  case Instruction::Sub:
    return checked(Op, A, B, std::minus());
  case Instruction::Mul:
    return checked(Op, A, B, std::multiplies());
  case Instruction::Shl:
    return checked(Op, A, B, [&](auto X, auto) { return X << B; });
  case Instruction::LShr:
    return A >> B;
  case Instruction::AShr:
    return lowBits(SignExtend64(A, Op.Width) >> B, Op.Width);
  case Instruction::And:
    return A & B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::Or:
    return A & B && cast<PossiblyDisjointInst>(Op.I)->isDisjoint() ? Number()
                                                                   : A | B;
  default:
    return divide(Op, A, B);
  }
}

Number Machine::compute(const Operation &Op) const {
  const Instruction &I = *Op.I;
  Number A = Values[Op.Operands[0]];
  if (isa<FreezeInst>(I))
    return A.value_or(1);
  if (!A)
    return A;
  if (isa<SelectInst>(I))
    return Values[Op.Operands[*A ? 1 : 2]];
  if (isa<CastInst>(I)) {
    int64_t Signed = SignExtend64(*A, Op.SourceWidth);
    if (isa<ZExtInst>(I) && I.hasNonNeg() && Signed < 0)
      return std::nullopt;
    return lowBits(isa<SExtInst>(I) ? Signed : *A, Op.Width);
  }
  Number B = Values[Op.Operands[1]];
  if (!B)
    return B;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    uint64_t Index =
        SignExtend64(*B, I.getOperand(1)->getType()->getIntegerBitWidth());
    return lowBits(*A +
                       Index * DL.getTypeAllocSize(GEP->getSourceElementType()),
                   Op.Width);
  }
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return ICmpInst::compare(APInt(Op.SourceWidth, *A),
                             APInt(Op.SourceWidth, *B),
                             Compare->getPredicate());
  return binary(Op, *A, *B);
}

/// Performs a store, an assumption or inline assembly.
bool Machine::observe(const Operation &Op) {
  Number First = Values[Op.Operands[0]];
  if (isa<AssumeInst>(Op.I))
    return First == 1U;
  Trace.push_back(First);
  auto *Store = dyn_cast<StoreInst>(Op.I);
  if (!Store)
    return true;
  Number Address = Values[Op.Operands[1]];
  // Only the generic and the global space look past the low 32 bits.
  if (Address)
    Trace.emplace_back(
        lowBits(*Address, Store->getPointerAddressSpace() > 1 ? 32 : 64));
  return Address.has_value();
}

/// Sets the phis of \p To, and returns the place of its next operation.
unsigned Machine::enter(const BasicBlock *To, const BasicBlock *From) {
  unsigned Start = BlockStarts.at(To);
  SmallVector<Number> Incoming;
  for (const PHINode &Phi : To->phis())
    Incoming.push_back(Values[Program[Start + Incoming.size()]
                                  .Operands[Phi.getBasicBlockIndex(From)]]);
  for (Number N : Incoming)
    Values[Program[Start++].Result] = N;
  return Start;
}

bool Machine::run(unsigned Input) {
  for (auto [N, Place] : enumerate(Bytes))
    Values[Place] = Input >> (8 * N) & 0xff;
  Trace.clear();
  // Long enough for an 8-bit counter to come round.
  constexpr unsigned MaxBranches = 600;
  for (unsigned Next = 0, Branches = 0; Branches < MaxBranches;) {
    const Operation &Op = Program[Next++];
    if (isa<ReturnInst>(Op.I))
      break;
    if (auto *Branch = dyn_cast<BranchInst>(Op.I)) {
      Number Taken = Branch->isConditional() ? Values[Op.Operands[0]] : 1;
      if (!Taken)
        return false;
      Next = enter(Branch->getSuccessor(!*Taken), Branch->getParent());
      ++Branches;
    } else if (isa<StoreInst, CallInst>(Op.I)) {
      if (!observe(Op))
        return false;
    } else {
      Values[Op.Result] = compute(Op);
      // A division that fails is undefined, where other operations give poison.
      if (Op.I->isIntDivRem() && Values[Op.Operands[0]] && !Values[Op.Result])
        return false;
    }
  }
  return true;
}

/// Reports the first input on which \p After does not refine \p Before.
static bool agree(const Function &Before, const Function &After,
                  uint64_t &Defined) {
  Machine Old(Before), New(After);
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
