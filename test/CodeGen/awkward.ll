; Legal IR on which stock llc 22 crashes, or writes PTX that ptxas rejects.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 %s -o %t.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -nvptx-short-ptr %s -o %t.short.ptx
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -nvptx-short-ptr -O0 %s -o %t.O0.ptx
; RUN: %assemble < %t.ptx && %assemble < %t.short.ptx && %assemble < %t.O0.ptx

; DEFINE: %{run} = python3 %S/Inputs/run-words.py results 5
; RUN: %{run} %t.ptx i32:3 i32:-5 | FileCheck %s
; RUN: %{run} %t.short.ptx i32:3 i32:-5 | FileCheck %s
; RUN: %{run} %t.O0.ptx i32:3 i32:-5 | FileCheck %s

define internal i32 @"1st"(ptr byval([8 x i32]) %table, i32 %i) noinline {
  %p = getelementptr i32, ptr %table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define internal <17 x i1> @flip(<17 x i1> %bits) noinline {
  %r = xor <17 x i1> %bits, splat (i1 true)
  ret <17 x i1> %r
}

define ptx_kernel void @put(ptr %out, i32 %index, i32 %value) {
  %p = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %p
  ret void
}

define ptx_kernel void @results(ptr %out, i32 %i, i24 %odd) {
  ; An array in the local space, passed by value and indexed there.
  ; CHECK: {{^}}9{{$}}
  %local = alloca [8 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %local, i32 %i
  store i32 9, ptr addrspace(5) %slot
  %generic = addrspacecast ptr addrspace(5) %local to ptr
  %found = call i32 @"1st"(ptr byval([8 x i32]) %generic, i32 %i)
  call ptx_kernel void @put(ptr %out, i32 0, i32 %found)

  ; CHECK-NEXT: {{^}}-5{{$}}
  %word = sext i24 %odd to i32
  call ptx_kernel void @put(ptr %out, i32 1, i32 %word)

  ; -5 * 2^200 is -1.25 * 2^202, whose upper word is 0xcc940000.
  ; CHECK-NEXT: {{^}}0{{$}}
  ; CHECK-NEXT: {{^}}-862715904{{$}}
  %wide = sext i24 %odd to i256
  %huge = shl i256 %wide, 200
  %float = sitofp i256 %huge to double
  %p = getelementptr i32, ptr %out, i32 2
  store double %float, ptr %p

  ; 2^17 - 1 - 3
  ; CHECK-NEXT: {{^}}131068{{$}}
  %narrow = trunc i32 %i to i17
  %bits = bitcast i17 %narrow to <17 x i1>
  %flipped = call <17 x i1> @flip(<17 x i1> %bits)
  %back = bitcast <17 x i1> %flipped to i17
  %result = zext i17 %back to i32
  call ptx_kernel void @put(ptr %out, i32 4, i32 %result)
  ret void
}
