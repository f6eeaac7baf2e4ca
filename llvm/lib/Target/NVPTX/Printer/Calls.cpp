//===- Calls.cpp - The text of a call -------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer/Calls.h"
#include "Printer/Declarations.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ptxfold;

static constexpr char PrototypeLabel[] = "$L__prototype";

void ptxfold::printCallBegin(const CallSite &Site, raw_ostream &OS) {
  auto Declare = [&](ParamSlot Slot, StringRef Name) {
    if (!Slot.Size)
      return;
    printSlot(Slot, Name, OS << '\t');
    OS << ";\n";
  };
  OS << "\t{\n";
  for (auto [Index, Slot] : enumerate(Site.Slots.Params))
    Declare(Slot, Site.argumentName(Index));
  Declare(Site.Slots.Result, Site.resultName());
}

static void printPrototype(const CallSite &Site, const SubtargetDesc &Target,
                           raw_ostream &OS) {
  OS << '\t' << PrototypeLabel << ": .callprototype (";
  if (Site.Slots.Result.Size)
    printSlot(Site.Slots.Result, "_", OS);
  OS << ") _ (";
  ListSeparator Comma;
  for (ParamSlot Slot : Site.Slots.Params)
    if (Slot.Size)
      printSlot(Slot, "_", OS << Comma);
  OS << (Site.NeverReturns && Target.has(30, 64) ? ") .noreturn;\n" : ");\n");
}

void ptxfold::printCall(const CallSite &Site, StringRef Callee,
                        const SubtargetDesc &Target, raw_ostream &OS) {
  if (!Site.IsDirect)
    printPrototype(Site, Target, OS);
  // A function pointer may differ between threads, but a symbol cannot.
  OS << (Site.IsDirect ? "\tcall.uni " : "\tcall ");
  if (Site.Slots.Result.Size)
    OS << '(' << Site.resultName() << "), ";
  OS << Callee << ", (";
  ListSeparator Comma;
  for (auto [Index, Slot] : enumerate(Site.Slots.Params))
    if (Slot.Size)
      OS << Comma << Site.argumentName(Index);
  OS << ')';
  if (!Site.IsDirect)
    OS << ", " << PrototypeLabel;
  OS << ";\n";
}
