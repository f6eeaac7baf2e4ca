; ptxas crashes on a device function's ld.param outside its parameter, even if
; the load never runs.
;
; RUN: %llc -mcpu=sm_90 -O3 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -O0 < %s | %assemble > /dev/null

target triple = "nvptx64-nvidia-cuda"

; CHECK:     Begin function before
; CHECK-NOT: [before_param_0
; CHECK:     ld.local.u32
define i32 @before(ptr byval([4 x i32]) %a, i1 %c) noinline {
  br i1 %c, label %read, label %done
read:
  %p = getelementptr i32, ptr %a, i64 -1
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}

; CHECK:     Begin function after
; CHECK-NOT: [after_param_0
; CHECK:     ld.local.u32
define i32 @after(ptr byval([4 x i32]) %a) noinline {
  %p = getelementptr i32, ptr %a, i64 1000
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK:     Begin function copy_across_end
; CHECK-NOT: [copy_across_end_param_0
; CHECK:     ld.local
define void @copy_across_end(ptr byval([4 x i32]) %a, ptr %to) noinline {
  %p = getelementptr i32, ptr %a, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %p, i64 8, i1 false)
  ret void
}

; CHECK: Begin function last
; CHECK: ld.param.u32 {{.*}}, [last_param_0+12];
define i32 @last(ptr byval([4 x i32]) %a) noinline {
  %p = getelementptr i32, ptr %a, i64 3
  %v = load i32, ptr %p
  ret i32 %v
}

define ptx_kernel void @k(ptr %out, i1 %c) {
  %r = call i32 @before(ptr byval([4 x i32]) %out, i1 %c)
  store i32 %r, ptr %out
  ret void
}
