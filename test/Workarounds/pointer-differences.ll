; With short pointers, two generic pointers that are 4 GiB apart still differ.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -nvptx-short-ptr %s -o %t.ptx
; RUN: python3 %S/../CodeGen/Inputs/run-words.py k 2 %t.ptx i32:4 | FileCheck %s
; CHECK: {{^}}1{{$}}
; CHECK-NEXT: {{^}}1{{$}}

@s = internal addrspace(3) global [64 x i32] undef

define ptx_kernel void @k(ptr %out, i32 %i) {
  %element = getelementptr inbounds i32, ptr addrspace(3) @s, i32 %i
  %p = addrspacecast ptr addrspace(3) %element to ptr
  %q = getelementptr i8, ptr %p, i64 4294967296
  %differ = icmp ne ptr %q, %p
  %flag = zext i1 %differ to i32
  store i32 %flag, ptr %out
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %q to i64
  %distance = sub i64 %to, %from
  %high = lshr i64 %distance, 32
  %word = trunc i64 %high to i32
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %word, ptr %second
  ret void
}
