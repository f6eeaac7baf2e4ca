//===- Snapshot.h - Saves the memory that a launch can reach ----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing tracks the program's allocations, which any library may make. They
// are found as a conservative garbage collector finds them: every aligned
// 64-bit word in the arguments, in the kernel's variables and in the memory
// found so far is taken for a pointer if the driver knows its address.
//
// A word that only looks like a pointer saves too much. A pointer that is
// disguised, or lies outside its allocation, saves too little, and the replay
// then fails. Neither affects the program.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLS_TIME_SNAPSHOT_H
#define PTXFOLD_TOOLS_TIME_SNAPSHOT_H

#include "Units.h"

namespace ptxfold::timing {

/// Fills in Launch.Regions, for the arguments that \p Launch has. \p Stream
/// must be idle. Fails with the reason if the memory cannot be replayed.
llvm::Error saveMemory(const Session &S, const Needs &Code, int Device,
                       cu::Stream Stream, SavedLaunch &Launch);

} // namespace ptxfold::timing

#endif // PTXFOLD_TOOLS_TIME_SNAPSHOT_H
