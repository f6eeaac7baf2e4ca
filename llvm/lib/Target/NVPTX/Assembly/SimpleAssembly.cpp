//===- SimpleAssembly.cpp - Inline assembly of one instruction ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assembly/SimpleAssembly.h"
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

  std::optional<SimpleAssembly::Default> readDefault(StringRef Statement) const;
  bool readInstruction(StringRef Text, SimpleAssembly &Result) const;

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
Reader::readDefault(StringRef Statement) const {
  auto [Opcode, Operands] = getToken(Statement.drop_back());
  auto [Target, Source] = Operands.split(',');
  std::optional<unsigned> Output = takeOperand(Target);
  if (!Opcode.starts_with("mov.") || Opcode.contains(':') || !Output ||
      *Output >= Outputs || !Target.trim().empty())
    return std::nullopt;
  Source = Source.trim();
  if (!Source.empty() && isDigit(Source.front()) && all_of(Source, isAlnum))
    return SimpleAssembly::Default{*Output, nullptr, Statement};
  const Use *Input = takeInput(Source);
  if (!Input || !Source.empty())
    return std::nullopt;
  return SimpleAssembly::Default{*Output, Input, Statement};
}

bool Reader::readInstruction(StringRef Text, SimpleAssembly &Result) const {
  Text = Text.ltrim();
  if (Text.consume_front("@")) {
    Result.Guard = takeInput(Text);
    if (!Result.Guard)
      return false;
  }
  std::tie(Result.Opcode, Result.Operands) = getToken(Text);
  // Only qualifiers have dots, which a label lacks.
  StringRef Name = Result.Opcode.split('.').first;
  if (Name.empty() || Name == Result.Opcode || !all_of(Name, isAlnum))
    return false;

  StringRef Rest = Result.Operands.ltrim();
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
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->isInlineAsm())
    return std::nullopt;
  auto *Assembly = cast<InlineAsm>(Call->getCalledOperand());
  StringRef Text = StringRef(Assembly->getAsmString()).trim();
  StringRef Constraints = Assembly->getConstraintString();
  if (!Text.ends_with(";") || Text.contains('/') ||
      Constraints.find_first_of("*0123456789|!") != StringRef::npos)
    return std::nullopt;

  Reader Parts(*Call, Constraints.count('='));
  SimpleAssembly Result;
  for (size_t End; (End = Text.find(';') + 1) != Text.size();
       Text = Text.drop_front(End).ltrim()) {
    std::optional<Default> Move = Parts.readDefault(Text.take_front(End));
    if (!Move)
      return std::nullopt;
    Result.Defaults.push_back(*Move);
  }
  if (!Parts.readInstruction(Text.drop_back(), Result))
    return std::nullopt;
  return Result;
}
