// nvcc's C names other types by what they are made of.
// DEFINE: %{run} = ptxfold-run %t.ptx --kernel k i32:1 | FileCheck %s
// RUN: %strict -w -std=c++20 -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}
// RUN: %nvcc -w -std=c++20 -arch=sm_90 -ptx %s -o %t.ptx
// RUN: %{run}

#include <cstdio>

enum class Byte : unsigned char { High = 200 };
enum Small : signed char { Low = -100 };
enum class Flag : bool { On = true };
enum class Long : long long { Five = 5 };
enum class Huge : unsigned __int128 { Top = (unsigned __int128)1 << 127 };
enum Unfixed { Large = 1ULL << 63 };
typedef unsigned Quarter __attribute__((mode(QI)));
typedef int Double __attribute__((mode(DI)));

struct All {
  char8_t C8;
  char16_t C16;
  char32_t C32;
  wchar_t W;
  Byte B;
  Small S;
  Flag F;
  Quarter Q;
  Unfixed U;
  Double D;
  char Last;
};

extern "C" __global__ void k(int One) {
  // CHECK: characters 255 65535 4294967295 -1
  printf("characters %.0f %.0f %.0f %.0f\n", double(char8_t(-One)),
         double(char16_t(-One)), double(char32_t(-One)), double(wchar_t(-One)));
  // CHECK: strings a9 de00 1f600 1f600
  printf("strings %x %x %x %x\n", u8"\u00e9"[One], u"\U0001F600"[One],
         U"a\U0001F600"[One], L"a\U0001F600"[One]);
  All A;
  // CHECK: offset 32
  printf("offset %d\n", int(&A.Last - (char *)&A));
  // CHECK: enumerations 1 1 1 1
  printf("enumerations %d %d %d %d\n", Byte(One + 199) == Byte::High,
         Small(-One) > Low, Long(One + (1L << 32)) > Long::Five,
         Unfixed(One) < Large);
  // CHECK: wide enumerations 1 0
  printf("wide enumerations %d %d\n", Huge(One) < Huge::Top,
         Huge(One - 1) == Huge::Top);
  // CHECK: modes 255 4294967296
  printf("modes %d %ld\n", Quarter(-One), Double(One) << 32);
}
