//===- Probe.h - How a program finds the probe ------------------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The probe is the library through which ptxfold-time watches a program. With
// --ptxfold-measure, this text starts the host code of every CUDA file. That
// code is preprocessed already, so nothing can be included here, and it may be
// as old as C++03.
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_PROBE_H
#define PTXFOLD_PROBE_H

namespace ptxfold_probe {

struct Launch {
  /// The kernel's host function, or its handle.
  const void *Kernel;
  /// Returns the driver's function for a host function, or null.
  void *(*Resolve)(const void *Stub);
  /// A cluster of no blocks means that the launch names none.
  unsigned Grid[3], Block[3], Cluster[3];
  unsigned SharedBytes;
  /// As the driver knows it: null is the legacy default stream.
  void *Stream;
  void **Arguments;
  bool Cooperative;
};

struct Interface {
  /// A unit is the device code of one file for one virtual architecture. A
  /// module contains it if it has the variable \p Marker. \p Symbols is JSON,
  /// and the two builds are fatbins in Base64; see ptxfold-nvcc's Measure.h.
  void (*AddUnit)(const char *Marker, const char *Symbols, const char *Ours,
                  const char *Theirs);
  void (*AddKernel)(const void *Stub, const char *Name);
  void (*AddHandle)(const void *Handle, const void *Stub);
  /// These come before and after a launch. If Begin returns null, End is not
  /// called.
  void *(*Begin)(const Launch *);
  void (*End)(void *Begun, bool Launched);
};

/// The library exports a function of this name, which returns its interface.
/// The number changes with any of the above.
#define PTXFOLD_PROBE_ENTRY "ptxfoldProbe1"
/// The environment variable that holds the library's path.
#define PTXFOLD_PROBE_VARIABLE "PTXFOLD_TIME_PROBE"

} // namespace ptxfold_probe

#endif // PTXFOLD_PROBE_H
