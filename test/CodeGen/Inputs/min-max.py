"""Writes (ir) or runs (run FILE.ptx) out[i] = max(min(a[i], b[i]), c[i])."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

THREADS = 64
SIZES = {7: 1, 8: 1, 16: 2, 32: 4, 33: 8, 64: 8}
KERNEL = """
; CHECK-LABEL: .entry {sign}{bits}(
; CHECK:       %tid.x
; CHECK-NOT:   %tid.x
; CHECK-DAG:   min.{sign}
; CHECK-DAG:   max.{sign}
define ptx_kernel void @{sign}{bits}(ptr %a, ptr %b, ptr %c, ptr %out) {{
{loads}
  %less = call i{bits} @llvm.{sign}min(i{bits} %a.value, i{bits} %b.value)
  %result = call i{bits} @llvm.{sign}max(i{bits} %less, i{bits} %c.value)
  %p = getelementptr inbounds i{bits}, ptr %out, i32 %a.index
  store i{bits} %result, ptr %p
  ret void
}}"""
LOAD = """  %{array}.index = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %{array}.p = getelementptr inbounds i{bits}, ptr %{array}, i32 %{array}.index
  %{array}.value = load i{bits}, ptr %{array}.p"""


def run(sign, bits, scratch):
    size, modulus = SIZES[bits], 1 << bits
    low = -modulus // 2 if sign == "s" else 0
    arrays = [[low + random.randrange(modulus) for _ in range(THREADS)] for _ in "abco"]
    paths = [Path(scratch, name) for name in "abco"]
    for path, array in zip(paths, arrays):
        path.write_bytes(
            b"".join((x % modulus).to_bytes(size, "little") for x in array)
        )
    launch = ["--kernel", f"{sign}{bits}", "--grid", "1", "--block", str(THREADS)]
    buffers = [f"buf:{path}" for path in paths]
    subprocess.run(["ptxfold-run", sys.argv[2], *launch, *buffers], check=True)
    out = paths[-1].read_bytes()
    for i, (a, b, c, _) in enumerate(zip(*arrays)):
        got = int.from_bytes(out[i * size : (i + 1) * size], "little")
        assert got % modulus == max(min(a, b), c) % modulus, (sign, bits, i)


random.seed(1)
for bits in SIZES:
    for sign in "su":
        if sys.argv[1] == "ir":
            loads = "\n".join(LOAD.format(array=array, bits=bits) for array in "abc")
            print(KERNEL.format(sign=sign, bits=bits, loads=loads))
        else:
            with tempfile.TemporaryDirectory() as scratch:
                run(sign, bits, scratch)
