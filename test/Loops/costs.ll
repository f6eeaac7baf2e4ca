; The sizes that the middle end is told, which are those of the machine code.
;
; RUN: opt -mcpu=sm_90 -passes='print<cost-model>' -cost-kind=code-size -disable-output %s 2>&1 \
; RUN:   | FileCheck %s
; RUN: opt -mcpu=sm_90 -passes='print<cost-model>' -cost-kind=code-size -disable-output %s \
; RUN:   -ptxfold-stock 2>&1 | FileCheck %s --check-prefix=STOCK

target triple = "nvptx64-nvidia-cuda"

define void @costs(i32 %x, i32 %y, i64 %wide) {
; CHECK: cost of 1 {{.*}} %add
  %add = add i32 %x, %y
; CHECK: cost of 2 {{.*}} %wide.add
  %wide.add = add i64 %wide, %wide
; CHECK: cost of 2 {{.*}} %wide.sub
  %wide.sub = sub i64 %wide, %wide.add
; CHECK: cost of 1 {{.*}} %rotate
; STOCK: cost of 4 {{.*}} %rotate
  %rotate = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
; CHECK: cost of 1 {{.*}} %abs
  %abs = call i32 @llvm.abs.i32(i32 %x, i1 false)
; CHECK: cost of 2 {{.*}} %assembly
  %assembly = call i32 asm "{.reg .b32 t;\0A mov.b32 t, $1;\0A add.u32 $0, t, 1;}\0A", "=r,r"(i32 %x)
  ret void
}
