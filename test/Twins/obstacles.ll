; Which kernels get a twin, beside near misses that do not.
; RUN: %llc %twins < %s 2> %t > %t.ptx
; RUN: FileCheck %s --implicit-check-not=twin < %t
target triple = "nvptx64-nvidia-cuda"

; CHECK: the twin of 'counts' merges 4 blocks, in turn
define ptx_kernel void @counts(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %old = atomicrmw add ptr %own, i32 1 monotonic
  ret void
}

; CHECK: no twin for 'takes_a_ticket': it has a fence, or an atomic whose order matters
define ptx_kernel void @takes_a_ticket(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %old = atomicrmw add ptr %p, i32 1 monotonic
  store i32 %old, ptr %own
  ret void
}

; CHECK: no twin for 'releases': it has a fence, or an atomic whose order matters
define ptx_kernel void @releases(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %old = atomicrmw add ptr %own, i32 1 release
  ret void
}

; CHECK: no twin for 'sums_floats': it has a fence, or an atomic whose order matters
define ptx_kernel void @sums_floats(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %old = atomicrmw fadd ptr %own, float 1.0 monotonic
  ret void
}

; CHECK: no twin for 'polls': it has a fence, or an atomic whose order matters
define ptx_kernel void @polls(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load atomic i32, ptr %p monotonic, align 4
  store i32 %x, ptr %own
  ret void
}

; CHECK: no twin for 'fences': it has a fence, or an atomic whose order matters
define ptx_kernel void @fences(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  fence seq_cst
  ret void
}

; CHECK: no twin for 'is_volatile': it has a volatile access
define ptx_kernel void @is_volatile(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store volatile i32 1, ptr %own
  ret void
}

; CHECK: no twin for 'has_membar': it uses llvm.nvvm.membar.gl
define ptx_kernel void @has_membar(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  call void @llvm.nvvm.membar.gl()
  ret void
}

; CHECK: no twin for 'waits_for_a_grid': it uses llvm.nvvm.griddepcontrol.wait
define ptx_kernel void @waits_for_a_grid(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  call void @llvm.nvvm.griddepcontrol.wait()
  store i32 1, ptr %own
  ret void
}

; CHECK: no twin for 'exits': it uses llvm.nvvm.exit
define ptx_kernel void @exits(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  call void @llvm.nvvm.exit()
  ret void
}

; CHECK: no twin for 'reads_its_cluster': it uses llvm.nvvm.read.ptx.sreg.clusterid.x
define ptx_kernel void @reads_its_cluster(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  store i32 %x, ptr %own
  ret void
}

; CHECK: no twin for 'reads_the_mask': it uses llvm.nvvm.activemask
define ptx_kernel void @reads_the_mask(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = call i32 @llvm.nvvm.activemask()
  store i32 %x, ptr %own
  ret void
}

; CHECK: no twin for 'multiplies_matrices': it uses llvm.nvvm.mma.m8n8k4.row.col.f64
define ptx_kernel void @multiplies_matrices(ptr %p, double %x) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr { double, double }, ptr %p, i32 %block
  %d = call { double, double } @llvm.nvvm.mma.m8n8k4.row.col.f64(double %x, double %x, double %x, double %x)
  store { double, double } %d, ptr %own
  ret void
}

; CHECK: no twin for 'has_clusters': it is launched in clusters
define ptx_kernel void @has_clusters(ptr %p) "nvvm.cluster_dim"="2" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  ret void
}

; CHECK: the twin of 'has_arithmetic' merges 4 blocks, in turn
define ptx_kernel void @has_arithmetic(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = call i32 asm "brev.b32 $0, $1;", "=r,r"(i32 %block) memory(none)
  store i32 %x, ptr %own
  ret void
}

; CHECK: no twin for 'hides_its_index': it has assembly that is not plain arithmetic
define ptx_kernel void @hides_its_index(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = call i32 asm "mov.u32 $0, %ctaid.x;", "=r"() memory(none)
  store i32 %x, ptr %own
  ret void
}

declare void @elsewhere(ptr)

define internal i32 @index() noinline {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %block
}

define internal void @forever(ptr %p) {
  call void @forever(ptr %p)
  ret void
}

; CHECK: the twin of 'calls' merges 4 blocks, in turn
define ptx_kernel void @calls(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = call i32 @index()
  store i32 %x, ptr %p
  ret void
}

