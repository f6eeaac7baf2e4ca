//===- Plan.h - The steps that nvcc will take -------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `nvcc --dryrun` prints its settings and then its shell commands. Reading
// those, instead of nvcc's command line, leaves options files,
// NVCC_APPEND_FLAGS and every form of -gencode to nvcc.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_JOBS_PLAN_H
#define PTXFOLD_NVCC_JOBS_PLAN_H

#include "Toolkit/Commands.h"
#include <map>

namespace ptxfold::nvcc {

class Plan {
public:
  explicit Plan(llvm::StringRef DryRun);

  /// The environment variables that nvcc takes from its profile.
  const std::map<std::string, std::string> &settings() const {
    return Settings;
  }
  std::string setting(const std::string &Name) const;

  bool compilesDeviceCode() const;
  /// \p Target is as in sm_90.
  bool compilesFor(llvm::StringRef Target) const;

  /// The ptxas commands that read the output of the cicc command \p Actual,
  /// without their files. Writes to the file \p Scratch.
  llvm::Expected<std::vector<Arguments>>
  ptxasCommands(const Arguments &Actual, const std::string &Scratch) const;

private:
  std::map<std::string, std::string> Settings;
  std::vector<std::string> Steps;
};

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_JOBS_PLAN_H
