"""Turns each function of a module into a kernel that utils/sass/verify can run.

Its arguments come from the 8-byte slots of a row of `in`, and its result goes to
a row of `out`.
"""

import re
import sys


def kernel(match):
    name, parameters, body = match.groups()
    lines = [
        f"define ptx_kernel void @{name}(ptr %in, ptr %out) {{",
        "entry:",
        "  %row = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
        "  %result = getelementptr [4 x i64], ptr %out, i32 %row",
    ]
    for slot, parameter in enumerate(parameters.split(", ")):
        kind, value = parameter.rsplit(" ", 1)
        lines += [
            f"  {value}.at = getelementptr [4 x i64], ptr %in, i32 %row, i32 {slot}",
            f"  {value} = load {kind}, ptr {value}.at",
        ]
    body = body.removeprefix("entry:\n")
    body = re.sub(r"  ret (.*)", r"  store \1, ptr %result\n  ret void", body)
    return "\n".join([*lines, body])


print(
    re.sub(r"(?ms)^define [^@]*@(\w+)\((.*?)\) \{\n(.*?^\})", kernel, sys.stdin.read())
)
