; The basic address forms, for each type and space, at both pointer widths. The
; IR below is a template; stores are checked in store-forms.ll.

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
; REDEFINE: %{names} = -DOP=ld.global.u16 -D#SHIFT=1 -D#SIZE=2
; RUN: %{check}
; REDEFINE: %{type} = i32
; REDEFINE: %{names} = -DOP=ld.global.u32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = i64
; REDEFINE: %{names} = -DOP=ld.global.u64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}
; REDEFINE: %{type} = float
; REDEFINE: %{names} = -DOP=ld.global.f32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = double
; REDEFINE: %{names} = -DOP=ld.global.f64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}

; REDEFINE: %{space} = 4
; REDEFINE: %{type} = i16
; REDEFINE: %{names} = -DOP=ld.const.u16 -D#SHIFT=1 -D#SIZE=2
; RUN: %{check}
; REDEFINE: %{type} = i32
; REDEFINE: %{names} = -DOP=ld.const.u32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = i64
; REDEFINE: %{names} = -DOP=ld.const.u64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}
; REDEFINE: %{type} = float
; REDEFINE: %{names} = -DOP=ld.const.f32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = double
; REDEFINE: %{names} = -DOP=ld.const.f64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}

; REDEFINE: %{space} = 3
; REDEFINE: %{type} = i16
; REDEFINE: %{names} = -DOP=ld.shared.u16 -D#SHIFT=1 -D#SIZE=2
; RUN: %{check}
; REDEFINE: %{type} = i32
; REDEFINE: %{names} = -DOP=ld.shared.u32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = i64
; REDEFINE: %{names} = -DOP=ld.shared.u64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}
; REDEFINE: %{type} = float
; REDEFINE: %{names} = -DOP=ld.shared.f32 -D#SHIFT=2 -D#SIZE=4
; RUN: %{check}
; REDEFINE: %{type} = double
; REDEFINE: %{names} = -DOP=ld.shared.f64 -D#SHIFT=3 -D#SIZE=8
; RUN: %{check}

@array = external addrspace(SPACE) global [16 x TYPE]

; CHECK-LABEL: .func {{.*}} indexed(
; NARROW:      shl.b32 [[SCALED:%r[0-9]+]], %r{{[0-9]+}}, [[#SHIFT]];
; NARROW-NEXT: add.u32 [[SUM:%r[0-9]+]], {{.*}}[[SCALED]]
; NARROW-NEXT: [[OP]] %{{.*}}, [[[SUM]]];
; CHECK:       ret;
define TYPE @indexed(ptr addrspace(SPACE) %p, i32 %i) {
  %a = getelementptr TYPE, ptr addrspace(SPACE) %p, i32 %i
  %v = load TYPE, ptr addrspace(SPACE) %a
  ret TYPE %v
}

; CHECK-LABEL: .func {{.*}} index_plus_three(
; CHECK-NOT:   add{{.*}}, 3;
; CHECK:       [[OP]] %{{.*}}, [%r{{d?[0-9]+}}+[[#mul(SIZE,3)]]];
define TYPE @index_plus_three(i32 %i) {
  %j = add nsw i32 %i, 3
  %a = getelementptr TYPE, ptr addrspace(SPACE) @array, i32 %j
  %v = load TYPE, ptr addrspace(SPACE) %a
  ret TYPE %v
}

; CHECK-LABEL: .func {{.*}} index_minus_two(
; CHECK:       [[OP]] %{{.*}}, [%r{{d?[0-9]+}}+-[[#mul(SIZE,2)]]];
define TYPE @index_minus_two(ptr addrspace(SPACE) %p, i32 %i) {
  %j = sub nsw i32 %i, 2
  %a = getelementptr TYPE, ptr addrspace(SPACE) %p, i32 %j
  %v = load TYPE, ptr addrspace(SPACE) %a
  ret TYPE %v
}

; CHECK-LABEL: .func {{.*}} first(
; SYMBOL:        [[OP]] %{{.*}}, [array];
; REGISTER:      mov.u[[BITS]] [[BASE:%rd?[0-9]+]], array;
; REGISTER-NEXT: [[OP]] %{{.*}}, [[[BASE]]];
define TYPE @first() {
  %v = load TYPE, ptr addrspace(SPACE) @array
  ret TYPE %v
}

; CHECK-LABEL: .func {{.*}} second(
; SYMBOL:        [[OP]] %{{.*}}, [array+[[#SIZE]]];
; REGISTER:      mov.u[[BITS]] [[BASE:%rd?[0-9]+]], array;
; REGISTER-NEXT: [[OP]] %{{.*}}, [[[BASE]]+[[#SIZE]]];
define TYPE @second() {
  %v = load TYPE, ptr addrspace(SPACE) getelementptr (TYPE, ptr addrspace(SPACE) @array, i32 1)
  ret TYPE %v
}
