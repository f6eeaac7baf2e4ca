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
#include "llvm/Support/GlobPattern.h"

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
static unsigned long long __ptxfold_gpus[{1}];
#define __cudaPopCallConfiguration(...)                                        \
  (__cudaPopCallConfiguration(__VA_ARGS__) != cudaSuccess ||                   \
           __ptxfold_launch_twin(__ptxfold_gpus, {2}, {2} + {3}, {4}, {5},     \
                                 __args_arr, __args_idx, __VA_ARGS__)          \
       ? cudaErrorUnknown : cudaSuccess)
#endif
{6}
#undef __cudaPopCallConfiguration
)";

static constexpr char Registration[] = R"({0}
#ifndef {1}
__cudaRegisterFunction({2}, {3} + {4}, const_cast<char *>("{5}"), "{5}", -1,
                       0, 0, 0, 0, 0);
#endif
)";

/// The text of __ptxfold_twins.h, with the macros that CUDA's headers had.
static Expected<std::string> launcherFor(const Job &J) {
  Expected<std::string> Header =
      readFile(installedFile("ptxfold/include/__ptxfold_twins.h"));
  // The first mention is the declaration, since nvcc includes that first.
  std::string Source = readFileOrEmpty(J.Preprocessed);
  if (!Header || !StringRef(Source)
                      .split("cudaStreamIsCapturing")
                      .second.starts_with("_ptsz"))
    return Header;
  return "#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM\n"
         "#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n#endif\n"
         "#define cudaStreamIsCapturing cudaStreamIsCapturing_ptsz\n" +
         *Header;
}

/// nvlink drops each kernel that no host object names in a special section.
/// Returns C++ that names the twins of the kernels that this file's does.
static std::string keepInLink(StringRef Stub, const Twins &Made) {
  Stub.consume_back(".stub.c");
  std::string Host = readFileOrEmpty(Stub.str() + ".cpp"), Names;
  // A comment precedes the bytes of each pattern.
  SmallVector<GlobPattern, 0> Patterns;
  for (StringRef Line : split(StringRef(Host).split("\".nvHRK").second, '\n'))
    if (Line.consume_front("/* ") && Line.consume_back(" */"))
      if (auto Pattern = expectedToOptional(GlobPattern::create(Line)))
        Patterns.push_back(std::move(*Pattern));
  for (const auto &[Kernel, Own] : Made)
    for (const GlobPattern &Pattern : Patterns)
      if (Pattern.match(Kernel)) {
        Names += "\"" + Own.Name + "\\0\"\n";
        break;
      }
  return Names.empty() ? ""
                       : "static const char __ptxfold_kept[] "
                         "__attribute__((used, section(\".nvHRKE\"))) =\n" +
                             Names + ";\n";
}

Error nvcc::editStub(const Job &J, const std::string &Stub, const Twins &Made,
                     const std::string &Missing) {
  if (Made.empty())
    return Error::success();
  std::string Text, Launcher;
  if (Error Failure = joinErrors(readFile(Stub).moveInto(Text),
                                 launcherFor(J).moveInto(Launcher)))
    return Failure;

  StringMap<StringRef> Launches;
  for (const Invocation &Use : findInvocations(Text, "__cudaLaunch("))
    Launches[Use.Operands.front()] = Use.Text;
  TextEdits Edits;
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
    Edits.replace(Old, formatv(Launch, macroIfMissing(Name), twins::MaxTwinGPUs,
                               Kernel, Kind->keyOffset(), Kind->Copies,
                               Kind->Waves, Old));
    Edits.replace(Entry.Text,
                  formatv(Registration, Entry.Text, macroIfMissing(Name),
                          Entry.Operands[0], Kernel, Kind->keyOffset(), Name));
  }
  // The flag 3 marks a system header, so the user's warnings do not apply.
  return writeFile(Stub, "#if __has_include(\"" + Missing + "\")\n#include \"" +
                             Missing + "\"\n#endif\n# 1 \"<ptxfold>\" 3\n" +
                             Launcher +
                             (J.Relocatable ? keepInLink(Stub, Made) : "") +
                             Edits.appliedTo(Text));
}
