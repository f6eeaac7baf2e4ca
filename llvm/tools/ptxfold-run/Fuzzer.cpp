//===- Fuzzer.cpp - libFuzzer's entry point -------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Parses the input, and if it is a module, briefly runs its first kernel.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace ptxfold;

/// Eight bytes get a buffer. In any other parameter, each byte is 1.
static Launch launchFor(const Function &Kernel) {
  Launch L;
  L.Kernel = Kernel.Name;
  L.Block.X = 32;
  L.SharedBytes = 256;
  L.StepLimit = 20000;
  L.Output = &nulls();
  for (const Parameter &P : Kernel.Parameters)
    L.Arguments.push_back(
        P.Size == 8 ? Argument::buffer(std::vector<uint8_t>(1024))
                    : Argument{false, std::vector<uint8_t>(P.Size, 1)});
  return L;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Module M;
  M.Text.assign(Data, Data + Size);
  if (errorToBool(parseModule(M)))
    return 0;
  auto Kernel = find_if(M.Functions, [](const Function &F) {
    return F.IsKernel && !F.Body.empty();
  });
  // A large variable is legal, and only slows the search.
  if (Kernel == M.Functions.end() ||
      any_of(M.Variables, [](const Variable &V) { return V.Size > 1 << 20; }))
    return 0;
  Launch L = launchFor(*Kernel);
  consumeError(Machine(M, L).run(*Kernel).takeError());
  return 0;
}
