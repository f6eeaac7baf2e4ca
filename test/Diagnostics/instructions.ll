; Each diagnostic names the function, the construct and the fix. There is no stack
; dump, and no output.
; RUN: rm -f %t.ptx
; RUN: not llc -march=nvptx64 -mcpu=sm_70 %s -o %t.ptx 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=error --implicit-check-not=Stack
; RUN: not test -e %t.ptx
; RUN: not llc -march=nvptx64 -mcpu=sm_70 -O0 < %s 2> /dev/null | count 0

define void @fine(ptr %p, ptr %q) {
  %quad = load fp128, ptr %p
  %negated = fneg fp128 %quad
  store fp128 %negated, ptr %q
  ret void
}

; CHECK: error: quad.cu:7:3: in function quad {{.*}}: PTX has no fp128 arithmetic; use double
define fp128 @quad(fp128 %x) !dbg !3 {
  %r = fadd fp128 %x, %x, !dbg !4
  ret fp128 %r
}

; CHECK: error: {{.*}} in function growth {{.*}}: llvm.exp.f64 has no PTX instruction; link libdevice
define double @growth(double %x) {
  %r = call double @llvm.exp(double %x)
  ret double %r
}

; CHECK: error: {{.*}} in function exact_sine {{.*}}: llvm.sin.v2f32 has no PTX instruction
define <2 x float> @exact_sine(<2 x float> %x) {
  %r = call <2 x float> @llvm.sin(<2 x float> %x)
  ret <2 x float> %r
}

; CHECK: error: {{.*}} in function too_new {{.*}}: llvm.nvvm.redux.sync.add needs sm_80 and PTX 7.0
define i32 @too_new(i32 %x) {
  %r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  ret i32 %r
}

; CHECK: error: {{.*}} in function foreign {{.*}}: llvm.amdgcn.workitem.id.x is not supported on NVIDIA GPUs
define i32 @foreign() {
  %r = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %r
}

; CHECK: error: {{.*}} in function atomics {{.*}}: a 128-bit atomic needs sm_90 and PTX 8.3
; CHECK: error: {{.*}} in function atomics {{.*}}: an atomic must be aligned to its size
; CHECK: error: {{.*}} in function atomics {{.*}}: the cluster scope needs sm_90 and PTX 7.8
; CHECK: error: {{.*}} in function atomics {{.*}}: PTX has no such memory scope
define void @atomics(ptr %p) {
  atomicrmw xchg ptr %p, i128 1 monotonic
  atomicrmw add ptr %p, i32 1 monotonic, align 2
  fence syncscope("cluster") acquire
  fence syncscope("wavefront") acquire
  ret void
}

; CHECK: error: {{.*}} in function stack {{.*}}: an alloca of variable size needs sm_52 and PTX 7.3
define ptr @stack(i32 %n) {
  %p = alloca i8, i32 %n
  ret ptr %p
}

; CHECK: error: {{.*}} in function writes {{.*}}: constant memory cannot be written
define void @writes(ptr addrspace(4) %p) {
  store i32 0, ptr addrspace(4) %p
  ret void
}

; CHECK: error: {{.*}} in function goto {{.*}}: PTX has no computed goto
define void @goto(ptr %p) {
  indirectbr ptr %p, [label %done]
done:
  ret void
}

; CHECK: error: {{.*}} in function scalable {{.*}}: PTX has no scalable vectors
define void @scalable(<vscale x 4 x i32> %v) {
  ret void
}

define ptx_kernel void @at_the_limit(ptr byval([32764 x i8]) %p) {
  ret void
}

; CHECK: error: {{.*}} in function past_the_limit {{.*}}: parameters of 32765 bytes are over the limit of 32764; pass a pointer
define ptx_kernel void @past_the_limit(ptr byval([32765 x i8]) %p) {
  ret void
}

; CHECK: error: {{.*}} in function huge {{.*}}: the stack frame is over the limit of 2 GiB
; CHECK: error: {{.*}} in function huge {{.*}}: parameters of 2147483648 bytes are over the limit of 524288
define void @huge(ptr %f) {
  %p = alloca [2147483648 x i8]
  call void %f(ptr byval([2147483648 x i8]) %p)
  ret void
}

declare ptx_kernel void @elsewhere()

; CHECK: error: {{.*}} in function launches {{.*}}: 'elsewhere' is another module's kernel
define void @launches(ptr %p) {
  call void @elsewhere()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "quad.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "quad", file: !1, line: 6, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 7, column: 3, scope: !3)
