; Each execution of an alloca gets its own memory, where a program could tell.
; RUN: ptxfold-generate %s
; RUN: %llc -mcpu=sm_90 %s -o - | FileCheck %s
; RUN: not llc -mcpu=sm_70 %s -o %t.ptx 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OLD --implicit-check-not=error
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; A list of four nodes, and two cells that alternate through a phi.
; CHECK-LABEL: .entry test(
; CHECK-COUNT-2: alloca.u64
; OLD: error: {{.*}}in function test{{.*}}an alloca in a loop, whose address may outlive its iteration, needs sm_52 and PTX 7.3
define ptx_kernel void @test(ptr "test-value"="200000000000" %out, i32 "test-value"="4" %n) "test-cpu"="sm_90" {
entry:
  %head = alloca ptr
  store volatile ptr null, ptr %head
  br label %build
build:
  %i = phi i32 [ 0, %entry ], [ %next, %build ]
  %previous = phi ptr [ %out, %entry ], [ %cell, %build ]
  %next = add i32 %i, 1
  %node = alloca { ptr, i32 }
  %link = load volatile ptr, ptr %head
  store ptr %link, ptr %node
  %field = getelementptr inbounds i8, ptr %node, i32 8
  store i32 %next, ptr %field
  store volatile ptr %node, ptr %head
  %cell = alloca i32
  store i32 %next, ptr %cell
  %old = load i32, ptr %previous
  %more = icmp ult i32 %next, %n
  br i1 %more, label %build, label %done
done:
  %last = load volatile ptr, ptr %head
  %before = load ptr, ptr %last
  %value = getelementptr inbounds i8, ptr %before, i32 8
  %three = load i32, ptr %value
  %both = mul i32 %three, %old
  store i32 %both, ptr %out
  ret void
}

; These would overflow the stack, and one slot is as good.
; CHECK-LABEL: .func one_slot(
; CHECK-NOT: alloca.u64
; CHECK: ret;
define void @one_slot(ptr %format, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %arguments = alloca i32
  store i32 %i, ptr %arguments
  call i32 @vprintf(ptr %format, ptr %arguments)
  %lent = alloca i32
  call void @borrow(ptr %lent)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %once = alloca i32
  store ptr %once, ptr %format
  ret void
}

declare i32 @vprintf(ptr, ptr)
define void @borrow(ptr captures(none) %p) {
  store i32 0, ptr %p
  ret void
}
