// ptxas drops a negation when it fuses two maximums, which only a GPU shows.
//
// RUN: clang++ %cuda-flags -O3 --cuda-gpu-arch=sm_90 --cuda-device-only \
// RUN:   -S %s -o - | %replay %s %t

extern "C" __global__ void chebyshev(const int *In, int *Out) {
  *Out = max(abs(In[0]), abs(In[1]));
}

extern "C" __global__ void peak(const int *In, int *Out, int Count) {
  int Largest = 0;
  for (int I = 0; I < Count; ++I)
    Largest = max(Largest, abs(In[I]));
  *Out = Largest;
}

extern "C" __global__ void negated(const int *In, int *Out) {
  Out[0] = max(max(In[0], -In[1]), In[2]);
  Out[1] = min(min(In[3], -In[4]), In[5]);
}
