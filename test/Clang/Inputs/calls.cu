// Functions that call their twins in another object. Compiled with -DCALLER it
// is the kernel, and without it the functions.

struct Mixed {
  char C;
  double D;
  short S[3];
};
struct Bytes {
  unsigned char B[3];
};
struct alignas(32) Wide {
  int I[9];
};

extern "C" {
__device__ signed char narrow(signed char A, unsigned short B, bool C);
__device__ unsigned short widen(unsigned char A, short B);
__device__ Mixed mixed(char Before, Mixed M, Bytes B);
__device__ Bytes bytes(Bytes B);
__device__ int wide(short Before, Wide W);
__device__ float4 vectors(char2 C, float4 F, double2 D, int3 I);

#ifdef CALLER
__global__ void caller(int *Out, int One) {
  signed char Small = -3 * One;
  unsigned char Large = 200 * One;
  Bytes B = {{1, Large, 3}};
  Out[0] = narrow(Small, 65535 * One, One);
  Out[1] = widen(Large, -300 * One);
  Mixed M = mixed(5, {7, 2.5 * One, {10, -20, 30}}, B);
  Out[2] = M.C;
  Out[3] = M.D;
  Out[4] = M.S[1];
  Out[5] = bytes(B).B[2];
  Out[6] = wide(-One, {{100, 0, 0, 0, 0, 0, 0, 0, 20}});
  float4 F = vectors({Small, 4}, {1, 2, 3, 4}, {10, 20}, {100, 200, 300});
  Out[7] = F.x;
  Out[8] = F.w;
}
#else
__device__ signed char narrow(signed char A, unsigned short B, bool C) {
  return A * (B / 4096) - C;
}
__device__ unsigned short widen(unsigned char A, short B) { return A + B; }
__device__ Mixed mixed(char Before, Mixed M, Bytes B) {
  M.C += Before;
  M.D *= B.B[1];
  M.S[1] -= M.S[2];
  return M;
}
__device__ Bytes bytes(Bytes B) { return {{B.B[2], B.B[0], B.B[1]}}; }
__device__ int wide(short Before, Wide W) { return Before + W.I[0] + W.I[8]; }
__device__ float4 vectors(char2 C, float4 F, double2 D, int3 I) {
  return {F.x + C.x + I.z, F.y, F.z, F.w * C.y + float(D.y)};
}
#endif
}
