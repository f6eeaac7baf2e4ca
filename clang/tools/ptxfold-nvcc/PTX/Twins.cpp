//===- Twins.cpp - Lets the host code launch merged twins -----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTX/Twins.h"
#include "Launcher/Launcher.h"
#include "Source/TextEdits.h"
#include "ToolSupport/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;
using llvm::twins::TwinKind;

Twins nvcc::findTwins(const Interface &Ours, const Interface &Theirs) {
  Twins Found;
  for (const std::string &Kernel : Theirs.kernels())
    if (const TwinKind *Kind =
            llvm::twins::findTwin(Kernel, [&](StringRef Name) {
              return Ours.find(Name) && !Theirs.find(Name);
            }))
      Found[Kernel] = {twinName(Kernel, *Kind), Kind};
  return Found;
}

bool nvcc::canLaunchTwins(const Job &J) {
  std::string Macros = readFileOrEmpty(J.Headers + "/crt/host_runtime.h");
  return StringRef(Macros).contains("__args_arr[__args_idx]") &&
         StringRef(Macros).contains("if (__cudaPopCallConfiguration(");
}

static std::string macroIfMissing(StringRef Twin) {
  return "__ptxfold_lacks_" + digest(Twin);
}

Error nvcc::noteMissingTwins(const Interface &Theirs, const Twins &Made,
                             const std::string &Missing) {
  std::string Lines;
  for (const std::string &Kernel : Theirs.kernels())
    for (const TwinKind &Kind : llvm::twins::TwinKinds)
      if (auto Own = Made.find(Kernel);
          Own == Made.end() || Own->second.Kind != &Kind)
        Lines += "#define " + macroIfMissing(twinName(Kernel, Kind)) + "\n";
  return appendToFile(Missing, Lines);
}

namespace {
/// A use of a macro in the stub.
struct Invocation {
  /// With its semicolon.
  StringRef Text;
  SmallVector<StringRef, 4> Operands;
};
} // namespace

/// \p Start is the macro's name and the opening parenthesis.
static std::vector<Invocation> findInvocations(StringRef Stub,
                                               StringRef Start) {
  std::vector<Invocation> Found;
  for (size_t At = 0; (At = Stub.find(Start, At)) != StringRef::npos;) {
    Invocation Use;
    size_t Begin = std::exchange(At, At + Start.size()), Operand = At;
    for (unsigned Depth = 1; Depth && At != Stub.size(); ++At) {
      Depth += (Stub[At] == '(') - (Stub[At] == ')');
      if (!Depth || (Depth == 1 && Stub[At] == ','))
        Use.Operands.push_back(
            Stub.slice(std::exchange(Operand, At + 1), At).trim());
    }
    Use.Text = Stub.slice(Begin, At + 1);
    if (Use.Text.ends_with(");"))
      Found.push_back(std::move(Use));
  }
  return Found;
}

/// NVIDIA's macro returns if it cannot pop the launch's configuration, which
/// is also what it should do once the twin is launched.
static constexpr char Launch[] = R"(
#ifndef {0}
static __UINT64_TYPE__ __ptxfold_gpus[{1}];
#define __cudaPopCallConfiguration(g, b, m, s)                                 \
  (__cudaPopCallConfiguration(g, b, m, s) != cudaSuccess ||                    \
           __ptxfold_twins::__ptxfold_launch_twin(                             \
               __ptxfold_gpus, {2}, {3}, {4}, {5}, __args_arr, __args_idx, g,  \
               b, m, s)                                                        \
       ? cudaErrorUnknown : cudaSuccess)
#endif
{6}
#undef __cudaPopCallConfiguration
)";

static constexpr char Registration[] = R"({0}
#ifndef {1}
__ptxfold_twins::__ptxfold_register_twin({2}, {3}, "{4}", {5});
#endif
)";

Error nvcc::editStub(const Job &J, const std::string &Stub, const Twins &Made,
                     const std::string &Missing) {
  if (Made.empty())
    return Error::success();
  std::string Text, Launcher;
  if (Error Failure = joinErrors(
          readFile(Stub).moveInto(Text),
          readFile(installedFile("ptxfold/include/__ptxfold_twins.h"))
              .moveInto(Launcher)))
    return Failure;
  // The headers rename the runtime's functions for a default stream per thread.
  bool PerThread = StringRef(readFileOrEmpty(J.Preprocessed))
                       .contains("cudaStreamSynchronize_ptsz");

  StringMap<StringRef> Launches;
  for (const Invocation &Use : findInvocations(Text, "__cudaLaunch("))
    Launches[Use.Operands.front()] = Use.Text;
  TextEdits Edits;
  std::string Kept;
  for (const Invocation &Entry :
       findInvocations(Text, "__cudaRegisterEntry(")) {
    auto Own = Entry.Operands.size() == 4 ? Made.find(Entry.Operands[2].str())
                                          : Made.end();
    if (Own == Made.end())
      continue;
    std::string Kernel = ("((char *)" + Entry.Operands[1] + ")").str();
    StringRef Old = Launches.lookup(Kernel);
    if (Old.empty())
      continue;
    const auto &[Name, Kind] = Own->second;
    Edits.replace(Old, formatv(Launch, macroIfMissing(Name),
                               llvm::twins::MaxTwinGPUs, Kernel, Kind->Copies,
                               Kind->Waves, PerThread, Old));
    Edits.replace(Entry.Text,
                  formatv(Registration, Entry.Text, macroIfMissing(Name),
                          Entry.Operands[0], Kernel, Name, Kind->Copies));
    Kept += "\"" + Name + "\\0\"\n";
  }
  // The flag 3 marks a system header, so the user's warnings do not apply.
  std::string Start = "#if __has_include(\"" + Missing + "\")\n#include \"" +
                      Missing + "\"\n#endif\n# 1 \"<ptxfold>\" 3\n" + Launcher;
  // nvlink drops each kernel that the host's objects do not list here.
  if (J.Relocatable && !Kept.empty())
    Start += "static const char __ptxfold_kept[] "
             "__attribute__((used, section(\".nvHRKE\"))) =\n" +
             Kept + ";\n";
  return writeFile(Stub, Start + Edits.appliedTo(Text));
}
