//===- Initializer.cpp - A variable's initial value, as bytes -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Initializer.h"
#include "Support/AddressSpaces.h"
#include "Support/Signature.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {
class Flattener {
public:
  explicit Flattener(const DataLayout &DL) : DL(DL) {}

  Error write(const Constant *C, uint64_t Offset);

  Initializer Result;

private:
  void writeBits(const APInt &Bits, uint64_t BitOffset);
  Error writeElements(const Constant *C, uint64_t Offset);
  Error writeAddress(const Constant *C, uint64_t Offset);

  const DataLayout &DL;
};
} // namespace

static Error unsupported(const Constant *C, const Twine &Why) {
  std::string Text;
  raw_string_ostream OS(Text);
  C->printAsOperand(OS, /*PrintType=*/false);
  return createStringError("its initializer holds " + Text + ", " + Why);
}

static std::optional<APInt> bitsOf(const Constant *C) {
  if (auto *Integer = dyn_cast<ConstantInt>(C))
    return Integer->getValue();
  if (auto *Float = dyn_cast<ConstantFP>(C))
    return Float->getValueAPF().bitcastToAPInt();
  return std::nullopt;
}

void Flattener::writeBits(const APInt &Bits, uint64_t BitOffset) {
  APInt Shifted = Bits.zext(alignTo(Bits.getBitWidth() + 7, 8))
                  << BitOffset % 8;
  uint64_t First = BitOffset / 8;
  uint64_t Size = divideCeil(Shifted.getActiveBits(), 8);
  if (Size && Result.Bytes.size() < First + Size)
    Result.Bytes.resize(First + Size);
  for (uint64_t I = 0; I != Size; ++I)
    Result.Bytes[First + I] |= Shifted.extractBitsAsZExtValue(8, I * 8);
}

Error Flattener::writeElements(const Constant *C, uint64_t Offset) {
  Type *Ty = C->getType();
  auto *Struct = dyn_cast<StructType>(Ty);
  for (unsigned I = 0; const Constant *Element = C->getAggregateElement(I);
       ++I) {
    // A vector's lanes are packed bit by bit.
    Type *ElementTy = Element->getType();
    uint64_t Bit =
        Struct ? DL.getStructLayout(Struct)->getElementOffsetInBits(I)
        : Ty->isVectorTy() ? I * DL.getTypeSizeInBits(ElementTy)
                           : I * DL.getTypeAllocSizeInBits(ElementTy);
    if (Ty->isVectorTy() && bitsOf(Element))
      writeBits(*bitsOf(Element), Offset * 8 + Bit);
    else if (Bit % 8 && !isa<UndefValue>(Element))
      return unsupported(Element, "which does not start at a byte");
    else if (Error Failure = write(Element, Offset + Bit / 8))
      return Failure;
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty);
        Vector && I + 1 == Vector->getNumElements())
      break;
  }
  return Error::success();
}

