"""Checks the results of the intrinsics that are expanded in the IR.

Usage: expansions.py LLC-COMMAND...

The operands of each call are loaded from memory, so that nothing is folded, and
the expected results follow from the definitions in LLVM's language reference.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

# The intrinsic, its operands and its result. Each value is "TYPE CONSTANT"; an
# operand that starts with "=" is passed as it is.
Check = tuple[str, list[str], str]


def vector(lane: str, values: Sequence[object]) -> str:
    lanes = ", ".join(f"{lane} {value}" for value in values)
    return f"<{len(values)} x {lane}> <{lanes}>"


def carryless(rng: random.Random) -> Iterator[Check]:
    for width in [1, 2, 7, 8, 16, 21, 22, 32, 60, 64, 128, 155, 156]:
        ones = 2**width - 1
        for a, b in [(ones, ones), (rng.getrandbits(width), rng.getrandbits(width))]:
            product = 0
            for bit in range(width):
                product ^= (a << bit) * (b >> bit & 1)
            ty = f"i{width}"
            yield "clmul", [f"{ty} {a}", f"{ty} {b}"], f"{ty} {product & ones}"
    yield "clmul", [vector("i16", [3, 5])] * 2, vector("i16", [5, 17])


def fixed_point(rng: random.Random) -> Iterator[Check]:
    for width, scale in [(7, 3), (16, 15), (32, 0), (64, 2), (65, 40)]:
        for sign, low in [("u", 0), ("s", -(2 ** (width - 1)))]:
            high = low + 2**width - 1
            small = rng.randrange(1, 30)
            pairs = [(low or high, -1 if low else 1), (high, high)]
            pairs += [(-small if low else small, rng.randrange(high // 2, high))]
            for a, b in pairs:
                for name, exact in [
                    ("mul", a * b >> scale),
                    ("div", (a << scale) // b),
                ]:
                    ty = f"i{width}"
                    operands = [f"{ty} {a}", f"{ty} {b}", f"=i32 {scale}"]
                    clamped = min(max(exact, low), high)
                    yield f"{sign}{name}.fix.sat", operands, f"{ty} {clamped}"
                    if exact == clamped:
                        yield f"{sign}{name}.fix", operands, f"{ty} {exact}"


def floating_point() -> Iterator[Check]:
    yield "lround", ["float -2.5"], "i8 -3"
    yield "llrint", ["float -2.5"], "i129 -2"
    yield "lrint", [vector("double", [0.5, 3.5])], vector("i48", [0, 4])
    yield "ldexp", ["float 3.0", "i7 -1"], "float 1.5"
    yield "ldexp", ["float 3.0", f"i64 {2**32 + 1}"], "float 0x7FF0000000000000"
    yield "ldexp", ["half 3.0", f"i128 {1 - 2**64}"], "half 0.0"
    yield "convert.from.fp16", ["i16 15872"], "bfloat 1.5"
    yield "convert.to.fp16", ["bfloat 1.5"], "i16 15872"
    # Towards zero, upward, downward and to nearest.
    for value, results in [
        (1 + 2**-12, ["3C00", "3C01", "3C00", "3C00"]),
        (-1 - 3 * 2**-12, ["BC00", "BC00", "BC01", "BC01"]),
        (2.0**20, ["7BFF", "7C00", "7BFF", "7C00"]),
        (-(2.0**-30), ["8000", "8000", "8001", "8000"]),
        (2.0, ["4000"] * 4),
    ]:
        modes = ["towardzero", "upward", "downward", "tonearest"]
        for mode, bits in zip(modes, results, strict=True):
            operands = [f"double {value:.40e}", f'=metadata !"round.{mode}"']
            yield "fptrunc.round", operands, f"half 0xH{bits}"


def across_lanes(lane: str) -> Iterator[Check]:
    def of(*values: int) -> str:
        return vector(lane, values)

    def mask(*values: int) -> str:
        return vector("i1", values)

    a, b, some = of(1, 2, 3, 4), of(5, 6, 7, 0), mask(0, 1, 1, 0)
    compress = "experimental.vector.compress"
    yield compress, [a, some, b], of(2, 3, 7, 0)
    yield compress, [of(1, 2, 3), mask(1, 0, 1), of(4, 5, 6)], of(1, 3, 6)
    yield compress, [of(1), mask(0), of(4)], of(4)
    last = "experimental.vector.extract.last.active"
    yield last, [a, some, f"{lane} 6"], f"{lane} 3"
    yield last, [a, mask(0, 0, 0, 0), f"{lane} 6"], f"{lane} 6"
    yield "experimental.cttz.elts", [of(0, 0, 4, 0), "=i1 0"], "i16 2"
    yield "experimental.cttz.elts", [of(0, 0, 0), "=i1 0"], "i64 3"
    yield "experimental.vector.match", [a, of(4, 2), some], mask(0, 1, 0, 0)
    yield "vector.partial.reduce.add", [of(1), of(1, 2, 3)], of(7)
    yield "vector.interleave3", [of(1, 2), of(3, 4), of(5, 6)], of(1, 3, 5, 2, 4, 6)
    six = of(1, 2, 3, 4, 5, 6)
    yield "vector.extract", [six, "=i64 3"], of(4, 5, 6)
    yield "vector.insert", [six, of(7, 0), "=i64 2"], of(1, 2, 7, 0, 5, 6)
    yield "get.active.lane.mask", [f"{lane} -3", f"{lane} -1"], mask(1, 1, 0, 0)
    every = mask(1, 1, 1, 1)
    yield "experimental.vp.reverse", [a, every, "i32 4"], of(4, 3, 2, 1)
    for first, result in [(1, of(2, 3, 5, 6)), (-1, of(3, 5, 6, 7))]:
        operands = [a, b, f"=i32 {first}", every, "i32 3", "i32 4"]
        yield "experimental.vp.splice", operands, result
    yield "vp.merge", [some, a, b, "i32 2"], of(5, 2, 7, 0)
    yield "vp.cttz.elts", [a, "=i1 0", some, "i32 4"], "i8 1"
    yield "vp.cttz.elts", [of(0, 0, 0, 1), "=i1 0", every, "i32 2"], "i8 2"
    yield "vp.reduce.add", [f"{lane} 1", a, some, "i32 2"], f"{lane} 3"
    yield "vp.abs", [of(-1, 2, -3, 0), "=i1 0", every, "i32 4"], of(1, 2, 3, 0)
    yield "experimental.get.vector.length", [f"{lane} 3", "=i32 8", "=i1 0"], "i32 3"


def memory() -> Iterator[Check]:
    def at(offset: int) -> str:
        return f"ptr getelementptr (i8, ptr @words, i32 {offset})"

    every = vector("i1", [1, 1, 1])
    yield (
        "experimental.vp.strided.load",
        [at(16), "i8 -8", every, "i32 3"],
        vector("i32", [5, 3, 1]),
    )
    for kind, write, lanes in [("war", 8, 2), ("war", -8, 3), ("raw", -4, 1)]:
        yield (
            f"loop.dependence.{kind}.mask",
            [at(8), at(8 + write), "=i64 4"],
            vector("i1", [int(lane < lanes) for lane in range(3)]),
        )
    matrix = vector("i32", [1, 2, 3, 4])
    yield (
        "matrix.multiply",
        [matrix, matrix, *["=i32 2"] * 3],
        vector("i32", [7, 10, 15, 22]),
    )


def type_of(value: str) -> str:
    return value[: value.index(">") + 1] if value[0] == "<" else value.split()[0]


def write_module(checks: list[Check]) -> str:
    """Byte N of the kernel's buffer becomes whether check N holds."""
    variables = ["@words = global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]"]
    body = []

    def load(value: str) -> str:
        if value[0] == "=":
            return value[1:]
        name = f"v{len(variables)}"
        variables.append(f"@{name} = global {value}")
        body.append(f"%{name} = load volatile {type_of(value)}, ptr @{name}")
        return f"{type_of(value)} %{name}"

    for n, (name, operands, result) in enumerate(checks):
        ty = type_of(result)
        arguments = ", ".join(map(load, operands))
        body.append(f"%r{n} = call {ty} @llvm.{name}({arguments})")
        bits = {"half": "i16", "bfloat": "i16", "float": "i32"}.get(ty, ty)
        body.append(f"%got{n} = bitcast {ty} %r{n} to {bits}")
        body.append(f"%wanted{n} = bitcast {result} to {bits}")
        body.append(f"%same{n} = icmp eq {bits} %got{n}, %wanted{n}")
        same = f"%same{n}"
        if ty[0] == "<":
            lanes = ty.split()[0]
            body.append(
                f"%all{n} = call i1 @llvm.vector.reduce.and({lanes} x i1> {same})"
            )
            same = f"%all{n}"
        body.append(f"%byte{n} = zext i1 {same} to i8")
        body.append(f"%to{n} = getelementptr i8, ptr %out, i32 {n}")
        body.append(f"store i8 %byte{n}, ptr %to{n}\nbr label %after{n}\nafter{n}:")
    head = "define ptx_kernel void @k(ptr %out) {"
    return "\n".join([*variables, head, *body, "ret void\n}\n"])


def main() -> int:
    rng = random.Random(1)
    checks = [*carryless(rng), *fixed_point(rng), *floating_point(), *memory()]
    for lane in ["i4", "i8", "i32", "i65"]:
        checks += across_lanes(lane)
    with tempfile.TemporaryDirectory() as scratch:
        ptx, buffer = Path(scratch, "k.ptx"), Path(scratch, "results")
        buffer.write_bytes(bytes(len(checks)))
        module = write_module(checks).encode()
        subprocess.run([*sys.argv[1:], "-o", ptx], input=module, check=True)
        launch = ["--kernel", "k", "--grid", "1", "--block", "1", f"buf:{buffer}"]
        subprocess.run(["ptxfold-run", ptx, *launch], check=True)
        held = buffer.read_bytes()
    for check, holds in zip(checks, held, strict=True):
        if not holds:
            print("wrong:", *check)
    print(f"{sum(held)} of {len(checks)} results are right")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
