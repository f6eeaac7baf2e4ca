// The source sees nvcc's macros, headers and built-in functions.
//
// RUN: %strict -arch=sm_90 -DNDEBUG -Xcompiler -fopenmp -ptx %s -o - \
// RUN:   | %assemble | FileCheck %s

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ != 12 || defined(__clang__) ||  \
    defined(__CUDA__) || __GNUC__ < 5 || !defined(_OPENMP) ||                  \
    defined(CUDA_VERSION)
#error "the layout of a type could differ from the host's"
#endif

#include <cuda/std/cassert>
#include <omp.h>

// CHECK-LABEL: .entry a_atomics(
// CHECK: atom.relaxed.gpu.global.add.u32
// CHECK: atom.acq_rel.cta.global.max.u32
// CHECK: fence.sc.cluster
// CHECK: atom.acquire.cluster.global.add.f32
// CHECK: ld.acquire.sys.global.u32
// CHECK: st.release.cta.global.u32
// CHECK: atom.relaxed.gpu.global.cas.b32
// CHECK: atom.relaxed.sys.global.exch.b32
// CHECK: fence.sc.gpu
extern "C" __global__ void a_atomics(int *P, unsigned *U, float *F) {
  P[1] = __nv_atomic_fetch_add(P, 1, __NV_ATOMIC_RELAXED,
                               __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_max(U, 3, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_add(F, 3.f, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_CLUSTER);
  int Seen = __nv_atomic_load_n(P + 2, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_store_n(P, Seen, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_THREAD);
  P[3] = __nv_atomic_compare_exchange_n(P, &Seen, 4, false, __NV_ATOMIC_RELAXED,
                                        __NV_ATOMIC_RELAXED,
                                        __NV_THREAD_SCOPE_DEVICE);
  P[4] = __nv_atomic_exchange_n(P, 4, __NV_ATOMIC_RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
}

// CHECK-LABEL: .entry b_caches(
// CHECK: ld.global.ca.v4.f32
// CHECK: st.global.cs.v4.f32
// CHECK: ld.global.lu.s16
// CHECK: st.global.cg.s16
extern "C" __global__ void b_caches(float4 *V, short *S) {
  __stcs(V, __ldca(V + 1));
  __stcg(S, __ldlu(S + 1));
}

// CHECK-LABEL: .entry c_surface(
// CHECK: suld.b.1d
// CHECK: sust.b.1d
// CHECK: suld.b.1d
extern "C" __global__ void c_surface(cudaSurfaceObject_t S, int *Out) {
  surf1Dwrite(surf1Dread<int>(S, 0) + 1, S, 0);
  *Out = surf1Dread<int>(S, 0);
}

// Programs reinterpret memory, so the store must not move past the load.
// CHECK-LABEL: .entry d_aliasing(
// CHECK: st.global
// CHECK: ld.global
extern "C" __global__ void d_aliasing(int *I, float *F) {
  *I = 1;
  *F = 2;
  I[1] = *I;
}

// The bits are 0x7ff8000000000000 and 0x7fc00012.
// CHECK-LABEL: .entry e_nans(
// CHECK-DAG: st.global.{{.*}}, 9221120237041090560;
// CHECK-DAG: st.global.{{.*}}, 2143289362;
extern "C" __global__ void e_nans(double *D, float *F) {
  *D = nan("");
  *F = nanf("0x12");
}

// CHECK-LABEL: .entry f_widths(
// CHECK: mov.u64 {{.*}}, %clock64;
// CHECK: redux.sync.add.s32
// CHECK: cvt.rn.f32.s32
extern "C" __global__ void f_widths(long *L, float *F, int I) {
  *L = clock();
  *F = __reduce_add_sync(~0U, I);
}

// The older atomics are relaxed, and need no fence.
// CHECK-LABEL: .entry g_relaxed(
// CHECK-NOT: fence
// CHECK: atom.relaxed.gpu.global.add.u32
// CHECK: atom.relaxed.cta.global.max.u32
// CHECK: atom{{(.relaxed)?}}.sys.global.min.s32
// CHECK: atom.relaxed.gpu.global.cas.b128
// CHECK: atom.relaxed.cta.global.exch.b128
// CHECK: atom.sys.add.v2.f32
// CHECK: atom.relaxed.sys.global.add.f32 {{.*}}, 0fC0000000;
extern "C" __global__ void g_relaxed(int *I, int4 *V, float2 *F) {
  I[1] = atomicAdd(I, 1);
  I[2] = atomicMax_block((unsigned *)I, 3);
  I[3] = atomicMin_system(I, 3);
  V[1] = atomicCAS(V, V[2], V[3]);
  V[4] = atomicExch_block(V, V[5]);
  F[1] = atomicAdd_system(F, F[2]);
  __nv_atomic_sub(&F->x, 2.F, __NV_ATOMIC_RELAXED);
}

// __ldg is a load, whose offset folds. The program's own assembly stays.
// CHECK-LABEL: .entry h_loads(
// CHECK-DAG: ld.global.nc.v4.f32 {{.*}}+32];
// CHECK-DAG: ld.global.nc.s8 {{.*}}+3];
// CHECK-DAG: ld.global.nc.s32 {{%r[0-9]+}}, [{{%rd[0-9]+}}];
extern "C" __global__ void h_loads(float4 *V, char *C, int *I) {
  *V = __ldg(V + 2);
  *I = __ldg(C + 3);
  asm volatile("ld.global.nc.s32 %0, [%1];" : "=r"(I[1]) : "l"(I + 5));
}

// CHECK-LABEL: .entry i_cluster(
// CHECK: barrier.cluster.arrive.relaxed;
// CHECK: barrier.cluster.arrive;
// CHECK: barrier.cluster.wait;
// CHECK: fence.sc.cluster;
// CHECK: %cluster_nctaid.x;
// CHECK: %cluster_ctaid.y;
// CHECK: %nclusterid.z;
// CHECK: %clusterid.x;
// CHECK: %cluster_ctarank;
// CHECK: %cluster_nctarank;
// CHECK: mapa.u64
// CHECK: getctarank.u64
extern "C" __global__ void i_cluster(volatile unsigned *U, void *P) {
  __cluster_barrier_arrive_relaxed();
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  __threadfence_cluster();
  *U = __clusterDim().x;
  *U = __clusterRelativeBlockIdx().y;
  *U = __clusterGridDimInClusters().z;
  *U = __clusterIdx().x;
  *U = __clusterRelativeBlockRank();
  *U = __clusterSizeInBlocks();
  *U = __cluster_query_shared_rank(__cluster_map_shared_rank(P, 1));
}

// CHECK-LABEL: .entry j_halves(
// CHECK: add.{{[su]}}16x2
// CHECK: max.s16x2
// CHECK: min.u16x2
extern "C" __global__ void j_halves(unsigned *U) {
  *U = __vminu2(__vmaxs2(__vadd2(U[1], U[2]), U[3]), U[4]);
}

int host(int A) { return printf("%d %ld", min(A, 2), time(nullptr)); }
