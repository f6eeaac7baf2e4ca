//===- SweepCases.cpp - The inputs of the sweep ---------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Candidates are written with little regard for what they mean, and LLVM's
// verifier decides which of them are cases.
//
//===----------------------------------------------------------------------===//

#include "SweepCases.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using Descriptor = Intrinsic::IITDescriptor;

static constexpr StringLiteral Prelude = R"(
@variable = global [64 x i8] zeroinitializer, align 16
declare void @external()
declare ptr @objc_retainAutoreleasedReturnValue(ptr)
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
)";

static constexpr StringLiteral TypeNames[] = {"i32",
                                              "i1",
                                              "i8",
                                              "i16",
                                              "i64",
                                              "i7",
                                              "i48",
                                              "i128",
                                              "i129",
                                              "float",
                                              "half",
                                              "bfloat",
                                              "double",
                                              "fp128",
                                              "x86_fp80",
                                              "ppc_fp128",
                                              "ptr",
                                              "ptr addrspace(1)",
                                              "ptr addrspace(3)",
                                              "ptr addrspace(4)",
                                              "ptr addrspace(5)",
                                              "ptr addrspace(7)",
                                              "ptr addrspace(101)",
                                              "<4 x i32>",
                                              "<4 x i1>",
                                              "<4 x i8>",
                                              "<4 x float>",
                                              "<4 x ptr>",
                                              "<2 x i16>",
                                              "<2 x i1>",
                                              "<2 x i65>",
                                              "<2 x half>",
                                              "<2 x bfloat>",
                                              "<2 x fp128>",
                                              "<2 x float>",
                                              "<2 x double>",
                                              "<2 x ptr addrspace(3)>",
                                              "<2 x ptr addrspace(4)>",
                                              "<3 x i7>",
                                              "<3 x i1>",
                                              "<3 x double>",
                                              "<3 x ptr addrspace(1)>",
                                              "<1 x i64>",
                                              "<1 x i1>",
                                              "<1 x float>",
                                              "<1 x ptr addrspace(5)>",
                                              "<vscale x 4 x i32>",
                                              "{ i8, double }"};

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

std::unique_ptr<Module> parseCases(ArrayRef<Case> Cases, LLVMContext &Context) {
  std::string Text(Prelude);
  for (auto [N, C] : enumerate(Cases))
    Text += replaced(C, "@case", "@case" + std::to_string(N));
  SMDiagnostic Failure;
  return parseAssemblyString(Text, Failure, Context);
}

static bool addIfValid(Subject &S, const Case &C, LLVMContext &Context) {
  if (is_contained(S.Cases, C))
    return true;
  std::unique_ptr<Module> M = parseCases(C, Context);
  if (!M || verifyModule(*M))
    return false;
  S.Cases.push_back(C);
  return true;
}

namespace {
/// How the operands of a call to an intrinsic are chosen.
struct Operands {
  unsigned Immediate;
  /// Null for an argument of the function.
  const char *Pointer = nullptr;
  /// Whether the numbers after the first operand are constants.
  bool AreConstant = false;
};

class IntrinsicCases {
public:
  IntrinsicCases(Intrinsic::ID ID, ArrayRef<Type *> Types,
                 LLVMContext &Context);
  Subject take() { return std::move(Result); }

private:
  void findChoices(ArrayRef<Type *> Types);
  bool addCombination(SmallVectorImpl<Type *> &Overloads, unsigned Fixed,
                      unsigned Slot = 0);
  bool add(ArrayRef<Type *> Overloads);
  Case write(FunctionType *Signature, Operands How) const;
  std::string metadata(unsigned Index, unsigned Count) const;

  Intrinsic::ID ID;
  LLVMContext &Context;
  /// The types that each overloaded position may have.
  std::vector<std::vector<Type *>> Choices;
  Subject Result;
};
} // namespace

static bool hasKind(Type *Ty, Descriptor::ArgKind Kind) {
  switch (Kind) {
  case Descriptor::AK_AnyInteger:
    return Ty->isIntOrIntVectorTy();
  case Descriptor::AK_AnyFloat:
    return Ty->isFPOrFPVectorTy();
  case Descriptor::AK_AnyVector:
    return Ty->isVectorTy();
  case Descriptor::AK_AnyPointer:
    return Ty->isPointerTy();
  default:
    return true;
  }
}

