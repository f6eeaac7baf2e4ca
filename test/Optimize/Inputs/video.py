"""Checks the expanded SIMD video instructions against their lane-wise meaning.

Leaves video.ptx in the current folder, in the form that utils/sass/verify runs.
"""

import itertools
import operator
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "min": min,
    "max": max,
    "absdiff": lambda a, b: abs(a - b),
    "avrg": lambda a, b: (a + b + (a + b >= 0)) >> 1,
}
TESTS = ["eq", "ne", "lt", "le", "gt", "ge"]
LEFT_TO_PTXAS = ["vadd2", "vadd4", "vsub2", "vsub4", "vabsdiff4", "vavrg2"]
KERNEL = """
define ptx_kernel void @{name}(ptr %in, ptr %out) {{
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %pa = getelementptr [8 x i32], ptr %in, i32 %block
  %pb = getelementptr i32, ptr %pa, i32 1
  %pr = getelementptr [8 x i32], ptr %out, i32 %block
  %a = load i32, ptr %pa
  %b = load i32, ptr %pb
  %r = call i32 asm "{opcode} $0,$1,$2,$3;", "=r,r,r,r"(i32 %a, i32 %b, i32 -1)
  store i32 %r, ptr %pr
  ret void
}}
"""


def lane(opcode: str, width: int, a: int, b: int) -> int:
    low = -(1 << width - 1) if ".s32" in opcode else 0
    a, b = ((value - low) % (1 << width) + low for value in (a, b))
    if opcode.startswith("vset"):
        return int(getattr(operator, opcode[-2:])(a, b))
    result = ARITHMETIC[opcode.split(".")[0][1:-1]](a, b)
    if opcode.endswith(".sat"):
        result = min(max(result, low), low + (1 << width) - 1)
    return result % (1 << width)


def check(opcode: str) -> None:
    width = 8 if "4." in opcode else 16
    top = 1 << width - 1
    edges = [0, 1, 2, top // 2, top - 2, top - 1, top, top + 1, 2 * top - 1]
    pairs = list(itertools.product(edges, repeat=2))
    given = expected = b""
    for row in range(len(pairs)):
        a = b = result = 0
        # Each pair comes in each lane, beside different neighbors.
        for number, shift in enumerate(range(0, 32, width)):
            x, y = pairs[(row * (1, 7, 11, 20)[number] + number) % len(pairs)]
            a, b = a | x << shift, b | y << shift
            result |= lane(opcode, width, x, y) << shift
        given += struct.pack("<II24x", a, b)
        expected += struct.pack("<I28x", result)
    Path("in").write_bytes(given)
    Path("out").write_bytes(bytes(len(given)))
    launch = ["--kernel", opcode.replace(".", "_"), "--grid", str(len(pairs))]
    subprocess.run(
        ["ptxfold-run", "video.ptx", *launch, "buf:in", "buf:out"], check=True
    )
    print(opcode, "right" if Path("out").read_bytes() == expected else "wrong")


def main() -> None:
    opcodes = []
    for lanes, kind in itertools.product("24", (".u32", ".s32")):
        opcodes += [f"vset{lanes}{kind * 2}.{test}" for test in TESTS]
        for name, modifier in itertools.product(ARITHMETIC, ("", ".sat")):
            opcodes.append(f"v{name}{lanes}{kind * 3}{modifier}")
    for name in LEFT_TO_PTXAS:
        opcodes.remove(name + ".u32" * 3)
    module = "".join(
        KERNEL.format(name=opcode.replace(".", "_"), opcode=opcode)
        for opcode in opcodes
    )
    subprocess.run(
        ["llc", "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_90", "-o", "video.ptx"],
        input=module,
        text=True,
        check=True,
    )
    for opcode in opcodes:
        check(opcode)


if __name__ == "__main__":
    main()
