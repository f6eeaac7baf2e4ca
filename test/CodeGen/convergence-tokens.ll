; A call with a convergence token is an ordinary convergent call.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -O0 < %s | %assemble | FileCheck %s

; CHECK:      [[LOOP:\$L__BB[0-9_]+]]:
; CHECK:      call.uni g
; CHECK-NOT:  call
; CHECK:      bra [[LOOP]];
declare void @g() convergent
define void @f(i1 %again) convergent {
entry:
  %t = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %h = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %t) ]
  call void @g() [ "convergencectrl"(token %h) ]
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
