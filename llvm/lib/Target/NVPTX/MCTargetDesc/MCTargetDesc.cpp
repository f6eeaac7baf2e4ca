//===- MCTargetDesc.cpp - Opcodes, register classes, MC parts -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/MCTargetDesc.h"
#include "MCTargetDesc/ASCIIStream.h"
#include "MCTargetDesc/InstPrinter.h"
#include "MCTargetDesc/TargetStreamer.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

#define GET_INSTRINFO_MC_DESC
#include "PTXGenInstrInfo.inc"

#define GET_REGINFO_MC_DESC
#include "PTXGenRegisterInfo.inc"

#define GET_SUBTARGETINFO_MC_DESC
#include "PTXGenSubtargetInfo.inc"

using namespace llvm;

void ptxfold::registerMCParts(Target &T) {
  TargetRegistry::RegisterMCInstrInfo(T, [] {
    auto *Info = new MCInstrInfo;
    InitPTXMCInstrInfo(Info);
    return Info;
  });
  TargetRegistry::RegisterMCRegInfo(T, [](const Triple &) {
    auto *Info = new MCRegisterInfo;
    InitPTXMCRegisterInfo(Info, /*RA=*/0);
    return Info;
  });
  TargetRegistry::RegisterMCSubtargetInfo(
      T, [](const Triple &TT, StringRef, StringRef) {
        return createPTXMCSubtargetInfoImpl(TT, "", "", "");
      });
  TargetRegistry::RegisterMCInstPrinter(
      T,
      [](const Triple &, unsigned, const MCAsmInfo &MAI, const MCInstrInfo &MII,
         const MCRegisterInfo &MRI) -> MCInstPrinter * {
        return new PTXInstPrinter(MAI, MII, MRI);
      });
  TargetRegistry::RegisterAsmStreamer(
      T, [](MCContext &Context, std::unique_ptr<formatted_raw_ostream> Out,
            std::unique_ptr<MCInstPrinter> Printer,
            std::unique_ptr<MCCodeEmitter> Emitter,
            std::unique_ptr<MCAsmBackend> Backend) {
        return createAsmStreamer(Context, createASCIIStream(std::move(Out)),
                                 std::move(Printer), std::move(Emitter),
                                 std::move(Backend));
      });
  TargetRegistry::RegisterAsmTargetStreamer(
      T,
      [](MCStreamer &S, formatted_raw_ostream &, MCInstPrinter *)
          -> MCTargetStreamer * { return new TargetStreamer(S); });
  TargetRegistry::RegisterNullTargetStreamer(
      T, [](MCStreamer &S) -> MCTargetStreamer * {
        return new TargetStreamer(S);
      });
}
