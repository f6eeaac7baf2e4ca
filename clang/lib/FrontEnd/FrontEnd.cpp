//===- FrontEnd.cpp - PTXFold's part in clang's front end -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libPTXFold loads this plugin whenever it is loaded into clang. For CUDA, it
//
//   - puts PTXFold's headers before clang's, so that -fplugin needs no other
//     flag;
//   - marks the module as straight from the front end, if they have not;
//   - names the classes that Legalize/ClassArguments.cpp must pass by address;
//   - turns the attributes that the IR does not show, cluster_dims and
//     constant, into annotations;
//   - lets the host code launch merged twins;
//   - rejects code that needs the headers and was preprocessed without them.
//     clang runs no plugin for -E.
//
//===----------------------------------------------------------------------===//

#include "TwinLaunches.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace clang;

/// The variable that __clang_cuda_runtime_wrapper.h begins with.
static constexpr StringRef MarkerName = "__ptxfold_cuda_source";

static bool hasHeaders(ASTContext &Context) {
  return !Context.getTranslationUnitDecl()
              ->lookup(&Context.Idents.get(MarkerName))
              .empty();
}

static std::string headerFolder() {
  Dl_info Self;
  dladdr(reinterpret_cast<void *>(headerFolder), &Self);
  return llvm::sys::path::parent_path(Self.dli_fname).str() + "/include";
}

static std::string adviceOnHeaders() {
  return "preprocess the file with '-isystem " + headerFolder() + "'";
}

static unsigned errorID(DiagnosticsEngine &Engine) {
  return Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0");
}

static void reportError(DiagnosticsEngine &Engine, SourceLocation Where,
                        const std::string &Message) {
  Engine.Report(Where, errorID(Engine)) << Message;
}

static void addHeaders(CompilerInstance &Compiler) {
  HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
  std::vector<DirectoryLookup> Folders(Search.search_dir_begin(),
                                       Search.search_dir_end());
  if (llvm::any_of(Folders, [&](const DirectoryLookup &Folder) {
        return Compiler.getVirtualFileSystem().exists(Folder.getName() +
                                                      "/__ptxfold_toolkit.h");
      }))
    return;
  OptionalDirectoryEntryRef Ours =
      Compiler.getFileManager().getOptionalDirectoryRef(headerFolder());
  if (!Ours)
    return reportError(Compiler.getDiagnostics(), {},
                       "cannot read PTXFold's headers in '" + headerFolder() +
                           "'; restore them, or name them with -isystem");

  auto IndexOf = [&](ConstSearchDirIterator Place) {
    return std::distance(std::as_const(Search).search_dir_begin(), Place);
  };
  unsigned Angled = IndexOf(Search.angled_dir_begin());
  unsigned System = IndexOf(Search.system_dir_begin());
  Folders.emplace(Folders.begin() + System, *Ours, SrcMgr::C_System,
                  /*isFramework=*/false);
  Search.SetSearchPaths(std::move(Folders), Angled, System,
                        llvm::DenseMap<unsigned, unsigned>());
}

static bool isAnnotated(const Decl &Declared, StringRef Name) {
  return llvm::any_of(
      Declared.specific_attrs<AnnotateAttr>(),
      [&](const AnnotateAttr *Note) { return Note->getAnnotation() == Name; });
}

static void annotateClusterShape(FunctionDecl &Kernel) {
  static constexpr StringRef Name = "nvvm.cluster_dim";
  const auto *Shape = Kernel.getAttr<CUDAClusterDimsAttr>();
  if (!Shape || !Kernel.isThisDeclarationADefinition() || Kernel.isTemplated())
    return;
  ASTContext &Context = Kernel.getASTContext();
  SmallVector<Expr *, 3> Sizes;
  for (Expr *Size : {Shape->getX(), Shape->getY(), Shape->getZ()})
    if (Size)
      Sizes.push_back(ConstantExpr::Create(
          Context, Size, APValue(Size->EvaluateKnownConstInt(Context))));
  // The header's __cluster_dims__ is an annotation beside cluster_dims(1).
  if (Sizes.size() == 1 && Sizes[0]->EvaluateKnownConstInt(Context) == 1 &&
      isAnnotated(Kernel, Name))
    return;
  Kernel.addAttr(AnnotateAttr::CreateImplicit(Context, Name, Sizes.data(),
                                              Sizes.size(), Shape->getRange()));
}

/// clang also puts const variables in constant memory, and the host cannot
/// write those.
static void annotateConstant(VarDecl &Variable) {
  static constexpr StringRef Name = "ptxfold.constant";
  const auto *Space = Variable.getAttr<CUDAConstantAttr>();
  if (Space && !Space->isImplicit() && !isAnnotated(Variable, Name))
    Variable.addAttr(AnnotateAttr::CreateImplicit(
        Variable.getASTContext(), Name, nullptr, 0, Space->getRange()));
}

static void annotate(Decl &Declared) {
  if (auto *Function = dyn_cast<FunctionDecl>(&Declared))
    annotateClusterShape(*Function);
  else if (auto *Variable = dyn_cast<VarDecl>(&Declared))
    annotateConstant(*Variable);
  else if (auto *Template = dyn_cast<VarTemplateDecl>(&Declared))
    annotateConstant(*Template->getTemplatedDecl());
  else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declared))
    for (Decl *Member : cast<DeclContext>(Declared).noload_decls())
      annotate(*Member);
}

