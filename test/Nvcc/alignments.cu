// A file keeps nvcc's code if the C lacks an alignment that cannot be restored.
//
// DEFINE: %{refuse} = not %strict -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{refuse} -DALIAS 2>&1 | FileCheck %s
// RUN: %{refuse} -DCONSTANT 2>&1 | FileCheck %s
// RUN: %{refuse} 2>&1 | FileCheck %s
// CHECK: nvcc's C does not give the alignment of 'Slot'

#if defined(ALIAS)
using Slot = int __attribute__((aligned(4 * sizeof(int))));
#elif defined(CONSTANT)
typedef const int Slot __attribute__((aligned(16)));
#else
enum class __attribute__((aligned(16))) Slot : char { Free };
#endif

struct Queue {
  char First;
  Slot Middle;
  char Last;
};

__global__ void mark(Queue *Q) { Q->Last = 1; }
