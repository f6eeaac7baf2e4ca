//===- Declarations.cpp - The text of variables and signatures ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legalize/CheckModule.cpp has already diagnosed whatever could fail here.
//
//===----------------------------------------------------------------------===//

#include "Printer/Declarations.h"
#include "Intrinsics/Images.h"
#include "Support/AddressSpaces.h"
#include "Support/Annotations.h"
#include "Support/Initializer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace llvm::ptxfold;

static StringRef linkageOf(const GlobalValue &GV, const SubtargetDesc &Target) {
  if (GV.hasLocalLinkage())
    return "";
  if (GV.isDeclarationForLinker())
    return GV.hasExternalWeakLinkage() ? ".weak " : ".extern ";
  if (GV.hasCommonLinkage() && GV.getAddressSpace() == Space::Global &&
      Target.PTX >= 50)
    return ".common ";
  return GV.hasExternalLinkage() ? ".visible " : ".weak ";
}

static uint64_t readInteger(const Initializer &Value, uint64_t Offset,
                            unsigned Size) {
  uint64_t Bits = 0;
  for (unsigned I = 0; I != Size && Offset + I < Value.Bytes.size(); ++I)
    Bits |= uint64_t(Value.Bytes[Offset + I]) << 8 * I;
  return Bits;
}

static void printAddress(const Relocation &Address, raw_ostream &OS) {
  if (Address.IsGeneric)
    OS << "generic(" << Address.Symbol->getName() << ')';
  else
    OS << Address.Symbol->getName();
  if (Address.Addend)
    OS << '+' << Address.Addend;
}

/// Prints the value as a list of integers of \p Size bytes, without trailing
/// zeros. An address wider than \p Size is split with byte masks.
static void printElements(const Initializer &Value, unsigned Size,
                          raw_ostream &OS) {
  ArrayRef<Relocation> Addresses = Value.Relocations;
  ListSeparator Comma;
  for (uint64_t Offset = 0; Offset < Value.Bytes.size() || !Addresses.empty();
       Offset += Size) {
    OS << Comma;
    if (Addresses.empty() || Offset < Addresses.front().Offset) {
      OS << readInteger(Value, Offset, Size);
      continue;
    }
    const Relocation &Address = Addresses.front();
    uint64_t Byte = Offset - Address.Offset;
    if (Size == 1)
      OS << "0xFF" << std::string(2 * Byte, '0') << '(';
    printAddress(Address, OS);
    if (Size == 1)
      OS << ')';
    if (Byte + Size == Address.Size)
      Addresses.consume_front();
  }
}

static void printScalar(const GlobalVariable &GV, const Initializer &Value,
                        unsigned Size, raw_ostream &OS) {
  Type *Ty = GV.getValueType();
  bool IsFloat = Ty->isFloatTy() || Ty->isDoubleTy();
  OS << (IsFloat                   ? ".f"
         : Ty->isFloatingPointTy() ? ".b"
                                   : ".u")
     << Size * 8 << ' ' << GV.getName();
  if (Value.Bytes.empty() && Value.Relocations.empty())
    return;
  OS << " = ";
  if (IsFloat)
    OS << (Size == 4 ? "0f" : "0d")
       << format_hex_no_prefix(readInteger(Value, 0, Size), Size * 2, true);
  else
    printElements(Value, Size, OS);
}

