; A small loop over tiles keeps the forms that ptxas unrolls well.
; The bounds come from assembly, so that the planner cannot prove them small.
;
; RUN: %llc -mcpu=sm_90 -verify-machineinstrs < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-keep-tile-indices=false < %s \
; RUN:   | FileCheck %s --check-prefix=OR
; OR-LABEL: {{ }}sum(
; OR-NOT: , 12;
; OR: or.b32
; OR: mad.wide.s32
; OR: ret;
; RUN: %llc -mcpu=sm_90 -ptxfold-join-sum-addresses=false < %s | not grep mad.wide

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: {{ }}sum(
; CHECK: and.b32 [[LANE:%r[0-9]+]], {{.*}}, 12;
; CHECK: add.u32 [[I:%r[0-9]+]], [[LANE]],
; CHECK: mad.wide.s32 {{.*}}, [[I]], 2,
define i32 @sum(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %lane = and i32 %scaled, 12
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CHECK-LABEL: unsigned_index(
; CHECK: mad.wide.u32
define i32 @unsigned_index(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %lane = and i32 %scaled, 12
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = zext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CHECK-LABEL: second_piece(
; CHECK: and.b32 {{.*}}, 12;
; CHECK: Loop Header
; CHECK-NOT: or.b32
; CHECK: ret;
define i32 @second_piece(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %first = and i32 %scaled, 12
  %lane = or disjoint i32 %first, 2
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; The counter and the lane share a bit, so their `or` is no sum.
; CHECK-LABEL: shared_bits(
; CHECK: Loop Header
; CHECK: or.b32
define i32 @shared_bits(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %first = and i32 %scaled, 12
  %lane = or disjoint i32 %first, 16
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CHECK-LABEL: no_mask(
; CHECK: Loop Header
; CHECK: or.b32
define i32 @no_mask(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %lane = xor i32 %scaled, 2
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; No load may pass the store, so one instruction for the address is better.
; CHECK-LABEL: stores(
; CHECK-NOT: mad.wide
; CHECK: mul.wide.s32
define i32 @stores(ptr addrspace(1) %p, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %lane = and i32 %scaled, 12
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %more = add i32 %sum, %x
  call void asm sideeffect "@$2 st.global.b32 [$1], $0;", "r,l,b"(i32 %more, ptr addrspace(1) %at, i1 %inside)
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; CHECK-LABEL: shared_product(
; CHECK-NOT: mad.wide
; CHECK: mul.wide.s32
define i32 @shared_product(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %count) {
entry:
  %thread = call range(i32 0, 4) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %scaled = shl i32 %thread, 2
  %lane = and i32 %scaled, 12
  %n = call i32 asm "and.b32 $0, $1, 31;", "=r,r"(i32 %count)
  br label %loop
loop:
  %start = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %i = or disjoint i32 %start, %lane
  %inside = icmp slt i32 %i, %n
  %wide = sext i32 %i to i64
  %at = getelementptr i16, ptr addrspace(1) %p, i64 %wide
  %x = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %at, i1 %inside)
  %other = getelementptr i16, ptr addrspace(1) %q, i64 %wide
  %y = call i32 asm sideeffect "mov.u32 $0, 0x0; @$2 ld.global.b32 $0, [$1];", "=r,l,b"(ptr addrspace(1) %other, i1 %inside)
  %both = mul i32 %x, %y
  %more = add i32 %sum, %both
  %next = add i32 %start, 16
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
