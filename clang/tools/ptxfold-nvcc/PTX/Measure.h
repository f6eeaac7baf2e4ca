//===- Measure.h - What --ptxfold-measure adds to an object -----*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxfold-time needs two things from a program: to hear of each launch, and
// both compilers' device code. Both go into each object, so the program can be
// linked in any way, with any form of the runtime.
//
// The code comes with a JSON description of its symbols:
//
//   {"relocatable": false,
//    "symbols": {"scale": {"parameters": [8, 4], "uses": ["Factor"],
//                          "floats": ["f32"], "twin": "scale__merged4",
//                          "copies": 4, "target": "sm_90",
//                          "checksum": "3f2a9c1b77d0"},
//                "Factor": {"saved": true},
//                "sample": {"obstacle": "it uses textures or surfaces"}}}
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_NVCC_PTX_MEASURE_H
#define PTXFOLD_NVCC_PTX_MEASURE_H

#include "Bitcode/Bitcode.h"

namespace ptxfold::nvcc {

/// The variable by which the probe knows the code in a loaded module. Its name
/// depends on \p Theirs, which is nvcc's PTX, and on the job.
std::string markerName(const Job &J, llvm::StringRef Theirs);

/// The PTX that defines J.Marker, if there is one.
std::string defineMarker(const Job &J);

/// Returns C++ that gives the probe the job's two builds: the files ours.ptx
/// and theirs.ptx. The kernels in \p Kept are nvcc's in both. \p Cache is that
/// of tryAssembling.
llvm::Expected<std::string>
embedBuilds(const Job &J, const std::map<std::string, Refusal> &Kept,
            const std::string &Cache);

/// The same for a file that has kept nvcc's code. Its kernels are not replayed,
/// but those of other files may have to be linked with it.
llvm::Expected<std::string> embedTheirs(const Job &J, const std::string &Cache);

/// Makes the host code in the file \p Path call the hooks, and defines them.
llvm::Error addHooks(const std::string &Path);

} // namespace ptxfold::nvcc

#endif // PTXFOLD_NVCC_PTX_MEASURE_H
