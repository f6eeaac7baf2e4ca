; ptxas keeps a 16-bit negation in 32 bits, so only a GPU shows whether that of
; -32768 wraps.
;
; RUN: %llc -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 < %s | %replay %s %t

define ptx_kernel void @saturate(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i16, ptr addrspace(1) %in
  %r = call i16 @llvm.ssub.sat.i16(i16 0, i16 %x)
  store i16 %r, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @widen(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i16, ptr addrspace(1) %in
  %n = sub i16 0, %x
  %w = sext i16 %n to i32
  store i32 %w, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @magnitude(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i16, ptr addrspace(1) %in
  %n = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %w = sext i16 %n to i32
  store i32 %w, ptr addrspace(1) %out
  ret void
}
