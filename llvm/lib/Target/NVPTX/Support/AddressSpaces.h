//===- AddressSpaces.h - PTX state spaces ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The address space numbers are LLVM's (NVPTXAddrSpace.h). This file adds the
// properties that PTX gives each space.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_SUPPORT_ADDRESSSPACES_H
#define PTXFOLD_SUPPORT_ADDRESSSPACES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace llvm::ptxfold {

namespace Space {
constexpr unsigned Generic = NVPTXAS::ADDRESS_SPACE_GENERIC;
constexpr unsigned Global = NVPTXAS::ADDRESS_SPACE_GLOBAL;
constexpr unsigned Shared = NVPTXAS::ADDRESS_SPACE_SHARED;
constexpr unsigned Const = NVPTXAS::ADDRESS_SPACE_CONST;
constexpr unsigned Local = NVPTXAS::ADDRESS_SPACE_LOCAL;
constexpr unsigned Tensor = NVPTXAS::ADDRESS_SPACE_TENSOR;
constexpr unsigned SharedCluster = NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER;
constexpr unsigned Param = NVPTXAS::ADDRESS_SPACE_PARAM;
} // namespace Space

/// The qualifier that names \p AS in an instruction or a declaration, such as
/// ".global". Empty for the generic space, and for numbers that name no space.
inline StringRef spaceQualifier(unsigned AS) {
  switch (AS) {
  case Space::Global:
    return ".global";
  case Space::Shared:
    return ".shared";
  case Space::Const:
    return ".const";
  case Space::Local:
    return ".local";
  case Space::SharedCluster:
    return ".shared::cluster";
  case Space::Param:
    return ".param";
  default:
    return "";
  }
}

/// Whether \p AS is a small window into the generic space, with addresses of
/// its own. A cast is defined only for an address inside the window.
inline bool isWindow(unsigned AS) {
  return AS != Space::Global && !spaceQualifier(AS).empty();
}

/// Whether pointers into \p A and \p B can reach the same memory.
inline bool spacesMayOverlap(unsigned A, unsigned B) {
  auto Memory = [](unsigned AS) {
    return AS == Space::SharedCluster ? Space::Shared : AS;
  };
  return spaceQualifier(A).empty() || spaceQualifier(B).empty() ||
         Memory(A) == Memory(B);
}

} // namespace llvm::ptxfold

#endif // PTXFOLD_SUPPORT_ADDRESSSPACES_H
