; Vectors of indices are split, so that the planner sees their distances.
;
; RUN: %llc -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble | FileCheck %s
; RUN: %same-as-stock %s
; RUN: %llc -mcpu=sm_90 -ptxfold-split-integer-vectors=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-LABEL: indices(
; OFF-NOT: +16]
; OFF: ret;

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: indices(
; CHECK: ld.global.u32 {{.*}}[[BASE:%rd[0-9]+]]
; CHECK: ld.global.u32 {{.*}}[[BASE]]+{{16|20}}]
define i32 @indices(ptr addrspace(1) %p, i32 %i) {
  %low = and i32 %i, 7
  %one = insertelement <2 x i32> poison, i32 %low, i32 0
  %both = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %v = add <2 x i32> %both, <i32 0, i32 4>
  %wide = sext <2 x i32> %v to <2 x i64>
  %a = extractelement <2 x i64> %wide, i32 0
  %b = extractelement <2 x i64> %wide, i32 1
  %pa = getelementptr i32, ptr addrspace(1) %p, i64 %a
  %pb = getelementptr i32, ptr addrspace(1) %p, i64 %b
  %x = load i32, ptr addrspace(1) %pa
  %y = load i32, ptr addrspace(1) %pb
  %sum = add i32 %x, %y
  ret i32 %sum
}

; The switch lists one block twice, and the phi feeds itself.
define i64 @carried(i64 %start, i32 %step) {
entry:
  %first = bitcast i64 %start to <2 x i32>
  switch i32 %step, label %done [ i32 1, label %loop
                                  i32 3, label %loop ]
loop:
  %v = phi <2 x i32> [ %first, %entry ], [ %first, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ 0, %entry ], [ %count, %loop ]
  %swapped = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %less = icmp slt <2 x i32> %v, %swapped
  %moved = mul <2 x i32> %swapped, <i32 3, i32 5>
  %next = select <2 x i1> %less, <2 x i32> %moved, <2 x i32> %v
  %count = add i32 %n, 1
  %more = icmp ule i32 %count, %step
  br i1 %more, label %loop, label %done
done:
  %last = phi <2 x i32> [ zeroinitializer, %entry ], [ %next, %loop ]
  %r = bitcast <2 x i32> %last to i64
  ret i64 %r
}

; The machine compares two halves at once.
; CHECK-LABEL: halves(
; CHECK: max.s16x2
define i32 @halves(i32 %a, i32 %b) {
  %x = bitcast i32 %a to <2 x i16>
  %y = bitcast i32 %b to <2 x i16>
  %above = icmp sgt <2 x i16> %x, %y
  %larger = select <2 x i1> %above, <2 x i16> %x, <2 x i16> %y
  %r = bitcast <2 x i16> %larger to i32
  ret i32 %r
}