void ptxfold::printVariable(const GlobalVariable &GV,
                            const SubtargetDesc &Target, raw_ostream &OS) {
  if (StringRef Opaque = opaqueTypeOf(GV); !Opaque.empty()) {
    OS << linkageOf(GV, Target) << ".global " << Opaque << ' ' << GV.getName()
       << cantFail(opaqueInitializer(GV)) << ";\n";
    return;
  }

  const DataLayout &DL = GV.getDataLayout();
  Type *Ty = GV.getValueType();
  uint64_t Size = Ty->isSized() ? DL.getTypeAllocSize(Ty).getFixedValue() : 0;
  Align Alignment = GV.getAlign().value_or(
      Ty->isSized() ? DL.getPreferredAlign(&GV) : Align());
  OS << linkageOf(GV, Target) << spaceQualifier(GV.getAddressSpace());
  if (!annotations(GV, "managed").empty())
    OS << " .attribute(.managed)";
  OS << " .align " << Alignment.value() << ' ';

  Initializer Value = cantFail(Initializer::of(GV));
  unsigned Word = DL.getPointerSize();
  bool InWords = hasWholeAddresses(Value, Size, Word);
  if ((Ty->isIntOrPtrTy() || Ty->isFloatingPointTy()) && Size <= 8 &&
      (Value.Relocations.empty() ||
       (InWords && Size == Word && Ty->isIntOrPtrTy()))) {
    printScalar(GV, Value, Size, OS);
    OS << ";\n";
    return;
  }

  unsigned Element = !Value.Relocations.empty() && InWords ? Word : 1;
  OS << (Value.Relocations.empty() ? ".b" : ".u") << Element * 8 << ' '
     << GV.getName() << '[';
  // Only an .extern array can do without a size.
  if (Size || !GV.isDeclarationForLinker() || GV.hasExternalWeakLinkage())
    OS << std::max<uint64_t>(Size / Element, 1);
  OS << ']';
  if (!Value.Bytes.empty() || !Value.Relocations.empty()) {
    printElements(Value, Element, OS << " = {");
    OS << '}';
  }
  OS << ";\n";
}

void ptxfold::printSlot(ParamSlot Slot, StringRef Name, raw_ostream &OS) {
  if (Slot.IsScalar)
    OS << ".param .b" << Slot.Size * 8 << ' ' << Name;
  else
    OS << ".param .align " << Slot.Alignment.value() << " .b8 " << Name << '['
       << Slot.Size << ']';
}

/// A kernel's scalars have types, which the driver and debuggers read.
static void printKernelScalar(const Argument &Arg, ParamSlot Slot,
                              StringRef Name, raw_ostream &OS) {
  if (StringRef Opaque = opaqueTypeOf(Arg); !Opaque.empty()) {
    OS << (passesImagesByName(*Arg.getParent()->getParent())
               ? ".param "
               : ".param .u64 .ptr ")
       << Opaque << ' ' << Name;
    return;
  }

  Type *Ty = Arg.getType();
  OS << ".param " << (Ty->isFloatingPointTy() ? ".f" : ".u") << Slot.Size * 8;
  if (Ty->isPointerTy()) {
    OS << " .ptr";
    unsigned AS = Ty->getPointerAddressSpace();
    if (is_contained({Space::Global, Space::Shared, Space::Const, Space::Local},
                     AS))
      OS << ' ' << spaceQualifier(AS);
    OS << " .align " << Arg.getParamAlign().valueOrOne().value();
  }
  OS << ' ' << Name;
}

void ptxfold::printFunctionHead(const GlobalValue &Symbol, const Function &F,
                                const SubtargetDesc &Target, raw_ostream &OS) {
  Signature Slots(F);
  OS << linkageOf(Symbol, Target) << (isKernel(F) ? ".entry " : ".func ");
  if (Slots.Result.Size) {
    printSlot(Slots.Result, ResultName, OS << '(');
    OS << ") ";
  }

  OS << Symbol.getName() << '(';
  ListSeparator Comma(",");
  for (auto [Arg, Slot] : zip(F.args(), Slots.Params)) {
    if (!Slot.Size)
      continue;
    OS << Comma << "\n\t";
    std::string Name = parameterName(F, Arg.getArgNo());
    if (isKernel(F) && Slot.IsScalar)
      printKernelScalar(Arg, Slot, Name, OS);
    else
      printSlot(Slot, Name, OS);
  }
  OS << (F.arg_empty() ? ")" : "\n)");

  if (!isKernel(F) && F.doesNotReturn() && !Slots.Result.Size &&
      Target.has(30, 64))
    OS << " .noreturn";
}
