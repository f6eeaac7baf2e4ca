//===- TargetStreamer.cpp - Sections and data, as PTX has them ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/TargetStreamer.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSection.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/Casting.h"

using namespace llvm;
using namespace llvm::ptxfold;

void TargetStreamer::endModule() {
  if (!Streamer.hasRawTextSupport())
    return;
  if (std::exchange(InSection, false))
    Streamer.emitRawText("\t}");
  if (!PendingFiles.empty())
    Streamer.emitRawText(std::exchange(PendingFiles, {}));
}

void TargetStreamer::changeSection(const MCSection *, MCSection *Next, uint32_t,
                                   raw_ostream &OS) {
  if (InSection)
    OS << "\t}\n";
  InSection = Next->getName().starts_with(".debug_");
  if (InSection)
    OS << std::exchange(PendingFiles, {}) << "\t.section\t" << Next->getName()
       << "\n\t{\n";
}

void TargetStreamer::emitDwarfFileDirective(StringRef Directive) {
  // ptxas ends a string at any quote, even after a backslash.
  for (StringRef Rest = Directive.rtrim(); !Rest.empty();) {
    StringRef Piece = Rest.take_front(Rest.front() == '\\' ? 2 : 1);
    PendingFiles += Piece == "\\\"" ? "\\042" : Piece;
    Rest = Rest.drop_front(Piece.size());
  }
  PendingFiles += '\n';
}

void TargetStreamer::emitRawBytes(StringRef Data) {
  constexpr size_t BytesPerLine = 32;
  for (; !Data.empty(); Data = Data.substr(BytesPerLine)) {
    SmallString<160> Line;
    raw_svector_ostream OS(Line);
    interleave(
        Data.take_front(BytesPerLine).bytes(), OS << ".b8 ",
        [&](unsigned Byte) { OS << Byte; }, ",");
    Streamer.emitRawText(Line);
  }
}

void TargetStreamer::emitValue(const MCExpr *Value) {
  // A section's name has a dot, which MCAsmInfo allows in no other symbol.
  auto *Reference = dyn_cast<MCSymbolRefExpr>(Value);
  if (Reference && Reference->getSymbol().getName().starts_with(".debug_"))
    Streamer.emitRawText(Reference->getSymbol().getName());
  else
    MCTargetStreamer::emitValue(Value);
}
