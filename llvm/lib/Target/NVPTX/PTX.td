//===- PTX.td - The target's TableGen root --------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The target is named PTX so that nothing generated from it collides with the
// stock back end, which lives in the same process.
//
//===----------------------------------------------------------------------===//

include "llvm/Target/Target.td"

include "Instructions/Registers.td"
include "Instructions/Formats.td"
include "Instructions/Moves.td"
include "Instructions/Integer.td"
include "Instructions/FloatingPoint.td"
include "Instructions/Comparisons.td"
include "Instructions/Conversions.td"
include "Workarounds/HighProducts.td"
include "Workarounds/ShortNegation.td"
include "Instructions/Vectors.td"
include "Instructions/Addresses.td"
include "Instructions/LoadsAndStores.td"
include "Instructions/Atomics.td"
include "Instructions/ControlFlow.td"
include "Instructions/Intrinsics.td"

defm : RemapAllTargetPseudoPointerOperands<B64>;

// Subtargets and PTX versions are not subtarget features: see
// Support/SubtargetDesc.h.
def : ProcessorModel<"generic", NoSchedModel, []>;

def PTXInstrInfo : InstrInfo;
def PTX : Target { let InstructionSet = PTXInstrInfo; }
