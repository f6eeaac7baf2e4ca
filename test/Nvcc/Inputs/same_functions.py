"""usage: same_functions.py [--builtin] NVCC FOLDER [FLAG...]

Reads the device functions that nvcc declares in every file, and calls each of them.
Fails unless ptxfold-nvcc compiles the call, gives it nvcc's type, and computes what
nvcc's code does on some awkward arguments. Any NaN is as good as another.

With --builtin, calls __builtin_sinf and the like instead. They get a file of their own,
because nvcc's C does not tell them from sinf in a file that has both.
"""

import math
import random
import re
import struct
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ATTRIBUTE = re.compile(r'__attribute__ ?\(\((?:[^()]|\((?:[^()"]|"[^"]*")*\))*\)\)')
DECLARATION = re.compile(r"([^;{}]*@[^;{}()]*?)\b(\w+)\s*\(([^();{}]*)\)")
SPECIFIER = re.compile(r'@|\b(extern|static|inline|__inline__|constexpr)\b|"C\+*"')
NAMED_PARAMETER = re.compile(r"(.*[\s*&])(?!(?:int|long|short|char|double)$)\w+$")

# The toolkit's own helpers, its host API, what sm_90 does not have, and a macro.
INTERNAL = re.compile(
    r"\b(cuda|__cuda|__nvvm_|__nv_aligned|__u128|__f[24]Atomic)|_impl\(|\boperator\b"
    r"|long double|\.\.\.|\btemplate\b| _*(all|any|ballot)\("
    r"|__prof_trigger|__nv_associate_access_property"
)
# These need particular addresses or barriers, or have no fixed result.
NOT_RUN = re.compile(
    r"barrier|clock|char ?\*|void ?\*|__cvta|__pm|__trap|__brkpt|__assert|luster"
)
BUILTIN = re.compile(
    r"(a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(|2|10|m1)|fabs|fdim|floor"
    r"|fma|fmax|fmin|fmod|frexp|hypot|ilogb|ldexp|[lt]gamma|log(|2|10|1p|b)|modf"
    r"|l{0,2}(rint|round)|nearbyint|nextafter|pow|remainder|remquo|scalbl?n|sqrt"
    r"|trunc)f?"
)
DOUBLE_F = ["erf", "modf"]
BIT_COUNTS = ["clz", "ffs", "popcount"]
CLASSES = ["isfinite", "isinf", "isnan", "signbit"]

THREADS = 128
SLOT = 32
SLOTS = 5
REALS = [0, 2**-140, 2**-126, 0.3, 0.5, 1, 1.5, 2, 2.5, 3, 20, 87.5, 300, 7e4, 1e6]
REALS += [2**31, 2**32, 2**63, 1e30, math.inf, math.nan]
WORDS = [1, 2, 3, 7, 31, 32, 33, 255, 0x7F80, 0x12345678, 0x80FF7F01, 2**31 - 1]

PROLOGUE = f"""
template <class A, class B> constexpr bool Same = false;
template <class A> constexpr bool Same<A, A> = true;
struct alignas({SLOT}) Slot {{
  char Bytes[{SLOT}];
  template <class T> __device__ T &as() {{ return *reinterpret_cast<T *>(this); }}
}};
"""


class Function(NamedTuple):
    result: str
    name: str
    parameters: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.result} {self.name}({', '.join(self.parameters)})"


def type_of(parameter: str) -> str:
    text = " ".join(parameter.partition("=")[0].split())
    named = NAMED_PARAMETER.match(text)
    return named[1].strip() if named and named[1].strip() != "const" else text


def declared_functions(preprocessed: str) -> list[Function]:
    parts = re.split(r'^# \d+ "(.*?)".*', preprocessed, flags=re.MULTILINE)
    toolkit = Path(next(name for name in parts[1::2] if "cuda_runtime.h" in name))
    text = " ".join(
        code
        for name, code in zip(parts[1::2], parts[2::2], strict=True)
        if Path(name).is_relative_to(toolkit.parent)
    )
    text = re.sub("#pragma.*", "", text)
    text = ATTRIBUTE.sub("", text.replace("__attribute__((device))", "@"))
    functions = set()
    for head, name, parameters in DECLARATION.findall(text):
        result = " ".join(SPECIFIER.sub(" ", head).split())
        types = [
            t for t in map(type_of, parameters.split(",")) if t not in ("", "void")
        ]
        functions.add(Function(result, name, tuple(types)))
    return sorted(f for f in functions if f.result and not INTERNAL.search(str(f)))


def builtin_functions(declared: list[Function]) -> list[Function]:
    functions = [
        f
        for f in declared
        if BUILTIN.fullmatch(f.name)
        and ("float" in str(f)) == (f.name.endswith("f") and f.name not in DOUBLE_F)
        and not (f.name.startswith("pow") and "int" in f.parameters)
        and not ("float" in str(f) and "double" in str(f))
    ]
    for kind, suffix in ("int", ""), ("long long", "ll"):
        functions += [Function("int", n + suffix, (kind,)) for n in BIT_COUNTS]
        functions.append(Function(kind, suffix + "abs", (kind,)))
    for kind, suffix in ("double", ""), ("float", "f"):
        functions += [Function("int", n, (kind,)) for n in CLASSES]
        functions.append(Function(kind, "powi" + suffix, (kind, "int")))
    return [f._replace(name="__builtin_" + f.name) for f in functions]


