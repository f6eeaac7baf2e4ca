__device__ int scale(int);
__global__ void apply(int *P) { *P = scale(*P); }
int main() {
  int V;
  return cudaRuntimeGetVersion(&V);
}
