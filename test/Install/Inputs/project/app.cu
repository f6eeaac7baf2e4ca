__global__ void pick(int *Out, const int *In, int I) { *Out = In[I + 3]; }

int main() {
  int Version;
  return cudaRuntimeGetVersion(&Version);
}
