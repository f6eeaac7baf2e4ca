//===- Main.cpp - ptxfold-check-sass --------------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs kernels both as PTX and as machine code, and prints a line for each that
// says `right`, `wrong` or `skipped`. utils/sass/verify prepares its files.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Interpreter.h"
#include "Kernel.h"
#include "PTXFold/Twins.h"
#include "ToolSupport/Files.h"
#include "ToolSupport/Outputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::sass;
using namespace llvm::support::endian;

const char ptxfold::ToolName[] = "ptxfold-check-sass";

static cl::OptionCategory Category("Options");
static cl::opt<std::string> PTXPath("ptx", cl::Required, cl::cat(Category),
                                    cl::desc("The module"));
static cl::opt<std::string> CubinPath("cubin", cl::Required, cl::cat(Category),
                                      cl::desc("What ptxas made of it"));
static cl::opt<std::string>
    ListingPath("listing", cl::Required, cl::cat(Category),
                cl::desc("The output of nvdisasm -c -hex"));
static cl::opt<std::string> InputPath("input", cl::Required, cl::cat(Category),
                                      cl::desc("32 bytes for each block"));
static cl::opt<unsigned> SMVersion("sm", cl::Required, cl::cat(Category),
                                   cl::desc("The subtarget, such as 90"));
static cl::list<std::string> Names(cl::Positional, cl::cat(Category),
                                   cl::desc("KERNEL..."));

using Bytes = std::vector<uint8_t>;

static constexpr unsigned RowSize = 32, StackSize = 4096, MaxSteps = 1'000'000;
static constexpr uint64_t InputAddress = 0x7f00'0000'0000,
                          OutputAddress = 0x7f01'0000'0000;

template <typename T> static T orFail(Expected<T> Result) {
  if (!Result)
    fail(toString(Result.takeError()));
  return std::move(*Result);
}

/// Constant bank 0, which has the shape of the launch and the parameters.
/// The third is a twin's.
static Bytes launchConstants(unsigned Blocks, unsigned Rows) {
  unsigned Shape = SMVersion < 100 ? 0 : 0x360;
  unsigned Parameters = SMVersion < 90    ? 0x160
                        : SMVersion < 100 ? 0x210
                                          : 0x380;
  Bytes Bank(Parameters + 24);
  for (auto [Index, Extent] : enumerate(std::array{1U, 1U, 1U, Blocks, 1U, 1U}))
    write32le(&Bank[Shape + 4 * Index], Extent);
  write64le(&Bank[Parameters], InputAddress);
  write64le(&Bank[Parameters + 8], OutputAddress);
  write32le(&Bank[Parameters + 16], Rows);
  return Bank;
}

/// Makes a twin's \p Name that of its kernel. Returns the rows of each block.
static unsigned consumeTwinSuffix(StringRef &Name) {
  for (const twins::TwinKind &Kind : twins::TwinKinds)
    if (Name.consume_back(Kind.Suffix))
      return Kind.Copies;
  return 1;
}

namespace {
class Comparer {
public:
  Comparer();
  std::string verdictOn(StringRef Name);

private:
  unsigned rows() const { return Input.size() / RowSize; }
  Expected<Bytes> runPTX(StringRef Name) const;
  Thread::Status runSASS(const Kernel &Code, StringRef Name, Bytes &Output);

  Program PTX = orFail(Program::parse(orFail(readFile(PTXPath)), PTXPath));
  std::string Listing = orFail(readFile(ListingPath));
  StringMap<ListedFunction> Listings;
  Bytes Input = arrayRefFromStringRef(orFail(readFile(InputPath)));
  /// The cubin's constant banks, by the names of their sections.
  StringMap<Bytes> Banks;
};
} // namespace

Comparer::Comparer() {
  for (const ListedFunction &Listed : readListing(Listing))
    Listings[Listed.Name] = Listed;
  auto Cubin = orFail(object::ObjectFile::createObjectFile(CubinPath));
  for (const object::SectionRef &Section : Cubin.getBinary()->sections())
    if (StringRef Name = orFail(Section.getName());
        Name.consume_front(".nv.constant"))
      Banks[Name] = arrayRefFromStringRef(orFail(Section.getContents()));
}

Expected<Bytes> Comparer::runPTX(StringRef Name) const {
  // A twin must do what its kernel does.
  consumeTwinSuffix(Name);
  Launch L;
  L.Kernel = Name;
  L.Grid.X = rows();
  L.Arguments = {Argument::buffer(Input),
                 Argument::buffer(Bytes(Input.size()))};
  L.StepLimit = uint64_t(MaxSteps) * rows();
  if (Error E = PTX.run(L).takeError())
    return E;
  return L.Arguments[1].Bytes;
}

/// Stops at the first thread that does not exit.
Thread::Status Comparer::runSASS(const Kernel &Code, StringRef Name,
                                 Bytes &Output) {
  StringRef Original = Name;
  unsigned Blocks = divideCeil(rows(), consumeTwinSuffix(Original));
  Bytes Given = Input, Stack(StackSize),
        Parameters = launchConstants(Blocks, rows());
  Region Memory[] = {{InputAddress, Given},
                     {OutputAddress, Output},
                     {(1ULL << 32) - StackSize, Stack}};
  // Bank 2 has the kernel's jump tables and literals, and bank 3 has variables.
  Region Constants[] = {{0, Parameters},
                        {2ULL << 32, Banks[("2." + Name).str()]},
                        {3ULL << 32, Banks["3"]}};
  for (unsigned Block = 0; Block < Blocks; ++Block) {
    Thread T;
    T.Memory = Memory;
    T.Constants = Constants;
    T.Registers[BlockIndex] = Block;
    Code.run(T, MaxSteps);
    if (T.State != Thread::Exited)
      return T.State;
  }
  return Thread::Exited;
}

static std::string describeRow(const Bytes &Data, size_t Row) {
  SmallVector<std::string> Words;
  for (unsigned Offset = 0; Offset < RowSize; Offset += 8)
    Words.push_back(
        utohexstr(read64le(&Data[Row * RowSize + Offset]), /*LowerCase=*/true));
  return join(Words, " ");
}

std::string Comparer::verdictOn(StringRef Name) {
  if (!Listings.contains(Name))
    fail("the listing has no kernel '" + Name + "'");
  Expected<Kernel> Code = Kernel::decode(Listings[Name]);
  if (!Code)
    return "skipped: " + toString(Code.takeError()) + " is not modelled";
  Bytes Wanted, Output(Input.size());
  if (Error E = runPTX(Name).moveInto(Wanted))
    return "skipped: the PTX fails: " +
           StringRef(toString(std::move(E))).split('\n').first.str();
  switch (runSASS(*Code, Name, Output)) {
  case Thread::Running:
    return "wrong: a thread runs for over " + utostr(MaxSteps) + " steps";
  case Thread::Faulted:
    return "wrong: a thread uses an invalid address";
  case Thread::Exited:
    break;
  }
  if (Output == Wanted)
    return "right";
  size_t Row = (mismatch(Output, Wanted).first - Output.begin()) / RowSize;
  return "wrong: " + describeRow(Input, Row) + " gives " +
         describeRow(Output, Row) + ", not " + describeRow(Wanted, Row);
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv,
                              "The interpreters behind utils/sass/verify.\n");
  Comparer C;
  for (const std::string &Name : Names)
    outs() << Name + ": " + C.verdictOn(Name) << '\n';
  flushStandardOutput();
}
