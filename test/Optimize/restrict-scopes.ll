; The markers of a restricted variable become an alias scope. Each scope and
; each use of one is checked.
;
; RUN: opt -passes=ptxfold-restrict-scopes -S %s | FileCheck %s \
; RUN:   --implicit-check-not='call {{.*(restrict|launder|scope.decl)}}' \
; RUN:   --implicit-check-not='!noalias' --implicit-check-not='!alias.scope'
; RUN: %llc -mcpu=sm_90 -O0 < %s | %assemble | not grep __ptxfold

target triple = "nvptx64-nvidia-cuda"

declare void @__ptxfold_restrict(ptr readnone captures(none), i32) memory(inaccessiblemem: readwrite)
declare void @__ptxfold_restrict_end(i32) memory(inaccessiblemem: readwrite)

@cell = internal addrspace(3) global ptr undef

; CHECK-LABEL: @in_block(
define ptx_kernel void @in_block(ptr %p, ptr %q, i1 %c) {
; CHECK: call void @llvm.experimental.noalias.scope.decl(metadata [[S:![0-9]+]])
; CHECK: load i32, ptr %p, align 4, !alias.scope [[S]]
; CHECK: store i32 %v, ptr %q, align 4, !noalias [[S]]
; CHECK: load i32, ptr %p, align 4, !alias.scope [[S]]
  store i32 1, ptr %q
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %v = load i32, ptr %x
  store i32 %v, ptr %q
  %w = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  %u = load i32, ptr %x
  %sum = xor i32 %u, %w
  store i32 %sum, ptr %q
  ret void
}

; CHECK-LABEL: @not_dominated(
define ptx_kernel void @not_dominated(ptr %p, ptr %q, i1 %c) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: load i32, ptr %p, align 4, !alias.scope
; CHECK: store i32 %v, ptr %q, align 4, !noalias
  br i1 %c, label %then, label %join
then:
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %v = load i32, ptr %x
  store i32 %v, ptr %q
  br label %join
join:
  store i8 1, ptr %q
  call void @__ptxfold_restrict_end(i32 0)
  ret void
}

; CHECK-LABEL: @advancing(
define ptx_kernel void @advancing(ptr %p, ptr %q, i1 %c) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: load i32, ptr %at, align 4, !alias.scope
; CHECK: store i32 %v, ptr %q, align 4, !noalias
entry:
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  br label %loop
loop:
  %at = phi ptr [ %x, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %v = load i32, ptr %at
  store i32 %v, ptr %q
  %next = getelementptr i32, ptr %at, i64 1
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  call void @__ptxfold_restrict_end(i32 0)
  ret void
}

; The pointer of the last trip is neither this trip's, nor apart from it.
; CHECK-LABEL: @each_trip(
define ptx_kernel void @each_trip(ptr %p, ptr %q, i1 %c) {
; CHECK: loop:
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: load i32, ptr %row, align 4, !alias.scope
; CHECK: store i32 %v, ptr %q, align 4, !noalias
entry:
  br label %loop
loop:
  %last = phi ptr [ %q, %entry ], [ %x, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %row = getelementptr i32, ptr %p, i32 %i
  %x = call ptr @llvm.launder.invariant.group(ptr %row)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  store i32 %i, ptr %last
  %v = load i32, ptr %x
  store i32 %v, ptr %q
  call void @__ptxfold_restrict_end(i32 0)
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @one_array(
define ptx_kernel void @one_array(ptr %p, ptr %q, i1 %c) {
  %i = zext i1 %c to i64
  %half = getelementptr i32, ptr %p, i64 %i
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %y = call ptr @llvm.launder.invariant.group(ptr %half)
  call void @__ptxfold_restrict(ptr %y, i32 1)
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 1)
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @either(
define ptx_kernel void @either(ptr %p, ptr %q, i1 %c) {
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %y = select i1 %c, ptr %x, ptr %q
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @through_memory(
define ptx_kernel void @through_memory(ptr %p, ptr %q, i1 %c) {
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  store atomic ptr %x, ptr addrspace(3) @cell seq_cst, align 8
  %y = load atomic ptr, ptr addrspace(3) @cell seq_cst, align 8
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @through_array(
define ptx_kernel void @through_array(ptr %p, ptr %q, i1 %c) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: !noalias
; CHECK: !noalias
; CHECK: !noalias
; CHECK: store i32 1, ptr %p, align 4, !alias.scope
; CHECK: load i32, ptr %p, align 4, !alias.scope
  %pair = alloca [2 x ptr]
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  store ptr %x, ptr %pair
  %second = getelementptr ptr, ptr %pair, i64 1
  store ptr %q, ptr %second
  %t = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %i = urem i32 %t, 2
  %chosen = getelementptr ptr, ptr %pair, i32 %i
  %y = load ptr, ptr %chosen
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @through_integer(
define ptx_kernel void @through_integer(ptr %p, ptr %q, i1 %c) {
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %bits = ptrtoint ptr %x to i64
  %y = inttoptr i64 %bits to ptr
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @through_call(
define ptx_kernel void @through_call(ptr %p, ptr %q, i1 %c) {
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %y = call ptr @same(ptr %x)
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

define internal ptr @same(ptr %p) noinline {
  ret ptr %p
}

; CHECK-LABEL: @two_fields(
define ptx_kernel void @two_fields(ptr byval([2 x ptr]) align 8 %pair, ptr %q) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: !alias.scope
; CHECK: store i32 2, ptr %y, align 4, !noalias
; CHECK: !alias.scope
  %p = load ptr, ptr %pair
  %second = getelementptr ptr, ptr %pair, i64 1
  %y = load ptr, ptr %second
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @one_field(
define ptx_kernel void @one_field(ptr byval([2 x ptr]) align 8 %pair, ptr %q) {
  %p = load ptr, ptr %pair
  %y = load ptr, ptr %pair
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  store i32 1, ptr %x
  store i32 2, ptr %y
  %v = load i32, ptr %x
  call void @__ptxfold_restrict_end(i32 0)
  store i32 %v, ptr %q
  ret void
}

; CHECK-LABEL: @barrier(
define ptx_kernel void @barrier(ptr %p, ptr %q, i1 %c) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: store i32 %t, ptr %mine, align 4, !alias.scope
; CHECK: load i32, ptr %p, align 4, !alias.scope
; CHECK: store i32 %v, ptr %out, align 4, !noalias
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr %x, i32 %t
  store i32 %t, ptr %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %x
  %out = getelementptr i32, ptr %q, i32 %t
  store i32 %v, ptr %out
  call void @__ptxfold_restrict_end(i32 0)
  ret void
}

; CHECK-LABEL: @copy(
define ptx_kernel void @copy(ptr align 16 %p, ptr align 16 %q) {
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK: load <4 x i32>, ptr %p, align 16, !alias.scope
; CHECK: store <4 x i32> %1, ptr %q, align 16, !noalias
  %x = call ptr @llvm.launder.invariant.group(ptr %p)
  call void @__ptxfold_restrict(ptr %x, i32 0)
  call void @llvm.memcpy(ptr align 16 %q, ptr align 16 %x, i64 16, i1 false)
  call void @__ptxfold_restrict_end(i32 0)
  ret void
}
