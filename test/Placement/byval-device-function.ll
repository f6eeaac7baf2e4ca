; A device function reads its byval parameter in place only at constant offsets.
;
; RUN: %llc -mcpu=sm_80 < %s | %assemble > %t.ptx
; RUN: FileCheck %s < %t.ptx
; RUN: head -c 16 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=k buf:%t.out i32:3
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=RESULT
; RUN: %llc -mcpu=sm_80 -O0 < %s | %assemble > %t.ptx
; RUN: head -c 16 /dev/zero > %t.out
; RUN: ptxfold-run %t.ptx --kernel=k buf:%t.out i32:3
; RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=RESULT
; RESULT: 2 3 4 10

target triple = "nvptx64-nvidia-cuda"

; CHECK:     Begin function copied_out
; CHECK-NOT: .local
; CHECK:     ld.param{{.*}}[copied_out_param_1+4]
; CHECK-NOT: .local
; CHECK:     ret;
define void @copied_out(ptr %to, ptr byval([4 x i32]) align 4 %a) {
  %rest = getelementptr inbounds i8, ptr %a, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %rest, i64 12, i1 false)
  ret void
}

; CHECK: Begin function indexed
; CHECK: ld.local.u32
define i32 @indexed(ptr byval([4 x i32]) align 4 %a, i32 %i) {
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @mixed(ptr byval([4 x i32]) align 4 %a, i32 %i) {
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %v = load i32, ptr %p
  %q = getelementptr inbounds i8, ptr %a, i64 4
  %w = load i32, ptr %q
  %sum = add i32 %v, %w
  ret i32 %sum
}

; CHECK: ld.local.u32
define i32 @written(ptr byval([4 x i32]) align 4 %a, i32 %i) {
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %p
  %q = getelementptr inbounds i8, ptr %a, i64 12
  %w = load i32, ptr %q
  ret i32 %w
}

define ptx_kernel void @k(ptr %out, i32 %i) {
  %a = alloca [4 x i32], align 4
  store [4 x i32] [i32 1, i32 2, i32 3, i32 4], ptr %a
  call void @copied_out(ptr %out, ptr byval([4 x i32]) align 4 %a)
  %v = call i32 @indexed(ptr byval([4 x i32]) align 4 %a, i32 %i)
  %w = call i32 @mixed(ptr byval([4 x i32]) align 4 %a, i32 %i)
  %x = call i32 @written(ptr byval([4 x i32]) align 4 %a, i32 %i)
  %vw = add i32 %v, %w
  %sum = add i32 %vw, %x
  %last = getelementptr i32, ptr %out, i64 3
  store i32 %sum, ptr %last
  ret void
}
