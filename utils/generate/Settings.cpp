//===- Settings.cpp - How a program is compiled and launched --------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads and writes the attributes that make an IR file a whole test.
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "Memory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::generate;

unsigned Settings::smVersion() const {
  unsigned Version = 0;
  to_integer(StringRef(CPU).drop_until(isDigit).take_while(isDigit), Version);
  return Version;
}

std::optional<uint32_t> Settings::specialRegister(Intrinsic::ID ID,
                                                  unsigned Thread) const {
  using namespace Intrinsic;
  if (ID == nvvm_read_ptx_sreg_laneid)
    return Thread % 32;
  if (ID == nvvm_read_ptx_sreg_warpsize)
    return 32;
  Extent ThreadIndex = {Thread % Block[0], Thread / Block[0] % Block[1],
                        Thread / Block[0] / Block[1]};
  // Intrinsics are numbered in the order of their names: x, y, z.
  const std::pair<Intrinsic::ID, const Extent &> Registers[] = {
      {nvvm_read_ptx_sreg_tid_x, ThreadIndex},
      {nvvm_read_ptx_sreg_ntid_x, Block},
      {nvvm_read_ptx_sreg_ctaid_x, BlockIndex},
      {nvvm_read_ptx_sreg_nctaid_x, Grid}};
  for (const auto &[X, Values] : Registers)
    if (ID >= X && ID < X + 3)
      return Values[ID - X];
  return std::nullopt;
}

void Settings::attachTo(Function &Kernel) const {
  auto Attach = [&](StringRef Name, const Extent &E) {
    Kernel.addFnAttr(Name, formatv("{0},{1},{2}", E[0], E[1], E[2]).str());
  };
  Attach("test-block", Block);
  Attach("test-grid", Grid);
  Attach("test-block-index", BlockIndex);
  Kernel.addFnAttr("test-cpu", CPU);
  Kernel.addFnAttr("test-opt-level", utostr(OptLevel));
  if (OptimizeIR)
    Kernel.addFnAttr("test-optimize-ir");
  if (OwnPasses)
    Kernel.addFnAttr("test-own-passes");
  if (SymbolInRegister)
    Kernel.addFnAttr("test-symbol-in-register");
}

/// Leaves \p E alone if \p A is absent.
static bool parseExtent(Attribute A, Extent &E) {
  if (!A.isValid())
    return true;
  SmallVector<StringRef, 3> Parts;
  A.getValueAsString().split(Parts, ',');
  Parts.resize(std::max(Parts.size(), E.size()), "1");
  return Parts.size() == E.size() && all_of(zip(Parts, E), [](auto Pair) {
           return to_integer(std::get<0>(Pair), std::get<1>(Pair), 10);
         });
}

static bool isValidLaunch(const Settings &S) {
  const Extent MostThreads = {1024, 1024, 64};
  const Extent MostBlocks = {INT32_MAX, UINT16_MAX, UINT16_MAX};
  for (unsigned I = 0; I < 3; ++I)
    if (S.Block[I] == 0 || S.Block[I] > MostThreads[I] ||
        S.BlockIndex[I] >= S.Grid[I] || S.Grid[I] > MostBlocks[I])
      return false;
  return S.threads() <= 1024;
}

void Settings::takeRequiredBlock(const Function &Kernel) {
  parseExtent(Kernel.getFnAttribute("nvvm.reqntid"), Block);
}

static bool keepsLaunchBounds(const Settings &S, const Function &Kernel) {
  Extent Required = S.Block, Most = S.Block;
  return parseExtent(Kernel.getFnAttribute("nvvm.reqntid"), Required) &&
         parseExtent(Kernel.getFnAttribute("nvvm.maxntid"), Most) &&
         Required == S.Block && S.threads() <= Most[0] * Most[1] * Most[2];
}

Expected<Settings> Settings::readFrom(const Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return createStringError("the target triple is not nvptx or nvptx64");
  const Function *Kernel = M.getFunction(KernelName);
  if (!Kernel || Kernel->isDeclaration() || !Kernel->hasExternalLinkage() ||
      Kernel->getCallingConv() != CallingConv::PTX_Kernel)
    return createStringError("there is no ptx_kernel named @" + KernelName);

  Settings S;
  if (Attribute CPU = Kernel->getFnAttribute("test-cpu"); CPU.isValid())
    S.CPU = CPU.getValueAsString();
  if (Attribute A = Kernel->getFnAttribute("test-opt-level"); A.isValid())
    if (!to_integer(A.getValueAsString(), S.OptLevel, 10) || S.OptLevel > 3)
      return createStringError("test-opt-level is not 0, 1, 2 or 3");
  S.OptimizeIR = Kernel->hasFnAttribute("test-optimize-ir");
  S.OwnPasses = Kernel->hasFnAttribute("test-own-passes");
  S.SymbolInRegister = Kernel->hasFnAttribute("test-symbol-in-register");
  if (!parseExtent(Kernel->getFnAttribute("test-block"), S.Block) ||
      !parseExtent(Kernel->getFnAttribute("test-grid"), S.Grid) ||
      !parseExtent(Kernel->getFnAttribute("test-block-index"), S.BlockIndex) ||
      !isValidLaunch(S))
    return createStringError(
        "test-block, test-grid and test-block-index are no valid launch");
  if (!keepsLaunchBounds(S, *Kernel))
    return createStringError("test-block breaks the kernel's launch bounds");
  return S;
}

std::string Settings::llcFlags(const Module &M) const {
  return formatv("-O{0} -mcpu={1}{2}{3}{4}", OptLevel, CPU,
                 hasShortPointers(M) ? " -nvptx-short-ptr" : "",
                 SymbolInRegister ? " -ptxfold-symbol-base=register" : "",
                 OptimizeIR  ? ", after opt -O3"
                 : OwnPasses ? ", after PTXFold's middle-end passes"
                             : "");
}

bool generate::hasShortPointers(const Module &M) {
  const DataLayout &DL = M.getDataLayout();
  return DL.getPointerSize(SharedSpace) < DL.getPointerSize();
}

static constexpr StringLiteral ValueAttribute = "test-value";

void generate::setArgumentBytes(Argument &A, const APInt &Bytes) {
  A.addAttr(Attribute::get(A.getContext(), ValueAttribute,
                           toString(Bytes, 16, /*Signed=*/false)));
}

APInt generate::argumentBytes(const Argument &A) {
  const Function &F = *A.getParent();
  Type *Ty = A.hasByValAttr() ? A.getParamByValType() : A.getType();
  Attribute Text = F.getAttributes().getParamAttr(A.getArgNo(), ValueAttribute);
  APInt Bytes;
  if (!Text.isValid() || Text.getValueAsString().getAsInteger(16, Bytes))
    Bytes = 0;
  uint64_t Size = F.getDataLayout().getTypeAllocSize(Ty);
  return Bytes.zextOrTrunc(8 * std::max<uint64_t>(Size, 1));
}
