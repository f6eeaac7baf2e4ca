// Functions of libdevice, whose tables, bit tricks and long multiplications
// reach much of the instruction set.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define ANYWHERE __device__
#else
#define ANYWHERE
#endif

constexpr int NumFunctions = 14, N = 64;

// The large arguments take the slow path of range reduction.
template <typename T, typename U> ANYWHERE void evaluate(T X, U *Out) {
  U Value = X, Small = X / 16, Large = X * T(1 << 30) * T(1 << 20);
  U Results[NumFunctions] = {
      sin(Value),         cos(Large),       tan(Small),
      exp(Value),         log(fabs(Value)), pow(fabs(Value), Small),
      atan2(Value, U(3)), asin(Small),      tanh(Small),
      erf(Small),         cbrt(Large),      fmod(Large, U(7)),
      sqrt(fabs(Large)),  round(Value)};
  for (int I = 0; I < NumFunctions; ++I)
    Out[I] = Results[I];
}

#ifdef __CUDACC__

KERNEL singles(float *Out, const float *In) {
  evaluate(In[threadIdx.x], Out + threadIdx.x * NumFunctions);
}

KERNEL doubles(double *Out, const double *In) {
  evaluate(In[threadIdx.x], Out + threadIdx.x * NumFunctions);
}

#else

template <typename T>
static void check(Harness &H, const char *Kernel, double Tolerance) {
  std::vector<T> In = randomValues<T>(N, -15, 30), Out(N * NumFunctions);
  std::vector<long double> Expected(Out.size());
  for (int I = 0; I < N; ++I)
    evaluate(In[I], &Expected[I * NumFunctions]);
  H.launch(Kernel, "1", "64", Out, In);
  H.expect(Kernel, Out, Expected, Tolerance);
}

int main(int Argc, char **Argv) {
  Harness H(Argc, Argv);
  // CUDA promises each of these functions to within four units of the last
  // place.
  check<float>(H, "singles", 4 * 0x1p-23);
  check<double>(H, "doubles", 4 * 0x1p-52);
}

#endif
