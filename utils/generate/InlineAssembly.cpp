//===- InlineAssembly.cpp - What the oracle knows of assembly -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InlineAssembly.h"
#include "Interpreter/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

static StringRef textOf(const CallInst &Call) {
  return cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
}

/// The input of \p Call whose number is the one \p Digit.
static const Value *inputOf(const CallInst &Call, StringRef Digit) {
  unsigned Index = Digit.front() - '0' - !Call.getType()->isVoidTy();
  return Index < Call.arg_size() ? Call.getArgOperand(Index) : nullptr;
}

static bool isWord(const Value *V) {
  return V && V->getType()->getPrimitiveSizeInBits() == 32;
}

/// \p Text has no spaces or braces.
static std::optional<AsmStatement> parseStatement(const CallInst &Call,
                                                  StringRef Text) {
  static const Regex Move(R"(^mov\.[bu](32|64)\$0,(0x[0-9a-f]{1,8})$)");
  static const Regex Policy(R"(^createpolicy[^$]*\$0,[^$]*$)");
  static const Regex Guard(R"(^@(!?)\$([0-9]))");
  static const Regex Load(R"(^ld\.global(\.L2::cache_hint)?\.b32\$0,)"
                          R"(\[\$([0-9])\+?([0-9]*)\](,\$[0-9])?$)");
  static const Regex Store(R"(^st\.global(\.L2::cache_hint)?\.b32)"
                           R"(\[\$([0-9])\+?([0-9]*)\],\$([0-9])(,\$[0-9])?$)");
  AsmStatement Result;
  SmallVector<StringRef> Groups;
  if (Guard.match(Text, &Groups)) {
    Result.IsNegated = !Groups[1].empty();
    Result.Guard = inputOf(Call, Groups[2]);
    if (!Result.Guard || !Result.Guard->getType()->isIntegerTy(1))
      return std::nullopt;
    Text = Text.drop_front(Groups[0].size());
  }
  if (Move.match(Text, &Groups) &&
      Groups[1] == utostr(Call.getType()->getPrimitiveSizeInBits())) {
    Result.Does = AsmStatement::Move;
    to_integer(Groups[2], Result.Number);
    return Result;
  }
  if (Policy.match(Text)) {
    Result.Does = AsmStatement::CreatePolicy;
    return Result;
  }
  bool Stores = Store.match(Text, &Groups);
  if (!Stores && !Load.match(Text, &Groups))
    return std::nullopt;
  Result.Address = inputOf(Call, Groups[2]);
  Result.Stored = Stores ? inputOf(Call, Groups[4]) : nullptr;
  to_integer(Groups[3], Result.Number, 10);
  if (!Result.Address || !Result.Address->getType()->isIntOrPtrTy() ||
      !isWord(Stores ? Result.Stored : &Call))
    return std::nullopt;
  return Result;
}

std::optional<SmallVector<AsmStatement, 2>>
generate::parseStatements(const CallInst &Call) {
  if (Call.getType()->isAggregateType())
    return std::nullopt;
  std::string Text = textOf(Call).str();
  erase_if(Text, [](char C) { return isSpace(C) || C == '{' || C == '}'; });
  SmallVector<AsmStatement, 2> Statements;
  for (StringRef Piece : split(StringRef(Text).rtrim(';'), ';')) {
    std::optional<AsmStatement> Statement = parseStatement(Call, Piece);
    if (!Statement)
      return std::nullopt;
    Statements.push_back(*Statement);
  }
  return Statements;
}

/// A kernel that runs \p Call on its parameters, and stores the result through
/// the first.
static std::string kernelFor(const CallInst &Call) {
  std::string Parameters, Body, Text = textOf(Call).str();
  unsigned Width = Call.getType()->getPrimitiveSizeInBits();
  for (auto [Index, Operand] : enumerate(Call.args())) {
    unsigned Bits = Operand->getType()->getPrimitiveSizeInBits();
    Parameters += formatv(", .param .b{0} p{1}", Bits, Index + 1);
    Body += formatv(".reg .b{0} %v{1}; ld.param.b{0} %v{1}, [p{1}];\n", Bits,
                    Index + 1);
  }
  for (size_t At; (At = Text.find('$')) != std::string::npos;)
    Text.replace(At, 1, "%v");
  return formatv(".version 8.0\n.target sm_90\n.address_size 64\n"
                 ".entry k(.param .b64 out{0}) {{\n"
                 ".reg .b64 %out; .reg .b{1} %v0;\n{2}{3}\n"
                 "ld.param.b64 %out, [out]; st.b{1} [%out], %v0; ret; }\n",
                 Parameters, Width, Body, Text);
}

std::optional<APInt> generate::computeAssembly(const CallInst &Call,
                                               ArrayRef<APInt> Operands) {
  static const Regex Arithmetic(
      "^[{ ]*(v[a-z]+[24]|cvt|mov|prmt|lop3|and|or|xor)\\.[^][%;]*;[} \n]*$");
  unsigned Width = Call.getType()->getPrimitiveSizeInBits();
  if (!Arithmetic.match(textOf(Call)) || !is_contained({16U, 32U, 64U}, Width))
    return std::nullopt;
  std::optional<Program> P =
      expectedToOptional(Program::parse(kernelFor(Call), "assembly"));
  Launch L;
  L.Kernel = "k";
  L.Arguments.push_back(
      ptxfold::Argument::buffer(std::vector<uint8_t>(Width / 8)));
  for (const APInt &Bits : Operands) {
    std::vector<uint8_t> &Bytes = L.Arguments.emplace_back().Bytes;
    Bytes.resize(Bits.getBitWidth() / 8);
    StoreIntToMemory(Bits, Bytes.data(), Bytes.size());
  }
  if (!P || errorToBool(P->run(L).takeError()))
    return std::nullopt;
  APInt Result(Width, 0);
  LoadIntFromMemory(Result, L.Arguments.front().Bytes.data(), Width / 8);
  return Result;
}
