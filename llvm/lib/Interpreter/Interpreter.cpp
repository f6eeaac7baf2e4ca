//===- Interpreter.cpp - Run PTX on the CPU -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library's entry points, and the checks on a launch.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ptxfold {

char RunError::ID;

Expected<Program> Program::parse(StringRef Text, StringRef FileName,
                                 const ParseOptions &Options) {
  auto M = std::make_shared<Module>();
  M->Text = Text;
  M->FileName = FileName;
  if (Error E = parseModule(*M, Options))
    return E;
  return Program(std::move(M));
}

static Expected<const Function &> findKernel(const Module &M, StringRef Name) {
  SmallVector<StringRef> Others;
  for (const Function &F : M.Functions) {
    if (!F.IsKernel || F.Body.empty())
      continue;
    if (F.Name == Name)
      return F;
    Others.push_back(F.Name);
  }
  return createStringError(Twine(M.FileName) + ": no kernel is named '" + Name +
                           "'; the module has " +
                           (Others.empty() ? "none" : join(Others, ", ")));
}

static uint64_t volume(Dim3 D) {
  return SaturatingMultiply(uint64_t(D.X) * D.Y, uint64_t(D.Z));
}

/// Empty if the launch is one that a GPU accepts.
static std::string findShapeProblem(const Function &Kernel, const Launch &L) {
  Dim3 Grid = L.Grid, Block = L.Block;
  if (!volume(Grid) || !volume(Block))
    return "the grid and the block must not be empty";
  if (volume(Block) > 1024 || Block.Z > 64)
    return "a block has at most 1024 threads, and at most 64 along z";
  if (Grid.X > INT32_MAX || Grid.Y > UINT16_MAX || Grid.Z > UINT16_MAX)
    return "a grid is at most 2147483647,65535,65535";
  if (L.SharedBytes > 1 << 20)
    return "dynamic shared memory is at most 1 MiB";
  if (std::optional<Dim3> Required = Kernel.RequiredBlock)
    if (Block.X != Required->X || Block.Y != Required->Y ||
        Block.Z != Required->Z)
      return "it requires a block of " + utostr(Required->X) + "," +
             utostr(Required->Y) + "," + utostr(Required->Z);
  if (Kernel.LargestBlock && volume(Block) > volume(*Kernel.LargestBlock))
    return "it allows at most " + utostr(volume(*Kernel.LargestBlock)) +
           " threads in a block";
  return "";
}

static std::string findArgumentProblem(const Module &M, const Function &Kernel,
                                       const Launch &L) {
  if (L.Arguments.size() != Kernel.Parameters.size())
    return "it takes " + utostr(Kernel.Parameters.size()) + " arguments, not " +
           utostr(L.Arguments.size());
  for (auto [Index, Arg, Formal] : enumerate(L.Arguments, Kernel.Parameters)) {
    size_t Size = Arg.IsBuffer ? M.AddressBits / 8 : Arg.Bytes.size();
    if (Size != Formal.Size)
      return "argument " + utostr(Index + 1) + " has " + utostr(Size) +
             " bytes, but its parameter has " + utostr(Formal.Size);
  }
  return "";
}

static Expected<const Function &> checkedKernel(const Module &M,
                                                const Launch &L) {
  Expected<const Function &> Kernel = findKernel(M, L.Kernel);
  if (!Kernel)
    return Kernel;
  std::string Problem = findShapeProblem(*Kernel, L);
  if (Problem.empty())
    Problem = findArgumentProblem(M, *Kernel, L);
  if (Problem.empty())
    return Kernel;
  return createStringError(Twine(M.FileName) + ": cannot launch '" + L.Kernel +
                           "': " + Problem);
}

std::vector<std::pair<std::string, Mapping>> Program::variables() const {
  std::vector<std::pair<std::string, Mapping>> Result;
  for (const Variable &V : M->Variables) {
    if (V.Home == Space::Shared)
      continue;
    Mapping Contents{AddressMap(M->AddressBits).window(V.Home) + V.Address,
                     V.Initializer};
    Contents.Bytes.resize(V.Size);
    Result.emplace_back(V.Name, std::move(Contents));
  }
  return Result;
}

Error Program::check(const Launch &L) const {
  return checkedKernel(*M, L).takeError();
}

Expected<Statistics> Program::run(Launch &L) const {
  Expected<const Function &> Kernel = checkedKernel(*M, L);
  if (!Kernel)
    return Kernel.takeError();
  return Machine(*M, L).run(*Kernel);
}

} // namespace ptxfold
