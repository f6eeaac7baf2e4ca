//===- Main.cpp - The ptxfold-run command ---------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a launch from the command line, runs it, and writes the buffers back.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/FloatFormats.h"
#include "Interpreter/GPU.h"
#include "ToolSupport/OutOfMemory.h"
#include "ToolSupport/StagedFile.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"
#include <deque>

using namespace llvm;
using namespace ptxfold;

static constexpr const char *Overview = R"(Runs a PTX kernel on the CPU or a GPU

  Each ARG is one of the kernel's arguments:
    TYPE:VALUE  a scalar, such as i32:-5, u64:0xff or f32:1.5. The types are
                i8 to i64, u8 to u64, f16, bf16, f32 and f64
    bytes:HEX   a structure or vector passed by value, lowest address first
    buf:PATH    the address of a global buffer that holds the file's bytes.
                The file is written back if the run succeeds
)";

static cl::OptionCategory Category("Options");
static cl::opt<std::string> InputPath(cl::Positional, cl::Required,
                                      cl::desc("FILE.ptx"), cl::cat(Category));
static cl::list<std::string> ArgumentTexts(cl::Positional, cl::desc("ARG..."),
                                           cl::cat(Category));
static cl::opt<std::string> KernelName("kernel", cl::Required,
                                       cl::desc("The kernel to launch"),
                                       cl::value_desc("NAME"),
                                       cl::cat(Category));
static cl::opt<std::string> GridText("grid", cl::init("1"),
                                     cl::desc("Blocks in the grid (default 1)"),
                                     cl::value_desc("X[,Y,Z]"),
                                     cl::cat(Category));
static cl::opt<std::string>
    BlockText("block", cl::init("1"),
              cl::desc("Threads in a block (default 1)"),
              cl::value_desc("X[,Y,Z]"), cl::cat(Category));
static cl::opt<unsigned>
    SharedBytes("shared", cl::desc("Dynamic shared memory per block"),
                cl::value_desc("BYTES"), cl::cat(Category));
static cl::opt<uint64_t> StepLimit(
    "step-limit", cl::init(Launch::DefaultStepLimit),
    cl::desc("Stop after this many instructions (default 2000000000)"),
    cl::value_desc("N"), cl::cat(Category));
static cl::opt<bool> UseGPU("gpu", cl::desc("Run through the CUDA driver"),
                            cl::cat(Category));
static cl::opt<bool>
    Time("time", cl::desc("With --gpu, print the median time of a launch"),
         cl::cat(Category));

static constexpr unsigned TimedLaunches = 21;

static void setActivity(const Twine &Activity) {
  reportOutOfMemory("ptxfold-run", Activity);
}

static Expected<Dim3> parseDimensions(const cl::opt<std::string> &Option) {
  SmallVector<StringRef, 3> Parts;
  StringRef(Option).split(Parts, ',');
  Dim3 Result;
  bool IsValid = Parts.size() <= 3;
  for (auto [Part, Extent] :
       zip(Parts, std::array{&Result.X, &Result.Y, &Result.Z}))
    IsValid &= to_integer(Part, *Extent, 10);
  if (IsValid)
    return Result;
  return createStringError("--" + Option.ArgStr +
                           " takes X, X,Y or X,Y,Z, not '" + Option.getValue() +
                           "'");
}

/// An `i` type takes both signed and unsigned values, as in LLVM IR.
static std::optional<uint64_t> parseScalar(StringRef Text, Type Ty) {
  if (Ty.isFloat()) {
    APFloat Value(semanticsOf(Ty));
    auto Status = expectedToOptional(
        Value.convertFromString(Text, RoundingMode::NearestTiesToEven));
    if (!Status || (*Status & APFloat::opOverflow))
      return std::nullopt;
    return Value.bitcastToAPInt().getZExtValue();
  }
  bool IsNegative = Ty.isSigned() && Text.consume_front("-");
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t Magnitude;
  if (!to_integer(Text, Magnitude, Radix) ||
      Magnitude > (IsNegative ? Ty.signBit() : Ty.mask()))
    return std::nullopt;
  return IsNegative ? -Magnitude : Magnitude;
}

static Expected<Argument> readBuffer(StringRef Path) {
  setActivity("reading the buffer '" + Path + "'");
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return createFileError(Path, Code);
  if (!sys::fs::is_regular_file(Status))
    return createStringError("'" + Path + "': a buffer must be a regular file");
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Path, File.getError());
  return Argument::buffer(arrayRefFromStringRef((*File)->getBuffer()));
}

static Expected<Argument> parseArgument(StringRef Text) {
  auto [Kind, Value] = Text.split(':');
  if (Kind == "buf")
    return readBuffer(Value);
  if (std::string Bytes; Kind == "bytes") {
    if (Value.size() % 2 || !tryGetFromHex(Value, Bytes))
      return createStringError("'" + Text + "': expected pairs of hex digits");
    return Argument{false, {Bytes.begin(), Bytes.end()}};
  }
  std::optional<Type> Ty = Type::fromName(
      Kind.starts_with("i") ? "s" + Kind.substr(1).str() : Kind.str());
  if (!Ty || Ty->Lanes != 1 || Ty->Bits < 8 || Ty->Bits > 64 ||
      Ty->Kind > Type::BFloat)
    return createStringError("'" + Text +
                             "' is no argument such as i32:5, f32:1.5 or "
                             "buf:PATH; see --help");
  std::optional<uint64_t> Bits = parseScalar(Value, *Ty);
  if (!Bits)
    return createStringError("'" + Value + "' is not a value of type " + Kind);
  Argument Result = Argument::scalar(*Bits);
  Result.Bytes.resize(Ty->bytes());
  return Result;
}

