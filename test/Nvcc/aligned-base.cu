// nvcc's C copies the members of this base, and leaves its alignment behind.
//
// RUN: %generate --file %s --max-unchecked 0 | FileCheck %s
// CHECK: 1 same, 0 different

#include "Inputs/Show.h"

template <typename T> struct alignas(32) Base {
  __device__ Base() {}
  T A;
};
struct Derived : Base<char> {
  char B;
};
struct Outer {
  char First;
  Derived Middle;
  char Last;
};

KERNEL(offset) {
  Outer O;
  SHOW(hide(&O.Last) - &O.First);
}
