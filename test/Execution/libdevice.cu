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

template <typename Real> static void evaluateAll(Trial &T) {
  auto In = T.reals<Real>(N, -15, 15), Out = T.buffer<Real>(N * NumFunctions);
  // CUDA promises each of these functions to within four units of the last
  // place.
  T.setTolerance(4 * std::numeric_limits<Real>::epsilon());
  T.launch({1}, {N}, Out, In);
  for (int I : seq(N)) {
    long double Precise[NumFunctions];
    evaluate(In[I], Precise);
    llvm::copy(Precise, &Out[I * NumFunctions]);
  }
}

REFERENCE(singles) { evaluateAll<float>(T); }
REFERENCE(doubles) { evaluateAll<double>(T); }

#endif
