; Variadic calls that are not plain calls of the C convention.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -O0 < %s | %assemble > %t.O0.ptx
; RUN: python3 %S/Inputs/run-words.py k 5 %t.ptx \
; RUN:   | FileCheck %s --match-full-lines
; RUN: python3 %S/Inputs/run-words.py k 5 %t.O0.ptx \
; RUN:   | FileCheck %s --match-full-lines

@other_name = alias i32 (i32, ...), ptr @total

; Adds its fixed argument, an int and a double.
define i32 @total(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %second = va_arg ptr %list, i32
  %real = va_arg ptr %list, double
  call void @llvm.va_end(ptr %list)
  %third = fptosi double %real to i32
  %two = add i32 %first, %second
  %sum = add i32 %two, %third
  ret i32 %sum
}

define i32 @thunk(i32 %first, ...) {
  %adjusted = add i32 %first, 1000
  %r = musttail call i32 (i32, ...) @total(i32 %adjusted, ...)
  ret i32 %r
}

define preserve_mostcc i32 @fast(i32 %first, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %r = va_arg ptr %list, i32
  ret i32 %r
}

declare i32 @personality(...)

define ptx_kernel void @k(ptr %out) personality ptr @personality {
  ; CHECK: 1321
  %a = call i32 (i32, ...) @thunk(i32 1, i32 20, double 300.0)
  ; CHECK-NEXT: 322
  %b = call i32 (i32, ...) @other_name(i32 2, i32 20, double 300.0)
  ; A call without the prototype.
  ; CHECK-NEXT: 323
  %c = call i32 @total(i32 3, i32 20, double 300.0)
  ; CHECK-NEXT: 20
  %d = call preserve_mostcc i32 (i32, ...) @fast(i32 4, i32 20)
  ; CHECK-NEXT: 325
  %e = invoke i32 (i32, ...) @total(i32 5, i32 20, double 300.0)
      to label %done unwind label %pad
done:
  %to.a = getelementptr i32, ptr %out, i32 0
  store i32 %a, ptr %to.a
  %to.b = getelementptr i32, ptr %out, i32 1
  store i32 %b, ptr %to.b
  %to.c = getelementptr i32, ptr %out, i32 2
  store i32 %c, ptr %to.c
  %to.d = getelementptr i32, ptr %out, i32 3
  store i32 %d, ptr %to.d
  %to.e = getelementptr i32, ptr %out, i32 4
  store i32 %e, ptr %to.e
  ret void
pad:
  landingpad i32 cleanup
  ret void
}

; C files with different prototypes give calls that do not match their callee.
%wrapped = type <{ i32 }>
define %wrapped @mismatched() {
  call void (...) @total()
  call i32 (double, ...) @total(double 1.0)
  %r = call %wrapped (i32, ...) @total(i32 1)
  ret %wrapped %r
}
