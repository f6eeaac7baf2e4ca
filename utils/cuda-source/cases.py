"""What every kind of case is built from: names, scalar types and constants."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

# Either compiler may fuse a product where the other does not.
FLAGS = ["--extended-lambda", "--expt-relaxed-constexpr", "-fmad=false"]

PRELUDE = """\
#include <cstddef>
#include <cstdio>
#include <new>

#define OUTLINED __device__ __noinline__

OUTLINED void show(int Tag, unsigned long long Bits) {
  printf("%d: %llx\\n", Tag, Bits);
}
template <typename T> __device__ unsigned long long bits(T X) {
  return (unsigned long long)X;
}
__device__ unsigned long long bits(float X) { return __float_as_uint(X); }
__device__ unsigned long long bits(double X) { return __double_as_longlong(X); }

// Neither compiler can tell what this returns.
OUTLINED void *launder(const void *P) {
  const void *volatile Copy = P;
  return const_cast<void *>(Copy);
}
template <typename T> __device__ T *hide(T *P) { return (T *)launder(P); }
OUTLINED long distance(const void *From, const void *To) {
  return (char *)launder(To) - (char *)launder(From);
}

// A hash of the bits that differ from the last call's.
OUTLINED unsigned long changes(const char *Now, char *Last, int Size) {
  unsigned long Hash = 0;
#pragma unroll 1
  for (int I = 0; I != Size; Last[I] = Now[I], ++I)
    if (Now[I] != Last[I])
      Hash = Hash * 65599 + I * 256 + (unsigned char)(Now[I] ^ Last[I]);
  return Hash;
}

OUTLINED int trace(int Event) {
  printf("event %d\\n", Event);
  return Event;
}

enum Plain { PlainA, PlainB, PlainC = 127 };
enum Signed { SignedA = -128, SignedB, SignedC = 127 };
enum Huge { HugeA, HugeB, HugeC = 1L << 40 };
enum Short : short { ShortA, ShortB, ShortC = -3 };
enum __attribute__((packed)) Tiny { TinyA, TinyB, TinyC = 127 };
"""


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    # "integer", "bool", "enum" or "float".
    kind: str = "integer"


INTEGERS = [
    Scalar(name, bits)
    for bits, names in [
        (8, ["char", "signed char", "unsigned char"]),
        (16, ["short", "unsigned short", "char16_t"]),
        (32, ["int", "unsigned", "wchar_t", "char32_t"]),
        (64, ["long", "unsigned long", "long long", "unsigned long long"]),
    ]
    for name in names
]
FLOATS = [Scalar("float", 32, "float"), Scalar("double", 64, "float")]
ENUMS = [
    Scalar(name, bits, "enum")
    for name, bits in [
        ("Plain", 32),
        ("Signed", 32),
        ("Huge", 64),
        ("Short", 16),
        ("Tiny", 8),
    ]
]
NUMBERS = [*INTEGERS, *FLOATS, *FLOATS]
SCALARS = [*NUMBERS, *ENUMS, Scalar("bool", 8, "bool")]

FLOAT_CONSTANTS = ["-0.0", "1e-45f", "0.1f", "0.1L", "1e23", "1.0f / 3"]
FLOAT_CONSTANTS += ["16777217", "3.4028235e38f", "-__builtin_huge_valf()"]
INTEGER_CONSTANTS = ["0", "-1", "'\\xff'", "'ab'", "u'\\xffff'", "-2147483647 - 1"]
INTEGER_CONSTANTS += ["0x80000000", "4294967296", "~0ULL", "1ULL << 63", "sizeof(long)"]


class Case:
    """One seed's kernel, and the declarations before it."""

    def __init__(self, seed: int, standard: int) -> None:
        self.seed = seed
        self.standard = standard
        self.random = random.Random(seed)
        self.declarations: list[str] = []
        self.body: list[str] = []
        self.kernel = f"case{seed}_"
        self.head = f'extern "C" __global__ void {self.kernel}'
        self.parameters = ["int One"]
        # What follows the kernel.
        self.tail = ""
        self.count = 0

    def text(self) -> str:
        head = f"{self.head}({', '.join(self.parameters)}) {{"
        body = [f"  {line}" for line in self.body]
        return "\n".join([*self.declarations, head, *body, "}", self.tail])

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def between(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def times(self, least: int, most: int) -> range:
        return range(self.between(least, most))

    def number(self) -> int:
        self.count += 1
        return self.count

    def name(self, stem: str) -> str:
        """A name that no other case has."""
        return f"{stem}{self.seed}_{self.number()}"

    def showing(self, value: str) -> str:
        return f"show({self.number()}, bits({value}));"

    def show(self, value: str) -> None:
        self.body.append(self.showing(value))

    def constant(self, scalar: Scalar) -> str:
        if scalar.kind == "enum":
            return scalar.name + self.pick("ABC")
        if scalar.kind == "float":
            value = self.pick([*FLOAT_CONSTANTS, float.hex(self.random.random())])
            value = "5e-324" if scalar.bits == 64 and self.chance(10) else value
        else:
            bits = self.random.getrandbits(self.between(1, 63))
            value = self.pick(INTEGER_CONSTANTS) if self.chance(40) else str(bits)
        return f"({scalar.name})({value})"

    def unknown(self, scalar: Scalar) -> str:
        """A small odd value that is known only at run time."""
        least = -50 if scalar.kind != "enum" or scalar.name[0] == "S" else 0
        return f"({scalar.name})(One * {2 * self.between(least, 50) + 1})"
