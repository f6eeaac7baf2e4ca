//===- RegisterName.h - %r1, %rd2 and the like ----------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_MCTARGETDESC_REGISTERNAME_H
#define PTXFOLD_MCTARGETDESC_REGISTERNAME_H

#include "MCTargetDesc/MCTargetDesc.h"
#include "llvm/MC/MCRegister.h"
#include <string>

namespace llvm::ptxfold {

struct RegisterFile {
  unsigned ClassID;
  const char *Prefix;
  const char *Type;
  unsigned Move;
};

inline constexpr RegisterFile RegisterFiles[] = {
    {PTX::PredRegClassID, "%p", ".pred", PTX::MOV_I1},
    {PTX::B16RegClassID, "%rs", ".b16", PTX::MOV_I16},
    {PTX::B32RegClassID, "%r", ".b32", PTX::MOV_I32},
    {PTX::B64RegClassID, "%rd", ".b64", PTX::MOV_I64},
    {PTX::B128RegClassID, "%rq", ".b128", PTX::MOV_I128}};

/// A virtual register as the PTX names it. An MCInst carries it in place of a
/// physical register.
class RegisterName {
public:
  /// \p File indexes RegisterFiles; \p Number starts at 1.
  RegisterName(unsigned File, unsigned Number)
      : Bits(Number << FileBits | File) {}
  explicit RegisterName(MCRegister Reg) : Bits(Reg.id()) {}

  MCRegister asMCRegister() const { return Bits; }
  const RegisterFile &file() const {
    return RegisterFiles[Bits % (1 << FileBits)];
  }
  unsigned number() const { return Bits >> FileBits; }
  std::string str() const { return file().Prefix + std::to_string(number()); }

private:
  static constexpr unsigned FileBits = 3;
  unsigned Bits;
};

} // namespace llvm::ptxfold

#endif // PTXFOLD_MCTARGETDESC_REGISTERNAME_H
