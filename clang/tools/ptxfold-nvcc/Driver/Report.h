//===- Report.h - Whose code each kernel is ---------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each compilation of a file for an architecture leaves a record for PTXFold's
// kernels, and one for each cause of keeping nvcc's. The records go into a
// section of the object file that is not loaded, so they survive compiler
// caches, archives and linking, and a summary can find them later.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_DRIVER_REPORT_H
#define PTXFOLD_NVCC_DRIVER_REPORT_H

#include "Toolkit/Commands.h"

namespace ptxfold::nvcc {

struct Record {
  std::string File, Target;
  /// Tells apart files of the same name.
  std::string Identity;
  uint64_t Kernels = 0;
  /// Why nvcc's code was kept. Empty if the code is PTXFold's.
  std::string Cause;
};

/// A line of C that puts \p R into the object file.
std::string embedRecord(const Record &R);

/// The distinct records in \p Bytes, which are an object or embedRecord's text.
std::vector<Record> findRecords(llvm::StringRef Bytes);

/// Prints one diagnostic for each file that has kept nvcc's code.
void diagnose(llvm::ArrayRef<Record> Records, bool IsError);

void printSummary(llvm::ArrayRef<Record> Records, llvm::raw_ostream &Out);

/// The records in the binaries \p Paths, or in the directories that they name.
llvm::Expected<std::vector<Record>> collectRecords(const Arguments &Paths);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_DRIVER_REPORT_H
