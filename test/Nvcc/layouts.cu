// nvcc leaves a gap after these members, which its C lacks.
//
// RUN: %generate --file %s --max-unchecked 90 -- -std=c++20 | sort \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: 1 same, 0 different, 0 rejected, 3 kept, 0 skipped
// CHECK-NEXT: kept: copied
// CHECK-NEXT: kept: filled
// CHECK-NEXT: kept: nested

#include "Inputs/Show.h"

struct Full {
  __device__ Full() {}
  long Bits : 53;
  unsigned : 0;
};
struct Padded {
  __device__ Padded() {}
  long Wide;
  int Bits : 32;
  unsigned : 0;
};
template <typename T> struct Holder {
  [[no_unique_address]] T First;
  int Last;
};

template <typename T> OUTLINED long offsetOfLast(T *Object) {
  return (char *)&Object->Last - (char *)Object;
}

KERNEL(nested) {
  Holder<Full> H;
  SHOW(offsetOfLast(&H));
}

KERNEL(copied) {
  Holder<Padded> H;
  SHOW(offsetOfLast(&H));
}

struct Empty {};
struct Filled : Empty {
  Empty Again;
  long Wide;
  char Tail;
};

KERNEL(filled) {
  Holder<Filled> H;
  SHOW(offsetOfLast(&H));
}

KERNEL(plain) {
  Holder<long> H;
  SHOW(offsetOfLast(&H));
}
