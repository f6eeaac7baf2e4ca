; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx83 < %s -o %t.ptx
; RUN: %assemble < %t.ptx | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx83 -O0 < %s -o %t.O0.ptx

; DEFINE: %{run} = python3 %S/Inputs/run-words.py results 12
; RUN: %{run} %t.ptx i32:-2 | FileCheck %s --check-prefix=RESULT
; RUN: %{run} %t.O0.ptx i32:-2 | FileCheck %s --check-prefix=RESULT

; CHECK: .global .u32 from_module_asm;
module asm ".global .u32 from_module_asm;"

define void @put(ptr %out, i32 %index, i32 %value) alwaysinline {
  %p = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %p
  ret void
}

; CHECK-LABEL: .entry results(
define ptx_kernel void @results(ptr %out, i32 %x) {
  ; Several outputs, an immediate and a tied operand: x + 5, and 7 * x.
  ; CHECK: add.u32 %r{{[0-9]+}}, %r{{[0-9]+}}, 5; mul.lo.u32 [[TIED:%r[0-9]+]], [[TIED]], 7;
  ; RESULT:      3
  ; RESULT-NEXT: -14
  %two = call { i32, i32 } asm "add.u32 $0, $2, $3; mul.lo.u32 $1, $1, 7;", "=&r,=r,r,n,1"(i32 %x, i32 5, i32 %x)
  %sum = extractvalue { i32, i32 } %two, 0
  %product = extractvalue { i32, i32 } %two, 1
  call void @put(ptr %out, i32 0, i32 %sum)
  call void @put(ptr %out, i32 1, i32 %product)

  ; A byte lives in 16 bits, and the asm leaves rubbish above it.
  ; RESULT-NEXT: 254
  ; RESULT-NEXT: -2
  ; RESULT-NEXT: 1
  %byte = call i8 asm "cvt.u16.u32 $0, $1;", "=c,r"(i32 %x)
  %unsigned = zext i8 %byte to i32
  %signed = sext i8 %byte to i32
  %checked = call { i8, i1 } @llvm.uadd.with.overflow(i8 %byte, i8 2)
  %carry = extractvalue { i8, i1 } %checked, 1
  %carried = zext i1 %carry to i32
  call void @put(ptr %out, i32 2, i32 %unsigned)
  call void @put(ptr %out, i32 3, i32 %signed)
  call void @put(ptr %out, i32 4, i32 %carried)

  ; RESULT-NEXT: 240
  %short = call i16 asm "cvt.u16.u32 $0, $1;", "=h,r"(i32 %x)
  %masked = and i16 %short, 240
  %word = zext i16 %masked to i32
  call void @put(ptr %out, i32 5, i32 %word)

  ; RESULT-NEXT: 11
  %negative = call i1 asm "setp.lt.s32 $0, $1, 0;", "=b,r"(i32 %x)
  %chosen = call i32 asm "selp.u32 $0, 11, 22, $1;", "=r,b"(i1 %negative)
  call void @put(ptr %out, i32 6, i32 %chosen)

  ; RESULT-NEXT: -4
  %single = call float asm "cvt.rn.f32.s32 $0, $1;", "=f,r"(i32 %x)
  %double = call double asm "cvt.f64.f32 $0, $1;", "=d,f"(float %single)
  %twice = fmul double %double, 2.0
  %long = call i64 asm "cvt.rzi.s64.f64 $0, $1;", "=l,d"(double %twice)
  %low = trunc i64 %long to i32
  call void @put(ptr %out, i32 7, i32 %low)

  ; The halves of a 128-bit register change places.
  ; RESULT-NEXT: 0
  ; RESULT-NEXT: 0
  ; RESULT-NEXT: -4
  ; RESULT-NEXT: -1
  %wide = zext i64 %long to i128
  %swapped = call i128 asm "{ .reg .b64 a, b; mov.b128 {a, b}, $0; mov.b128 $0, {b, a}; }", "=q,0"(i128 %wide)
  %p = getelementptr i32, ptr %out, i32 8
  store i128 %swapped, ptr %p
  ret void
}

; A constant in memory is on the stack, like any other value.
; CHECK-LABEL: constant_in_memory(
; CHECK:       st.local.u32 [__local_depot{{[0-9]+}}], 7;
; CHECK:       ld.u32 %r{{[0-9]+}}, [%rd{{[0-9]+}}];
define i32 @constant_in_memory() {
  %r = call i32 asm sideeffect "ld.u32 $0, $1;", "=r,m"(i32 7)
  ret i32 %r
}