; CHECK: no twin for 'calls_elsewhere': it calls 'elsewhere'
define ptx_kernel void @calls_elsewhere(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  call void @elsewhere(ptr %own)
  ret void
}

; CHECK: no twin for 'calls_a_pointer': it calls through a pointer
define ptx_kernel void @calls_a_pointer(ptr %p, ptr %f) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  call void %f(ptr %own)
  ret void
}

; CHECK: no twin for 'recurses': each thread has much work
define ptx_kernel void @recurses(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  call void @forever(ptr %own)
  ret void
}

; CHECK: the twin of 'whole_blocks_skip' merges 4 blocks, in turn
define ptx_kernel void @whole_blocks_skip(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %c = icmp ult i32 %block, 5
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'threads_skip': some threads may skip a barrier or a warp operation
define ptx_kernel void @threads_skip(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp ult i32 %thread, 5
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'data_skips': some threads may skip a barrier or a warp operation
define ptx_kernel void @data_skips(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %c = load i1, ptr %p
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'lanes_skip': some threads may skip a barrier or a warp operation
define ptx_kernel void @lanes_skip(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp ult i32 %thread, 5
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  store i32 1, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'a_phi_skips': some threads may skip a barrier or a warp operation
define ptx_kernel void @a_phi_skips(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %thread, 5
  br i1 %low, label %left, label %right
left:
  store i32 1, ptr %own
  br label %join
right:
  br label %join
join:
  %c = phi i1 [ true, %left ], [ false, %right ]
  br i1 %c, label %then, label %end
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %own
  br label %end
end:
  ret void
}

; CHECK: no twin for 'some_wait': it uses llvm.nvvm.barrier.cta.sync.aligned.count
define ptx_kernel void @some_wait(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)
  store i32 1, ptr %own
  ret void
}

; CHECK: the twin of 'reads_a_struct' merges 4 blocks, in turn
define ptx_kernel void @reads_a_struct(ptr %p, ptr readonly byval(i32) %s) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load i32, ptr %s
  store i32 %x, ptr %own
  ret void
}

; CHECK: no twin for 'writes_a_struct': it may write a parameter
define ptx_kernel void @writes_a_struct(ptr %p, ptr byval(i32) %s) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 %block, ptr %s
  ret void
}

; CHECK: no twin for 'is_full': it has no room for another parameter
define ptx_kernel void @is_full(ptr %p, ptr readonly byval([1022 x i32]) %s) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  ret void
}

; CHECK: no twin for 'ignores_its_block': it does not read blockIdx.x
define ptx_kernel void @ignores_its_block(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %p
  ret void
}

; CHECK: the twin of 'moves_doubles' merges 2 blocks, interleaved with 16 bytes
define ptx_kernel void @moves_doubles(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i64, ptr %p, i32 %block
  %x = load i64, ptr %own
  %y = add i64 %x, 1
  store i64 %y, ptr %own
  ret void
}

; CHECK: the twin of 'moves_a_struct' merges 2 blocks, interleaved with 24 bytes
define ptx_kernel void @moves_a_struct(ptr %p, ptr %q) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr [3 x i32], ptr %p, i32 %block
  call void @llvm.memcpy(ptr align 4 %q, ptr align 4 %own, i64 12, i1 false)
  ret void
}

; CHECK: no twin for 'moves_much': each thread has many loads in flight already
define ptx_kernel void @moves_much(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr <16 x i32>, ptr %p, i32 %block
  %x = load <16 x i32>, ptr %own
  store <16 x i32> %x, ptr %p
  ret void
}

; CHECK: the twin of 'loops' merges 4 blocks with loops, in turn
define ptx_kernel void @loops(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  br label %loop
loop:
  %x = load i32, ptr %own
  %y = lshr i32 %x, 1
  store i32 %y, ptr %own
  %more = icmp ne i32 %y, 0
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK: the twin of 'has_absurd_bounds' merges 4 blocks, interleaved
define ptx_kernel void @has_absurd_bounds(ptr %p) "nvvm.maxntid"="65536,65536" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  %x = load i32, ptr %own
  store i32 %x, ptr %p
  ret void
}

@clashes__merged4 = addrspace(1) global i32 0

; CHECK: no twin for 'clashes': the name 'clashes__merged4' is taken
define ptx_kernel void @clashes(ptr %p) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  ret void
}

define ptx_kernel void @declines(ptr %p) "ptxfold-twin"="false" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr i32, ptr %p, i32 %block
  store i32 1, ptr %own
  ret void
}
