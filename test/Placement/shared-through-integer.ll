; A shared address passed through an integer, with the access in a later block.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_90 -mattr=+ptx80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=cvta

; CHECK: {{atom|red}}{{.*}}.shared.add
@counts = internal addrspace(3) global [64 x i32] undef, align 4
define ptx_kernel void @bump(i64 %byte, i32 %go) {
entry:
  %n = ptrtoint ptr addrspace(3) @counts to i64
  %flat = inttoptr i64 %n to ptr
  %g = getelementptr i8, ptr %flat, i64 %byte
  %m = ptrtoint ptr %g to i64
  %s = inttoptr i64 %m to ptr addrspace(3)
  %c = icmp ne i32 %go, 0
  br i1 %c, label %do, label %done
do:
  %old = atomicrmw add ptr addrspace(3) %s, i32 1 monotonic
  br label %done
done:
  ret void
}
