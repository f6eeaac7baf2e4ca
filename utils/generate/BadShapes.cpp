//===- BadShapes.cpp - Find PTX that ptxas mishandles ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each shape is a member function of ShapeFinder, with its symptom beside it.
// For example, the last instruction here is reported:
//
//   neg.s32 %r2, %r1;
//   mov.b32 %r3, %r2;
//   max.s32 %r5, %r3, %r4;
//
// The analysis ignores control flow: a register holds a negation if any of its
// definitions does. It does not follow values through memory or calls.
//
//===----------------------------------------------------------------------===//

#include "BadShapes.h"
#include "Interpreter/Module.h"
#include "Toolkit/Lexer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace ptxfold;
using llvm::BitVector;
using llvm::is_contained;

namespace {

/// The module's text, and those of its directives that the parser drops.
struct ModuleFacts {
  StringRef Text;
  unsigned SMVersion = 0;
  bool HasConstPointerParameter = false;
};

class ShapeFinder {
public:
  ShapeFinder(const Function &F, const ModuleFacts &Facts);

  /// What ptxas does with \p I, or an empty string if nothing is known.
  StringRef symptomOf(const Instruction &I) const;

private:
  void findConstants();
  BitVector
  copiesOf(llvm::function_ref<unsigned(const Instruction &)> Results) const;
  bool isConstant(const Operand &Op, int64_t Value) const;
  bool isNegation(const Instruction &I) const;

  bool isExtremeOfNegation(const Instruction &I) const;
  bool isNarrowNegation(const Instruction &I) const;
  bool addsPackedConstant(const Instruction &I) const;
  bool splitsExtendedLoad(const Instruction &I) const;
  bool readsOutsideParameter(const Instruction &I) const;
  bool narrowsConstAddress(const Instruction &I) const;
  bool convertsParameterAddressTooEarly(const Instruction &I) const;

  const Function &F;
  const ModuleFacts &Facts;
  /// The registers that are only ever set to one literal, and that literal.
  llvm::DenseMap<uint32_t, uint64_t> Constants;
  /// These are indexed by register slot.
  BitVector HasConstantLane, Negations, NarrowLoads;
};

} // namespace

static StringRef opcodeOf(const Instruction &I) {
  return I.Mnemonic.split('.').first;
}

/// The operands as they are written. A mnemonic points into the module's text.
static StringRef operandsOf(const Instruction &I, StringRef PTX) {
  return PTX.substr(I.Mnemonic.end() - PTX.begin()).split(';').first;
}

/// Whether \p I is an integer instruction with one of the given opcodes.
static bool isInteger(const Instruction &I,
                      std::initializer_list<StringRef> Opcodes) {
  return is_contained(Opcodes, opcodeOf(I)) && !I.Ty.isFloat() &&
         I.Ops.size() >= 2;
}

/// The number of results if \p I copies, packs, unpacks or resizes integers,
/// and otherwise 0. Extending a byte takes an instruction, so it is no copy.
static unsigned resultsOfCopy(const Instruction &I) {
  if (isInteger(I, {"mov"}))
    return I.Count;
  return isInteger(I, {"cvt"}) && !I.SourceTy.isFloat() && I.SourceTy.Bits > 8;
}

ShapeFinder::ShapeFinder(const Function &F, const ModuleFacts &Facts)
    : F(F), Facts(Facts), HasConstantLane(F.NumSlots) {
  findConstants();
  Negations = copiesOf([&](const Instruction &I) { return isNegation(I); });
  NarrowLoads = copiesOf([](const Instruction &I) {
    return isInteger(I, {"ld"}) && I.Ty.width() <= 16 ? I.Ops.size() - 1 : 0;
  });
}

void ShapeFinder::findConstants() {
  std::vector<unsigned> Definitions(F.NumSlots);
  for (const Instruction &I : F.Body)
    if (!I.Ops.empty())
      ++Definitions[I.Ops[0].Slot];
  HasConstantLane.set(ZeroSlot);
  for (const Instruction &I : F.Body) {
    if (resultsOfCopy(I) != 1)
      continue;
    uint32_t Result = I.Ops[0].Slot;
    if (I.Ops.size() == 2 && I.Ops[1].Slot == ZeroSlot &&
        Definitions[Result] == 1)
      Constants[Result] = I.Ops[1].Addend;
    for (const Operand &Source : llvm::drop_begin(I.Ops))
      if (HasConstantLane[Source.Slot] && Definitions[Result] == 1)
        HasConstantLane.set(Result);
  }
}

