//===- Ledger.cpp - What the runtime leaves for ptxfold-check -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ledger.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::checker;

Expected<KernelRecord> KernelRecord::create(const SharedFolder &Folder,
                                            Settings &Shared,
                                            StringRef Symbol) {
  KernelRecord R(Folder, Shared.Kernels++);
  R.Lines = {Symbol.str()};
  if (Error Failure = R.save())
    return Failure;
  if (Error Failure =
          Folder.map<Tally>(Twine(R.Number) + ".tally", /*Create=*/true)
              .moveInto(R.Counts))
    return Failure;
  return R;
}

Expected<KernelRecord> KernelRecord::open(const SharedFolder &Folder,
                                          unsigned Number) {
  KernelRecord R(Folder, Number);
  std::string Text;
  if (Error Failure = Folder.read(Twine(Number) + ".notes").moveInto(Text))
    return Failure;
  for (StringRef Line : split(Text, '\n'))
    R.Lines.push_back(Line.str());
  if (Error Failure =
          Folder.map<Tally>(Twine(Number) + ".tally", /*Create=*/false)
              .moveInto(R.Counts))
    return Failure;
  return R;
}

Error KernelRecord::save() const {
  return Folder->write(Twine(Number) + ".notes", join(Lines, "\n"));
}

Error KernelRecord::note(StringRef Topic, const Twine &Text) {
  if (is_contained(Topics, Topic))
    return Error::success();
  Topics.push_back(Topic.str());
  replace(Lines.emplace_back(Text.str()), '\n', ' ');
  return save();
}
