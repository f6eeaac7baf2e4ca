; A debug record at the end of a copied trip names that trip's value.
;
; RUN: opt -mcpu=sm_90 -passes=ptxfold-unroll-loops -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: unrolled:
; CHECK: [[FIRST:%.+]] = add i32 {{.*}}, %step
; CHECK: #dbg_value(i32 [[FIRST]],
; CHECK: [[SECOND:%.+]] = add i32 [[FIRST]], %step
; CHECK: #dbg_value(i32 [[SECOND]],
define ptx_kernel void @sum(ptr %p, i32 %step, i32 %n) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%total, %loop]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %total = xor i32 %before, %v
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
    #dbg_value(i32 %next, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  br i1 %more, label %loop, label %exit
exit:
  store i32 %total, ptr %p
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "i", scope: !3, type: !DIBasicType(name: "int", size: 32))
