//===- llc.cpp - The llc launcher -----------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launcher/Launcher.h"

using namespace ptxfold;

int main(int Count, char **Given) {
  Arguments Words = {"-load", library()};
  Words.insert(Words.end(), Given + 1, Given + Count);
  launch("llc", Words);
}
