//===- Commands.cpp - The clang and llc commands for a job ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc compiles the host's side, so the source must mean to clang what it means
// to nvcc. A program may choose a layout by testing __NVCC__, __GNUC__,
// __clang__ or __AVX2__. Once clang has read its own CUDA headers, it is
// therefore given the macros of nvcc and the host compiler in place of its own.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

static bool startsWithAny(StringRef Text, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Text.starts_with(P); });
}

/// clang knows no family targets. The architecture's target has all of their
/// instructions, and llc then checks the code against the real one.
static std::string clangTarget(const Job &J) {
  std::string Target = J.Target;
  if (Target.back() == 'f')
    Target.back() = 'a';
  return Target;
}

namespace {
/// The parts of the host compiler's preprocessing command.
struct HostFlags {
  /// What clang must be given too.
  Arguments Shared;
  /// The -include and -imacros flags.
  Arguments Includes;
  /// The command without those.
  Arguments Rest;
};
} // namespace

static Expected<HostFlags> splitHostFlags(const Arguments &Preprocess) {
  HostFlags Flags;
  for (size_t I = 0; I < Preprocess.size(); ++I) {
    StringRef Flag = Preprocess[I];
    Arguments Words = {Flag.str()};
    if (I + 1 < Preprocess.size() &&
        is_contained({"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter",
                      "-include", "-imacros", "--sysroot", "-isysroot", "-MF",
                      "-MT", "-MQ"},
                     Flag))
      Words.push_back(Preprocess[++I]);

    if (startsWithAny(Flag, {"-fshort-", "-fpack-struct", "-funsigned-",
                             "-mms-bitfields", "-mlong-double-"}))
      return createStringError("the host flag '" + Flag + "' changes layouts");
    // The dependency file is nvcc's to write.
    if (startsWithAny(Flag, {"-M", "-Wp,-M"}))
      continue;
    if (startsWithAny(Flag, {"-include", "-imacros"})) {
      append_range(Flags.Includes, Words);
      continue;
    }
    append_range(Flags.Rest, Words);
    // clang's own CUDA headers must not take it for nvcc.
    if (startsWithAny(Flag, {"-D__CUDACC", "-D__NVCC", "-D__CUDA_ARCH__"}))
      continue;
    if (startsWithAny(Flag, {"-D", "-U", "-I", "-isystem", "-iquote",
                             "-idirafter", "--sysroot", "-isysroot", "-Wp,-D",
                             "-Wp,-U", "-fno-exceptions", "-fno-rtti",
                             "-ffile-prefix-map=", "-fmacro-prefix-map="}))
      append_range(Flags.Shared, Words);
  }
  return Flags;
}

/// Makes a header from the host compiler's lists of its macros and of the
/// headers that the source includes.
static std::string macroHeader(StringRef Listing, StringRef Headers) {
  std::string Text = "#pragma clang system_header\n";
  for (StringRef Name : {"__clang__",
                         "__clang_major__",
                         "__clang_minor__",
                         "__clang_patchlevel__",
                         "__clang_version__",
                         "__llvm__",
                         "__CUDA__",
                         "__NVPTX__",
                         "__PTX__",
                         "__CLANG_RDC__",
                         "__GNUC__",
                         "__GNUC_MINOR__",
                         "__GNUC_PATCHLEVEL__",
                         "__GNUG__",
                         "__VERSION__",
                         "__OPTIMIZE__",
                         "__NO_INLINE__",
                         "__PIC__",
                         "__pic__",
                         "__PIE__",
                         "__pie__",
                         "__STRICT_ANSI__"})
    Text += "#undef " + Name.str() + "\n";
  // clang's headers include cuda.h, and nvcc's do not.
  if (!Headers.contains("/cuda.h ") && !Headers.contains("/cuda.h\n"))
    Text += "#undef CUDA_VERSION\n";

  for (StringRef Line : split(Listing, '\n')) {
    StringRef Rest = Line;
    if (!Rest.consume_front("#define "))
      continue;
    StringRef Name =
        Rest.take_until([](char C) { return C == ' ' || C == '('; });
    // These promise types and language features that clang may not have.
    if (!startsWithAny(Name, {"__cpp_", "__FLT", "__BFLT", "__DEC", "__STDCPP_",
                              "__SIZEOF_FLOAT", "__SEG_"}))
      Text += ("#ifndef " + Name + "\n" + Line + "\n#endif\n").str();
  }
  return Text;
}

/// Flags that find the host compiler's C++ library and its own headers, such as
/// omp.h, from the search path that it prints.
static Arguments hostIncludeFlags(StringRef Listing) {
  Arguments Flags;
  StringRef Path = Listing.split("#include <...> search starts here:\n")
                       .second.split("End of search list.")
                       .first;
  for (StringRef Line : split(Path, '\n')) {
    std::string Folder = Line.trim().str();
    if (Line.contains("/c++/"))
      append_range(Flags, Arguments{"-stdlib++-isystem", Folder});
    else if (Line.contains("/lib/gcc/"))
      append_range(Flags, Arguments{"-idirafter", Folder});
  }
  return Flags;
}

