; Two comparisons are cheaper than an f64 minimum or maximum and one comparison.
;
; RUN: %llc -mcpu=sm_90 < %s | %assemble | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-split-min-max=false < %s \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: {{or|and}}.pred

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: Begin function max_above
; CHECK-COUNT-2: setp.gt.f64
; CHECK: or.pred
define i1 @max_above(double %a, double %b, double %c) {
  %m = call double @llvm.maxnum.f64(double %a, double %b)
  %r = fcmp ogt double %m, %c
  ret i1 %r
}

; CHECK-LABEL: Begin function min_not_below
; CHECK-COUNT-2: setp.geu.f64
; CHECK: and.pred
define i1 @min_not_below(double %a, double %b, double %c) {
  %m = call double @llvm.minnum.f64(double %a, double %b)
  %r = fcmp uge double %m, %c
  ret i1 %r
}

; These hold for one NaN, though a comparison with the NaN does not.
; CHECK-LABEL: Begin function max_below
; CHECK: max.f64
define i1 @max_below(double %a, double %b, double %c) {
  %m = call double @llvm.maxnum.f64(double %a, double %b)
  %r = fcmp olt double %m, %c
  ret i1 %r
}

; CHECK-LABEL: Begin function min_above
; CHECK: min.f64
define i1 @min_above(double %a, double %b, double %c) {
  %m = call double @llvm.minnum.f64(double %a, double %b)
  %r = fcmp ogt double %m, %c
  ret i1 %r
}
