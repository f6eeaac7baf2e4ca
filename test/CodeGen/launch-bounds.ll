; Launch bounds become directives, and none is dropped without a diagnostic.
;
; RUN: %llc -mcpu=sm_90 -mattr=+ptx90 < %s 2> %t.err | FileCheck %s
; RUN: FileCheck %s --check-prefix=DEVICE --implicit-check-not=warning < %t.err
; RUN: grep -v '@block_size, ' %s | sed 's/\[4 x %%entry/[1 x %%entry/' \
; RUN:   | %llc -mcpu=sm_80 -o /dev/null 2>&1 | FileCheck %s --check-prefix=OLD

target triple = "nvptx64-nvidia-cuda"

; CHECK:      .entry attribute()
; CHECK-NEXT: .reqnctapercluster 2, 1, 1
; CHECK-NEXT: .explicitcluster
; OLD: warning: {{.*}}attribute{{.*}} "nvvm.cluster_dim" is ignored, because it needs sm_90
define ptx_kernel void @attribute() "nvvm.cluster_dim"="2,1,1" {
  ret void
}

; __block_size__((64, 2, 1), (2, 1, 1)), as PTXFold's CUDA header writes it.
; CHECK:      .entry block_size(){{$}}
; CHECK-NEXT: .reqntid 64, 2, 1
; CHECK-NEXT: .reqnctapercluster 2, 1, 1
; CHECK-NEXT: .blocksareclusters
define ptx_kernel void @block_size() {
  ret void
}

; DEVICE: warning: {{.*}}device{{.*}} __cluster_dims__ is ignored, because it applies only to kernels
define void @device() {
  ret void
}

%entry = type { ptr, ptr, ptr, i32, ptr }
@blocks = private constant [23 x i8] c"nvvm.blocksareclusters\00", section "llvm.metadata"
@threads = private constant [13 x i8] c"nvvm.reqntid\00", section "llvm.metadata"
@cluster = private constant [17 x i8] c"nvvm.cluster_dim\00", section "llvm.metadata"
@wide = private constant { i32, i32, i32 } { i32 64, i32 2, i32 1 }, section "llvm.metadata"
@two = private constant { i32 } { i32 2 }, section "llvm.metadata"
@llvm.global.annotations = appending global [4 x %entry] [
  %entry { ptr @block_size, ptr @blocks, ptr null, i32 0, ptr null },
  %entry { ptr @block_size, ptr @threads, ptr null, i32 0, ptr @wide },
  %entry { ptr @block_size, ptr @cluster, ptr null, i32 0, ptr @two },
  %entry { ptr @device, ptr @cluster, ptr null, i32 0, ptr @two }
], section "llvm.metadata"
