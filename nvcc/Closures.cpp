//===- Closures.cpp - The layout of extended lambdas ----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Closures.h"
#include "Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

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

static Error checkClosure(const nvcc::Closures &Ours, const std::string &Name,
                          StringRef Body) {
  std::vector<std::string> Theirs = fieldsOf(Body);
  // clang leaves out a lambda that is never called.
  if (Theirs.empty() && !Ours.count(Name))
    return Error::success();
  if (Ours.count(Name) != 1)
    return createStringError("the captures of '" + Twine(Name) +
                             "' cannot be compared");
  const std::vector<std::string> &Mine = Ours.find(Name)->second;
  if (llvm::equal(Mine, Theirs, isSameCapture))
    return Error::success();
  return createStringError("'" + Twine(Name) + "' holds [" +
                           join(Theirs, ", ") + "] in nvcc, but [" +
                           join(Mine, ", ") + "] in clang");
}

/// The body of each structure, and the text of each typedef, by name.
static StringMap<StringRef> definitionsIn(StringRef DeviceC) {
  StringMap<StringRef> Definitions;
  for (StringRef Line : split(DeviceC, '\n')) {
    if (Line.starts_with("typedef ")) {
      Definitions.try_emplace(declaredName(Line.split(';').first), Line);
    } else if ((Line.starts_with("struct ") || Line.starts_with("union ")) &&
               Line.contains(" {")) {
      auto [Head, Rest] =
          DeviceC.substr(Line.data() - DeviceC.data()).split('{');
      Definitions[declaredName(Head)] = Rest.split('}').first;
    }
  }
  return Definitions;
}

static bool isClosure(StringRef Type, StringRef Name) {
  return Type.starts_with("_Z") && Name.ends_with(")") &&
         Name.contains("'lambda");
}

Error nvcc::checkClosures(const Closures &Ours, StringRef Stub,
                          StringRef DeviceC) {
  // A closure may be a kernel's parameter or template argument, or lie anywhere
  // inside one.
  StringMap<StringRef> Unvisited = definitionsIn(DeviceC);
  std::vector<StringRef> Texts;
  for (StringRef Line : split(DeviceC, '\n'))
    if (Line.starts_with("__global__"))
      Texts.push_back(Line);
  for (StringRef Line : split(Stub, '\n')) {
    if (!Line.starts_with("typedef __nv_dl_wrapper_t<") &&
        !Line.starts_with("typedef __nv_hdl_wrapper_t<"))
      continue;
    Texts.push_back(Line.rsplit(' ').second.rtrim(';'));
    if (!Unvisited.contains(Texts.back()))
      return createStringError("nvcc does not describe '" +
                               Twine(sourceName(Texts.back())) + "'");
  }

  for (size_t I = 0; I < Texts.size(); ++I)
    for (StringRef Rest = Texts[I]; !Rest.empty();) {
      StringRef Type = Rest.take_while(isNameCharacter);
      Rest = Rest.substr(Type.size() + 1);
      auto Found = Unvisited.find(Type);
      if (Found == Unvisited.end())
        continue;
      Texts.push_back(Found->second);
      Unvisited.erase(Found);
      if (std::string Name = sourceName(Type); isClosure(Type, Name))
        if (Error Failure = checkClosure(Ours, Name, Texts.back()))
          return Failure;
    }
  return Error::success();
}
