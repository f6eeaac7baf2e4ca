"""Kernels that once spilled or lost occupancy must have PTXFold's code."""

import ptxfold
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def running_variance(x, out, rows, n):
    r = tl.program_id(0).to(tl.int64) * 4 + tl.arange(0, 4)[:, None]
    seen = tl.zeros((4, 1024), tl.float32)
    mean = tl.zeros((4, 1024), tl.float32)
    spread = tl.zeros((4, 1024), tl.float32)
    for start in range(0, n, 1024):
        j = start + tl.arange(0, 1024)[None, :]
        keep = (r < rows) & (j < n)
        v = tl.load(x + r * n + j, mask=keep, other=0.0)
        seen += keep
        step = (v - mean) * keep
        mean += step / tl.maximum(seen, 1)
        spread += step * (v - mean)
    tl.store(out + r, tl.sum(spread + mean * seen, 1)[:, None], mask=r < rows)


@triton.jit
def upper_triangle(x, y, rows, size, columns, shift):
    b = tl.program_id(0).to(tl.int64) * 2 + tl.arange(0, 2)[:, None]
    e = tl.program_id(1).to(tl.int64) * 512 + tl.arange(0, 512)[None, :]
    keep = (b < rows) & (e < size)
    v = tl.load(x + b * size + e, mask=keep, other=0.0)
    tl.store(
        y + b * size + e,
        tl.where(e // columns + shift <= e % columns, v, 0.0),
        mask=keep,
    )


def build(kernel, *types):
    hints = {(n,): [["tt.divisibility", 16]] for n, t in enumerate(types) if "*" in t}
    signature = dict(zip(kernel.arg_names, types, strict=True))
    triton.compile(ASTSource(kernel, signature, {}, hints), GPUTarget("cuda", 90, 32))


ptxfold.enable(strict=True)
build(running_variance, "*fp32", "*fp32", "i32", "i32")
build(upper_triangle, "*bf16", "*bf16", "i32", "i32", "i32", "i32")
print(ptxfold.report())
