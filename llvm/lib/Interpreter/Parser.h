//===- Parser.h - The state of reading a PTX module -----------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parser.cpp reads the top level, ParseVariables.cpp declares and places data,
// and ParseFunctions.cpp reads bodies and resolves their names.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_INTERPRETER_PARSER_H
#define PTXFOLD_INTERPRETER_PARSER_H

#include "Interpreter/Decoder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSwitch.h"

namespace ptxfold {

/// The hardware's limit for one thread.
constexpr uint64_t MaxFrameSize = 512 << 10;
constexpr uint64_t MaxAlignment = 1 << 20;
constexpr uint64_t MaxVariableSize = 1 << 30;
constexpr unsigned MaxNesting = 200;

/// The words between a state space and a name.
struct Attributes {
  Type Ty;
  uint64_t VectorLength = 1, Alignment = 0;
  /// A texture, sampler or surface.
  bool IsOpaque = false;
};

struct Declarator {
  llvm::StringRef Name;
  /// The first is 0 for `[]`. A vector's length is the last.
  llvm::SmallVector<uint64_t, 2> Extents;
  /// Size is 0 for `[]`.
  uint64_t ElementSize = 0, Size = 0, Alignment = 1;
};

struct Scope {
  /// `.reg .b32 %r<9>`. A register gets its slot when it is first used.
  struct RegisterRange {
    uint64_t Count;
    uint8_t Bits;
  };

  explicit Scope(Scope *Parent = nullptr) : Parent(Parent) {}

  Scope *Parent;
  llvm::DenseMap<llvm::StringRef, Term> Names;
  llvm::DenseMap<llvm::StringRef, RegisterRange> Ranges;
};

/// What is known about a function until its closing brace.
struct FunctionState {
  Function *F = nullptr;
  std::deque<Scope> Scopes;
  std::vector<std::pair<Statement, Scope *>> Statements;
  /// The labels of each `.branchtargets`.
  std::vector<std::vector<Term>> Tables;
  /// The parameters of different calls reuse the part of the frame above Floor.
  uint64_t FrameTop = 0, FrameFloor = 0;
  uint64_t NextKernelParameter = 0;
  bool NextHasUnusedBytes = false;
};

class Parser {
public:
  Parser(Module &M, const ParseOptions &Options)
      : M(M), Options(Options), Lex(M.Text) {}

  llvm::Error parse();

private:
  AddressMap map() const { return AddressMap(M.AddressBits); }
  uint64_t parseCount(uint64_t Max, llvm::StringRef What);
  bool skipAnnotation();
  void startFile();
  void parseTopLevel();
  void parseAlias();
  bool noteLinkage(llvm::StringRef Name, bool Defines);
  void define(Scope &In, llvm::StringRef Name, Term Meaning);

  Attributes parseAttributes();
  Declarator parseDeclarator(const Attributes &Attrs);
  uint64_t placeExternally(const Declarator &D, Space Home);
  void parseVariables(Space Home, bool IsExtern, Scope &In);
  void parseStaticVariable(Space Home, bool IsExtern, const Attributes &Attrs,
                           Scope &In);
  void parseInitializer(std::vector<uint8_t> &Bytes, Type Ty,
                        llvm::ArrayRef<uint64_t> Extents, uint64_t &Offset,
                        Scope &In);
  Term placeInFrame(const Declarator &D, Space Home, bool IsTransient);
  Term newRegister(unsigned Bits);
  void parseRegisters(Scope &In);

  void parseFunction(bool IsKernel);
  std::vector<Parameter> parseParameters();
  Parameter parseParameter();
  void parseFunctionDirectives();
  void parseBlock(Scope &In, unsigned Depth);
  void parseLabel(llvm::StringRef Name, Scope &In);
  void parseStatement(Scope &In);
  WrittenOperand parseOperand(bool IsInCall);
  void parseTerms(WrittenOperand &Into, llvm::StringRef Closer);
  Term parseTerm();

  const Term *lookUp(llvm::StringRef Name, Scope &From);
  void resolve(Term &T, Scope &From, unsigned Line);
  bool resolveSpecial(Term &T);
  void finishFunction();

  Module &M;
  const ParseOptions &Options;
  Lexer Lex;
  Scope Globals;
  llvm::DenseMap<llvm::StringRef, Function *> Functions;
  /// The end of the last variable in each space.
  std::array<uint64_t, unsigned(Space::Generic)> SpaceEnd = {};
  FunctionState Current;
  /// That of the declaration at the top level which is being read.
  enum { Internal, Exported, Weak } Linkage = Internal;
  unsigned FileNumber = 0;
  /// The names that the next file may use, and those that have a weak
  /// definition.
  llvm::DenseSet<llvm::StringRef> ExportedNames, WeakNames;
};

inline std::optional<Space> spaceNamed(llvm::StringRef Directive) {
  return llvm::StringSwitch<std::optional<Space>>(Directive)
      .Cases({".global", ".tex"}, Space::Global)
      .Case(".shared", Space::Shared)
      .Case(".const", Space::Const)
      .Case(".local", Space::Local)
      .Case(".param", Space::Param)
      .Default(std::nullopt);
}

} // namespace ptxfold

#endif // PTXFOLD_INTERPRETER_PARSER_H
