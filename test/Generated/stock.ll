; The check can fail: it finds stock LLVM 22's wrong addresses unaided.
; RUN: not ptxfold-generate -ptxfold-stock --mode=addresses --count=200 --max-failures=200 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FOUND
; FOUND: seed {{[0-9]+}}: wrong: {{.*}} global address {{.*}} is out of bounds

; It also finds PTX that is valid, but that ptxas miscompiles.
; RUN: not ptxfold-generate -ptxfold-stock --mode=expressions --count=20 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SHAPE
; SHAPE: seed {{[0-9]+}}: bad-shape: PTX:{{[0-9]+}}: {{.*}}.s16: ptxas does not wrap

; Stock takes the second address below to be 28 bytes after the first.
; RUN: ptxfold-generate %s
; RUN: ptxfold-generate -ptxfold-stock --interesting=wrong %s
; RUN: not ptxfold-generate -ptxfold-stock --interesting=crashed %s
; RUN: not ptxfold-generate --interesting=wrong %s

; A reduction keeps the fault, and stays a program that PTXFold gets right.
; RUN: llvm-reduce --delta-passes=instructions,operands-zero,arguments %s -o %t \
; RUN:   --test=/usr/bin/env --test-arg=ptxfold-generate --test-arg=-ptxfold-stock \
; RUN:   --test-arg=--interesting=wrong
; RUN: FileCheck %s --implicit-check-not=noise --implicit-check-not=null < %t
; RUN: ptxfold-generate %t
; CHECK: add i32 %k, 7

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr addrspace(1) "test-value"="280000000000" %p,
                             i32 "test-value"="7FFFFFFF" %k) {
  %i = sext i32 %k to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %a
  %noise = load i32, ptr addrspace(1) %p
  %k7 = add i32 %k, 7
  %j = sext i32 %k7 to i64
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %j
  store i32 %noise, ptr addrspace(1) %b
  ret void
}
