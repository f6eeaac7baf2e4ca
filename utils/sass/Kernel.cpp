//===- Kernel.cpp - Run a kernel's machine code ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "Decoder.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold::sass;

static Action decodeInstruction(Decoder &D) {
  for (auto *Find : {findIntegerInstruction, findPredicateInstruction,
                     findControlInstruction, findFloatInstruction})
    if (DecodeFunction Decode = Find(D.opcode()))
      return Decode(D);
  return D.refuse();
}

Expected<Kernel> Kernel::decode(const ListedFunction &Listed) {
  LabelMap Labels;
  for (auto [Index, Line] : enumerate(Listed.Code))
    for (StringRef Label : Line.Labels)
      Labels[Label] = Index;

  Kernel Result;
  for (const ListedInstruction &Line : Listed.Code) {
    std::string Text = join(split(Line.Text, ".reuse"), "");
    Decoder D(Text, Line.Encoding.value_or(0), Labels);
    Result.Code.push_back({D.guard(), decodeInstruction(D)});
    if (!Line.Encoding || !D.succeeded())
      return createStringError(Text);
  }
  return Result;
}

void Kernel::run(Thread &T, unsigned MaxSteps) const {
  for (; MaxSteps && T.State == Thread::Running; --MaxSteps) {
    if (T.Next >= Code.size()) {
      T.State = Thread::Faulted;
      return;
    }
    const Instruction &I = Code[T.Next++];
    if (I.Guard.read(T))
      I.Execute(T);
  }
}
