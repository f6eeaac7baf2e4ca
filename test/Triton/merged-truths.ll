; Triton's masked loads, selects and tanh need no guard against ptxas's merging of
; 1.0f and -1, unless one of them can be -1.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s --implicit-check-not=prmt
; RUN: %same-as-stock %s

target triple = "nvptx64-nvidia-cuda"

; A condition that may be constant is not a value that may be -1.
; CHECK-LABEL: masked_count(
define float @masked_count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %count = phi float [ 0.0, %entry ], [ %r, %loop ]
  %more = fadd float %count, 1.0
  %keep = icmp slt i32 %i, %n
  %r = select i1 %keep, float %more, float %count
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  ret float %r
}

; CHECK-LABEL: harmless_defaults(
define i32 @harmless_defaults(ptr addrspace(1) %p, i1 %m, i1 %c, i1 %d) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0;\0A\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %y = call i32 asm sideeffect "mov.u32 $0, $1;\0A\09@$3 ld.global.b32 { $0 }, [ $2 + 0 ];", "=r,r,l,b"(i32 7, ptr addrspace(1) %p, i1 %c)
  %either = select i1 %c, i32 %x, i32 %y
  %r = select i1 %d, i32 %either, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: default_in_register(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @default_in_register(ptr addrspace(1) %p, i1 %m, i1 %c) {
  %x = call i32 asm sideeffect "mov.u32 $0, $1;\0A\09@$3 ld.global.b32 { $0 }, [ $2 + 0 ];", "=r,r,l,b"(i32 -1, ptr addrspace(1) %p, i1 %m)
  %r = select i1 %c, i32 %x, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: default_in_text(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @default_in_text(ptr addrspace(1) %p, i1 %m, i1 %c) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0xffffffff;\0A\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %r = select i1 %c, i32 %x, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: tied_default(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @tied_default(ptr addrspace(1) %p, i1 %m, i1 %c) {
  %x = call i32 asm sideeffect "@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b,0"(ptr addrspace(1) %p, i1 %m, i32 -1)
  %r = select i1 %c, i32 %x, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: load_and_arithmetic(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @load_and_arithmetic(ptr addrspace(1) %p, i1 %m, i1 %c) {
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0;\0A\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];\0A\09not.b32 $0, $0;", "=r,l,b"(ptr addrspace(1) %p, i1 %m)
  %r = select i1 %c, i32 %x, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: signed_one(
define i32 @signed_one(i32 %x, i32 %y, i1 %large, i1 %c) {
  %magnitude = select i1 %large, i32 1065353216, i32 %y
  %sign = and i32 %x, -2147483648
  %signed = or i32 %sign, %magnitude
  %r = select i1 %c, i32 %signed, i32 1065353216
  ret i32 %r
}

; CHECK-LABEL: signed_nan(
; CHECK: prmt.b32 {{.*}}, 0, 12816
define i32 @signed_nan(i32 %x, i32 %y, i1 %large, i1 %c) {
  %magnitude = select i1 %large, i32 2147483647, i32 %y
  %sign = and i32 %x, -2147483648
  %signed = or i32 %sign, %magnitude
  %r = select i1 %c, i32 %signed, i32 1065353216
  ret i32 %r
}
