//===- Images.cpp - Texture and surface functions -------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// __ptxfold_nvcc_images.h turns each access into a call, and the operation's
// name says which arguments follow the object:
//
//   __ptxfold_access_image("__itex2DLayeredLod", "f32", 8, p, t, x, y, n, l)
//       =>   tex.level.a2d.v4.f32.f32 {...}, [t, {n, x, y, y}], l
//
// The result is assembly, because LLVM has no intrinsics for sparse textures.
//
//===----------------------------------------------------------------------===//

#include "Bitcode/Images.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace ptxfold;

namespace {
/// One assembly statement. Its outputs must be added before its inputs.
class Statement {
public:
  std::string output(Type *Ty, unsigned Count = 1);
  std::string input(Value *V);
  /// A vector of three gets a fourth element, which is ignored.
  std::string inputs(ArrayRef<Value *> Vector);
  /// Returns the outputs.
  SmallVector<Value *> create(IRBuilder<> &Builder, const Twine &Text,
                              bool IsVolatile);

private:
  std::string add(StringRef Prefix, Type *Ty);

  SmallVector<Type *> Outputs;
  SmallVector<Value *> Inputs;
  SmallVector<std::string> Constraints;
};

class Access {
public:
  explicit Access(CallInst &Call);
  void replace();

private:
  Value *takeArgument();
  void takeCoordinates();
  void createTextureRead(StringRef Opcode);
  void createSurfaceAccess(StringRef Mode);
  void forEachChoice(ArrayRef<StringRef> Choices,
                     function_ref<void(StringRef)> Create);
  std::string address(Statement &S) const;
  SmallVector<Value *> load(Type *Ty, Value *Pointer, unsigned Count);
  void storeTexel(ArrayRef<Value *> Registers);

  CallInst &Call;
  IRBuilder<> Builder;
  ArrayRef<Use> Arguments;
  StringRef Name, ElementType;
  unsigned Width = 0, Elements, Dimensions;
  Value *Texel, *Object;
  std::string Geometry;
  SmallVector<Value *> Coordinates;
};
} // namespace

std::string Statement::add(StringRef Prefix, Type *Ty) {
  const char *Register = Ty->isFloatTy()       ? "f"
                         : Ty->isIntegerTy(16) ? "h"
                         : Ty->isIntegerTy(32) ? "r"
                                               : "l";
  Constraints.push_back(Prefix.str() + Register);
  return "$" + utostr(Constraints.size() - 1);
}

std::string Statement::output(Type *Ty, unsigned Count) {
  Outputs.append(Count, Ty);
  SmallVector<std::string> Names(Count);
  for (std::string &Name : Names)
    Name = add("=", Ty);
  return join(Names, ", ");
}

std::string Statement::input(Value *V) {
  Inputs.push_back(V);
  return add("", V->getType());
}

std::string Statement::inputs(ArrayRef<Value *> Vector) {
  SmallVector<std::string> Names;
  for (Value *V : Vector)
    Names.push_back(input(V));
  if (Names.size() == 3)
    Names.push_back(Names.back());
  return "{" + join(Names, ", ") + "}";
}

SmallVector<Value *> Statement::create(IRBuilder<> &Builder, const Twine &Text,
                                       bool IsVolatile) {
  Type *Result = Outputs.empty() ? Builder.getVoidTy()
                 : Outputs.size() == 1
                     ? Outputs[0]
                     : StructType::get(Builder.getContext(), Outputs);
  auto *Signature = FunctionType::get(
      Result, map_to_vector(Inputs, std::mem_fn(&Value::getType)),
      /*isVarArg=*/false);
  if (IsVolatile)
    Constraints.emplace_back("~{memory}");
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(Signature, Text.str(), join(Constraints, ","), IsVolatile),
      Inputs);
  Call->setDoesNotThrow();
  if (!IsVolatile) {
    // No store of this kernel changes what a texture gives.
    Call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
    Call->addFnAttr(Attribute::WillReturn);
  }
  SmallVector<Value *> Values;
  for (unsigned N : seq<unsigned>(Outputs.size()))
    Values.push_back(Outputs.size() == 1 ? Call
                                         : Builder.CreateExtractValue(Call, N));
  return Values;
}

Access::Access(CallInst &Call)
    : Call(Call), Builder(&Call), Arguments(Call.arg_begin(), Call.arg_end()) {
  getConstantStringInfo(takeArgument(), Name);
  getConstantStringInfo(takeArgument(), ElementType);
  to_integer(ElementType.drop_front(), Width);
  Elements = cast<ConstantInt>(takeArgument())->getZExtValue() * 8 / Width;
  Texel = takeArgument();
  Object = takeArgument();
  Dimensions = Name.contains("1D") ? 1 : Name.contains("2D") ? 2 : 3;
  takeCoordinates();
}

/// C has passed each float as a double.
Value *Access::takeArgument() {
  Value *V = Arguments.consume_front();
  if (auto *Promotion = dyn_cast<FPExtInst>(V))
    return Promotion->getOperand(0);
  return V->getType()->isDoubleTy()
             ? Builder.CreateFPTrunc(V, Builder.getFloatTy())
             : V;
}

