; A constant cache policy is created once, before any loop.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s --implicit-check-not=createpolicy
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-share-cache-policies=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF: Loop Header
; OFF-COUNT-2: evict_last

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: in_a_loop(
; CHECK: createpolicy.fractional.L2::evict_last.b64 [[LAST:%rd[0-9]+]]
; CHECK: createpolicy.fractional.L2::evict_first.b64 [[FIRST:%rd[0-9]+]]
; CHECK: Loop Header
; CHECK: ld.global.L2::cache_hint.b32 {{.*}}, [[LAST]];
; CHECK: ld.global.L2::cache_hint.b32 {{.*}}, [[LAST]];
; CHECK: ld.global.L2::cache_hint.b32 {{.*}}, [[FIRST]];
define i32 @in_a_loop(ptr addrspace(1) %p, i32 %start) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ %start, %entry ], [ %next, %loop ]
  %a = call i64 asm sideeffect "mov.u64 $0, 0x0;\0A\09createpolicy.fractional.L2::evict_last.b64 $0, 1.0;", "=l"()
  %x = call i32 asm sideeffect "ld.global.L2::cache_hint.b32 $0, [$1], $2;", "=r,l,l"(ptr addrspace(1) %p, i64 %a)
  %b = call i64 asm sideeffect "mov.u64 $0, 0x0;\0A\09createpolicy.fractional.L2::evict_last.b64 $0, 1.0;", "=l"()
  %y = call i32 asm sideeffect "ld.global.L2::cache_hint.b32 $0, [$1+4], $2;", "=r,l,l"(ptr addrspace(1) %p, i64 %b)
  %c = call i64 asm sideeffect "createpolicy.fractional.L2::evict_first.b64 $0, 1.0;", "=l"()
  %z = call i32 asm sideeffect "ld.global.L2::cache_hint.b32 $0, [$1+8], $2;", "=r,l,l"(ptr addrspace(1) %p, i64 %c)
  %xy = add i32 %x, %y
  %xyz = add i32 %xy, %z
  %next = add i32 %sum, %xyz
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: variable_fraction(
; CHECK-COUNT-2: createpolicy
define i64 @variable_fraction(float %f) {
  %g = fmul float %f, 0.5
  %a = call i64 asm sideeffect "createpolicy.fractional.L2::evict_last.b64 $0, $1;", "=l,f"(float %f)
  %b = call i64 asm sideeffect "createpolicy.fractional.L2::evict_last.b64 $0, $1;", "=l,f"(float %g)
  %x = xor i64 %a, %b
  ret i64 %x
}

; Each also ends a scope.
; CHECK-LABEL: closes_scope(
; CHECK-COUNT-2: createpolicy
define i64 @closes_scope(i32 %unused) {
  call void asm sideeffect "{", ""()
  %a = call i64 asm sideeffect "} createpolicy.fractional.L2::evict_last.b64 $0, 1.0;", "=l"()
  call void asm sideeffect "{", ""()
  %b = call i64 asm sideeffect "} createpolicy.fractional.L2::evict_last.b64 $0, 1.0;", "=l"()
  %x = xor i64 %a, %b
  ret i64 %x
}
