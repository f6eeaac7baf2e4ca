// Arrays that stock LLVM leaves in local memory, and unrolling puts in
// registers. Both compilers' code gives the same results.
//
// RUN: %stock-clang -O3 %device %s -o %t.stock.ptx
// RUN: FileCheck %s --check-prefix=LOCAL < %t.stock.ptx
// RUN: clang++ -O3 %device %s -o - | %assemble > %t.ptx
// RUN: FileCheck %s --implicit-check-not=.local < %t.ptx
//
// RUN: head -c 2400 %s > %t.in
// DEFINE: %{kernel} = tile
// DEFINE: %{compare} = cp %t.in %t.stock && cp %t.in %t.fork && \
// DEFINE:   ptxfold-run %t.stock.ptx --kernel=%{kernel} buf:%t.stock i32:5 && \
// DEFINE:   ptxfold-run %t.ptx --kernel=%{kernel} buf:%t.fork i32:5 && \
// DEFINE:   cmp %t.stock %t.fork && not cmp -s %t.in %t.fork
// RUN: %{compare}
// REDEFINE: %{kernel} = triangle
// RUN: %{compare}
// REDEFINE: %{kernel} = early_exit
// RUN: %{compare}
//
// RUN: clang++ -Os %device %s -o - | FileCheck %s --check-prefix=LOCAL
// RUN: clang++ -O3 -fno-unroll-loops %device %s -o - \
// RUN:   | FileCheck %s --check-prefix=LOCAL
// RUN: clang++ -O3 -mllvm -ptxfold-unroll-budget=0 %device %s -o - \
// RUN:   | FileCheck %s --check-prefix=LOCAL

// CHECK-LABEL: .entry tile(
// LOCAL-LABEL: .entry tile(
// LOCAL:       .local
KERNEL tile(unsigned *Data, int Depth) {
  unsigned Sum[8][8] = {};
  for (int D = 0; D < Depth; ++D)
    for (int I = 0; I < 8; ++I)
      for (int J = 0; J < 8; ++J)
        Sum[I][J] += Data[D * 16 + I] * Data[D * 16 + 8 + J];
  for (int I = 0; I < 8; ++I)
    for (int J = 0; J < 8; ++J)
      Data[(I + 1) * Depth * 8 + J] ^= Sum[I][J] / Depth;
}

// The inner loop's count depends on the outer loop's counter.
// CHECK-LABEL: .entry triangle(
// LOCAL-LABEL: .entry triangle(
// LOCAL:       .local
KERNEL triangle(unsigned *Data, int Scale) {
  unsigned X[20];
  for (int I = 0; I < 20; ++I) {
    X[I] = Data[I];
    for (int J = 0; J < I; ++J)
      X[I] -= X[J] * Data[I * 20 + J] + Scale;
  }
  *Data = X[19];
}

// The loop has a constant bound, but may leave before it.
// CHECK-LABEL: .entry early_exit(
// LOCAL-LABEL: .entry early_exit(
// LOCAL:       .local
KERNEL early_exit(unsigned *Data, int Count) {
  unsigned Last[40] = {};
  for (int Round = 0; Round < Count; ++Round)
    for (int I = 0; I < 40; ++I) {
      if (I == Count * Round)
        break;
      Last[I] += Data[Round * 40 + I];
      Data[200 + I] = Last[I];
    }
}
