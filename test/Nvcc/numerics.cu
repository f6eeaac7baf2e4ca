// Each of nvcc's numeric flags selects the instructions that it does in nvcc.
//
// DEFINE: %{ptx} = %strict -arch=sm_90 -ptx %s -o -
// RUN: %{ptx} | %assemble | FileCheck %s -DFTZ= -DDIV=rn -DSQRT=rn \
// RUN:   --check-prefixes=CHECK,FUSED
// RUN: %{ptx} -ftz=true -fmad=false -prec-sqrt=false | %assemble \
// RUN:   | FileCheck %s -DFTZ=.ftz -DDIV=rn -DSQRT=approx --check-prefixes=CHECK,APART
// RUN: %{ptx} -prec-div=false | %assemble \
// RUN:   | FileCheck %s -DFTZ= -DDIV=full -DSQRT=rn --check-prefixes=CHECK,FUSED
// RUN: %{ptx} --use_fast_math | %assemble | FileCheck %s -DFTZ=.ftz \
// RUN:   -DDIV=approx -DSQRT=approx --check-prefixes=CHECK,FUSED,FAST

// CHECK-LABEL: .entry a_operators(
// CHECK: div.[[DIV]][[FTZ]].f32
// CHECK: sqrt.[[SQRT]][[FTZ]].f32
// FUSED: fma.rn[[FTZ]].f32
// APART: mul.rn.ftz.f32
// APART: add.rn.ftz.f32
extern "C" __global__ void a_operators(volatile float *F) {
  F[0] = F[1] / F[2];
  F[0] = sqrtf(F[1]);
  F[0] = F[1] * F[2] + F[3];
}

// No flag changes the rounding of these.
// CHECK-LABEL: .entry b_exact(
// CHECK: div.rn[[FTZ]].f32
// CHECK: sqrt.rn[[FTZ]].f32
// CHECK: mul.rn[[FTZ]].f32
// CHECK: div.rn.f64
extern "C" __global__ void b_exact(volatile float *F, volatile double *D) {
  F[0] = __fdiv_rn(F[1], F[2]);
  F[0] = __fsqrt_rn(F[1]);
  F[0] = __fadd_rn(__fmul_rn(F[1], F[2]), F[3]);
  D[0] = D[1] / D[2];
}

// FAST-LABEL: .entry c_functions(
// FAST-NOT: {{bra|fma}}
// FAST: rsqrt.approx
// FAST-NOT: {{bra|fma}}
// FAST: tanh.approx
// FAST-NOT: {{bra|fma}}
// FAST: ret;
extern "C" __global__ void c_functions(volatile float *F) {
  F[0] = 1.0f / sqrtf(F[1]);
  F[0] = expf(F[1]);
  F[0] = powf(F[1], F[2]);
  F[0] = logf(F[1]);
  F[0] = sinf(F[1]);
  F[0] = tanhf(F[1]);
}