/// Whether \p Function is one of clang's that PTXFold's headers would have
/// replaced, and they are missing.
static bool isUncorrected(const FunctionDecl &Function) {
  StringRef Name = Function.getIdentifier() ? Function.getName() : "";
  bool IsIntegerPower = Name == "pow" && Function.getNumParams() == 2 &&
                        Function.getParamDecl(1)->getType()->isIntegerType();
  if (!IsIntegerPower &&
      !llvm::is_contained({"clock", "scalbln", "scalblnf", "__reduce_add_sync"},
                          Name))
    return false;
  ASTContext &Context = Function.getASTContext();
  PresumedLoc Place =
      Context.getSourceManager().getPresumedLoc(Function.getLocation());
  return Function.isThisDeclarationADefinition() && Place.isValid() &&
         llvm::sys::path::filename(Place.getFilename())
             .starts_with("__clang_cuda_") &&
         !hasHeaders(Context);
}

/// A variable that reaches the IR, and not the PTX.
static VarDecl *createMarker(ASTContext &Context, StringRef Name,
                             QualType Type) {
  auto *Marker =
      VarDecl::Create(Context, Context.getTranslationUnitDecl(), {}, {},
                      &Context.Idents.get(Name), Type,
                      Context.getTrivialTypeSourceInfo(Type), SC_Static);
  Marker->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  Marker->addAttr(UsedAttr::CreateImplicit(Context));
  Marker->addAttr(NoDebugAttr::CreateImplicit(Context));
  Marker->addAttr(LoaderUninitializedAttr::CreateImplicit(Context));
  Marker->addAttr(NoDestroyAttr::CreateImplicit(Context));
  Marker->addAttr(SectionAttr::CreateImplicit(Context, "llvm.metadata"));
  Marker->addAttr(AsmLabelAttr::CreateImplicit(Context, Name));
  return Marker;
}

/// The code generator would read some types of a precompiled header or a module
/// only after this plugin has finished.
static void readAllTypes(ASTReader &Reader) {
  for (const serialization::ModuleFile &File : Reader.getModuleManager())
    for (unsigned N : llvm::seq(File.LocalNumTypes))
      Reader.GetType(serialization::TypeIdx(File.Index + 1, N).asTypeID(0));
}

/// The classes that some function type takes by value, and that the Itanium ABI
/// calls non-trivial for the purposes of calls.
static SmallVector<const RecordDecl *, 0>
findClassesPassedByAddress(const ASTContext &Context) {
  SmallVector<const FunctionProtoType *> Functions;
  for (const Type *Any : Context.getTypes())
    if (const auto *Function = dyn_cast<FunctionProtoType>(Any))
      Functions.push_back(Function);

  // Looking for a definition may add types, so this is a loop of its own.
  llvm::SetVector<const RecordDecl *> Classes;
  for (const FunctionProtoType *Function : Functions)
    for (QualType Parameter : Function->getParamTypes())
      if (const RecordDecl *Class = Parameter->getAsRecordDecl();
          Class && Class->isCompleteDefinition() && !Class->isInvalidDecl() &&
          !Class->isDependentType() && !Class->canPassInRegisters())
        Classes.insert(Class);
  return Classes.takeVector();
}

namespace {

/// Sees each declaration before clang's code generator does.
class DeviceConsumer : public ASTConsumer {
public:
  explicit DeviceConsumer(CompilerInstance &Compiler) : Compiler(Compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declared : Group) {
      annotate(*Declared);
      if (auto *Function = dyn_cast<FunctionDecl>(Declared);
          Function && isUncorrected(*Function))
        rejectIfEmitted(*Function);
    }
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override {
    annotateClusterShape(*Function);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!hasHeaders(Context))
      emit(createMarker(Context, MarkerName, Context.CharTy));
    if (IntrusiveRefCntPtr<ASTReader> Reader = Compiler.getASTReader())
      readAllTypes(*Reader);
    for (auto [N, Class] : llvm::enumerate(findClassesPassedByAddress(Context)))
      emit(createMarker(Context, "__ptxfold_class_" + std::to_string(N),
                        Context.getCanonicalTagType(Class)));
  }

private:
  void emit(Decl *Declared) {
    Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Declared));
  }

  void rejectIfEmitted(FunctionDecl &Function) {
    Sema &Analysis = Compiler.getSema();
    Analysis.DeviceDeferredDiags[&Function].emplace_back(
        Function.getLocation(),
        Analysis.PDiag(errorID(Compiler.getDiagnostics()))
            << "clang's '" + Function.getName().str() +
                   "' differs from nvcc's; " + adviceOnHeaders());
  }

  CompilerInstance &Compiler;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    return Compiler.getLangOpts().CUDA && !Compiler.getLangOpts().HIP;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    addHeaders(Compiler);
    if (!Compiler.getLangOpts().CUDAIsDevice)
      return ptxfold::launchTwins(Compiler);
    return std::make_unique<DeviceConsumer>(Compiler);
  }
};

/// NVIDIA's __block_size__ expands to this attribute, which changes what a
/// launch means. clang would ignore it with a warning.
struct BlockSize : ParsedAttrInfo {
  BlockSize() {
    static constexpr Spelling GNU[] = {
        {AttributeCommonInfo::AS_GNU, "block_size"}};
    Spellings = GNU;
    OptArgs = 2;
  }

  bool acceptsLangOpts(const LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *Kernel,
                                   const ParsedAttr &) const override {
    reportError(Kernel->getASTContext().getDiagnostics(), Kernel->getLocation(),
                "clang ignores the attribute block_size; write "
                "__block_size__, and " +
                    adviceOnHeaders());
    return AttributeNotApplied;
  }
};

} // namespace

static FrontendPluginRegistry::Add<Action> Plugin("ptxfold",
                                                  "Corrects CUDA for PTXFold");
static ParsedAttrInfoRegistry::Add<BlockSize> Attribute("block_size", "");
