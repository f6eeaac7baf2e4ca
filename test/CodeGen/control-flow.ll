; RUN: %llc -march=nvptx64 -mcpu=sm_80 -mattr=+ptx73 < %s | %assemble | FileCheck %s
; RUN: %llc -march=nvptx64 -mcpu=sm_80 -mattr=+ptx73 -O0 < %s | %assemble > /dev/null

; CHECK-LABEL: negated(
; CHECK:       @{{!?}}%p{{[0-9]+}} bra
define void @negated(i1 %c, ptr %p) {
  br i1 %c, label %then, label %done
then:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: table(
; CHECK:       [[TARGETS:\$L__targets[0-9_]+]]: .branchtargets
; CHECK:       brx.idx %r{{[0-9]+}}, [[TARGETS]];
define void @table(i32 %x, ptr %p) {
  switch i32 %x, label %done [ i32 0, label %a
                               i32 1, label %b
                               i32 2, label %c
                               i32 3, label %d ]
a:
  store i8 1, ptr %p
  br label %done
b:
  store i16 1, ptr %p
  br label %done
c:
  store i32 1, ptr %p
  br label %done
d:
  store i64 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: rolled(
; CHECK:       [[LOOP:\$L__BB[0-9_]+]]:
; CHECK:       .pragma "nounroll";
; CHECK:       bra [[LOOP]];
define void @rolled(ptr %p) {
entry:
  br label %loop
loop:
  %v = load volatile i32, ptr %p
  %again = icmp ne i32 %v, 0
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: traps(
; CHECK:       trap;
; CHECK-NEXT:  exit;
define void @traps() {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: variable_stack(
; CHECK:       stacksave.u64
; CHECK:       alloca.u64 %rd{{[0-9]+}}, %rd{{[0-9]+}}, 16;
; CHECK:       st.local.u32
; CHECK:       stackrestore.u64
define void @variable_stack(i64 %n) {
  %before = call ptr @llvm.stacksave()
  %p = alloca i32, i64 %n, align 16
  store volatile i32 1, ptr %p
  call void @llvm.stackrestore(ptr %before)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
