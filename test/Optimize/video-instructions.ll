; Only the plain forms of the SIMD video instructions are expanded.
; video-values.test checks their values.
;
; RUN: %llc -mcpu=sm_90 < %s | FileCheck %s
; RUN: %llc -mcpu=sm_90 -ptxfold-expand-video=false < %s | FileCheck %s --check-prefix=OFF

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: // @plain
; CHECK-NOT: vmax4
; CHECK: prmt.b32
; OFF-LABEL: // @plain
; OFF: vmax4.s32.s32.s32
define i32 @plain(i32 %a, i32 %b) {
  %r = call i32 asm "vmax4.s32.s32.s32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %r
}

; The GPU has this one.
; CHECK-LABEL: // @native
; CHECK: vabsdiff4.u32.u32.u32
define i32 @native(i32 %a, i32 %b) {
  %r = call i32 asm "vabsdiff4.u32.u32.u32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  ret i32 %r
}

; CHECK-LABEL: // @others
; CHECK: vmax4.s32.u32.s32
; CHECK: vadd4.u32.u32.u32.add
; CHECK: vsub4.u32.u32.u32 {{.*}}.b10
; CHECK: vmin2.u32.u32.u32
define i32 @others(i32 %a, i32 %b) {
  %mixed = call i32 asm "vmax4.s32.u32.s32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 0)
  %summed = call i32 asm "vadd4.u32.u32.u32.add $0,$1,$2,$3;", "=r,r,r,r"(i32 %mixed, i32 %b, i32 0)
  %masked = call i32 asm "vsub4.u32.u32.u32 $0.b10,$1,$2,$3;", "=r,r,r,r"(i32 %summed, i32 %b, i32 0)
  %volatile = call i32 asm sideeffect "vmin2.u32.u32.u32 $0,$1,$2,$3;", "=r,r,r,r"(i32 %masked, i32 %b, i32 0)
  ret i32 %volatile
}
