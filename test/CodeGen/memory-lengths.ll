; The length of a memory intrinsic is unsigned, whatever its type.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble > %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -O0 < %s | %assemble > %t.O0.ptx

@from = addrspace(1) global [256 x i8] zeroinitializer, align 16
@area = addrspace(1) global [131072 x i8] zeroinitializer, align 16

; Stores 100 times the last byte of a write plus the byte after it, and clears
; them both.
define void @report(ptr %out, i32 %row, i32 %length) {
  %start = getelementptr i8, ptr addrspace(1) @area, i32 65536
  %end = getelementptr i8, ptr addrspace(1) %start, i32 %length
  %last = getelementptr i8, ptr addrspace(1) %end, i32 -1
  %a = atomicrmw xchg ptr addrspace(1) %last, i8 0 monotonic
  %b = atomicrmw xchg ptr addrspace(1) %end, i8 0 monotonic
  %a.word = zext i8 %a to i32
  %b.word = zext i8 %b to i32
  %scaled = mul i32 %a.word, 100
  %both = add i32 %scaled, %b.word
  %word = getelementptr i32, ptr %out, i32 %row
  store i32 %both, ptr %word
  ret void
}

; RUN: python3 %S/Inputs/run-words.py lengths 11 %t.ptx u8:200 \
; RUN:   | FileCheck %s --match-full-lines
; RUN: python3 %S/Inputs/run-words.py lengths 11 %t.O0.ptx u8:200 \
; RUN:   | FileCheck %s --match-full-lines
define ptx_kernel void @lengths(ptr %out, i8 %n) {
  %p = getelementptr i8, ptr addrspace(1) @area, i32 65536
  %odd = or i8 %n, 7
  %seven = trunc i8 %odd to i3
  call void @llvm.memset(ptr addrspace(1) @from, i8 7, i32 256, i1 false)

  ; CHECK: 600
  call void @llvm.memset(ptr addrspace(1) align 16 %p, i8 6, i3 %seven, i1 false)
  call void @report(ptr %out, i32 0, i32 7)

  ; CHECK-NEXT: 100
  call void @llvm.memset(ptr addrspace(1) %p, i8 1, i8 %n, i1 false)
  call void @report(ptr %out, i32 1, i32 200)

  ; CHECK-NEXT: 200
  call void @llvm.memset(ptr addrspace(1) align 16 %p, i8 2, i8 %n, i1 false)
  call void @report(ptr %out, i32 2, i32 200)

  ; CHECK-NEXT: 300
  call void @llvm.memset.inline(ptr addrspace(1) %p, i8 3, i8 200, i1 false)
  call void @report(ptr %out, i32 3, i32 200)

  ; CHECK-NEXT: 700
  call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(1) @from, i8 %n, i1 false)
  call void @report(ptr %out, i32 4, i32 200)

  ; CHECK-NEXT: 700
  call void @llvm.memcpy(ptr addrspace(1) align 16 %p, ptr addrspace(1) align 16 @from, i8 %n, i1 false)
  call void @report(ptr %out, i32 5, i32 200)

  ; CHECK-NEXT: 700
  call void @llvm.memcpy.inline(ptr addrspace(1) %p, ptr addrspace(1) @from, i8 200, i1 false)
  call void @report(ptr %out, i32 6, i32 200)

  ; CHECK-NEXT: 700
  call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) @from, i8 %n, i1 false)
  call void @report(ptr %out, i32 7, i32 200)

  ; CHECK-NEXT: 700
  call void @llvm.memmove(ptr addrspace(1) align 4 %p, ptr addrspace(1) align 4 @from, i8 200, i1 false)
  call void @report(ptr %out, i32 8, i32 200)

  ; CHECK-NEXT: 400
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) %p, i16 1025, i8 %n, i1 false)
  call void @report(ptr %out, i32 9, i32 400)

  ; CHECK-NEXT: 500
  call void @llvm.memset(ptr addrspace(1) %p, i8 5, i16 40000, i1 false)
  call void @report(ptr %out, i32 10, i32 40000)
  ret void
}

; A 32-bit length can exceed 2 GiB, so the loop counts in 64 bits.
; RUN: FileCheck %s --check-prefix=HUGE < %t.ptx
; HUGE-LABEL: .func huge(
; HUGE:       st.global.u8
; HUGE:       setp.{{.*}}64 {{.*}}
; HUGE:       ret;
define void @huge(ptr addrspace(1) %p) {
  call void @llvm.memset(ptr addrspace(1) %p, i8 1, i32 3000000000, i1 false)
  ret void
}
