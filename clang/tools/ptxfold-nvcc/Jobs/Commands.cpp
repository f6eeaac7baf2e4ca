//===- Commands.cpp - The clang and llc commands for a job ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Jobs/Commands.h"
#include "Launcher/Launcher.h"
#include "ToolSupport/Files.h"
#include "Toolkit/Targets.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>
#include <thread>

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static Arguments clangCommand(const Job &J) {
  return {findStock("clang"), "--no-default-config",
          "--target=nvptx64-nvidia-cuda", "-march=" + targetForClang(J.Target),
          // This only lets clang accept every built-in. llc checks the code
          // against the real target and version.
          clangFlagForPTX(NewestClangPTX), "-nogpulib",
          J.Optimize ? "-O3" : "-O0", "-w", "-c", "-emit-llvm"};
}

Arguments nvcc::frontEndCommand(const Job &J) {
  Arguments Words = clangCommand(J);
  append_values(Words, "-std=gnu11", "-fgnu89-inline", "-ffreestanding",
                "-fmath-errno", "-fconvergent-functions",
                "-fbracket-depth=100000",
                J.FuseMultiplyAdd ? "-ffp-contract=fast" : "-ffp-contract=off");
  // nvcc leaves these kinds of undefined behaviour alone, and CUDA programs
  // rely on it.
  append_values(Words, "-fno-strict-aliasing", "-fno-finite-loops",
                "-fno-strict-float-cast-overflow", "-Xclang",
                "-no-enable-noundef-analysis");
  // Each error must name its line of the C.
  append_values(Words, "-ferror-limit=0", "-fno-caret-diagnostics", "-Xclang",
                "-fno-diagnostics-use-presumed-location");
  append_values(Words, "-isystem", installedFile("ptxfold/nvcc"), "-isystem",
                installedFile("ptxfold/include"), "-idirafter", J.Headers,
                "-D__CUDA_ARCH__=" + utostr(10 * architectureOf(J.Target)));
  append_values(Words, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                J.Libdevice + "/libdevice.10.bc", "-Xclang",
                "-disable-llvm-passes");
  if (J.FlushDenormals)
    append_values(Words, "-Xclang", "-fdenormal-fp-math-f32=preserve-sign");
  if (J.FastMath)
    Words.emplace_back("-D__PTXFOLD_FAST_MATH__");
  // The columns are those of the C, and not of the source.
  if (J.DebugInfo || J.LineInfo)
    append_values(Words, J.DebugInfo ? "-g" : "-gline-directives-only",
                  "-gno-column-info");
  return Words;
}

/// The options of LLVM that both the optimizer and llc read.
static Arguments numericOptions(const Job &J) {
  Arguments Options = {"-nvvm-reflect-add=__CUDA_PREC_SQRT=" +
                       utostr(J.PreciseSquareRoot)};
  if (!J.PreciseSquareRoot)
    Options.push_back("-nvptx-prec-sqrtf32=0");
  if (!J.PreciseDivision)
    Options.push_back("-nvptx-prec-divf32=" + utostr(!J.FastMath));
  if (!J.FuseMultiplyAdd)
    Options.push_back("-nvptx-fma-level=0");
  return Options;
}

Arguments nvcc::optimizerCommand(const Job &J) {
  Arguments Words = clangCommand(J);
  Words.push_back("-fplugin=" + library());
  for (const std::string &Option : numericOptions(J))
    append_range(Words, Arguments{"-mllvm", Option});
  return Words;
}

Arguments nvcc::backEndCommand(const Job &J, unsigned PTXVersion) {
  Arguments Words = {findStock("llc"),
                     "-load",
                     library(),
                     "-mcpu=" + J.Target,
                     "-ptxfold-ptx-version=" + utostr(PTXVersion),
                     J.Optimize ? "-O3" : "-O0"};
  if (J.FuseMultiplyAdd)
    Words.push_back("-fp-contract=fast");
  if (J.MakesTwins)
    append_values(Words, "-ptxfold-twins", "-pass-remarks=ptxfold-twins",
                  "-pass-remarks-missed=ptxfold-twins");
  append_range(Words, numericOptions(J));
  return Words;
}

/// The job's cicc command, but with other files and no optimization.
static Arguments ciccCommand(const Job &J, const std::string &Input,
                             const std::string &Output) {
  Arguments Words = {J.Cicc[0], "-O0", "-w"};
  for (auto [Before, Word] : zip(J.Cicc, drop_begin(J.Cicc))) {
    if (Before == "--gen_device_file_name")
      Words.push_back(Output);
    else if (is_contained({"-o", "--gen_c_file_name", "--stub_file_name"},
                          Before))
      Words.push_back(Output + Before);
    else if (Word == J.Preprocessed)
      Words.push_back(Input);
    // The first run has written the identifier that internal names include.
    else if (!is_contained(
                 {"--gen_module_id_file", "-O0", "-O1", "-O2", "-O3", "-w"},
                 Word))
      Words.push_back(Word);
  }
  return Words;
}

std::optional<std::string> nvcc::askCicc(const Job &J, const char *Name,
                                         StringRef Source, Extent Wanted) {
  std::string Input = J.file(Name) + ".ii", Output = J.file(Name) + ".gpu";
  if (errorToBool(writeFile(Input, Source)))
    return std::nullopt;
  Process Cicc = Process::start(ciccCommand(J, Input, Output), Output + ".log");
  if (Wanted == Extent::Whole)
    return Cicc.wait().status() ? std::nullopt
                                : expectedToOptional(readFile(Output));

  // This line comes between the declarations and the definitions.
  constexpr StringLiteral End = "\n#include \"common_functions.h\"";
  while (Cicc.isRunning()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (StringRef(readFileOrEmpty(Output)).contains(End))
      kill(Cicc.id(), SIGKILL);
  }
  Cicc.wait();
  std::string Text = readFileOrEmpty(Output);
  if (!StringRef(Text).contains(End))
    return std::nullopt;
  return StringRef(Text).split(End).first.str();
}

Error nvcc::runTool(Arguments Words, const Arguments &Inputs,
                    const std::string &Output) {
  append_range(Words, Inputs);
  append_values(Words, "-o", Output);
  if (Error Failure = writeFile(Output + ".command", join(Words, "\n") + "\n"))
    return Failure;
  return capture(Words, Output + ".log").takeError();
}

std::string nvcc::logOf(const std::string &Output) {
  return readFileOrEmpty(Output + ".log");
}
