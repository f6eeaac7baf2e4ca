//===- Fatbin.cpp - Finds the code in a fatbin ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Fatbin.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;

StringRef ptxfold::findImage(const void *Fatbin, ImageKind Kind) {
  const char *Next = static_cast<const char *>(Fatbin);
  if (read32le(Next) != FatbinMagic)
    return Kind == PTXImage ? Next : "";
  uint64_t Size = read64le(Next + 8);
  Next += read16le(Next + 6);
  for (const char *End = Next + Size; Next < End;) {
    StringRef Image(Next + read32le(Next + 4), read64le(Next + 8));
    if (read16le(Next) == Kind)
      return Kind == PTXImage ? Image.rtrim('\0') : Image;
    Next = Image.end();
  }
  return "";
}