static Arguments languageFlags(const Job &J) {
  Arguments Flags = {
      "-std=gnu" + J.Standard.substr(1), J.Optimize ? "-O3" : "-O0",
      // nvcc leaves these kinds of undefined behaviour alone, and CUDA programs
      // rely on it.
      "-fno-strict-aliasing", "-fno-strict-return", "-fno-finite-loops",
      "-fno-strict-float-cast-overflow", "-fcheck-new", "-Xclang",
      "-no-enable-noundef-analysis",
      // nvcc mangles template parameters as clang did before version 18.
      "-fclang-abi-compat=17",
      // nvcc has already diagnosed the source, and is more lenient.
      "-w", "-Wno-everything", "-fgpu-defer-diag", "-ferror-limit=1",
      J.FuseMultiplyAdd ? "-ffp-contract=fast" : "-ffp-contract=off"};
  if (J.Relocatable)
    append_range(Flags, Arguments{"-fgpu-rdc", "-cuid=ptxfold"});
  if (J.FlushDenormals)
    Flags.push_back("-fgpu-flush-denormals-to-zero");
  if (J.FastMath)
    append_range(Flags, Arguments{"-fgpu-approx-transcendentals",
                                  "-D__PTXFOLD_FAST_MATH__"});
  // Only debug information names the captures of a lambda.
  if (J.DebugInfo || J.ExtendedLambdas)
    append_range(Flags, Arguments{"-g", "-fstandalone-debug",
                                  "--cuda-noopt-device-debug"});
  else if (J.LineInfo)
    Flags.push_back("-gline-directives-only");
  return Flags;
}

Expected<Arguments> nvcc::frontEndCommand(const Job &J) {
  Expected<HostFlags> Host = splitHostFlags(J.Steps.Preprocess);
  if (!Host)
    return Host.takeError();
  Arguments ListHeaders = Host->Rest;
  append_range(ListHeaders, Host->Includes);
  append_range(ListHeaders, Arguments{"-M", J.Source});
  append_range(Host->Rest,
               Arguments{"-v", "-dM", "/dev/null", "-o", J.file("macros")});
  Expected<std::string> SearchPath = capture(Host->Rest, J.file("host.log"));
  if (!SearchPath)
    return SearchPath.takeError();
  Expected<std::string> Macros = readFile(J.file("macros"));
  if (!Macros)
    return Macros.takeError();
  Expected<std::string> Headers = capture(ListHeaders, J.file("headers"));
  if (!Headers)
    return Headers.takeError();
  if (Error Failure =
          writeFile(J.file("macros.h"), macroHeader(*Macros, *Headers)))
    return Failure;

  Arguments Words = {
      findStock("clang++"), "--cuda-device-only",
      "--cuda-gpu-arch=" + clangTarget(J), "--cuda-path=" + J.Toolkit,
      "--no-cuda-version-check", "-isystem", installedFile("ptxfold/nvcc"),
      "-isystem", installedFile("ptxfold/include"),
      // nvcc searches its own headers before the user's -isystem.
      "-isystem", J.Toolkit + "/include", "-include", J.file("macros.h")};
  if (clangTarget(J) != J.Target)
    Words.push_back("-D__PTXFOLD_FAMILY_" + J.Target.substr(3, 3) + "0=1");
  // clang asks for the newest PTX that it knows, which is too old for these.
  if (startsWithAny(J.Target, {"sm_88", "sm_110"}))
    Words.push_back("--cuda-feature=+ptx90");
  for (const Arguments &More :
       {languageFlags(J), Host->Shared, Host->Includes,
        hostIncludeFlags(*SearchPath),
        Arguments{"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-x",
                  "cuda", J.Source}})
    append_range(Words, More);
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
  Arguments Words = {findStock("clang"),
                     "-fplugin=" + library(),
                     "--target=nvptx64-nvidia-cuda",
                     "-march=" + clangTarget(J),
                     "--cuda-path=" + J.Toolkit,
                     J.Optimize ? "-O3" : "-O0",
                     "-w",
                     "-c",
                     "-emit-llvm"};
  if (startsWithAny(J.Target, {"sm_88", "sm_110"}))
    Words.push_back("--cuda-feature=+ptx90");
  for (const std::string &Option : numericOptions(J))
    append_range(Words, Arguments{"-mllvm", Option});
  return Words;
}

Arguments nvcc::backEndCommand(const Job &J, StringRef PTXVersion) {
  auto [Major, Minor] = PTXVersion.split('.');
  Arguments Words = {findStock("llc"),
                     "-load",
                     library(),
                     "-mcpu=" + J.Target,
                     ("-mattr=+ptx" + Major + Minor).str(),
                     J.Optimize ? "-O3" : "-O0"};
  if (J.FuseMultiplyAdd)
    Words.push_back("-fp-contract=fast");
  append_range(Words, numericOptions(J));
  return Words;
}