def caller(number: int, function: Function) -> str:
    """The first slot takes the result, and a pointer points to its own slot."""
    arguments = [
        f"({kind})&S[{n}]" if "*" in kind else f"S[{n}].as<{kind}>()"
        for n, kind in enumerate(function.parameters, 1)
    ]
    call = f"{function.name}({', '.join(arguments)})"
    store = "" if function.result == "void" else f"S->as<{function.result}>() = "
    return f"""__device__ __noinline__ void call{number}(Slot *S) {{
  static_assert(Same<decltype({call}), {function.result}>, "{function}");
  {store}{call};
}}
"""


def program(functions: list[Function]) -> str:
    cases = "".join(f"  case {n}: return call{n}(S);\n" for n in range(len(functions)))
    return f"""{PROLOGUE}{"".join(caller(*each) for each in enumerate(functions))}
extern "C" __global__ void run(Slot *S) {{
  S += (blockIdx.x * blockDim.x + threadIdx.x) * {SLOTS};
  switch (blockIdx.x) {{
{cases}  }}
}}
"""


def real_format(kind: str) -> str | None:
    return "d" if "double" in kind else "f" if "float" in kind else None


def argument(function: Function, kind: str, choose: random.Random) -> bytes:
    sign = choose.choice([1, -1])
    if form := real_format(kind):
        value = choose.choice([choose.choice(REALS), choose.uniform(0, 8)])
        return struct.pack(form, math.copysign(value, sign))
    # This is the order of a Bessel function, or the length of an array.
    if re.fullmatch("([jy]n|r?norm)f?", function.name):
        return struct.pack("i", choose.randrange(1, 5))
    value = choose.choice([choose.choice([0, *WORDS]), choose.getrandbits(64)])
    return struct.pack("Q", sign * value % 2**64)


def inputs(function: Function, choose: random.Random) -> bytes:
    slots = [b""] + [argument(function, kind, choose) for kind in function.parameters]
    # The whole warp takes part, and a shuffle's last argument is a width.
    if re.search("_sync$|syncwarp", function.name):
        slots[1] = struct.pack("i", -1)
    if function.name.startswith("__shfl"):
        slots[-1] = struct.pack("i", 2 ** choose.randrange(6))
    return b"".join(s.ljust(SLOT, b"\0") for s in slots).ljust(SLOT * SLOTS, b"\0")


def agree(function: Function, expected: bytes, found: bytes) -> bool:
    for n, kind in enumerate([function.result, *function.parameters]):
        pair = [data[n * SLOT : (n + 1) * SLOT] for data in (expected, found)]
        form = real_format(kind)
        if pair[0] != pair[1] and not (
            form and all(math.isnan(*struct.unpack_from(form, x)) for x in pair)
        ):
            return False
    return True


def main() -> None:
    wants_builtins = sys.argv[1] == "--builtin"
    nvcc, folder, *flags = sys.argv[1 + wants_builtins :]
    source, ptx, data = (Path(folder, name) for name in ("all.cu", "all.ptx", "data"))
    flags += ["-arch=sm_90", "-w", str(source)]
    source.write_text("")
    functions = declared_functions(
        subprocess.check_output([nvcc, "-E", *flags], text=True)
    )
    if wants_builtins:
        functions = builtin_functions(functions)
    runnable = [f for f in functions if not NOT_RUN.search(str(f))]
    source.write_text(program(runnable + [f for f in functions if f not in runnable]))
    choose = random.Random(1)
    cases = [(f, inputs(f, choose)) for f in runnable for _ in range(THREADS)]

    results = []
    for compiler in ([nvcc], ["ptxfold-nvcc", "--ptxfold-strict"]):
        subprocess.run([*compiler, *flags, "-ptx", "-o", ptx], check=True)
        data.write_bytes(b"".join(given for _, given in cases))
        launch = ["--kernel=run", f"--grid={len(runnable)}", f"--block={THREADS}"]
        subprocess.run(["ptxfold-run", ptx, *launch, f"buf:{data}"], check=True)
        results.append(data.read_bytes())

    wrong = {}
    for n, (function, given) in enumerate(cases):
        rows = [r[n * len(given) : (n + 1) * len(given)] for r in results]
        if not agree(function, *rows):
            wrong[function] = [row.rstrip(b"\0").hex(" ", -SLOT) for row in rows]
    for function, (expected, found) in wrong.items():
        print(f"{function}\n  nvcc:    {expected}\n  PTXFold: {found}")
    print(f"{len(functions)} compiled, {len(runnable)} run, {len(wrong)} differ")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
