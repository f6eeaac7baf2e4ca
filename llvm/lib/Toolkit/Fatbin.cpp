//===- Fatbin.cpp - Finds the code in a fatbin ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Toolkit/Fatbin.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;

SmallVector<ptxfold::FatbinImage> ptxfold::imagesOf(const void *Fatbin) {
  SmallVector<FatbinImage> Images;
  const char *Next = static_cast<const char *>(Fatbin);
  if (read32le(Next) != FatbinMagic)
    return Images;
  uint64_t Size = read64le(Next + 8);
  Next += read16le(Next + 6);
  for (const char *End = Next + Size; Next < End;
       Next = Images.back().Bytes.end())
    Images.push_back({static_cast<ImageKind>(read16le(Next)),
                      {Next + read32le(Next + 4), read64le(Next + 8)}});
  return Images;
}

StringRef ptxfold::findImage(const void *Fatbin, ImageKind Kind) {
  if (read32le(Fatbin) != FatbinMagic)
    return Kind == PTXImage ? static_cast<const char *>(Fatbin) : "";
  for (const FatbinImage &Image : imagesOf(Fatbin))
    if (Image.Kind == Kind)
      return Kind == PTXImage ? Image.Bytes.rtrim('\0') : Image.Bytes;
  return "";
}