void IntrinsicCases::findChoices(ArrayRef<Type *> Types) {
  auto Restrict = [&](unsigned Slot, function_ref<bool(Type *)> Fits) {
    if (Slot >= Choices.size())
      Choices.resize(Slot + 1, Types.vec());
    erase_if(Choices[Slot], [&](Type *Ty) { return !Fits(Ty); });
  };
  SmallVector<Descriptor> Table;
  Intrinsic::getIntrinsicInfoTableEntries(ID, Table);
  for (Descriptor D : Table) {
    if (D.Kind == Descriptor::Argument)
      Restrict(D.getArgumentNumber(),
               [&](Type *Ty) { return hasKind(Ty, D.getArgumentKind()); });
    if (D.Kind == Descriptor::VecOfAnyPtrsToElt)
      Restrict(D.getOverloadArgNumber(), [](Type *Ty) {
        return Ty->isVectorTy() && Ty->isPtrOrPtrVectorTy();
      });
  }
  // An interleaved vector has a multiple of its parts' lanes.
  const Descriptor *Part = find_if(Table, [](Descriptor D) {
    return D.Kind == Descriptor::OneNthEltsVecArgument;
  });
  if (Part != Table.end())
    for (Type *&Ty : Choices[Part->getRefArgNumber()])
      Ty = VectorType::get(Ty->getScalarType(),
                           cast<VectorType>(Ty)->getElementCount() *
                               Part->getVectorDivisor());
}

std::string IntrinsicCases::metadata(unsigned Index, unsigned Count) const {
  StringRef Name = Intrinsic::getBaseName(ID);
  if (Intrinsic::isConstrainedFPIntrinsic(ID) && Index + 1 == Count)
    return "!\"fpexcept.strict\"";
  if (Name.contains("cmp"))
    return Name.contains("icmp") ? "!\"slt\"" : "!\"olt\"";
  if (Intrinsic::isConstrainedFPIntrinsic(ID) || ID == Intrinsic::fptrunc_round)
    return "!\"round.tonearest\"";
  return "!0";
}

Case IntrinsicCases::write(FunctionType *Signature, Operands How) const {
  AttributeList Attributes = Intrinsic::getAttributes(Context, ID, Signature);
  std::vector<std::string> Parameters, Arguments;
  for (auto [I, Ty] : enumerate(Signature->params())) {
    std::string Name = to_string(*Ty), Value;
    Type *Lane = Ty->getScalarType();
    if (Ty->isMetadataTy()) {
      Value = metadata(I, Signature->getNumParams());
    } else if (Ty->isTokenTy()) {
      Value = "none";
    } else if (Ty->isPointerTy() && How.Pointer) {
      Value = How.Pointer;
    } else if ((Lane->isIntegerTy() || Lane->isFloatingPointTy()) &&
               (Attributes.hasParamAttr(I, Attribute::ImmArg) ||
                (I && How.AreConstant))) {
      Value = Lane->isIntegerTy(1) ? (How.Immediate % 2 ? "true" : "false")
                                   : std::to_string(How.Immediate) +
                                         (Lane->isIntegerTy() ? "" : ".0");
      if (Ty->isVectorTy())
        Value = formatv("splat ({0} {1})", *Lane, Value).str();
    } else {
      Value = "%a" + std::to_string(I);
      Parameters.push_back(join_items(" ", Name, Value));
    }
    StringRef Base = Intrinsic::getBaseName(ID);
    if (I == 0 && (Base.starts_with("llvm.preserve.array") ||
                   Base.starts_with("llvm.preserve.struct")))
      Name += " elementtype([4 x i32])";
    if (Ty->isPointerTy() && Base.ends_with(".atomic"))
      Name += " align 4";
    Arguments.push_back(join_items(" ", Name, Value));
  }
  Type *Ty = Signature->getReturnType();
  bool Returns = !Ty->isVoidTy() && !Ty->isTokenTy();
  return formatv(
      "define {0} @case({1}{2}) convergent {{\n"
      "  %slot = alloca ptr\n  {3}call {4} @{5}({6})\n  ret {7}\n}\n",
      Returns ? to_string(*Ty) : "void", join(Parameters, ", "),
      ID == Intrinsic::vastart ? (Parameters.empty() ? "..." : ", ...") : "",
      Returns ? "%r = " : "", *Signature, Intrinsic::getBaseName(ID),
      join(Arguments, ", "), Returns ? to_string(*Ty) + " %r" : "void");
}

