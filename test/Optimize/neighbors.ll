; An access is addressed from its neighbor while nsw still proves their distance.
; Execution/stencils.cu runs such code.
;
; RUN: opt -passes=ptxfold-neighbors -S %s | FileCheck %s
; RUN: opt -passes=ptxfold-neighbors -ptxfold-link-neighbors=false -S %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: getelementptr inbounds i8

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @next_row(
; CHECK: [[B:%.*]] = getelementptr inbounds i8, ptr %a, i64 -4000
; CHECK: store float %x, ptr [[B]]
define void @next_row(ptr %p, i32 %i) {
  %row = mul nsw i32 %i, 1000
  %wide = sext i32 %row to i64
  %a = getelementptr inbounds float, ptr %p, i64 %wide
  %x = load float, ptr %a
  %above = sub nsw i32 %i, 1
  %row2 = mul nsw i32 %above, 1000
  %wide2 = sext i32 %row2 to i64
  %b = getelementptr inbounds float, ptr %p, i64 %wide2
  store float %x, ptr %b
  ret void
}

; InstCombine would merge the two constants into one sum that may wrap.
; CHECK-LABEL: @unsigned_start(
; CHECK: getelementptr inbounds i8, ptr %a, i64 8
define void @unsigned_start(ptr %p, i32 %thread) {
  %i = add i32 %thread, 1
  %wide = sext i32 %i to i64
  %a = getelementptr inbounds float, ptr %p, i64 %wide
  %x = load float, ptr %a
  %next = add nsw i32 %i, 2
  %wide2 = sext i32 %next to i64
  %b = getelementptr inbounds float, ptr %p, i64 %wide2
  store float %x, ptr %b
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: store float %x, ptr %b
define void @may_wrap(ptr %p, i32 %i) {
  %row = mul nsw i32 %i, 1000
  %wide = sext i32 %row to i64
  %a = getelementptr inbounds float, ptr %p, i64 %wide
  %x = load float, ptr %a
  %above = sub i32 %i, 1
  %row2 = mul nsw i32 %above, 1000
  %wide2 = sext i32 %row2 to i64
  %b = getelementptr inbounds float, ptr %p, i64 %wide2
  store float %x, ptr %b
  ret void
}

; %a may be poison where it is not accessed.
; CHECK-LABEL: @not_dominating(
; CHECK: store float 1.{{.*}}, ptr %b
define void @not_dominating(ptr %p, i32 %i, i1 %c) {
  %row = mul nsw i32 %i, 1000
  %wide = sext i32 %row to i64
  %a = getelementptr inbounds float, ptr %p, i64 %wide
  br i1 %c, label %then, label %join
then:
  store float 0.0, ptr %a
  br label %join
join:
  %above = sub nsw i32 %i, 1
  %row2 = mul nsw i32 %above, 1000
  %wide2 = sext i32 %row2 to i64
  %b = getelementptr inbounds float, ptr %p, i64 %wide2
  store float 1.0, ptr %b
  ret void
}

; The second pointer may belong to another object than %p.
; CHECK-LABEL: @other_provenance(
; CHECK: store float %x, ptr %b
define void @other_provenance(ptr %p, i32 %i) {
  %below = add nsw i32 %i, 1
  %row = mul nsw i32 %below, 1000
  %wide = sext i32 %row to i64
  %a = getelementptr inbounds float, ptr %p, i64 %wide
  %x = load float, ptr %a
  %number = ptrtoint ptr %p to i64
  %q = inttoptr i64 %number to ptr
  %above = sub nsw i32 %i, 1
  %row2 = mul nsw i32 %above, 1000
  %wide2 = sext i32 %row2 to i64
  %b = getelementptr float, ptr %q, i64 %wide2
  store float %x, ptr %b
  ret void
}

; CHECK-LABEL: @outside_objects(
; CHECK: store volatile float %x, ptr %b
define void @outside_objects(ptr %p, i32 %i) {
  %row = mul nsw i32 %i, 1000
  %wide = sext i32 %row to i64
  %a = getelementptr float, ptr %p, i64 %wide
  %x = load volatile float, ptr %a
  %above = sub nsw i32 %i, 1
  %row2 = mul nsw i32 %above, 1000
  %wide2 = sext i32 %row2 to i64
  %b = getelementptr float, ptr %p, i64 %wide2
  store volatile float %x, ptr %b
  ret void
}
