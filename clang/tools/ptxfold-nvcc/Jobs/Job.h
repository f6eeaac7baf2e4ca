//===- Job.h - One source file for one architecture -------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_JOBS_JOB_H
#define PTXFOLD_NVCC_JOBS_JOB_H

#include "Jobs/Plan.h"
#include "Toolkit/Choices.h"

namespace ptxfold::nvcc {

/// The target of a cicc command, such as sm_90a.
std::string targetOf(const Arguments &Cicc);

/// A short name that only \p Text has.
std::string digest(llvm::StringRef Text);

/// What nvcc asks of cicc, in the terms that the other steps need.
struct Job {
  /// Fails if \p Cicc asks for something that PTXFold cannot do.
  static llvm::Expected<Job> read(const Arguments &Cicc, const Plan &Steps,
                                  const std::string &Folder);

  std::string file(const char *Name) const { return Folder + "/" + Name; }

  /// A directory for this job's intermediate files.
  std::string Folder;
  /// The user's file, what cicc read, and the C that cicc wrote.
  std::string Source, Preprocessed, DeviceC;
  /// The command that did so.
  Arguments Cicc;
  std::string Target;
  /// The toolkit's directories.
  std::string Libdevice, Tools, Headers;
  /// The ptxas commands that will read the PTX, without their files.
  std::vector<Arguments> Assemble;
  /// With --ptxfold-measure, the name of a variable to add; see Measure.h.
  std::string Marker;
  /// With --ptxfold-choices, the build that each of these kernels is to have.
  std::map<std::string, Winner> Chosen;

  /// Whether small kernels get merged twins.
  bool MakesTwins = false;
  bool Relocatable = false;
  bool RestrictParameters = false;
  bool Optimize = true;
  bool DebugInfo = false;
  bool LineInfo = false;

  bool FlushDenormals = false;
  bool PreciseDivision = true;
  bool PreciseSquareRoot = true;
  bool FuseMultiplyAdd = true;
  bool FastMath = false;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_JOBS_JOB_H
