; RUN: not llc -march=nvptx64 -mcpu=sm_70 -mattr=+ptx63 < %s 2> %t | count 0
; RUN: FileCheck %s --implicit-check-not=error --implicit-check-not=Stack < %t
; RUN: not llc -march=nvptx64 -mcpu=sm_91 < %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN-GPU
; UNKNOWN-GPU: unknown GPU 'sm_91'; -mcpu=help lists them

; The stock pass that reads launch bounds complains first.
; CHECK: error: can't parse integer attribute

@tile = addrspace(3) global i32 undef
@word = addrspace(1) global i32 0

; CHECK: error: variable 'to_shared': its initializer holds @tile, whose address is not known
@to_shared = addrspace(1) global ptr addrspace(3) @tile
; CHECK: error: variable 'difference': its initializer holds {{.*}} not a symbol plus a constant
@difference = addrspace(1) global i64 sub (i64 1, i64 ptrtoint (ptr addrspace(1) @word to i64))
; CHECK: error: variable 'filled': shared memory cannot have an initializer
@filled = addrspace(3) global i32 1
; CHECK: error: variable 'on_stack': a module's variables cannot be in address space 5
@on_stack = addrspace(5) global i32 undef
; CHECK: error: variable 'per_thread': PTX has no thread-local variables
@per_thread = thread_local global i32 0
; CHECK: error: variable 'packed': a packed or shortened pointer in an initializer needs PTX 7.1
@packed = addrspace(1) global <{ i8, ptr addrspace(1) }> <{ i8 1, ptr addrspace(1) @word }>
; CHECK: error: variable 'a.b': its name is reserved or not a PTX identifier{{.*}} rename it
@a.b = addrspace(1) global i32 0

; CHECK: error: function 'WARP_SZ': its name is reserved
define void @WARP_SZ() {
  ret void
}

; CHECK: error: function 'returns': a kernel cannot return a value
define ptx_kernel i32 @returns() {
  ret i32 0
}

; An attribute's text does not reach the PTX.
; CHECK: error: function 'bounded': the attribute "nvvm.maxntid" takes 1 to 3 numbers, not "1; trap"
define ptx_kernel void @bounded() "nvvm.maxntid"="1; trap" {
  ret void
}

; CHECK: error: alias 'other_name': PTX can only alias a device function
@other_name = alias i32, ptr addrspace(1) @word

; CHECK: error: variable 'head': its initializer leads back to its own address
@head = addrspace(1) global ptr addrspace(1) @head