static std::optional<StringRef> bufferPath(StringRef Text) {
  return Text.consume_front("buf:") ? std::optional(Text) : std::nullopt;
}

/// Two buffers from one file would each overwrite the other's results.
static Error checkBuffersAreDistinct() {
  SmallVector<StringRef> Seen;
  for (StringRef Text : ArgumentTexts) {
    std::optional<StringRef> Path = bufferPath(Text);
    if (!Path)
      continue;
    if (any_of(Seen,
               [&](StringRef S) { return sys::fs::equivalent(S, *Path); }))
      return createStringError("'" + *Path + "' is given as two buffers");
    Seen.push_back(*Path);
  }
  return Error::success();
}

static Error parseLaunch(Launch &L) {
  if (Time && !UseGPU)
    return createStringError("--time needs --gpu");
  if (UseGPU && (AreStatisticsEnabled() || StepLimit.getNumOccurrences()))
    return createStringError("--stats and --step-limit do not work with --gpu");
  L.Kernel = KernelName;
  L.SharedBytes = SharedBytes;
  L.StepLimit = StepLimit;
  L.Output = &outs();
  if (Error E = parseDimensions(GridText).moveInto(L.Grid))
    return E;
  if (Error E = parseDimensions(BlockText).moveInto(L.Block))
    return E;
  for (StringRef Text : ArgumentTexts)
    if (Error E = parseArgument(Text).moveInto(L.Arguments.emplace_back()))
      return E;
  return checkBuffersAreDistinct();
}

static std::error_code stage(StringRef Path, ArrayRef<uint8_t> Bytes,
                             std::deque<StagedFile> &Files) {
  SmallString<128> Target;
  if (std::error_code Code = sys::fs::real_path(Path, Target))
    return Code;
  if (std::error_code Code =
          sys::fs::access(Target, sys::fs::AccessMode::Write))
    return Code;
  return Files.emplace_back(Target).write(toStringRef(Bytes));
}

/// No file is replaced until the new contents of all have been written.
static Error writeBuffersBack(const Launch &L) {
  std::deque<StagedFile> Files;
  for (auto [Text, Arg] : zip(ArgumentTexts, L.Arguments)) {
    std::optional<StringRef> Path = bufferPath(Text);
    if (!Path)
      continue;
    // An input that the kernel only reads may be a read-only file.
    auto Old = MemoryBuffer::getFile(*Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
    if (Old && (*Old)->getBuffer() == toStringRef(Arg.Bytes))
      continue;
    if (std::error_code Code = stage(*Path, Arg.Bytes, Files))
      return createFileError(*Path, Code);
  }
  for (StagedFile &File : Files)
    if (std::error_code Code = File.commit())
      return createFileError(File.path(), Code);
  return Error::success();
}

static Error launchOnGPU(const Program &P, StringRef PTX, Launch &L) {
  if (Error E = P.check(L))
    return E;
  Expected<GPUReport> Report = runOnGPU(PTX, L, Time ? TimedLaunches : 0);
  if (!Report)
    return Report.takeError();
  if (Time) {
    outs() << format("time: %.6f ms", Report->Milliseconds.front())
           << " (median of " << TimedLaunches << " launches on "
           << Report->Device << ")\n";
  }
  return Error::success();
}

static Error interpret(const Program &P, Launch &L) {
  Expected<Statistics> Counts = P.run(L);
  if (!Counts)
    return Counts.takeError();
  if (AreStatisticsEnabled())
    outs() << "instructions: " << Counts->Instructions << '\n';
  return Error::success();
}

static Error run() {
  Launch L;
  if (Error E = parseLaunch(L))
    return E;
  setActivity("reading '" + InputPath + "'");
  auto File = MemoryBuffer::getFileOrSTDIN(InputPath);
  if (!File)
    return createFileError(InputPath, File.getError());
  // nvcc's PTX, taken from a fat binary, ends with a null.
  StringRef PTX = (*File)->getBuffer().rtrim('\0');
  Expected<Program> P = Program::parse(
      PTX, InputPath == "-" ? StringRef("<stdin>") : StringRef(InputPath));
  if (!P)
    return P.takeError();
  setActivity("running the kernel '" + KernelName + "'");
  if (Error E = UseGPU ? launchOnGPU(*P, PTX, L) : interpret(*P, L))
    return E;
  // A run whose output was lost has failed, so it must change no file.
  outs().flush();
  if (outs().has_error())
    return createFileError("<stdout>", outs().error());
  setActivity("writing the buffers back");
  return writeBuffersBack(L);
}

/// The Support library has registered `--stats` already.
static void adoptStatsOption() {
  cl::Option *Stats = cl::getRegisteredOptions().lookup("stats");
  Stats->setDescription("Print the number of instructions executed");
  Stats->setHiddenFlag(cl::NotHidden);
  Stats->addCategory(Category);
}

int main(int Argc, char **Argv) {
  setActivity("reading the command line");
  adoptStatsOption();
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "ptxfold-run: PTXFold " PTXFOLD_VERSION ", LLVM " LLVM_VERSION_STRING
           "\n";
  });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
  Error E = run();
  outs().flush();
  outs().clear_error();
  if (!E)
    return 0;
  WithColor::error(errs(), "ptxfold-run") << toString(std::move(E)) << '\n';
  return 1;
}
