; A 128-bit atomic load does not write, so it may read constants through a generic
; pointer.
; RUN: %llc -march=nvptx64 -mcpu=sm_90 -mattr=+ptx84 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=atom.

; CHECK: ld.acquire.sys.b128
; CHECK: ld.relaxed.cta.shared.b128
; CHECK: ld.mmio.relaxed.sys.global.b128
; CHECK: ld.volatile.b128
define i128 @f(ptr %p, ptr addrspace(3) %s, ptr addrspace(1) %g) {
  %a = load atomic i128, ptr %p acquire, align 16
  %b = load atomic i128, ptr addrspace(3) %s syncscope("block") monotonic, align 16
  %c = load atomic volatile i128, ptr addrspace(1) %g monotonic, align 16
  %d = load atomic volatile i128, ptr %p monotonic, align 16
  %x = xor i128 %a, %b
  %y = xor i128 %c, %d
  %r = xor i128 %x, %y
  ret i128 %r
}
