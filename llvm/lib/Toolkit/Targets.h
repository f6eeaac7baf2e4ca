//===- Targets.h - Names of GPUs, and PTX versions --------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The back end chooses the PTX version: the one that it is asked for, or the
// GPU's first in GPUs.def if that is later. clang knows fewer targets than the
// back end, and this file says what it must be told. The launchers use it, so
// it links nothing.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TOOLKIT_TARGETS_H
#define PTXFOLD_TOOLKIT_TARGETS_H

#include <charconv>
#include <string>

namespace ptxfold {

/// 90 for sm_90 and sm_90a, and 0 for what is no such name.
inline unsigned architectureOf(std::string_view Target) {
  unsigned SM = 0;
  if (Target.substr(0, 3) == "sm_")
    std::from_chars(Target.data() + 3, Target.data() + Target.size(), SM);
  return SM;
}

/// clang knows no family targets. The architecture's target has all of their
/// instructions: sm_120a for sm_120f.
inline std::string targetForClang(std::string Target) {
  if (architectureOf(Target) >= 100 && Target.back() == 'f')
    Target.back() = 'a';
  return Target;
}

/// The newest PTX version that clang chooses by itself, and the newest that it
/// can be asked for.
inline constexpr unsigned NewestDefaultPTX = 88, NewestClangPTX = 90;

inline std::string clangFlagForPTX(unsigned Version) {
  return "--cuda-feature=+ptx" + std::to_string(Version);
}

} // namespace ptxfold

#endif // PTXFOLD_TOOLKIT_TARGETS_H
