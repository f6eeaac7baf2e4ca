//===- AssemblyText.cpp - What inline assembly computes -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/AssemblyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

AsmStatement::AsmStatement(StringRef Text) : Text(Text) {
  if (Text.consume_front("@"))
    std::tie(Guard, Text) = getToken(Text);
  std::tie(Opcode, Operands) = getToken(Text);
  Operands = Operands.trim();
}

bool AsmStatement::hasOperands(StringRef Wanted) const {
  return equal(make_filter_range(Operands, [](char C) { return !isSpace(C); }),
               Wanted);
}

SmallVector<AsmStatement, 2> ptxfold::statementsOf(const InlineAsm &Assembly) {
  SmallVector<AsmStatement, 2> Statements;
  for (StringRef Text : split(Assembly.getAsmString(), ';'))
    if (Text = Text.ltrim("{} \t\r\n"); !Text.empty())
      Statements.emplace_back(Text);
  return Statements;
}

InlineAsm *ptxfold::assemblyIn(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
}

unsigned ptxfold::countInstructions(const InlineAsm &Assembly) {
  return count_if(statementsOf(Assembly),
                  [](const AsmStatement &S) { return !S.isDirective(); });
}

static bool isArithmetic(const AsmStatement &S) {
  static constexpr StringLiteral Opcodes[] = {
      "abs", "add",      "and",  "bfe",  "bfi",  "bfind", "brev",
      "clz", "copysign", "cos",  "cvt",  "div",  "dp2a",  "dp4a",
      "ex2", "fma",      "lg2",  "lop3", "mad",  "max",   "min",
      "mov", "mul",      "neg",  "not",  "or",   "popc",  "prmt",
      "rcp", "rsqrt",    "selp", "set",  "setp", "shf",   "shl",
      "shr", "sin",      "sqrt", "sub",  "tanh", "xor"};
  // The carry flag links one statement of inline assembly to the next.
  return is_contained(Opcodes, S.name()) && !S.Text.contains(".cc");
}

bool ptxfold::isArithmeticAssembly(const CallBase &Call) {
  auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly || Assembly->hasSideEffects() || !Call.doesNotAccessMemory())
    return false;
  StringRef Text = Assembly->getAsmString().trim();
  // A name that starts with % may be a special register, such as a clock.
  if (Text.contains('%') || Text.count('{') != Text.count('}'))
    return false;
  // Two copies may declare the same register only in scopes of their own.
  bool IsScope = Text.starts_with('{') && Text.ends_with('}');
  return all_of(statementsOf(*Assembly), [&](const AsmStatement &S) {
    return S.Text.starts_with(".reg") ? IsScope : isArithmetic(S);
  });
}

static ModRefInfo effectsOfStatement(const AsmStatement &S) {
  if (S.isDirective() || !S.Operands.contains('['))
    return ModRefInfo::NoModRef;
  SmallVector<StringRef> Parts(split(S.Opcode, '.'));
  auto HasAny = [&](ArrayRef<StringRef> Words) {
    return any_of(Words, [&](StringRef W) { return is_contained(Parts, W); });
  };
  if (HasAny(
          {"tex", "tld4", "txq", "suq", "ldu", "nc", "const", "createpolicy"}))
    return ModRefInfo::NoModRef;
  // Other threads may change what the second group reads, at any time.
  return HasAny({"ld", "ldmatrix", "suld", "load"}) &&
                 !HasAny({"volatile", "relaxed", "acquire", "cv"})
             ? ModRefInfo::Ref
             : ModRefInfo::ModRef;
}

ModRefInfo ptxfold::memoryEffectsOf(const InlineAsm &Assembly) {
  ModRefInfo Effects = ModRefInfo::NoModRef;
  for (const AsmStatement &Statement : statementsOf(Assembly))
    Effects |= effectsOfStatement(Statement);
  return Effects;
}

SmallBitVector ptxfold::bracketedOperands(const InlineAsm &Assembly,
                                          unsigned Count) {
  StringRef Text = Assembly.getAsmString();
  SmallBitVector Bracketed(Count);
  while (!(Text = Text.split('[').second.ltrim()).empty()) {
    unsigned Number;
    if ((Text.consume_front("${") || Text.consume_front("$")) &&
        !Text.consumeInteger(10, Number) && Number < Count)
      Bracketed.set(Number);
  }
  return Bracketed;
}

std::string ptxfold::assemblyOf(const Module &M) {
  SmallPtrSet<const InlineAsm *, 16> Seen;
  std::string Text = M.getModuleInlineAsm();
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (InlineAsm *Assembly = assemblyIn(I);
          Assembly && Seen.insert(Assembly).second)
        Text += (Assembly->getAsmString() + "\n").str();
  return Text;
}

bool ptxfold::mentions(StringRef Assembly, StringRef Name) {
  auto Joins = [](char C) {
    return isAlnum(C) || StringRef("_%.").contains(C);
  };
  for (size_t At = Assembly.find(Name); At != StringRef::npos;
       At = Assembly.find(Name, At + 1))
    if (none_of(Assembly.take_front(At).take_back(), Joins) &&
        none_of(Assembly.substr(At + Name.size(), 1), Joins))
      return true;
  return false;
}
