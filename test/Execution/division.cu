// Division by a run-time value, at both precisions of the reciprocal and on
// both paths of a 64-bit chain. The proof leans on the accuracy that PTX
// promises for rcp.approx, which only a run on a GPU can confirm.
//
// RUN: %execute %s %t

#include "Inputs/Harness.h"

#ifdef __CUDACC__
#define BOTH __device__
#else
#define BOTH static
#endif

constexpr int Results = 8;

BOTH void divide(unsigned N, unsigned D, int64_t *Out) {
  // Each form has a divisor of its own, or they would share one reciprocal.
  volatile unsigned Divisor = D;
  auto Split = [&](auto Dividend, auto By) {
    *Out++ = Dividend / By;
    *Out++ = Dividend % By;
  };
  Split(N, Divisor);
  Split(N >> 13, Divisor);
  Split(int(N + (N == 0x80000000 && D == ~0U)), int(Divisor));
  // About half of these are negative or wide.
  long long Index = N * (N & 1 ? -3LL : 1LL), Width = int(Divisor);
  *Out++ = Index % Width;
  *Out++ = Index / Width / (N % 5 + 1LL + (N % 7 ? 0 : 1LL << 32));
}

#ifdef __CUDACC__

KERNEL sweep(const unsigned *N, const unsigned *D, int64_t *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  divide(N[I], D[I], Out + I * Results);
}

#else

REFERENCE(sweep) {
  std::vector<unsigned> N, D;
  for (int Bit = 0; Bit < 32; ++Bit) {
    unsigned Power = 1U << Bit;
    std::vector<unsigned> Divisors = {Power, Power + 1, 2 * Power - 1, -Power};
    for (double Factor : T.reals<double>(60, 1, 2))
      Divisors.push_back(Power * Factor);
    // The error is greatest at the last multiple below a limit.
    for (unsigned Divisor : Divisors)
      for (int Shift : {0, 1, 13})
        for (unsigned Limit : {~0U >> Shift, 0x80000000 >> Shift})
          for (unsigned Below : {0, 1}) {
            N.push_back((Limit / Divisor * Divisor - Below) << Shift);
            D.push_back(Divisor);
          }
  }
  auto Dividends = T.copy(N), Divisors = T.copy(D);
  auto Out = T.buffer<int64_t>(N.size() * Results);
  T.launch({blocks(N.size(), 128)}, {128}, Dividends, Divisors, Out);
  for (size_t I : seq(N.size()))
    divide(N[I], D[I], &Out[I * Results]);
}

#endif
