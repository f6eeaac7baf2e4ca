; The forms of load-forms.ll, for stores. The IR below is a template.

; DEFINE: %{type} =
; DEFINE: %{space} =
; DEFINE: %{names} =
; DEFINE: %{ir} = sed 's/TYPE/%{type}/g; s/SPACE/%{space}/g' %s
; DEFINE: %{check} = \
; DEFINE:   %{ir} | %llc -march=nvptx | %assemble \
; DEFINE:     | FileCheck %s %{names} --check-prefixes=CHECK,NARROW,SYMBOL && \
; DEFINE:   %{ir} | %llc -march=nvptx64 | %assemble \
; DEFINE:     | FileCheck %s %{names} --check-prefixes=CHECK,SYMBOL && \
; DEFINE:   %{ir} | %llc -march=nvptx -ptxfold-symbol-base=register | %assemble \
; DEFINE:     | FileCheck %s %{names} -DBITS=32 --check-prefixes=CHECK,REGISTER && \
; DEFINE:   %{ir} | %llc -march=nvptx64 -ptxfold-symbol-base=register | %assemble \
; DEFINE:     | FileCheck %s %{names} -DBITS=64 --check-prefixes=CHECK,REGISTER

; REDEFINE: %{space} = 1
; REDEFINE: %{type} = i16
; REDEFINE: %{names} = -DOP=st.global.u16 -D#SHIFT=1 -D#SIZE=2
; RUN: %{check}
; REDEFINE: %{type} = i32
; REDEFINE: %{names} = -DOP=st.global.u32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = i64
; REDEFINE: %{names} = -DOP=st.global.u64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}
; REDEFINE: %{type} = float
; REDEFINE: %{names} = -DOP=st.global.f32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = double
; REDEFINE: %{names} = -DOP=st.global.f64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}

; REDEFINE: %{space} = 3
; REDEFINE: %{type} = i16
; REDEFINE: %{names} = -DOP=st.shared.u16 -D#SHIFT=1 -D#SIZE=2
; RUN: %{check}
; REDEFINE: %{type} = i32
; REDEFINE: %{names} = -DOP=st.shared.u32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = i64
; REDEFINE: %{names} = -DOP=st.shared.u64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}
; REDEFINE: %{type} = float
; REDEFINE: %{names} = -DOP=st.shared.f32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = double
; REDEFINE: %{names} = -DOP=st.shared.f64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}

@array = external addrspace(SPACE) global [16 x TYPE]

; CHECK-LABEL: .func indexed(
; NARROW:      shl.b32 [[SCALED:%r[0-9]+]], %r{{[0-9]+}}, [[#SHIFT]];
; NARROW-NEXT: add.u32 [[SUM:%r[0-9]+]], {{.*}}[[SCALED]]
; NARROW:      [[OP]] [[[SUM]]], %
; CHECK:       ret;
define void @indexed(TYPE %v, ptr addrspace(SPACE) %p, i32 %i) {
  %a = getelementptr TYPE, ptr addrspace(SPACE) %p, i32 %i
  store TYPE %v, ptr addrspace(SPACE) %a
  ret void
}

; CHECK-LABEL: .func index_plus_three(
; CHECK-NOT:   add{{.*}}, 3;
; CHECK:       [[OP]] [%r{{d?[0-9]+}}+[[#mul(SIZE,3)]]], %
define void @index_plus_three(TYPE %v, i32 %i) {
  %j = add nsw i32 %i, 3
  %a = getelementptr TYPE, ptr addrspace(SPACE) @array, i32 %j
  store TYPE %v, ptr addrspace(SPACE) %a
  ret void
}

; CHECK-LABEL: .func index_minus_two(
; CHECK:       [[OP]] [%r{{d?[0-9]+}}+-[[#mul(SIZE,2)]]], %
define void @index_minus_two(TYPE %v, ptr addrspace(SPACE) %p, i32 %i) {
  %j = sub nsw i32 %i, 2
  %a = getelementptr TYPE, ptr addrspace(SPACE) %p, i32 %j
  store TYPE %v, ptr addrspace(SPACE) %a
  ret void
}

; CHECK-LABEL: .func first(
; SYMBOL:        [[OP]] [array], %
; REGISTER:      mov.u[[BITS]] [[BASE:%rd?[0-9]+]], array;
; REGISTER:      [[OP]] [[[BASE]]], %
define void @first(TYPE %v) {
  store TYPE %v, ptr addrspace(SPACE) @array
  ret void
}

; CHECK-LABEL: .func second(
; SYMBOL:        [[OP]] [array+[[#SIZE]]], %
; REGISTER:      mov.u[[BITS]] [[BASE:%rd?[0-9]+]], array;
; REGISTER:      [[OP]] [[[BASE]]+[[#SIZE]]], %
define void @second(TYPE %v) {
  store TYPE %v, ptr addrspace(SPACE) getelementptr (TYPE, ptr addrspace(SPACE) @array, i32 1)
  ret void
}
