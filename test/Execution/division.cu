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

BOTH void divide(unsigned N, unsigned D, long long *Out) {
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

KERNEL sweep(const unsigned *N, const unsigned *D, long long *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  divide(N[I], D[I], Out + I * Results);
}

#else

int main(int Argc, char **Argv) {
  std::vector<unsigned> N, D;
  for (int Bit = 0; Bit < 32; ++Bit) {
    unsigned Power = 1U << Bit;
    std::vector<unsigned> Divisors = randomValues<unsigned>(60, Power, Power);
    Divisors.insert(Divisors.end(), {Power, Power + 1, 2 * Power - 1, -Power});
    // The error is greatest at the last multiple below a limit.
    for (unsigned Divisor : Divisors)
      for (int Shift : {0, 1, 13})
        for (unsigned Limit : {~0U >> Shift, 0x80000000 >> Shift})
          for (unsigned Below : {0, 1}) {
            N.push_back((Limit / Divisor * Divisor - Below) << Shift);
            D.push_back(Divisor);
          }
  }
  std::vector<long long> Out(N.size() * Results), Expected(Out.size());
  for (size_t I = 0; I < N.size(); ++I)
    divide(N[I], D[I], &Expected[I * Results]);
  Harness H(Argc, Argv);
  H.launch("sweep", std::to_string(N.size() / 128), "128", N, D, Out);
  H.expect("Out", Out, Expected);
}

#endif
