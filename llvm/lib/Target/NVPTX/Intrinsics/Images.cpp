//===- Images.cpp - Textures, samplers and surfaces -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instruction names its image directly if the handle is known:
//
//   %h = texsurf.handle.internal(@t)
//   tex.unified.1d.v4f32.s32(%h, %x)
//     =>   tex.1d.v4.f32.s32 {...}, [t, {%r1}];
//
//===----------------------------------------------------------------------===//

#include "Intrinsics/Images.h"
#include "Support/Annotations.h"
#include "Support/Signature.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::ptxfold;

bool ptxfold::passesImagesByName(const Module &M) {
  return M.getTargetTriple().getOS() == Triple::NVCL;
}

StringRef ptxfold::opaqueTypeOf(const GlobalVariable &GV) {
  auto Is = [&](StringRef Key) { return !annotations(GV, Key).empty(); };
  if (Is("texture"))
    return ".texref";
  if (Is("surface"))
    return ".surfref";
  return Is("sampler") ? ".samplerref" : "";
}

StringRef ptxfold::opaqueTypeOf(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  if (!isKernel(F) || !Arg.getType()->isIntOrPtrTy() || Arg.hasByValAttr())
    return "";
  auto Is = [&](StringRef Key) {
    return is_contained(annotations(F, Key), Arg.getArgNo());
  };
  if (Is("sampler"))
    return ".samplerref";
  if (Is("wroimage") || Is("rdwrimage"))
    return ".surfref";
  return Is("rdoimage") ? ".texref" : "";
}

Expected<std::string> ptxfold::opaqueInitializer(const GlobalVariable &GV) {
  if (opaqueTypeOf(GV) != ".samplerref")
    return "";
  if (!passesImagesByName(*GV.getParent()))
    return createStringError("a sampler variable needs the nvcl triple");
  auto *Value = GV.isDeclarationForLinker()
                    ? nullptr
                    : dyn_cast<ConstantInt>(GV.getInitializer());
  if (!Value)
    return "";

  // From bit 0: three bits of addressing mode, one for normalized coordinates,
  // two of filter.
  static constexpr const char *AddressModes[] = {
      "wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror"};
  uint64_t Bits = Value->getValue().getLoBits(6).getZExtValue();
  uint64_t Mode = Bits & 7;
  bool Normalized = Bits & 8;
  bool Linear = Bits >> 4 == 1;
  if (Mode >= std::size(AddressModes))
    return createStringError("a sampler's addressing mode is 0 to 4, not " +
                             Twine(Mode));
  return formatv(
             " = {{ addr_mode_0 = {0}, addr_mode_1 = {0}, addr_mode_2 = {0}, "
             "filter_mode = {1}{2} }",
             AddressModes[Mode], Linear ? "linear" : "nearest",
             Normalized ? "" : ", force_unnormalized_coords = 1")
      .str();
}

/// Replaces each use of \p Handle with a new handle of \p Image.
static void remakeAtUses(Value &Handle, Value &Image) {
  while (!Handle.use_empty()) {
    Use &U = *Handle.use_begin();
    auto *User = cast<Instruction>(U.getUser());
    if (isa<PtrToIntInst>(User)) {
      remakeAtUses(*User, Image);
      User->eraseFromParent();
      continue;
    }
    auto *Phi = dyn_cast<PHINode>(User);
    IRBuilder<> Builder(Phi ? Phi->getIncomingBlock(U)->getTerminator() : User);
    CallInst *Call = Builder.CreateIntrinsic(
        Intrinsic::nvvm_texsurf_handle_internal, {Image.getType()}, {&Image});
    // Being convergent keeps later passes from moving the call out of this
    // block.
    Call->setConvergent();
    Value *Fresh = Handle.getType()->isPointerTy()
                       ? Builder.CreateIntToPtr(Call, Handle.getType())
                       : Builder.CreateZExtOrTrunc(Call, Handle.getType());
    if (Phi)
      Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), Fresh);
    else
      U.set(Fresh);
  }
}

void ptxfold::localizeImageHandles(Function &F) {
  SmallVector<IntrinsicInst *> Handles;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      if (Call->getIntrinsicID() == Intrinsic::nvvm_texsurf_handle ||
          Call->getIntrinsicID() == Intrinsic::nvvm_texsurf_handle_internal)
        Handles.push_back(Call);
  for (IntrinsicInst *Call : Handles) {
    Value *Image =
        Call->getArgOperand(Call->arg_size() - 1)->stripPointerCasts();
    remakeAtUses(*Call, *Image);
    Call->eraseFromParent();
  }

  if (passesImagesByName(*F.getParent()))
    for (Argument &Arg : F.args())
      if (!Arg.use_empty() && !opaqueTypeOf(Arg).empty())
        remakeAtUses(Arg, *createParameterVariable(Arg));
}
