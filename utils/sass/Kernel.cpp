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

StringMap<StringRef> ptxfold::sass::splitListing(StringRef Listing) {
  StringMap<StringRef> Parts;
  for (StringRef Part : drop_begin(split(Listing, "\n.text.")))
    Parts.insert(Part.split(":\n"));
  return Parts;
}

static Action decodeInstruction(Decoder &D) {
  for (auto *Find : {findIntegerInstruction, findPredicateInstruction,
                     findControlInstruction, findFloatInstruction})
    if (DecodeFunction Decode = Find(D.opcode()))
      return Decode(D);
  return D.refuse();
}

Expected<Kernel> Kernel::decode(StringRef Name, StringRef Listing) {
  // An instruction is `/*0010*/ TEXT ; /* 0xENCODING */`.
  SmallVector<StringRef> Lines;
  LabelMap Labels = {{Name, 0}};
  for (StringRef Line : split(Listing, '\n'))
    if (Line.consume_back(":"))
      Labels[Line] = Lines.size();
    else if (Line.ltrim().starts_with("/*") && Line.contains(';'))
      Lines.push_back(Line.split("*/").second);

  Kernel Result;
  for (StringRef Line : Lines) {
    auto [Written, Comment] = Line.split(';');
    std::string Text = join(split(Written.trim(), ".reuse"), "");
    uint64_t Encoding = 0;
    bool HasEncoding = to_integer(Comment.trim(" /*"), Encoding);
    Decoder D(Text, Encoding, Labels);
    Result.Code.push_back({D.guard(), decodeInstruction(D)});
    if (!HasEncoding || !D.succeeded())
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
