//===- Measure.cpp - What --ptxfold-measure adds to an object -------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A symbol's description is the union of what it does in the two builds.
//
//===----------------------------------------------------------------------===//

#include "PTX/Measure.h"
#include "Launcher/Launcher.h"
#include "PTX/Assembler.h"
#include "PTX/Twins.h"
#include "ToolSupport/Files.h"
#include "Watch/Symbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

std::string nvcc::markerName(const Job &J, StringRef Theirs) {
  std::string Identity = J.Source + Theirs.str();
  for (const Arguments &Words : J.Assemble)
    Identity += join(Words, " ");
  Identity += J.MakesTwins ? " twins" : "";
  for (const auto &[Kernel, Build] : J.Chosen)
    Identity += " " + Kernel + " " + nameOf(Build).str();
  return "__ptxfold_unit_" + digest(Identity);
}

std::string nvcc::defineMarker(const Job &J) {
  return J.Marker.empty() ? "" : ".weak .global .b8 " + J.Marker + ";\n";
}

namespace {
struct Description {
  std::set<std::string> Uses, Floats;
  /// Why a kernel that reaches this symbol cannot be replayed.
  std::string Obstacle;
};
} // namespace

static void describeInstruction(StringRef Word, Description &D) {
  auto [Opcode, Modifiers] = Word.split('.');
  if (Modifiers.empty() ||
      is_contained({"", "ld", "st", "mov", "selp"}, Opcode))
    return;
  if (is_contained({"tex", "tld4", "txq", "suld", "sust", "sured", "suq"},
                   Opcode))
    D.Obstacle = "it uses textures or surfaces";
  for (StringRef Modifier : split(Modifiers, '.')) {
    if (Modifier == "tensor")
      D.Obstacle = "it uses tensor maps";
    Modifier.consume_back("x2");
    if (is_contained({"f16", "bf16", "f32", "f64"}, Modifier))
      D.Floats.insert(Modifier.str());
  }
}

static void describe(const Interface &Module, StringRef Name, const Symbol &S,
                     Description &D) {
  if (S.Managed)
    D.Obstacle = UsesManagedMemory;
  if (S.Linkage == Symbol::Extern && (Name == "malloc" || Name == "free"))
    D.Obstacle = "it uses the device's heap";
  if (S.Linkage == Symbol::Extern && Name.starts_with("__cudaCDP"))
    D.Obstacle = "it uses the device runtime";

  D.Uses.insert(S.Uses.begin(), S.Uses.end());
  D.Uses.erase(Name.str());
  forEachToken(S.Text, [&](StringRef Word) { describeInstruction(Word, D); });
  // A code address means nothing in another build.
  if (S.CallsIndirectly || any_of(S.Addresses, [&](StringRef Used) {
        return Module.find(Used)->Kind != Symbol::Variable;
      }))
    D.Obstacle = "it uses function pointers or virtual functions";
}

/// Whether the variable holds the program's state, and not the compiler's
/// constants, whose names may mean something else in the other build. The
/// prefixes are those of a function's static variables and their guards.
static bool isSaved(StringRef Name, const Symbol &S) {
  return isHostVariable(Name, S) ||
         (S.Space == ".global" && S.Linkage != Symbol::Extern &&
          (Name.starts_with("_ZZ") || Name.starts_with("_ZG")));
}

static json::Object describeSymbols(ArrayRef<Interface> Builds) {
  json::Object Symbols;
  std::map<std::string, Description> Found;
  for (const Interface &Module : Builds)
    for (const auto &[Name, S] : Module.Symbols) {
      Description &D = Found[Name];
      describe(Module, Name, S, D);
      json::Object Values{{"uses", json::Array(D.Uses)},
                          {"floats", json::Array(D.Floats)},
                          {"obstacle", D.Obstacle},
                          {"saved", isSaved(Name, S)}};
      Symbols[Name] = std::move(Values);
    }
  return Symbols;
}

/// Adds what the tools need to launch each kernel, and to choose its build.
static void describeKernels(const Job &J, const Interface &Ours,
                            const Interface &Theirs,
                            const std::map<std::string, Refusal> &Kept,
                            json::Object &Symbols) {
  Twins Made = findTwins(Ours, Theirs);
  for (const std::string &Kernel : Theirs.kernels()) {
    json::Object &Values = *Symbols.getObject(Kernel);
    Values["parameters"] = json::Array(Theirs.find(Kernel)->ParameterSizes);
    if (auto Own = Made.find(Kernel); Own != Made.end()) {
      Values["twin"] = Own->second.Name;
      Values["copies"] = Own->second.Kind->Copies;
    }
    auto Chosen = J.Chosen.find(Kernel);
    if (Chosen != J.Chosen.end())
      Values["chosen"] = nameOf(Chosen->second);
    if (!Kept.count(Kernel) ||
        (Chosen != J.Chosen.end() && Chosen->second == Winner::Nvcc)) {
      Values["checksum"] = kernelChecksum(Theirs, Kernel);
      Values["target"] = J.Target;
    }
  }
}

