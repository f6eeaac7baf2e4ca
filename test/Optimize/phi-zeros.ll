; A phi starts from a zero that nothing else reads.
;
; RUN: %llc -mcpu=sm_90 -stop-after=ptxfold-phi-zeros < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -stop-after=ptxfold-phi-zeros \
; RUN:   -ptxfold-separate-phi-zeros=false < %s | FileCheck %s --check-prefix=OFF
; CHECK-COUNT-2: CONST_I32 0
; OFF: CONST_I32 0
; OFF-NOT: CONST_I32 0

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sum(ptr addrspace(1) %out, i32 %n) {
entry:
  call void asm sideeffect "st.global.u32 [$0], $1;", "l,r"(ptr addrspace(1) %out, i32 0)
  br label %loop
loop:
  %total = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %total, 3
  %next = add i32 %scaled, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
