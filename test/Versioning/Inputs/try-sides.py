"""Runs one loop on many inputs, and prints which of its versions each takes.

Each line of the cases gives the offsets of y and x in one buffer, the first index
into x, the stride and the count. Every run must leave the right bytes in the buffer.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

VERSIONS = ["fast.loop", "wide.loop", "loop"]

# The two pointers come from integers, so that nothing shows them to be one buffer.
KERNEL = """
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %trace, i64 %buffer, i64 %y.at, i64 %x.at, i32 %first,
                          i32 %stride, i32 %n) {{
entry:
  %y.int = add i64 %buffer, %y.at
  %x.int = add i64 %buffer, %x.at
  %y = inttoptr i64 %y.int to ptr addrspace(1)
  %x = inttoptr i64 %x.int to ptr addrspace(1)
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %scaled = mul i32 %i, {stride}
  %index = add i32 %scaled, %first
  %from = getelementptr i{bits}, ptr addrspace(1) %x, i32 %index
  %y.index = mul nsw i32 %i, {y_stride}
  %to = getelementptr i32, ptr addrspace(1) %y, i32 %y.index
  %element = load i{bits}, ptr addrspace(1) %from
  %addend = {cast} i{bits} %element to i32
  %old = load i32, ptr addrspace(1) %to
  %sum = add i32 %old, %addend
  store i32 %sum, ptr addrspace(1) %to
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"""


def compile_traced(size: int, stride: str, y_stride: int) -> str:
    """The kernel's PTX, in which each version sets a byte of the trace."""
    cast = "bitcast" if size == 4 else "zext"
    source = KERNEL.format(bits=8 * size, cast=cast, stride=stride, y_stride=y_stride)
    llc = ["llc", "-verify-machineinstrs", "-mcpu=sm_90"]
    ptx = subprocess.check_output(llc, input=source, text=True)
    for number, name in enumerate(VERSIONS):
        mark = "{ .reg .b64 t; ld.param.u64 t, [k_param_0]; "
        mark += f"st.u8 [t+{number}], 1; }}"
        ptx = re.sub(rf"(?m)^\S+:\s+// %{re.escape(name)}$", rf"\g<0>\n{mark}", ptx)
    return ptx


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--size", type=int, choices=[1, 4], required=True)
    parser.add_argument("--stride", help="a constant, in place of the parameter")
    parser.add_argument("--y-stride", type=int, default=0)
    options = parser.parse_args()
    size = options.size
    ptx = compile_traced(size, options.stride or "%stride", options.y_stride)
    initial = random.Random(1).randbytes(512)

    for case in re.findall(r"(?m)^CHECK\S*: ([-\d ]+):", options.cases.read_text()):
        y, x, first, stride, count = map(int, case.split())
        expected = bytearray(initial)
        for i in range(count):
            source = x + (first + i * stride) * size
            to = y + 4 * i * options.y_stride
            total = int.from_bytes(expected[source : source + size], "little")
            total += int.from_bytes(expected[to : to + 4], "little")
            expected[to : to + 4] = (total % 2**32).to_bytes(4, "little")

        with tempfile.TemporaryDirectory() as folder:
            trace, buffer = Path(folder, "trace"), Path(folder, "buffer")
            trace.write_bytes(bytes(len(VERSIONS)))
            buffer.write_bytes(initial)
            arguments = [f"buf:{trace}", f"buf:{buffer}", f"i64:{y}", f"i64:{x}"]
            arguments += [f"i32:{first}", f"i32:{stride}", f"i32:{count}"]
            run = ["ptxfold-run", "-", "--kernel=k", *arguments]
            subprocess.run(run, input=ptx, text=True, check=True)
            if buffer.read_bytes() != expected:
                sys.exit(f"{case}: wrong result")
            taken = [v for v, ran in zip(VERSIONS, trace.read_bytes()) if ran]
        print(f"{case}:", *(taken or ["none"]))


main()