void Access::takeCoordinates() {
  bool IsCube = Name.contains("Cubemap"), IsLayered = Name.contains("Layered");
  // The faces of a surface are its layers.
  if (IsCube && Name.starts_with("__isurf")) {
    Dimensions = 2;
    IsCube = false;
    IsLayered = true;
  }
  Geometry =
      (IsLayered ? "a" : "") + (IsCube ? "cube" : utostr(Dimensions) + "d");
  while (Coordinates.size() != Dimensions)
    Coordinates.push_back(takeArgument());
  if (IsLayered)
    Coordinates.insert(Coordinates.begin(), takeArgument());
}

std::string Access::address(Statement &S) const {
  std::string Handle = S.input(Object);
  return "[" + Handle + ", " + S.inputs(Coordinates) + "]";
}

SmallVector<Value *> Access::load(Type *Ty, Value *Pointer, unsigned Count) {
  SmallVector<Value *> Values;
  for (unsigned N : seq(Count))
    Values.push_back(Builder.CreateLoad(
        Ty, Builder.CreateConstInBoundsGEP1_32(Ty, Pointer, N)));
  return Values;
}

/// A texel is aligned to its size.
void Access::storeTexel(ArrayRef<Value *> Registers) {
  for (auto [N, Register] : enumerate(Registers.take_front(Elements))) {
    Value *V = Register->getType()->isFloatTy()
                   ? Register
                   : Builder.CreateTrunc(Register, Builder.getIntNTy(Width));
    Builder.CreateAlignedStore(
        V, Builder.CreateConstInBoundsGEP1_64(V->getType(), Texel, N),
        commonAlignment(Align(Elements * Width / 8), N * Width / 8));
  }
}

void Access::createTextureRead(StringRef Opcode) {
  Statement S;
  bool IsSparse = Name.ends_with("_sparse");
  std::string Text =
      (Opcode + "." + Geometry + ".v4." + ElementType.take_front() + "32" +
       (Name.ends_with("fetch") ? ".s32 {" : ".f32 {"))
          .str();
  Text += S.output(
      ElementType == "f32" ? Builder.getFloatTy() : Builder.getInt32Ty(), 4);
  std::string Resident = IsSparse ? S.output(Builder.getInt16Ty()) : "";
  Text += (IsSparse ? "}|resident, " : "}, ") + address(S);
  if (Name.contains("Lod"))
    Text += ", " + S.input(takeArgument());
  for (int Gradients = Name.contains("Grad") ? 2 : 0; Gradients; --Gradients)
    Text +=
        ", " + (Dimensions == 1 ? S.inputs(takeArgument())
                                : S.inputs(load(Builder.getFloatTy(),
                                                takeArgument(), Dimensions)));
  Text += ";";
  if (IsSparse)
    Text = "{ .reg .pred resident; " + Text + " selp.u16 " + Resident +
           ", 1, 0, resident; }";

  SmallVector<Value *> Results = S.create(Builder, Text, /*IsVolatile=*/false);
  storeTexel(Results);
  if (IsSparse)
    Builder.CreateStore(
        Builder.CreateTrunc(Results.back(), Builder.getInt8Ty()),
        Arguments.back());
}

void Access::createSurfaceAccess(StringRef Mode) {
  Statement S;
  Type *Register = Builder.getIntNTy(std::max(Width, 16U));
  std::string Qualifiers = ".b." + Geometry +
                           (Elements == 1 ? "" : ".v" + utostr(Elements)) +
                           ".b" + utostr(Width) + "." + Mode.str() + " ";
  if (Name.contains("read")) {
    std::string Results = S.output(Register, Elements);
    storeTexel(S.create(
        Builder, "suld" + Qualifiers + "{" + Results + "}, " + address(S) + ";",
        /*IsVolatile=*/true));
    return;
  }
  SmallVector<Value *> Values = load(Builder.getIntNTy(Width), Texel, Elements);
  for (Value *&V : Values)
    V = Builder.CreateZExt(V, Register);
  std::string Address = address(S);
  S.create(Builder,
           "sust" + Qualifiers + Address + ", " + S.inputs(Values) + ";",
           /*IsVolatile=*/true);
}

/// The next argument chooses a part of the opcode, and may be a variable.
void Access::forEachChoice(ArrayRef<StringRef> Choices,
                           function_ref<void(StringRef)> Create) {
  BasicBlock *Before = Call.getParent(),
             *After = Before->splitBasicBlock(&Call);
  Before->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Before);
  SwitchInst *Switch = Builder.CreateSwitch(takeArgument(), After);
  for (auto [Number, Choice] : enumerate(Choices)) {
    BasicBlock *Block =
        BasicBlock::Create(Call.getContext(), "", Before->getParent(), After);
    Switch->addCase(Builder.getInt32(Number), Block);
    Builder.SetInsertPoint(Block);
    Create(Choice);
    Builder.CreateBr(After);
  }
}

void Access::replace() {
  if (Name.starts_with("__isurf"))
    forEachChoice({"zero", "clamp", "trap"},
                  [&](StringRef Mode) { createSurfaceAccess(Mode); });
  else if (Name.contains("gather"))
    forEachChoice({"tld4.r", "tld4.g", "tld4.b", "tld4.a"},
                  [&](StringRef Opcode) { createTextureRead(Opcode); });
  else
    createTextureRead(Name.contains("Lod")    ? "tex.level"
                      : Name.contains("Grad") ? "tex.grad"
                                              : "tex");
  Call.eraseFromParent();
}

void nvcc::defineImageFunctions(Module &M) {
  if (Function *F = M.getFunction("__ptxfold_access_image"))
    for (User *U : make_early_inc_range(F->users()))
      Access(*cast<CallInst>(U)).replace();
}