static bool callsDeviceRuntime(const Interface &Module) {
  return any_of(Module.Symbols, [](const auto &Entry) {
    return Entry.second.Linkage == Symbol::Extern &&
           StringRef(Entry.first).ltrim('_').starts_with("cuda");
  });
}

static std::string stringLiteral(StringRef Text) {
  std::string Literal = "\"";
  raw_string_ostream(Literal).write_escaped(Text);
  return Literal + "\"";
}

namespace {
struct Build {
  Interface Module;
  /// In Base64.
  std::string Fatbin;
};
} // namespace

static Expected<Build> readBuild(const Job &J, const char *Name,
                                 const std::string &Cache) {
  std::string PTX, Fatbin;
  if (Error Failure = readFile(J.file(Name)).moveInto(PTX))
    return Failure;
  if (Error Failure = makeFatbin(J, J.file(Name), Cache).moveInto(Fatbin))
    return Failure;
  Build Result{Interface::parse(PTX), encodeBase64(Fatbin)};
  Result.Module.Symbols.erase(J.Marker);
  return Result;
}

static std::string embed(const Job &J, const Build &Ours, const Build &Theirs,
                         json::Object Symbols) {
  json::Object Unit{{"relocatable", J.Relocatable},
                    {"symbols", std::move(Symbols)}};
  if (callsDeviceRuntime(Ours.Module) || callsDeviceRuntime(Theirs.Module))
    Unit["device_runtime"] = true;
  Arguments Literals = {
      stringLiteral(J.Marker),
      stringLiteral(formatv("{0}", json::Value(std::move(Unit))).str()),
      stringLiteral(Ours.Fatbin), stringLiteral(Theirs.Fatbin)};

  // A command may name a file twice.
  return "#ifndef " + J.Marker + "\n#define " + J.Marker +
         "\n# 1 \"<ptxfold>\" 3\nnamespace ptxfold_probe {\n"
         "static const Interface *probe();\n"
         "__attribute__((constructor)) static void add" +
         J.Marker + "() {\nif (probe()) probe()->AddUnit(" +
         join(Literals, ",\n") + ");\n}}\n#endif\n";
}

Expected<std::string>
nvcc::embedBuilds(const Job &J, const std::map<std::string, Refusal> &Kept,
                  const std::string &Cache) {
  Build Ours, Theirs;
  if (Error Failure = readBuild(J, "ours.ptx", Cache).moveInto(Ours))
    return Failure;
  if (Error Failure = readBuild(J, "theirs.ptx", Cache).moveInto(Theirs))
    return Failure;
  json::Object Symbols = describeSymbols({Ours.Module, Theirs.Module});
  describeKernels(J, Ours.Module, Theirs.Module, Kept, Symbols);
  return embed(J, Ours, Theirs, std::move(Symbols));
}

Expected<std::string> nvcc::embedTheirs(const Job &J,
                                        const std::string &Cache) {
  Expected<Build> Theirs = readBuild(J, "theirs.ptx", Cache);
  if (!Theirs)
    return Theirs.takeError();
  return embed(J, *Theirs, *Theirs, describeSymbols(Theirs->Module));
}

Error nvcc::addHooks(const std::string &Path) {
  std::string Interface, Code, Hooks, Renaming;
  for (const auto &[File, Text] :
       {std::pair(installedFile("ptxfold/nvcc/__ptxfold_probe.h"), &Interface),
        {Path, &Code},
        {installedFile("ptxfold/nvcc/__ptxfold_nvcc_hooks.h"), &Hooks}})
    if (Error Failure = readFile(File).moveInto(*Text))
      return Failure;
  for (StringRef Name :
       {"cudaLaunchKernel", "cudaLaunchKernel_ptsz", "__cudaLaunchKernel",
        "__cudaLaunchKernel_ptsz", "cudaLaunchCooperativeKernel",
        "cudaLaunchCooperativeKernel_ptsz", "cudaLaunchKernelExC",
        "cudaLaunchKernelExC_ptsz", "cudaGetKernel", "__cudaGetKernel",
        "__cudaRegisterFunction"})
    Renaming += formatv("#pragma redefine_extname {0} __ptxfold_{0}\n", Name);
  // The flag 3 marks a system header, so the user's warnings do not apply. The
  // first line names the source file in the object.
  constexpr char Quiet[] = "\n# 1 \"<ptxfold>\" 3\n";
  std::string First = StringRef(Code).split('\n').first.str();
  return writeFile(Path,
                   First + Quiet + Renaming + Interface + Code + Quiet + Hooks);
}