bool ShapeFinder::isConstant(const Operand &Op, int64_t Value) const {
  if (Op.Slot != ZeroSlot && !Constants.contains(Op.Slot))
    return false;
  return Op.Ty.extend(Constants.lookup(Op.Slot) + Op.Addend) ==
         Op.Ty.extend(Value);
}

bool ShapeFinder::isNegation(const Instruction &I) const {
  if (isInteger(I, {"sub"}))
    return isConstant(I.Ops[1], 0);
  if (isInteger(I, {"mul"}) && I.Mnemonic.contains(".lo"))
    return isConstant(I.Ops[1], -1) || isConstant(I.Ops.back(), -1);
  return isInteger(I, {"neg"});
}

/// The registers that hold a copy of one of the first \p Results operands of
/// any instruction.
BitVector ShapeFinder::copiesOf(
    llvm::function_ref<unsigned(const Instruction &)> Results) const {
  std::vector<llvm::SmallVector<uint32_t, 1>> Copies(F.NumSlots);
  std::vector<uint32_t> Worklist;
  for (const Instruction &I : F.Body) {
    ArrayRef<Operand> Ops = I.Ops;
    for (const Operand &Result : Ops.take_front(Results(I)))
      Worklist.push_back(Result.Slot);
    // The first result of an unpacking `mov` is a truncation.
    if (unsigned Count = resultsOfCopy(I); Count && Ops.size() == Count + 1)
      Copies[Ops.back().Slot].push_back(Ops.front().Slot);
  }
  BitVector Found(F.NumSlots);
  while (!Worklist.empty()) {
    uint32_t Slot = Worklist.back();
    Worklist.pop_back();
    if (Found[Slot])
      continue;
    Found.set(Slot);
    append_range(Worklist, Copies[Slot]);
  }
  return Found;
}

/// ptxas 12.9 and 13.0 drop the negation when they fuse two of these for sm_90,
/// sm_100 or sm_103. PTX for an earlier target can be assembled for those too.
bool ShapeFinder::isExtremeOfNegation(const Instruction &I) const {
  return isInteger(I, {"min", "max"}) && I.Ty.Bits <= 32 && I.Ty.Lanes == 1 &&
         any_of(llvm::drop_begin(I.Ops),
                [&](const Operand &Op) { return Negations[Op.Slot]; });
}

/// ptxas 12.9 and 13.0 keep the result in 32 bits, so the negation of -32768 is
/// later extended to +32768.
bool ShapeFinder::isNarrowNegation(const Instruction &I) const {
  return I.Ty == Type{Type::Signed, 16} &&
         (isInteger(I, {"neg", "abs"}) ||
          (isInteger(I, {"sub"}) && isNegation(I)));
}

/// ptxas 12.9 and 13.0 lose the constant if only one half of the sum is read.
/// They do not look through a `prmt`.
bool ShapeFinder::addsPackedConstant(const Instruction &I) const {
  if (!isInteger(I, {"add"}) || I.Ty.Lanes != 2 ||
      none_of(llvm::drop_begin(I.Ops),
              [&](const Operand &Op) { return HasConstantLane[Op.Slot]; }))
    return false;
  return llvm::any_of(F.Body, [&](const Instruction &User) {
    return &User != &I && opcodeOf(User) != "prmt" &&
           any_of(User.Ops,
                  [&](const Operand &Op) { return Op.Slot == I.Ops[0].Slot; });
  });
}

/// If only the high half of an extended 8- or 16-bit load is read, ptxas 12.9
/// and 13.0 supply the low half.
bool ShapeFinder::splitsExtendedLoad(const Instruction &I) const {
  if (resultsOfCopy(I) == 2 && I.Ops[0].Ty.Bits == 16)
    return NarrowLoads[I.Ops.back().Slot];
  return I.Ty.Lanes == 2 && I.Ty.Bits == 16 && !I.Ops.empty() &&
         any_of(llvm::drop_begin(I.Ops),
                [&](const Operand &Op) { return NarrowLoads[Op.Slot]; });
}

