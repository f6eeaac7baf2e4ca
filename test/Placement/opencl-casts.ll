; to_global, to_local and to_private as clang writes them.
;
; RUN: %llc -mcpu=sm_80 < %s | %assemble \
; RUN:   | FileCheck %s --implicit-check-not=__to_
; RUN: %llc -mcpu=sm_80 -O0 < %s | %assemble | not grep __to_
; RUN: %llc -mcpu=sm_80 -nvptx-short-ptr < %s | %assemble | not grep __to_
; RUN: %llc -mcpu=sm_80 -mtriple=nvptx-nvidia-nvcl < %s | %assemble \
; RUN:   | not grep __to_

target triple = "nvptx64-nvidia-nvcl"

declare ptr addrspace(1) @__to_global(ptr)
declare ptr addrspace(3) @__to_local(ptr)
declare ptr @__to_private(ptr)

; CHECK-LABEL: unknown_global(
; CHECK-DAG:   isspacep.global [[INSIDE:%p[0-9]+]],
; CHECK-DAG:   cvta.to.global.u64 [[CAST:%rd[0-9]+]],
; CHECK:       selp.{{.}}64 {{.*}}, [[CAST]], 0, [[INSIDE]];
define ptr addrspace(1) @unknown_global(ptr %p) {
  %q = call ptr addrspace(1) @__to_global(ptr %p)
  ret ptr addrspace(1) %q
}

; CHECK-LABEL: unknown_local(
; CHECK-DAG:   isspacep.shared [[INSIDE:%p[0-9]+]],
; CHECK-DAG:   cvta.to.shared.u64 [[CAST:%rd[0-9]+]],
; CHECK:       selp.{{.}}64 {{.*}}, [[CAST]], 0, [[INSIDE]];
define ptr addrspace(3) @unknown_local(ptr %p) {
  %q = call ptr addrspace(3) @__to_local(ptr %p)
  ret ptr addrspace(3) %q
}

; CHECK-LABEL: unknown_private(
; CHECK:       isspacep.local
; CHECK:       ld.local.f64 {{.*}}+16];
define double @unknown_private(ptr %p) {
  %q = call ptr @__to_private(ptr %p)
  %null = icmp eq ptr %q, null
  br i1 %null, label %other, label %private
private:
  %r = getelementptr inbounds double, ptr %q, i64 2
  %v = load double, ptr %r
  ret double %v
other:
  ret double 0.0
}

; Offsets on both sides of the cast reach the access.
; CHECK-LABEL: offsets(
; CHECK-NOT:   {{isspacep|selp|add\.}}
; CHECK:       st.global.u16 [{{%rd[0-9]+}}+14], 1;
; CHECK-NOT:   {{isspacep|selp|add\.}}
; CHECK:       st.shared.u8 [{{%rd?[0-9]+}}+11], 2;
define void @offsets(ptr %p, ptr %s) {
  %p8 = getelementptr inbounds i8, ptr %p, i64 8
  %global = call ptr addrspace(1) @__to_global(ptr %p8)
  %g = getelementptr inbounds i16, ptr addrspace(1) %global, i64 3
  store i16 1, ptr addrspace(1) %g
  %s8 = getelementptr inbounds i8, ptr %s, i64 8
  %local = call ptr addrspace(3) @__to_local(ptr %s8)
  %l = getelementptr inbounds i8, ptr addrspace(3) %local, i64 3
  store i8 2, ptr addrspace(3) %l
  ret void
}

; CHECK-LABEL: known(
; CHECK-NOT:   {{isspacep|cvta|selp|bra}}
; CHECK:       st.shared.u32 [{{.*}}], 1;
; CHECK-NOT:   st.
; CHECK:       ret;
define void @known(ptr addrspace(3) %shared) {
  %p = addrspacecast ptr addrspace(3) %shared to ptr
  %global = call ptr addrspace(1) @__to_global(ptr %p)
  %is.global = icmp ne ptr addrspace(1) %global, null
  br i1 %is.global, label %in.global, label %next
in.global:
  store i32 2, ptr addrspace(1) %global
  ret void
next:
  %local = call ptr addrspace(3) @__to_local(ptr %p)
  %is.local = icmp ne ptr addrspace(3) %local, null
  br i1 %is.local, label %in.local, label %done
in.local:
  store i32 1, ptr addrspace(3) %local
  br label %done
done:
  ret void
}
