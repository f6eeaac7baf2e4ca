//===- FrontEnd.cpp - Compiles nvcc's C to bitcode ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/FrontEnd.h"
#include "Jobs/Commands.h"
#include "ToolSupport/Files.h"
#include "Translation/Translate.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

using ItemSet = DenseSet<const Item *>;

/// Most of a large file's C is never used, and not all of that is valid.
static ItemSet findNeedless(const DeviceC &C, const Interface &Theirs) {
  StringMap<SmallVector<const Item *, 2>> Unseen;
  ItemSet Needless;
  for (const Item &I : C.items())
    if (I.Kind != Item::Type && I.Kind != Item::Other)
      Unseen[I.name()].push_back(&I);
    // The prelude includes this header.
    else if (I.Tokens[0].File.ends_with("/driver_types.h\""))
      Needless.insert(&I);

  SmallVector<StringRef> Open(make_first_range(Theirs.Symbols));
  while (!Open.empty())
    if (auto Found = Unseen.find(Open.pop_back_val()); Found != Unseen.end()) {
      for (const Item *I : Found->second)
        for (const Token &T : I->Tokens)
          if (T.isName())
            Open.push_back(T.Text);
      Unseen.erase(Found);
    }
  for (const auto &Entry : Unseen)
    Needless.insert_range(Entry.second);
  return Needless;
}

/// Takes out what \p Log, clang's output for \p File, has an error in. The
/// users of a type or variable are then rejected in their turn. Returns whether
/// another run can get further.
static bool takeOutRejected(const DeviceC &C, StringRef File, StringRef Log,
                            Unsupported &LeftOut, ItemSet &Erased) {
  Unsupported WereLeftOut = LeftOut;
  size_t Before = LeftOut.size() + Erased.size();
  for (StringRef Line : split(Log, '\n')) {
    auto [Place, Message] = Line.split(" error: ");
    if (Message.empty())
      continue;
    unsigned Number = 0;
    if (!Place.consume_front(File) || !Place.consume_front(":") ||
        Place.consumeInteger(10, Number))
      return false;
    const Item *Culprit = C.atLine(Number);
    if (!Culprit)
      return false;
    if (Culprit->Kind == Item::Variable) {
      // Its declaration alone would define it as zero.
      for (const Item &I : C.items())
        if (I.Kind == Item::Variable && I.name() == Culprit->name())
          Erased.insert(&I);
    } else if (Culprit->Kind == Item::Function) {
      LeftOut.try_emplace(Culprit->name().str(),
                          Message.contains("__ptxfold_long_double")
                              ? "it computes with a long double"
                              : Message.split(';').first.str());
      // With no body, only its head can be wrong.
      if (WereLeftOut.count(Culprit->name().str()))
        Erased.insert(Culprit);
    } else {
      Erased.insert(Culprit);
    }
  }
  return LeftOut.size() + Erased.size() != Before;
}

Error nvcc::runFrontEnd(const Job &J, const DeviceC &C, const Interface &Theirs,
                        Unsupported &LeftOut, const std::string &Output) {
  std::string Prelude = J.file("prelude.h"), File = J.file("device.c");
  if (Error Failure = writeFile(Prelude, prelude(C)))
    return Failure;
  ItemSet Erased = findNeedless(C, Theirs);
  while (true) {
    if (Error Failure = writeFile(File, translate(C, LeftOut, Erased)))
      return Failure;
    Error Failure =
        runTool(frontEndCommand(J), {"-include", Prelude, File}, Output);
    if (!Failure || !takeOutRejected(C, File, logOf(Output), LeftOut, Erased))
      return Failure;
    consumeError(std::move(Failure));
  }
}
