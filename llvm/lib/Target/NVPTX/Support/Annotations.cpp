//===- Annotations.cpp - Kernel and variable annotations ------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Annotations.h"
#include "Support/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::ptxfold;

using Numbers = SmallVector<unsigned, 3>;

namespace {
/// A kernel attribute whose value is a list of numbers.
struct Bound {
  StringLiteral Attribute;
  StringLiteral Directive;
  /// The spelling in CUDA.
  StringLiteral Macro;
  unsigned AtMost;
  unsigned FirstSM;
};
} // namespace

static constexpr StringLiteral ClusterShape = "nvvm.cluster_dim";
static constexpr StringLiteral BlocksAreClusters = "nvvm.blocksareclusters";

static constexpr Bound Bounds[] = {
    {"nvvm.reqntid", ".reqntid", "__block_size__", 3, 0},
    {"nvvm.maxntid", ".maxntid", "__launch_bounds__", 3, 0},
    {"nvvm.minctasm", ".minnctapersm", "__launch_bounds__", 1, 0},
    {"nvvm.maxnreg", ".maxnreg", "__maxnreg__", 1, 0},
    {ClusterShape, ".reqnctapercluster", "__cluster_dims__", 3, 90},
    {"nvvm.maxclusterrank", ".maxclusterrank", "__launch_bounds__", 1, 90}};

/// The arguments of each `__attribute__((annotate(Name, ...)))` on \p GV. This
/// is how PTXFold's CUDA header writes the attributes that clang drops.
static SmallVector<const Constant *, 1> sourceAnnotations(const GlobalValue &GV,
                                                          StringRef Name) {
  // An entry of llvm.global.annotations is (global, name, file, line,
  // arguments).
  SmallVector<const Constant *, 1> Found;
  SmallVector<const User *> Users(GV.users());
  for (const User *U : GV.users())
    if (isa<ConstantExpr>(U) && U->stripPointerCasts() == &GV)
      append_range(Users, U->users());
  for (const User *U : Users) {
    auto *Entry = dyn_cast<ConstantStruct>(U);
    if (!Entry || Entry->getNumOperands() != 5)
      continue;
    auto *Text =
        dyn_cast<GlobalVariable>(Entry->getOperand(1)->stripPointerCasts());
    if (StringRef Given; Text && Text->getSection() == "llvm.metadata" &&
                         getConstantStringInfo(Text, Given) && Given == Name)
      Found.push_back(Entry->getOperand(4)->stripPointerCasts());
  }
  return Found;
}

bool ptxfold::isAnnotated(const GlobalValue &GV, StringRef Name) {
  return !sourceAnnotations(GV, Name).empty();
}

bool ptxfold::isCUDAModule(const Module &M) {
  // Only clang sets the first flag, and it sets the second only for CUDA.
  return M.getModuleFlag("wchar_size") && M.getModuleFlag("nvvm-reflect-ftz");
}

GlobalVariable *ptxfold::findCUDASourceMarker(Module &M) {
  return M.getNamedGlobal("__ptxfold_cuda_source");
}

/// The integers that \p Arguments points to, if that is all it holds.
static std::optional<Numbers> unpack(const Constant &Arguments) {
  Numbers Values;
  auto *Holder = dyn_cast<GlobalVariable>(&Arguments);
  if (!Holder || !Holder->hasInitializer())
    return Values;
  while (const Constant *Element =
             Holder->getInitializer()->getAggregateElement(Values.size())) {
    auto *Number = dyn_cast<ConstantInt>(Element);
    if (!Number || !Number->getValue().isIntN(31))
      return std::nullopt;
    Values.push_back(Number->getZExtValue());
  }
  return Values;
}

static Expected<Numbers> annotatedNumbers(const Function &F,
                                          const Bound &Kind) {
  std::optional<Numbers> Result;
  for (const Constant *Arguments : sourceAnnotations(F, Kind.Attribute)) {
    std::optional<Numbers> Values = unpack(*Arguments);
    if (!Values || Values->size() > Kind.AtMost || is_contained(*Values, 0U))
      return createStringError(Kind.Macro + " takes " +
                               (Kind.AtMost == 1
                                    ? "one positive integer"
                                    : "up to 3 positive integers"));
    if (!Values->empty())
      Values->resize(Kind.AtMost, 1);
    if (Result && Result != Values)
      return createStringError("it has conflicting values for " + Kind.Macro);
    Result = Values;
  }
  return Result.value_or(Numbers());
}

static Expected<Numbers> numbersOf(const Function &F, const Bound &Kind) {
  if (!F.hasFnAttribute(Kind.Attribute))
    return annotatedNumbers(F, Kind);
  Numbers Result;
  StringRef Text = F.getFnAttribute(Kind.Attribute).getValueAsString();
  for (StringRef Word : split(Text, ','))
    if (Word.trim().getAsInteger(0, Result.emplace_back()) ||
        Result.size() > Kind.AtMost)
      return createStringError(
          "the attribute \"" + Kind.Attribute + "\" takes " +
          (Kind.AtMost == 1 ? "a number" : "1 to 3 numbers") + ", not \"" +
          Text + "\"");
  return Result;
}

