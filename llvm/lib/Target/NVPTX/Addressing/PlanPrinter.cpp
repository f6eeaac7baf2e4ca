//===- PlanPrinter.cpp - The plan of a function, as text ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Addressing/PlanPrinter.h"
#include "Addressing/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace llvm::ptxfold;

namespace {

class PlanPrinter {
public:
  PlanPrinter(const Function &F, raw_ostream &OS)
      : OS(OS), Slots(F.getParent()) {
    Slots.incorporateFunction(F);
  }

  void print(const Address &A, ArrayRef<Candidate> Candidates,
             const Choice &Chosen);

private:
  void print(const Polynomial &P);
  void print(const Atom &A);
  void print(const Choice &C);
  void print(const Step &S, unsigned Depth = 0);
  void printMulAdd(const Step &S, unsigned Depth);

  raw_ostream &OS;
  ModuleSlotTracker Slots;
};

} // namespace

void PlanPrinter::print(const Polynomial &P) {
  ListSeparator Plus(" + ");
  for (const Term &T : P.terms()) {
    OS << Plus;
    if (T.Scale != 1)
      OS << T.Scale << '*';
    interleave(T.Product.factors(), OS, [&](const Atom *A) { print(*A); }, "*");
  }
  if (P.constant() || P.isConstant())
    OS << Plus << P.constant();
}

void PlanPrinter::print(const Atom &A) {
  if (A.Opaque) {
    A.Opaque->printAsOperand(OS, /*PrintType=*/false, Slots);
    return;
  }
  OS << Instruction::getOpcodeName(A.Opcode) << '(';
  print(*A.Left);
  if (A.Right) {
    OS << ", ";
    print(*A.Right);
  }
  OS << ')';
}

void PlanPrinter::printMulAdd(const Step &S, unsigned Depth) {
  bool Recurs = S.Kind == Step::Recurrence;
  OS << (Recurs ? '{' : '(');
  if (S.Z) {
    print(*S.Z, Depth);
    OS << (Recurs ? ",+," : " + ");
  }
  print(*S.X, Depth);
  if (S.Y) {
    OS << '*';
    print(*S.Y, Depth);
  }
  OS << (Recurs ? '}' : ')');
}

void PlanPrinter::print(const Step &S, unsigned Depth) {
  // Steps are shared, so their full text could be exponentially long.
  constexpr unsigned MaxDepth = 6;
  if (S.Kind == Step::Constant) {
    OS << S.Number;
  } else if (S.Kind == Step::Given) {
    S.Existing->printAsOperand(OS, /*PrintType=*/false, Slots);
  } else if (Depth == MaxDepth) {
    OS << "...";
  } else if (S.Kind == Step::Operation) {
    OS << Instruction::getOpcodeName(S.Opcode) << '(';
    print(*S.X, Depth + 1);
    if (S.Y) {
      OS << ", ";
      print(*S.Y, Depth + 1);
    }
    OS << ')';
  } else {
    printMulAdd(S, Depth + 1);
  }
}

void PlanPrinter::print(const Choice &C) {
  OS << nameOf(C.How) << ' ';
  if (C.Base)
    print(*C.Base);
  else
    OS << '0';
  OS << ", offset " << C.Offset;
}

void PlanPrinter::print(const Address &A, ArrayRef<Candidate> Candidates,
                        const Choice &Chosen) {
  A.Site.instruction().print(OS, Slots);
  OS << "\n    polynomial: i" << A.Site.Width << ' ';
  print(*A.Tree->Form);
  for (const Candidate &C : Candidates) {
    OS << "\n    candidate: ";
    print(C.Way);
    OS << format(", cost %.2f", C.Cost);
  }
  OS << "\n    chosen: ";
  print(Chosen);
  OS << '\n';
}

void ptxfold::printPlan(const Function &F, ArrayRef<Address> Addresses,
                        const Plan &Chosen, raw_ostream &OS) {
  OS << "Addresses of " << F.getName() << format(", cost %.2f:\n", Chosen.Cost);
  PlanPrinter Printer(F, OS);
  for (auto [A, Candidates, C] :
       zip_equal(Addresses, Chosen.Candidates, Chosen.Choices))
    Printer.print(A, Candidates, C);
}
