//===- OwnCode.cpp - Keeps clang-tidy out of system headers ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plugin for clang-tidy. Its matchers skip system headers, but the checks
// that have a visitor of their own, or that ask for a node's parent, walk all
// of them. With LLVM's headers, that is nine tenths of the time, for findings
// that are then dropped.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeLimiter : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Own;
    // The precompiled headers hold only system headers, so they stay unread.
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (!Context.getSourceManager().isInSystemHeader(D->getLocation()))
        Own.push_back(D);
    Context.setTraversalScope(Own);
  }
};

class OwnCodeAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeLimiter>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static FrontendPluginRegistry::Add<OwnCodeAction>
    Registration("ptxfold-own-code", "Traverse no system header");
