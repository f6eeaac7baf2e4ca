// A kernel can launch another.
//
// RUN: %strict -rdc=true -arch=sm_90 -ptx %s -o - | FileCheck %s

// CHECK-LABEL: .entry root(
// CHECK: call{{.*}} __cudaCDP2GetParameterBufferV2,
// CHECK: call{{.*}} __cudaCDP2LaunchDeviceV2,
__global__ void leaf(int *Out, int Value) { Out[threadIdx.x] = Value; }
extern "C" __global__ void root(int *Out, int N) { leaf<<<1, N>>>(Out, N + 1); }
