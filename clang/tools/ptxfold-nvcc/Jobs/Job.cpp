//===- Job.cpp - One source file for one architecture ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Jobs/Job.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// These name files, or control diagnostics or the host's side.
static bool isIgnoredWithValue(StringRef Flag) {
  return Flag.ends_with("_file_name") || Flag.starts_with("--diag_") ||
         is_contained({"--orig_src_path_name", "-arch", "-o", "-maxreg",
                       "--error_limit", "--Werror", "-jump-table-density"},
                      Flag);
}

/// These control diagnostics, or only the front end.
static bool isIgnored(StringRef Flag) {
  for (StringRef Prefix :
       {"--c++", "--gnu_version=", "--clang", "--diag_", "-W", "--W",
        "-split-compile", "--split-compile", "-jump-table-density=",
        "--error_limit=", "--unicode_source_kind=UTF-8"})
    if (Flag.starts_with(Prefix))
      return true;
  return is_contained({"--display_error_number",
                       "--no_display_error_number",
                       "--brief_diagnostics",
                       "--promote_warnings",
                       "--no_warnings",
                       "-w",
                       "--allow_managed",
                       "--extended-lambda",
                       "--relaxed_constexpr",
                       "--device-hidden-visibility",
                       "--static-host-stub",
                       "--no-version-ident",
                       "--gen_module_id_file",
                       "--gen_div_approx_ftz",
                       "--partial-link",
                       "--no_exceptions",
                       "-show-src",
                       "-tused",
                       "-m64",
                       "-O1",
                       "-O2",
                       "-O3"},
                      Flag);
}

/// Returns false if \p Flag is not one that the job records.
static bool apply(StringRef Flag, Job &J) {
  const std::tuple<StringRef, bool &, bool> Switches[] = {
      {"--device-c", J.Relocatable, true},
      {"-kernel-params-are-restrict", J.RestrictParameters, true},
      {"-O0", J.Optimize, false},
      {"-g", J.DebugInfo, true},
      {"--debug_mode", J.DebugInfo, true},
      {"-generate-line-info", J.LineInfo, true},
      {"-fast-math", J.FastMath, true},
      {"-ftz=0", J.FlushDenormals, false},
      {"-ftz=1", J.FlushDenormals, true},
      {"-prec_div=0", J.PreciseDivision, false},
      {"-prec_div=1", J.PreciseDivision, true},
      {"-prec_sqrt=0", J.PreciseSquareRoot, false},
      {"-prec_sqrt=1", J.PreciseSquareRoot, true},
      {"-fmad=0", J.FuseMultiplyAdd, false},
      {"-fmad=1", J.FuseMultiplyAdd, true}};
  for (auto [Name, Field, Value] : Switches)
    if (Flag == Name) {
      Field = Value;
      return true;
    }
  return false;
}

std::string nvcc::targetOf(const Arguments &Cicc) {
  return "sm_" + StringRef(valueOf(Cicc, "-arch")).split('_').second.str();
}

std::string nvcc::digest(StringRef Text) {
  return toHex(SHA256::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true)
      .substr(0, 24);
}

/// The directory of the toolkit's headers.
static std::string findHeaders(const Plan &Steps) {
  std::string Flags = Steps.setting("INCLUDES");
  for (StringRef Word : split(Flags, '"'))
    if (Word.consume_front("-I") && sys::fs::exists(Word + "/builtin_types.h"))
      return Word.str();
  return "/usr/include";
}

Expected<Job> Job::read(const Arguments &Cicc, const Plan &Steps,
                        const std::string &Folder) {
  Job J;
  J.Folder = Folder;
  J.Source = valueOf(Cicc, "--orig_src_file_name");
  J.Cicc = Cicc;
  J.Target = targetOf(Cicc);
  J.Libdevice = Steps.setting("NVVMIR_LIBRARY_DIR");
  J.Tools = Steps.setting("_HERE_");
  J.Headers = findHeaders(Steps);
  J.DeviceC = valueOf(Cicc, "--gen_device_file_name");

  for (size_t I = 1; I < Cicc.size(); ++I) {
    StringRef Word = Cicc[I];
    if (Word == "-lto" || Word == "-olto")
      return createStringError("link-time optimization needs nvcc's own IR");
    if (isIgnoredWithValue(Word) && !Word.contains('='))
      ++I;
    else if (!Word.starts_with("-"))
      J.Preprocessed = Word;
    // An unknown flag may change what the C means.
    else if (!apply(Word, J) && !isIgnored(Word))
      return createStringError("the cicc flag '" + Word + "' is not supported");
  }

  if (Error Failure =
          Steps.ptxasCommands(Cicc, J.file("steps")).moveInto(J.Assemble))
    return Failure;
  return J;
}
