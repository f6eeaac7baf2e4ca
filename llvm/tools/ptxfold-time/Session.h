//===- Session.h - What the probe leaves for ptxfold-time -------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// While the program runs, the probe inside it only reads the GPU's memory, and
// saves chosen launches in a temporary folder. They are replayed after the
// program has ended, so no replay can affect it. The folder holds:
//
//   settings          shared by all the program's processes
//   MARKER.ours       a unit's fatbin from PTXFold, in Base64
//   MARKER.theirs     the same from nvcc
//   HASH              a block of saved memory
//   N.tally           the launches of group N, and their time
//   N.launch          the launch that stands for group N
//   N.outcome         what its replay found
//
// A group is the launches of one kernel on one GPU with about as many threads.
// Those that took the kernel's twin have groups of their own.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_SESSION_H
#define PTXFOLD_TOOLS_TIME_SESSION_H

#include "Watch/SharedFolder.h"
#include "Watch/Verdict.h"
#include <atomic>
#include <vector>

namespace ptxfold::timing {

/// The environment variable that names the folder.
inline constexpr char SessionVariable[] = "PTXFOLD_TIME_SESSION";

struct Settings {
  /// The most seconds that a launch may take.
  unsigned TimeLimit;
  std::atomic<int64_t> DiskLeft;
  std::atomic<unsigned> Groups;
  /// Whether any process has loaded the probe.
  std::atomic<bool> Attached;
};

/// It is a mapped file, so it is right however the program ends.
struct Tally {
  std::atomic<uint64_t> Launches, TimedLaunches, Nanoseconds;
};

/// An allocation or a module's variable.
struct Region {
  uint64_t Address = 0, Size = 0;
  /// Empty for an allocation.
  std::string Variable;
  /// How the kernel can reach it, in words.
  std::string Description;
  /// The files that hold its contents, in order.
  std::vector<std::string> Blocks;
};

struct FunctionAttribute {
  int Kind = 0, Value = 0;
};

struct SavedLaunch {
  std::string Kernel;
  /// If not empty, why the launch cannot be replayed. The rest is then unset.
  std::string Obstacle;

  /// The GPU's UUID, in hexadecimal.
  std::string GPU;
  /// The markers of the units in the kernel's module.
  std::vector<std::string> Units;
  bool Relocatable = false, NeedsDeviceRuntime = false;
  /// As in SymbolTable::Symbol.
  std::string Checksum, Target, Chosen;
  bool HasTwin = false;
  /// If the program launched the kernel's twin, its name and how many blocks it
  /// merges. The grid and the arguments are still the kernel's.
  std::string Twin;
  unsigned Copies = 0;
  /// The PTX types that the kernel computes with, such as f32.
  std::vector<std::string> Floats;

  std::vector<unsigned> Grid, Block, Cluster;
  unsigned SharedBytes = 0;
  bool Cooperative = false;
  uint64_t StackBytes = 0;
  std::vector<FunctionAttribute> Attributes;
  /// The bytes of each, in hexadecimal.
  std::vector<std::string> Arguments;
  std::vector<Region> Regions;
};

struct Outcome {
  Verdict Result = Verdict::Skipped;
  /// Why it was skipped, or where the results differ.
  std::string Detail;
  std::string GPU;
  bool Timed = false;
  /// Median times in microseconds. nvcc's build is timed twice. The
  /// twin's is zero unless the program launched it.
  double Ours = 0, Theirs = 0, TheirsAgain = 0, Twin = 0;
  int OurRegisters = 0, TheirRegisters = 0, TwinRegisters = 0;
};

class Session : public SharedFolder {
public:
  /// With \p Create, the folder must be empty.
  static llvm::Expected<Session> open(llvm::StringRef Folder, bool Create);

  Settings &settings() const { return *Shared; }

  /// Does nothing if the file exists. Counts against Settings::DiskLeft.
  llvm::Error store(const llvm::Twine &Name, llvm::StringRef Contents) const;

  llvm::Expected<Tally *> tally(unsigned Group, bool Create) const;
  llvm::Error save(unsigned Group, SavedLaunch Launch) const;
  llvm::Error save(unsigned Group, Outcome Found) const;
  llvm::Error load(unsigned Group, SavedLaunch &Launch) const;
  llvm::Error load(unsigned Group, Outcome &Found) const;

private:
  using SharedFolder::SharedFolder;
  template <typename T>
  llvm::Error saveYAML(const llvm::Twine &Name, T &Value) const;
  template <typename T>
  llvm::Error loadYAML(const llvm::Twine &Name, T &Value) const;

  Settings *Shared = nullptr;
};

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_SESSION_H
