//===- Names.cpp - The names of nvcc's symbols ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Names.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

/// Removes what -rdc adds to an internal name.
static std::string withoutFileTag(StringRef Name) {
  size_t Length = 0;
  if (Name.consume_front("__nv_static_") && !Name.consumeInteger(10, Length))
    Name = Name.substr(Length + 2);
  return Name.str();
}

static std::string withoutFileNamespace(std::string Text) {
  static const Regex Namespace("_INTERNAL_[A-Za-z0-9_]+::");
  while (Namespace.match(Text))
    Text = Namespace.sub("", Text);
  return Text;
}

std::string ptxfold::sourceName(StringRef Name) {
  return withoutFileNamespace(demangle(withoutFileTag(Name)));
}
