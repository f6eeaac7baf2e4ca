//===- SimpleAssembly.cpp - Inline assembly of one instruction ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assembly/SimpleAssembly.h"
#include "Analysis/AssemblyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {

/// The assembly numbers its outputs first, and then the call's arguments.
class Reader {
public:
  Reader(const CallInst &Call, unsigned Outputs)
      : Call(Call), Outputs(Outputs) {}

  std::optional<SimpleAssembly::Default>
  readDefault(const AsmStatement &S) const;
  bool readInstruction(AsmStatement S, SimpleAssembly &Result) const;

private:
  const Use *takeInput(StringRef &Text) const;

  const CallInst &Call;
  unsigned Outputs;
};

} // namespace

/// Reads `$N` from the front of \p Text.
static std::optional<unsigned> takeOperand(StringRef &Text) {
  unsigned Number;
  Text = Text.ltrim();
  if (!Text.consume_front("$") || Text.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

const Use *Reader::takeInput(StringRef &Text) const {
  std::optional<unsigned> Number = takeOperand(Text);
  return Number && *Number >= Outputs && *Number - Outputs < Call.arg_size()
             ? &Call.getArgOperandUse(*Number - Outputs)
             : nullptr;
}

std::optional<SimpleAssembly::Default>
Reader::readDefault(const AsmStatement &S) const {
  auto [Target, Source] = S.Operands.split(',');
  std::optional<unsigned> Output = takeOperand(Target);
  if (!S.Text.starts_with("mov.") || S.Opcode.contains(':') || !Output ||
      *Output >= Outputs || !Target.trim().empty())
    return std::nullopt;
  Source = Source.trim();
  if (!Source.empty() && isDigit(Source.front()) && all_of(Source, isAlnum))
    return SimpleAssembly::Default{*Output, nullptr};
  const Use *Input = takeInput(Source);
  if (!Input || !Source.empty())
    return std::nullopt;
  return SimpleAssembly::Default{*Output, Input};
}

bool Reader::readInstruction(AsmStatement S, SimpleAssembly &Result) const {
  if (!S.Guard.empty()) {
    Result.Guard = takeInput(S.Guard);
    if (!Result.Guard || !S.Guard.empty())
      return false;
  }
  // Only qualifiers have dots, which a label lacks.
  if (S.isDirective() || S.name() == S.Opcode || !all_of(S.name(), isAlnum))
    return false;
  Result.Main = S;

  StringRef Rest = S.Operands;
  size_t Later =
      Rest.substr(Rest.find(Rest.starts_with("{") ? '}' : ',')).size();
  while (!(Rest = Rest.substr(Rest.find('$'))).empty()) {
    bool IsFirst = Rest.size() > Later;
    std::optional<unsigned> Number = takeOperand(Rest);
    if (!Number)
      return false;
    if (*Number < Outputs)
      (IsFirst ? Result.Written : Result.Read).push_back(*Number);
  }
  return true;
}

std::optional<SimpleAssembly> SimpleAssembly::read(const Instruction &I) {
  InlineAsm *Assembly = assemblyIn(I);
  if (!Assembly || !isa<CallInst>(I))
    return std::nullopt;
  StringRef Text = StringRef(Assembly->getAsmString()).trim();
  StringRef Constraints = Assembly->getConstraintString();
  auto Statements = statementsOf(*Assembly);
  if (Statements.empty() || !Text.ends_with(";") ||
      Text.find_first_of("{}") <
          size_t(Statements.back().Text.begin() - Text.begin()) ||
      Text.contains('/') ||
      Constraints.find_first_of("*0123456789|!") != StringRef::npos)
    return std::nullopt;

  Reader Parts(cast<CallInst>(I), Constraints.count('='));
  SimpleAssembly Result;
  for (const AsmStatement &S : drop_end(Statements)) {
    std::optional<Default> Move = Parts.readDefault(S);
    if (!Move)
      return std::nullopt;
    Result.Defaults.push_back(*Move);
  }
  if (!Parts.readInstruction(Statements.back(), Result))
    return std::nullopt;
  return Result;
}