/// ptxas 12.9 can crash on `ld.param [name+-4]` in a device function, even if
/// the load is never executed.
bool ShapeFinder::readsOutsideParameter(const Instruction &I) const {
  // The parser has added the offset to the symbol's address.
  int64_t Offset;
  if (F.IsKernel || opcodeOf(I) != "ld" || I.AddressSpace != Space::Param ||
      I.Ops.empty() ||
      operandsOf(I, Facts.Text)
          .split('+')
          .second.ltrim()
          .consumeInteger(0, Offset))
    return false;
  const Operand &Address = I.Ops.back();
  return llvm::any_of(F.Parameters, [&](const Parameter &P) {
    return P.Size && P.Where.Slot == Address.Slot &&
           P.Where.Addend + Offset == Address.Addend &&
           uint64_t(Offset) >= P.Size;
  });
}

/// For sm_90 and later, one `.ptr .const` parameter makes ptxas move the const
/// variables of the whole module to 64-bit addresses in global memory.
bool ShapeFinder::narrowsConstAddress(const Instruction &I) const {
  if (!Facts.HasConstPointerParameter || Facts.SMVersion < 90 ||
      opcodeOf(I) != "ld" || I.AddressSpace != Space::Const || I.Ops.empty())
    return false;
  uint32_t Address = I.Ops.back().Slot;
  return Address != ZeroSlot &&
         llvm::any_of(F.Body, [&](const Instruction &Other) {
           return !Other.Ops.empty() && Other.Ops[0].Slot == Address &&
                  Other.Ops[0].Ty.width() == 32;
         });
}

/// `cvta.param` needs sm_70. The interpreter ignores the module's target.
bool ShapeFinder::convertsParameterAddressTooEarly(const Instruction &I) const {
  return Facts.SMVersion < 70 && opcodeOf(I) == "cvta" &&
         I.Mnemonic.contains(".param");
}

StringRef ShapeFinder::symptomOf(const Instruction &I) const {
  if (isExtremeOfNegation(I))
    return "ptxas may drop the negation of an operand";
  if (isNarrowNegation(I))
    return "ptxas does not wrap a 16-bit negation";
  if (addsPackedConstant(I))
    return "ptxas may drop the constant of a packed add";
  if (splitsExtendedLoad(I))
    return "ptxas may read the wrong half of an extended load";
  if (readsOutsideParameter(I))
    return "ptxas may crash on an offset outside the parameter";
  if (narrowsConstAddress(I))
    return "a const address needs 64 bits in a module with a .ptr .const "
           "parameter";
  if (convertsParameterAddressTooEarly(I))
    return "ptxas rejects this before sm_70";
  return "";
}

static ModuleFacts readDirectives(StringRef PTX) {
  ModuleFacts Facts{PTX};
  for (Lexer Lex(PTX); !Lex.at(Token::End);) {
    StringRef Word = Lex.next().Text;
    if (Word == ".ptr" && Lex.at(".const"))
      Facts.HasConstPointerParameter = true;
    else if (Word == ".target")
      Lex.peek()
          .Text.drop_until(llvm::isDigit)
          .consumeInteger(10, Facts.SMVersion);
  }
  return Facts;
}

llvm::Expected<std::vector<std::string>>
generate::findBadShapes(StringRef PTX, StringRef FileName) {
  Module M{PTX.str(), FileName.str()};
  if (llvm::Error E = parseModule(M))
    return E;
  ModuleFacts Facts = readDirectives(M.Text);
  std::vector<std::string> Found;
  for (const Function &F : M.Functions) {
    ShapeFinder Finder(F, Facts);
    for (const Instruction &I : F.Body)
      if (StringRef Symptom = Finder.symptomOf(I); !Symptom.empty())
        Found.push_back((FileName + ":" + Twine(I.Line) + ": " + I.Mnemonic +
                         ": " + Symptom)
                            .str());
  }
  return Found;
}
