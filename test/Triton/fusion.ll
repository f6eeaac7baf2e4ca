; The product that is fused into a sum is the one in its block of the source.
; RUN: opt -S -passes='ptxfold-note-fusion,simplifycfg,ptxfold-restore-fusion' %s \
; RUN:   | llc -mcpu=sm_90 | FileCheck %s --check-prefix=MERGED
; RUN: opt -S -passes='ptxfold-note-fusion,function(loop-mssa(licm)),ptxfold-restore-fusion' %s \
; RUN:   | FileCheck %s --check-prefix=HOISTED
target triple = "nvptx64-nvidia-cuda"

; MERGED-LABEL: merged(
; MERGED-DAG: ld.param{{.*}} [[U:%r[0-9]+]], [merged_param_0];
; MERGED-DAG: ld.param{{.*}} [[X:%r[0-9]+]], [merged_param_1];
; MERGED: mul.f32 [[P:%r[0-9]+]], [[U]], [[U]];
; MERGED: fma.rn.f32 %r{{[0-9]+}}, [[X]], [[X]], [[P]];
define float @merged(float %u, float %x) {
  %p = fmul contract float %u, %u
  br label %later
later:
  %q = fmul contract float %x, %x
  %sum = fadd contract float %p, %q
  ret float %sum
}

; HOISTED-LABEL: @hoisted(
; HOISTED: loop:
; HOISTED: [[P:%.*]] = fmul contract float %u, %u
; HOISTED-NEXT: fadd contract float [[P]], %q{{$}}
define float @hoisted(float %u, float %limit) {
entry:
  br label %loop
loop:
  %x = phi float [ 1.0, %entry ], [ %sum, %loop ]
  %p = fmul contract float %u, %u
  %q = fmul contract float %x, %x
  %sum = fadd contract float %p, %q
  %more = fcmp olt float %sum, %limit
  br i1 %more, label %loop, label %done
done:
  ret float %sum
}
