//===- TargetStreamer.h - Sections and data, as PTX has them --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only DWARF has sections in PTX, each in braces:
//
//   .section .debug_info { .b32 342 .b8 2 ... }
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MCTARGETDESC_TARGETSTREAMER_H
#define PTXFOLD_MCTARGETDESC_TARGETSTREAMER_H

#include "llvm/MC/MCStreamer.h"

namespace llvm::ptxfold {

class TargetStreamer final : public MCTargetStreamer {
public:
  using MCTargetStreamer::MCTargetStreamer;

  /// Closes the last section, and writes the `.file` directives.
  void endModule();

  void changeSection(const MCSection *Current, MCSection *Next,
                     uint32_t Subsection, raw_ostream &OS) override;
  void emitDwarfFileDirective(StringRef Directive) override;
  void emitRawBytes(StringRef Data) override;
  void emitValue(const MCExpr *Value) override;

private:
  /// Files are first seen inside functions, where `.file` is not allowed.
  std::string PendingFiles;
  bool InSection = false;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_MCTARGETDESC_TARGETSTREAMER_H