/// Peels casts and constant offsets off \p C, into \p Address. Returns the
/// rest.
static const Constant *peelAddress(const Constant *C, Relocation &Address,
                                   const DataLayout &DL) {
  bool SpaceIsDecided = false;
  while (true) {
    if (C->getType()->isPointerTy() && !std::exchange(SpaceIsDecided, true))
      Address.IsGeneric = C->getType()->getPointerAddressSpace() == 0;
    auto *Expr = dyn_cast<ConstantExpr>(C);
    if (!Expr || DL.getTypeSizeInBits(Expr->getOperand(0)->getType()) % 8 != 0)
      return C;

    if (auto *GEP = dyn_cast<GEPOperator>(Expr)) {
      APInt Offset(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
      if (!GEP->accumulateConstantOffset(DL, Offset))
        return C;
      Address.Addend += Offset.getSExtValue();
    } else if (Expr->getOpcode() == Instruction::Add &&
               isa<ConstantInt>(Expr->getOperand(1))) {
      Address.Addend +=
          cast<ConstantInt>(Expr->getOperand(1))
              ->getValue()
              .trunc(std::min(64U, Expr->getType()->getIntegerBitWidth()))
              .getSExtValue();
    } else if (!Expr->isCast()) {
      return C;
    } else if (Expr->getOpcode() != Instruction::AddrSpaceCast) {
      Address.Size = std::min<uint64_t>(
          Address.Size, DL.getTypeStoreSize(Expr->getOperand(0)->getType()));
    }
    C = Expr->getOperand(0);
  }
}

Error Flattener::writeAddress(const Constant *C, uint64_t Offset) {
  constexpr char NotAnAddress[] = "which is not a symbol plus a constant";
  if (!C->getType()->isIntOrPtrTy() || DL.getTypeSizeInBits(C->getType()) % 8)
    return unsupported(C, NotAnAddress);
  Relocation Address{Offset,
                     static_cast<unsigned>(DL.getTypeStoreSize(C->getType())),
                     nullptr, 0, false};
  const Constant *Root = peelAddress(C, Address, DL);
  if (Root->isNullValue() || isa<ConstantInt>(Root)) {
    APInt Value = bitsOf(Root).value_or(APInt()).zextOrTrunc(64);
    writeBits((Value + Address.Addend).zextOrTrunc(Address.Size * 8),
              Offset * 8);
    return Error::success();
  }

  Address.Symbol = dyn_cast<GlobalValue>(Root);
  if (!Address.Symbol)
    return unsupported(C, NotAnAddress);
  unsigned AS = Address.Symbol->getAddressSpace();
  if (AS != Space::Generic && AS != Space::Global && AS != Space::Const)
    return unsupported(Root, "whose address is not known when the module is "
                             "loaded; assign it in a kernel");
  Address.IsGeneric &= isa<GlobalVariable>(Root);
  Result.Relocations.push_back(Address);
  return Error::success();
}

Error Flattener::write(const Constant *C, uint64_t Offset) {
  if (isa<ConstantExpr>(C))
    C = ConstantFoldConstant(C, DL);
  if (C->isNullValue() || isa<UndefValue>(C))
    return Error::success();

  if (auto *Data = dyn_cast<ConstantDataSequential>(C)) {
    // Both the host and the GPU are little-endian.
    StringRef Raw = Data->getRawDataValues().rtrim('\0');
    Result.Bytes.resize(Offset);
    append_range(Result.Bytes, Raw.bytes());
    return Error::success();
  }
  Type *Ty = C->getType();
  if (!isa<ConstantExpr>(C) && (Ty->isAggregateType() || Ty->isVectorTy()))
    return writeElements(C, Offset);
  if (std::optional<APInt> Bits = bitsOf(C)) {
    writeBits(*Bits, Offset * 8);
    return Error::success();
  }
  return writeAddress(C, Offset);
}

Expected<Initializer> Initializer::of(const GlobalVariable &GV) {
  Flattener Image(GV.getDataLayout());
  if (!GV.isDeclarationForLinker())
    if (Error Failure = Image.write(GV.getInitializer(), 0))
      return Failure;
  return std::move(Image.Result);
}

bool ptxfold::hasWholeAddresses(const Initializer &Value, uint64_t Size,
                                unsigned PointerSize) {
  return Size % PointerSize == 0 &&
         all_of(Value.Relocations, [&](const Relocation &Address) {
           return Address.Size == PointerSize &&
                  Address.Offset % PointerSize == 0;
         });
}

bool ptxfold::isDeclaredInPTX(const GlobalVariable &GV) {
  return !GV.getName().starts_with("llvm.") &&
         !GV.getName().starts_with("nvvm.") &&
         GV.getSection() != "llvm.metadata" && parameterNameOf(GV).empty();
}

static SmallVector<const GlobalVariable *>
variablesNamedBy(const GlobalVariable &GV) {
  SmallVector<const GlobalVariable *> Named;
  SetVector<const Constant *> Parts;
  if (!GV.isDeclarationForLinker())
    Parts.insert(GV.getInitializer());
  for (size_t I = 0; I != Parts.size(); ++I) {
    if (auto *Variable = dyn_cast<GlobalVariable>(Parts[I]))
      Named.push_back(Variable);
    else if (isa<ConstantExpr, ConstantAggregate>(Parts[I]))
      for (const Value *Operand : Parts[I]->operands())
        Parts.insert(cast<Constant>(Operand));
  }
  return Named;
}

Expected<std::vector<const GlobalVariable *>>
ptxfold::orderVariables(const Module &M) {
  std::vector<const GlobalVariable *> Order;
  DenseMap<const GlobalVariable *, bool> IsPlaced;
  // The depth-first walk uses an explicit stack, as a linked list may be long.
  SmallVector<std::pair<const GlobalVariable *, /*Leaving=*/bool>> Stack;
  for (const GlobalVariable &GV : reverse(M.globals()))
    if (isDeclaredInPTX(GV))
      Stack.emplace_back(&GV, false);
  while (!Stack.empty()) {
    auto [GV, Leaving] = Stack.pop_back_val();
    auto [State, IsNew] = IsPlaced.try_emplace(GV, false);
    if (Leaving) {
      State->second = true;
      Order.push_back(GV);
    } else if (IsNew) {
      Stack.emplace_back(GV, true);
      for (const GlobalVariable *Named : variablesNamedBy(*GV))
        Stack.emplace_back(Named, false);
    } else if (!State->second) {
      return createStringError(
          "variable '" + GV->getName() +
          "': its initializer leads back to its own address, which PTX cannot "
          "spell; assign that pointer in a kernel");
    }
  }
  return Order;
}