bool IntrinsicCases::add(ArrayRef<Type *> Overloads) {
  FunctionType *Signature = Intrinsic::getType(Context, ID, Overloads);
  auto Try = [&](Operands How) {
    return addIfValid(Result, write(Signature, How), Context);
  };
  // Each combination of types starts with another immediate.
  unsigned First = Result.Cases.size();
  for (const char *Pointer : {static_cast<const char *>(nullptr), "%slot",
                              "@variable", "@external"}) {
    if (Pointer && none_of(Signature->params(), IsaPred<PointerType>))
      break;
    for (unsigned N : seq(3))
      if (unsigned Immediate = (First + N) % 3; Try({Immediate, Pointer})) {
        if (First % 4 == 0 || ID == Intrinsic::powi)
          Try({Immediate, Pointer, /*AreConstant=*/true});
        return true;
      }
  }
  return false;
}

static unsigned lanesOf(Type *Ty) {
  auto *Vector = dyn_cast<VectorType>(Ty);
  return Vector ? Vector->getElementCount().getKnownMinValue() : 0;
}

/// Fills the positions other than \p Fixed, until the verifier accepts a call.
bool IntrinsicCases::addCombination(SmallVectorImpl<Type *> &Overloads,
                                    unsigned Fixed, unsigned Slot) {
  if (Slot == Overloads.size())
    return add(Overloads);
  if (Slot == Fixed)
    return addCombination(Overloads, Fixed, Slot + 1);
  std::vector<Type *> Order = Choices[Slot];
  std::rotate(Order.begin(), Order.begin() + Result.Cases.size() % Order.size(),
              Order.end());
  // Most calls should have a meaning, so like shapes usually come first.
  if (Result.Cases.size() % 8 != 7)
    std::partition(Order.begin(), Order.end(), [&](Type *Ty) {
      return lanesOf(Ty) == lanesOf(Overloads[Fixed]);
    });
  if (Overloads.size() > 2)
    Order.resize(std::min<size_t>(Order.size(), 6));
  return any_of(Order, [&](Type *Ty) {
    Overloads[Slot] = Ty;
    return addCombination(Overloads, Fixed, Slot + 1);
  });
}

IntrinsicCases::IntrinsicCases(Intrinsic::ID ID, ArrayRef<Type *> Types,
                               LLVMContext &Context)
    : ID(ID), Context(Context), Result{Intrinsic::getBaseName(ID).str(), {}} {
  findChoices(Types);
  if (Choices.empty())
    add({});
  SmallVector<Type *> Overloads(Choices.size());
  for (auto [Slot, OfSlot] : enumerate(Choices))
    for (Type *Ty : OfSlot) {
      Overloads[Slot] = Ty;
      addCombination(Overloads, Slot);
    }
}

/// The verifier accepts some intrinsics only in a particular setting.
static constexpr StringLiteral Settings[] = {
    R"(define void @case(ptr %f) {
  %t = call token @llvm.call.preallocated.setup(i32 1)
  %p = call ptr @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i32)
  call void @llvm.call.preallocated.teardown(token %t)
  ret void
})",
    R"(define i32 @case() {
  %x = callbr i32 asm "", "=r,!i"() to label %a [label %b]
a:
  ret i32 %x
b:
  %y = call i32 @llvm.callbr.landingpad(i32 %x)
  ret i32 %y
})",
    R"(define void @case() {
  call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  ret void
})",
    R"(define void @case(ptr %f) personality ptr @external {
  invoke void %f() to label %done unwind label %switch
switch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s []
  call i32 @llvm.eh.exceptioncode(token %c)
  call ptr @llvm.eh.exceptionpointer(token %c)
  catchret from %c to label %done
done:
  ret void
})",
    R"(define void @case(i1 %again) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %t) ]
  br i1 %again, label %loop, label %done
