; A pointer's state space is followed through selects, phis, and the arguments
; and results of internal functions.
;
; RUN: %llc -mcpu=sm_80 < %s | %assemble > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: head -c 32 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=calls buf:%t.out i32:1
; RUN: od -An -w32 -td4 %t.out | FileCheck %s --check-prefix=RESULT
;
; RUN: %llc -mcpu=sm_80 -nvptx-short-ptr < %s | %assemble > %t.ptx
; RUN: head -c 32 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=calls buf:%t.out i32:1
; RUN: od -An -w32 -td4 %t.out | FileCheck %s --check-prefix=RESULT

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [8 x i32] undef, align 16
@table = addrspace(4) constant [2 x i32] [i32 70, i32 80], align 4
@callback = addrspace(1) global ptr @address_taken

; Skip the prototypes.
; CHECK-LABEL: callback =
; CHECK-LABEL: .func copy(
; CHECK:       ld.shared.u32
; CHECK:       st.global.u32
define internal void @copy(ptr %to, ptr %from) noinline {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define internal ptr @second(ptr %p) noinline {
  %q = getelementptr inbounds i32, ptr %p, i64 1
  ret ptr %q
}

; CHECK-LABEL: .func {{.*}}recursive(
; CHECK:       ld.local.u32
define internal i32 @recursive(ptr %p, i32 %n) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %read, label %again
again:
  %q = getelementptr inbounds i32, ptr %p, i64 1
  %m = sub i32 %n, 1
  %r = call i32 @recursive(ptr %q, i32 %m)
  ret i32 %r
read:
  %v = load i32, ptr %p
  ret i32 %v
}

; One caller passes null, which must stay null.
; CHECK-LABEL: .func {{.*}}optional(
; CHECK:       ld.shared.u32
define internal i32 @optional(ptr %p) noinline {
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %none, label %read
read:
  %v = load i32, ptr %p
  ret i32 %v
none:
  ret i32 -1
}

; CHECK-LABEL: .func {{.*}}callers_differ(
; CHECK:       ld.u32
define internal i32 @callers_differ(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: .func {{.*}}exported(
; CHECK:       ld.u32
define i32 @exported(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: .func {{.*}}address_taken(
; CHECK:       ld.u32
define internal i32 @address_taken(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

define weak ptr @replaceable() noinline {
  ret ptr addrspacecast (ptr addrspace(3) @tile to ptr)
}

; CHECK-LABEL: .entry calls(
; CHECK:       call{{.*}}second
; CHECK:       st.shared.u32 [{{.*}}], 20;
; CHECK:       call{{.*}}replaceable
; CHECK:       st.u32 [{{.*}}], 10;
; RESULT: 10 20 40 -1 10 80 20 10
define ptx_kernel void @calls(ptr %out, i32 %one) {
  %stack = alloca [2 x i32]
  %tile = addrspacecast ptr addrspace(3) @tile to ptr
  %tile1 = call ptr @second(ptr %tile)
  store i32 20, ptr %tile1
  %tile0 = call ptr @replaceable()
  store i32 10, ptr %tile0
  call void @copy(ptr %out, ptr %tile)
  %out1 = getelementptr i32, ptr %out, i64 1
  call void @copy(ptr %out1, ptr %tile1)

  store <2 x i32> <i32 30, i32 40>, ptr %stack, align 4
  %r2 = call i32 @recursive(ptr %stack, i32 %one)
  %r3 = call i32 @optional(ptr null)
  %r4 = call i32 @optional(ptr %tile)
  %r5 = call i32 @callers_differ(ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 1))
  %r6 = call i32 @callers_differ(ptr %tile1)
  %r7 = call i32 @address_taken(ptr %tile)
  call i32 @exported(ptr %tile)
  %out2 = getelementptr i32, ptr %out, i64 2
  store i32 %r2, ptr %out2
  %out3 = getelementptr i32, ptr %out, i64 3
  store i32 %r3, ptr %out3
  %out4 = getelementptr i32, ptr %out, i64 4
  store i32 %r4, ptr %out4
  %out5 = getelementptr i32, ptr %out, i64 5
  store i32 %r5, ptr %out5
  %out6 = getelementptr i32, ptr %out, i64 6
  store i32 %r6, ptr %out6
  %out7 = getelementptr i32, ptr %out, i64 7
  store i32 %r7, ptr %out7
  ret void
}