std::optional<uint64_t> ptxfold::launchBound(const Function &F,
                                             StringRef Attribute) {
  const Bound *Kind = find_if(
      Bounds, [&](const Bound &Row) { return Row.Attribute == Attribute; });
  assert(Kind != std::end(Bounds) && "not a launch bound");
  // kernelDirectives reports a malformed bound.
  std::optional<Numbers> Values = expectedToOptional(numbersOf(F, *Kind));
  if (!Values || Values->empty() || !Values->front())
    return std::nullopt;
  uint64_t Product = 1;
  for (unsigned Value : *Values)
    Product = SaturatingMultiply<uint64_t>(Product, std::max(Value, 1U));
  return Product;
}

/// The directives that say how \p Kernel is launched in clusters.
static Expected<std::string> clusterDirectives(const Function &Kernel,
                                               const SubtargetDesc &Target) {
  bool HasShape =
      Kernel.hasFnAttribute(ClusterShape) || isAnnotated(Kernel, ClusterShape);
  if (isAnnotated(Kernel, BlocksAreClusters)) {
    if (!Target.has(90, 90))
      return createStringError("__block_size__ needs sm_90 and PTX 9.0; use "
                               "CUDA 13 with --cuda-feature=+ptx90");
    return HasShape ? ".blocksareclusters\n"
                    : ".reqnctapercluster 1, 1, 1\n.blocksareclusters\n";
  }
  if (Target.SM < 90) {
    if (isAnnotated(Kernel, ClusterShape))
      return createStringError("__cluster_dims__ needs sm_90");
    return "";
  }
  if (!Kernel.hasFnAttribute(BlocksAreClusters))
    return HasShape ? ".explicitcluster\n" : "";
  if (!HasShape || !Kernel.hasFnAttribute("nvvm.reqntid") || Target.PTX < 90)
    return createStringError("\"nvvm.blocksareclusters\" needs PTX 9.0, "
                             "\"nvvm.reqntid\" and \"nvvm.cluster_dim\"");
  return ".blocksareclusters\n";
}

Expected<std::string> ptxfold::kernelDirectives(const Function &Kernel,
                                                const SubtargetDesc &Target) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Bound &Kind : Bounds) {
    Expected<Numbers> Values = numbersOf(Kernel, Kind);
    if (!Values)
      return Values.takeError();
    // A cluster shape of zeros is left to the launch.
    if (Values->empty() || !Values->front() || Target.SM < Kind.FirstSM)
      continue;
    interleaveComma(*Values, OS << Kind.Directive << ' ');
    OS << '\n';
  }
  Expected<std::string> Clusters = clusterDirectives(Kernel, Target);
  if (!Clusters)
    return Clusters.takeError();
  return Text + *Clusters;
}

void ptxfold::warnOfIgnoredBounds(const Function &F,
                                  const SubtargetDesc &Target) {
  auto Warn = [&](const Twine &Why) {
    F.getContext().diagnose(
        DiagnosticInfoUnsupported(F, Why, F.getSubprogram(), DS_Warning));
  };
  for (const Bound &Kind : Bounds)
    if (!isKernel(F) && isAnnotated(F, Kind.Attribute))
      Warn(Kind.Macro + " is ignored, because it applies only to kernels");
    else if (isKernel(F) && F.hasFnAttribute(Kind.Attribute) &&
             Target.SM < Kind.FirstSM)
      Warn("\"" + Kind.Attribute + "\" is ignored, because it needs sm_" +
           Twine(Kind.FirstSM));
}

bool ptxfold::isGridConstant(const Argument &Arg) {
  return Arg.getParent()->getAttributes().hasParamAttr(Arg.getArgNo(),
                                                       "nvvm.grid_constant");
}

SmallVector<uint64_t, 1> ptxfold::annotations(const GlobalValue &GV,
                                              StringRef Key) {
  SmallVector<uint64_t, 1> Values;
  const NamedMDNode *All = GV.getParent()->getNamedMetadata("nvvm.annotations");
  if (!All || !GV.isUsedByMetadata())
    return Values;
  // Each is (global, key, value, key, value, ...).
  for (const MDNode *Entry : All->operands()) {
    auto *Subject =
        Entry->getNumOperands()
            ? mdconst::dyn_extract_or_null<Constant>(Entry->getOperand(0))
            : nullptr;
    if (!Subject || Subject->stripPointerCasts() != &GV)
      continue;
    for (unsigned I = 1; I + 1 < Entry->getNumOperands(); I += 2)
      if (auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(
              Entry->getOperand(I + 1));
          Value && Entry->getOperand(I).equalsStr(Key))
        Values.push_back(Value->getLimitedValue());
  }
  return Values;
}