done:
  ret void
})",
    R"(define void @case(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  call void (...) @llvm.experimental.deoptimize() [ "deopt"() ]
  ret void
})",
    R"(define void @case(ptr %f, ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(
      i64 0, i32 0, ptr elementtype(i32 ()) %f, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %p) ]
  call i32 @llvm.experimental.gc.result(token %t)
  call ptr addrspace(1) @llvm.experimental.gc.relocate(token %t, i32 0, i32 0)
  ret void
})",
    R"(define void @case(ptr %p) gc "shadow-stack" {
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  %q = call ptr @llvm.gcread(ptr %p, ptr %p)
  call void @llvm.gcwrite(ptr %q, ptr %p, ptr %p)
  ret void
})",
    R"(define ptr @case(ptr %frame) {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  %p = call ptr @llvm.localrecover(ptr @case, ptr %frame, i32 0)
  ret ptr %p
})",
    R"(define void @case() {
  call void @llvm.reloc.none(metadata !"variable")
  ret void
})",
    R"(@case_variable = thread_local global i32 0
define ptr @case() {
  %p = call ptr @llvm.threadlocal.address(ptr @case_variable)
  ret ptr %p
})"};

static Subject intrinsicCases(Intrinsic::ID ID, ArrayRef<Type *> Types,
                              LLVMContext &Context) {
  Subject S = IntrinsicCases(ID, Types, Context).take();
  for (StringRef Setting : Settings)
    if (Setting.contains("@" + S.Name + "("))
      addIfValid(S, Setting.str() + "\n", Context);
  return S;
}

static Subject bundleCases(StringRef Tag, LLVMContext &Context) {
  Subject S{("bundle " + Tag).str(), {}};
  for (StringRef Inputs :
       {"", "i32 1", "ptr %p", "i32 1, i64 2", "ptr %p, i64 8", "ptr @variable",
        "token %anchor", "token %setup", "token %pad",
        "ptr @objc_retainAutoreleasedReturnValue"})
    for (StringRef Call :
         {"%r = call ptr %p() convergent BUNDLE",
          "call void @external() BUNDLE", "%r = call ptr %p() BUNDLE",
          "call void %p(ptr preallocated(i32) %p) BUNDLE",
          R"(invoke void %p() convergent BUNDLE to label %next unwind label %pad
pad:
 landingpad i32 cleanup
 ret void
next:)",
          "call void asm sideeffect \"\", \"\"() convergent BUNDLE",
          "call void @llvm.assume(i1 true) BUNDLE",
          "call void @llvm.trap() BUNDLE",
          "call void @llvm.nvvm.bar.warp.sync(i32 -1) BUNDLE",
          "call void @llvm.memset(ptr %p, i8 0, i32 8, i1 false) BUNDLE"}) {
      StringRef Token =
          Inputs == "token %anchor"
              ? "%anchor = call token @llvm.experimental.convergence.anchor()"
          : Inputs == "token %setup"
              ? "%setup = call token @llvm.call.preallocated.setup(i32 1)"
          : Inputs == "token %pad"
              ? "invoke void %p() to label %done unwind label %clean\n"
                "done:\n ret void\nclean:\n %pad = cleanuppad within none []"
              : "";
      addIfValid(
          S,
          formatv("define void @case(ptr %p) personality ptr @external {{\n"
                  "  {0}\n  {1}\n  ret void\n}\n",
                  Token,
                  replaced(Call, "BUNDLE",
                           formatv("[ \"{0}\"({1}) ]", Tag, Inputs).str())),
          Context);
    }
  return S;
}

/// In these, ATTR is the attribute and TYPE the type of the value that has it.
static constexpr StringLiteral ParameterUses[] = {
    "define TYPE @case(TYPE ATTR %x) {\n ret TYPE %x\n}\n",
    R"(define void @case(TYPE ATTR %x, ptr %f) {
 call void %f(TYPE ATTR %x)
 ret void
}
)",
    R"(define ptx_kernel void @case(TYPE ATTR %x, ptr %f) {
 call void %f(TYPE ATTR %x)
 ret void
}
)",
    R"(define void @case(TYPE %x, ptr %f) {
 call void (i32, ...) %f(i32 0, TYPE ATTR %x)
 ret void
}
)",
    R"(define void @case_callee(TYPE ATTR %x) {
 store ptr null, TYPE %x
 ret void
}
define ptr @case() {
 %x = alloca MARK ptr
 call void @case_callee(TYPE ATTR %x)
 %r = load ptr, ptr %x
 ret ptr %r
}
)",
    R"(define ATTR TYPE @case(ptr %f) {
 %r = call ATTR TYPE %f()
 ret TYPE %r
}
)"};
static constexpr StringLiteral FunctionUses[] = {
    R"(define void @case(ptr %f) ATTR {
 %x = alloca [16 x i8]
 call void %f(ptr %x)
 ret void
}
)",
    R"(define void @case(ptr %f) noinline ATTR {
 call void %f() ATTR
 ret void
}
)",
    "define ptr @case(i64 %n) unnamed_addr noinline ATTR {\n unreachable\n}\n",
    "define void @case(ptr %f) {\n call void %f() ATTR\n ret void\n}\n"};

