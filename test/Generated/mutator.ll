; The mutator finds a fault near a function that has none: stock LLVM is wrong
; once the sum may wrap.
; RUN: ptxfold-generate --mutate=%s --count=300 2>&1 | FileCheck %s --check-prefix=RIGHT
; RUN: not ptxfold-generate --mutate=%s --count=300 -ptxfold-stock 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STOCK
; RIGHT: 1 functions mutated, 1 that the oracle cannot run left out
; RIGHT: 300 checked, 0 failed
; STOCK: seed {{[0-9]+}}: wrong:
;
; A mutant is a program like any other.
; RUN: ptxfold-generate --mutate=%s --seed=5 --print-ir > %t.ll
; RUN: FileCheck %s --check-prefix=PRINTED < %t.ll
; RUN: ptxfold-generate %t.ll
; PRINTED: ; ModuleID = '{{.*}}mutator.ll: @neighbors: {{[a-z ]+}}'
;
; These functions reach few passes.
; RUN: not ptxfold-generate --mutate=%s --count=20 --require-passes --print-left-out 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FEW
; FEW: left out: {{.*}}@calls_unknown: invalid call
; FEW: {{^ +[1-9][0-9]*}} ptxfold-plan-addresses
; FEW: {{^ +}}0 ptxfold-version-loops
; FEW: never fired: {{.*}}ptxfold-version-loops
;
; RUN: not ptxfold-generate --mutate=%t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: {{.*}}.missing: Could not open input file
; RUN: echo > %t.empty
; RUN: not ptxfold-generate --mutate=%t.empty 2>&1 | FileCheck %s --check-prefix=EMPTY
; EMPTY: error: the oracle can run no function of these files

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @neighbors(ptr addrspace(1) %p, i8 %x) {
  %x2 = add nsw i8 %x, 2
  %a = getelementptr i8, ptr addrspace(1) %p, i8 %x2
  %last = getelementptr i8, ptr addrspace(1) %a, i64 100
  store i8 1, ptr addrspace(1) %last
  %far = add nsw i8 %x, 102
  %b = getelementptr i8, ptr addrspace(1) %p, i8 %far
  %v = load i8, ptr addrspace(1) %b
  store i8 %v, ptr addrspace(1) %p
  ret void
}

declare void @unknown()
define void @calls_unknown() {
  call void @unknown()
  ret void
}
