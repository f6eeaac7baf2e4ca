//===- Image.h - Saved memory, moved to new addresses -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A replay cannot choose its addresses, so it packs the saved regions into one
// image and changes the pointers to them:
//
//   0x7f10000200: [ A ][ B ]  ...  0x7f90000000: [ C, which points to B ]
//   Base:   padding [ A ][ B ] [ C, which points to Base + offset of B ]
//   padding
//
// Regions keep their alignment, and neighbours stay neighbours, so the end of
// one may be the start of the next.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_IMAGE_H
#define PTXFOLD_TOOLS_TIME_IMAGE_H

#include "Session.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptxfold::timing {

class Image {
public:
  /// An image's address must be a multiple of this.
  static constexpr uint64_t Alignment = 1024;

  struct Part {
    Region Saved;
    uint64_t Offset;
  };

  explicit Image(std::vector<Region> Regions);

  /// In order of their offsets.
  llvm::ArrayRef<Part> parts() const { return Parts; }
  uint64_t size() const { return Size; }

  /// The saved contents, with the program's own pointers.
  llvm::Expected<std::string> read(const Session &S) const;

  /// The address of each part in the program, and in an image at \p Base.
  std::vector<uint64_t> savedAddresses() const;
  std::vector<uint64_t> addressesAt(uint64_t Base) const;

  /// Changes each aligned word of \p Bytes that points into a part at \p From,
  /// to point into that part at \p To. Returns whether any word changed.
  bool relocate(std::string &Bytes, llvm::ArrayRef<uint64_t> From,
                llvm::ArrayRef<uint64_t> To) const;

private:
  std::vector<Part> Parts;
  uint64_t Size = 0;
};

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_IMAGE_H
