; ptxas cannot see a selector that asks for a sign. machine-code.test runs the SASS.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx80 < %s | FileCheck %s

; CHECK-LABEL: sign_of_byte(
; CHECK: prmt.b32 [[S:%r[0-9]+]], {{.*}}, 0, 12816
; CHECK-NEXT: prmt.b32 {{.*}}, [[S]];
define i32 @sign_of_byte(i32 %a, i32 %b) {
  %signs = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 21529)
  %r = and i32 %signs, 255
  ret i32 %r
}

; CHECK-LABEL: selector_from_counter(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @selector_from_counter(i32 %a, i32 %b, i32 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 8, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %r, %loop ]
  %signs = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 %i)
  %term = and i32 %signs, 255
  %r = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 12
  br i1 %more, label %loop, label %done
done:
  ret i32 %r
}

; CHECK-LABEL: sign_in_assembly(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @sign_in_assembly(i32 %a, i32 %b) {
  %signs = call i32 asm "prmt.b32 $0, $1, $2, 0x5419;", "=r,r,r"(i32 %a, i32 %b)
  %r = and i32 %signs, 255
  ret i32 %r
}

; Near misses: literals and a mask that ask for no sign.
; CHECK-LABEL: plain_bytes(
; CHECK-NOT: 12816
define i32 @plain_bytes(i32 %a, i32 %b, i32 %c) {
  %x = call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 21521)
  %selector = and i32 %c, 30583
  %y = call i32 @llvm.nvvm.prmt(i32 %x, i32 %b, i32 %selector)
  %z = call i32 asm "prmt.b32 $0, $1, $2, 0x7410;", "=r,r,r"(i32 %y, i32 %b)
  %r = and i32 %z, 65535
  ret i32 %r
}
