; PTX cannot alias a kernel or a variable, so they take the names themselves.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -O0 < %s | %assemble > %t.O0.ptx
; RUN: FileCheck %s < %t.ptx --implicit-check-not=demo --implicit-check-not=.alias
; RUN: python3 %S/Inputs/run-words.py fill 1 %t.ptx \
; RUN:   | FileCheck %s --check-prefix=SEVEN --match-full-lines
; RUN: python3 %S/Inputs/run-words.py fill 1 %t.O0.ptx \
; RUN:   | FileCheck %s --check-prefix=SEVEN --match-full-lines
; RUN: python3 %S/Inputs/run-words.py again 1 %t.ptx \
; RUN:   | FileCheck %s --check-prefix=SEVEN --match-full-lines
; SEVEN: 7

; CHECK: .visible .global {{.*}} seven
@seven = alias i32, ptr addrspace(1) @demo.seven
@demo.seven = private addrspace(1) global i32 7

; CHECK:      .visible .entry fill(
; CHECK:      .maxntid 32
; CHECK:      .weak .entry again(
; CHECK:      .maxntid 32
@fill = alias void (ptr), ptr @demo.fill
@again = weak alias void (ptr), ptr @demo.fill
define private ptx_kernel void @demo.fill(ptr %p) "nvvm.maxntid"="32" {
  %value = load i32, ptr addrspace(1) @demo.seven
  store i32 %value, ptr %p
  ret void
}