static Subject attributeCases(Attribute::AttrKind Kind, LLVMContext &Context) {
  std::string Name = Attribute::getNameFromAttrKind(Kind).str();
  Subject S{"attribute " + Name, {}};
  std::string Mark =
      Kind == Attribute::SwiftError || Kind == Attribute::InAlloca ? Name : "";
  for (StringRef Argument :
       {"", "(ptr)", "({})", "(i8) align 256", "(8)", "(0)", "(256)", "(none)",
        "(nan)", "((0, 4))", "(i32 1, 5)", "(\"free\")"}) {
    std::string Text = Name + Argument.str();
    // The verifier's verdict on a jumptable call changes from run to run.
    for (StringRef Use : FunctionUses)
      if (Kind != Attribute::JumpTable || !Use.contains("%f() ATTR"))
        addIfValid(S, replaced(Use, "ATTR", Text), Context);
    for (StringRef Ty :
         {"ptr", "ptr addrspace(3)", "i32", "i1", "half", "<2 x i8>"})
      for (StringRef Use : ParameterUses)
        addIfValid(S,
                   replaced(replaced(replaced(Use, "ATTR", Text), "TYPE", Ty),
                            "MARK", Mark),
                   Context);
  }
  return S;
}

static constexpr StringLiteral ConventionUses[] = {
    "declare CC void @case()\n",
    "define CC void @case() {\n ret void\n}\n",
    "define CC void @case(ptr %f) {\n call CC void %f()\n ret void\n}\n",
    "define CC void @case(ptr byval(i32) %p) {\n ret void\n}\n",
    R"(define CC i8 @case(ptr %f, half %x) {
 %r = call CC i8 %f(half %x)
 ret i8 %r
}
)",
    R"(define CC void @case(ptr %f) {
 musttail call CC void %f(ptr %f)
 ret void
}
)",
    R"(define CC void @case(ptr %f, ...) {
 musttail call CC void (ptr, ...) %f(ptr %f, ...)
 ret void
}
)",
    R"(define CC void @case_callee(i32 %x, ...) {
 ret void
}
define void @case() {
 call CC void (i32, ...) @case_callee(i32 1, double 2.0)
 ret void
}
)"};

static Subject conventionCases(CallingConv::ID CC, LLVMContext &Context) {
  Subject S{"convention " + std::to_string(CC), {}};
  for (StringRef Use : ConventionUses)
    addIfValid(S, replaced(Use, "CC", "cc " + std::to_string(CC)), Context);
  return S;
}

std::vector<Subject> allSubjects(function_ref<bool(StringRef)> IsWanted) {
  LLVMContext Context;
  std::unique_ptr<Module> Empty = parseCases({}, Context);
  SmallVector<Type *> Types;
  SMDiagnostic Failure;
  for (StringRef Name : TypeNames)
    Types.push_back(parseType(Name, Failure, *Empty));

  std::vector<Subject> All;
  for (Intrinsic::ID ID = 1; !Intrinsic::isTargetIntrinsic(ID); ++ID)
    if (IsWanted(Intrinsic::getBaseName(ID)))
      All.push_back(intrinsicCases(ID, Types, Context));

  SmallVector<StringRef> Tags;
  Context.getOperandBundleTags(Tags);
  Tags.push_back("unknown");
  for (StringRef Tag : Tags)
    if (IsWanted(("bundle " + Tag).str()))
      All.push_back(bundleCases(Tag, Context));

  for (unsigned N = Attribute::None + 1; N != Attribute::EndAttrKinds; ++N)
    if (auto Kind = static_cast<Attribute::AttrKind>(N);
        IsWanted(("attribute " + Attribute::getNameFromAttrKind(Kind)).str()))
      All.push_back(attributeCases(Kind, Context));

  // LLVM has no list of conventions. Those with names end before this.
  for (CallingConv::ID CC : seq(136U))
    if (IsWanted("convention " + std::to_string(CC)))
      All.push_back(conventionCases(CC, Context));
  return All;
}
