// Where unrolling would not put an array in registers, or may not be done, the
// middle end's output is exactly stock's.
//
// RUN: %stock-clang -O3 %device -emit-llvm %s -o %t.stock.ll
// RUN: clang++ -O3 %device -emit-llvm %s -o %t.ll
// RUN: diff %t.stock.ll %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: clang++ -O3 %device -emit-llvm -mllvm -ptxfold-weigh-promoted-loops=false %s -o - \
// RUN:   | FileCheck %s --check-prefix=UNWEIGHED
//
// With nothing in the way, the same kernel does change.
// RUN: clang++ -O3 %device -emit-llvm -DCONTROL %s -o - \
// RUN:   | FileCheck %s --check-prefix=CONTROL --implicit-check-not=alloca

#define ACCUMULATE(Size, Pragma)                                               \
  float Sum[Size] = {};                                                        \
  for (int D = 0; D < N; ++D)                                                  \
    _Pragma(Pragma) for (int I = 0; I < Size; ++I) Data[I] = Sum[I] +=         \
        Data[D * Size + I];
#define NO_PRAGMA "clang diagnostic ignored \"-Wcomment\""

#ifdef CONTROL

// CONTROL: @control(
KERNEL control(float *Data, int N) { ACCUMULATE(100, NO_PRAGMA); }

#else

// CHECK-LABEL: @forbidden(
// CHECK:       alloca
KERNEL forbidden(float *Data, int N) { ACCUMULATE(100, "nounroll"); }

// CHECK-LABEL: @counted(
// CHECK:       alloca
KERNEL counted(float *Data, int N) { ACCUMULATE(100, "unroll 2"); }

// CHECK-LABEL: @too_large(
// CHECK:       alloca
KERNEL too_large(float *Data, int N) { ACCUMULATE(192, NO_PRAGMA); }

// 1,024 threads have 64 registers each.
// CHECK-LABEL: @crowded(
// CHECK:       alloca
KERNEL __launch_bounds__(1024) crowded(float *Data, int N) {
  ACCUMULATE(100, NO_PRAGMA);
}

// CHECK-LABEL: @one_variable_index(
// CHECK:       alloca
KERNEL one_variable_index(float *Data, int N) {
  ACCUMULATE(100, NO_PRAGMA);
  *Data = Sum[N];
}

__device__ void consume(float *);

// CHECK-LABEL: @escapes(
// CHECK:       alloca
KERNEL escapes(float *Data, int N) {
  ACCUMULATE(100, NO_PRAGMA);
  consume(Sum);
}

// CHECK-LABEL: @few_registers(
// CHECK:       alloca
KERNEL __attribute__((annotate("nvvm.maxnreg", 64))) few_registers(float *Data,
                                                                   int N) {
  ACCUMULATE(100, NO_PRAGMA);
}

__device__ float unknown(float);

// An unknown function may need every register.
// CHECK-LABEL: @around_call(
// CHECK:       alloca
// UNWEIGHED:     @around_call(
// UNWEIGHED-NOT: alloca
// UNWEIGHED:     ret void
KERNEL around_call(float *Data, int N) {
  float Sum[100] = {};
  for (int D = 0; D < N; ++D)
    for (int I = 0; I < 100; ++I)
      Data[I] = Sum[I] += unknown(Data[D * 100 + I]);
}

// CHECK-LABEL: @too_much_code(
// CHECK:       alloca
KERNEL too_much_code(float *Data) {
  float Ring[8] = {};
  for (int I = 0; I < 5000; ++I)
    Data[I] = Ring[I * 3 % 7] += Data[I];
}

// CHECK-LABEL: @no_array(
KERNEL no_array(float *Data, int N) {
  __shared__ float Tile[400];
  for (int I = 0; I < 400; ++I)
    Tile[I] = Data[I * N];
  *Data = Tile[N];
}

#endif
