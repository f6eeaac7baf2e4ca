//===- Intrinsics.td - The instructions of NVVM intrinsics ----------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every llvm.nvvm.* intrinsic becomes one of these. They differ only in what
// machine passes may do with them; the text is in Intrinsics/NVVMIntrinsics.td.
//
//===----------------------------------------------------------------------===//

class IntrinsicInst : PTXInst<(outs), (ins variable_ops), ""> {
  let variadicOpsAreDefs = true;
}

multiclass IntrinsicInsts {
  def "" : IntrinsicInst;
  let isConvergent = true in
  def _CONVERGENT : IntrinsicInst;
}

defm INTRINSIC_PURE : IntrinsicInsts;
let mayLoad = true in
defm INTRINSIC_LOAD : IntrinsicInsts;
let mayLoad = true, mayStore = true, hasSideEffects = true in
defm INTRINSIC_EFFECT : IntrinsicInsts;
