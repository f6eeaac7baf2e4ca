//===- Fatbin.h - Finds the code in a fatbin --------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_FATBIN_H
#define PTXFOLD_TOOLKIT_FATBIN_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace ptxfold {

inline constexpr uint32_t FatbinMagic = 0xBA55ED50;
enum ImageKind { PTXImage = 1, MachineCode = 2 };

struct FatbinImage {
  ImageKind Kind;
  llvm::StringRef Bytes;
};

/// The images of \p Fatbin, as they are stored, or none if it is no fatbin.
llvm::SmallVector<FatbinImage> imagesOf(const void *Fatbin);

/// The first image of that kind in an uncompressed fatbin, or nothing. What is
/// no fatbin is taken for PTX that ends in a null character.
llvm::StringRef findImage(const void *Fatbin, ImageKind Kind);

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_FATBIN_H
