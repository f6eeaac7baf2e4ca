//===- Closures.cpp - The layout of extended lambdas ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Closures.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold;

static bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The name in a C declaration such as `int (*Name[2])(int)`.
static StringRef declaredName(StringRef Declaration) {
  if (size_t Open = Declaration.find("(*"); Open != StringRef::npos)
    Declaration = Declaration.substr(Open).split(')').first;
  Declaration = Declaration.split('[').first.rtrim();
  size_t Start = Declaration.size();
  while (Start && isNameCharacter(Declaration[Start - 1]))
    --Start;
  return Declaration.substr(Start);
}

/// The fields of a structure that is written one field to a line.
static std::vector<std::string> fieldsOf(StringRef Body) {
  std::vector<std::string> Fields;
  for (StringRef Line : split(Body, '\n'))
    if (!Line.starts_with("#") && Line.contains(';')) {
      StringRef Name = declaredName(Line.split(';').first);
      if (!Name.starts_with("__nv_no_debug_dummy"))
        Fields.push_back(Name.str());
    }
  return Fields;
}

static bool isSameCapture(StringRef Ours, StringRef Theirs) {
  return Ours == Theirs || (Ours == "this" && Theirs.starts_with("__T"));
}

Error nvcc::checkClosures(const Closures &Ours, StringRef Stub,
                          StringRef DeviceC) {
  for (StringRef Line : split(Stub, '\n')) {
    if (!Line.starts_with("typedef __nv_dl_wrapper_t<") &&
        !Line.starts_with("typedef __nv_hdl_wrapper_t<"))
      continue;
    StringRef Type = Line.rsplit(' ').second.rtrim(';');
    std::string Name = sourceName(Type);
    StringRef Definition = DeviceC.split((" " + Type + " {").str()).second;
    std::vector<std::string> Theirs = fieldsOf(Definition.split('}').first);
    // clang leaves out a lambda that is never called.
    if (!Definition.empty() && Theirs.empty() && !Ours.count(Name))
      continue;
    if (Definition.empty() || Ours.count(Name) != 1)
      return createStringError("the captures of '" + Twine(Name) +
                               "' cannot be compared");
    if (const auto &Mine = Ours.find(Name)->second;
        !llvm::equal(Mine, Theirs, isSameCapture))
      return createStringError("'" + Twine(Name) + "' holds [" +
                               join(Theirs, ", ") + "] in nvcc, but [" +
                               join(Mine, ", ") + "] in clang");
  }
  return Error::success();
}
