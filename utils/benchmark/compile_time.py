#!/usr/bin/env python3
"""Prints llc's CPU time and peak memory against stock's, as Markdown.

First on the benchmark, or on the IR files given; then on kernels with 1,000 and
10,000 loads of three shapes, to show how the cost grows; and last on modules of
5,000 kernels with one small loop each.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
TARGET = ["-O3", "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_90", "-mattr=+ptx88"]
SIZES = (1_000, 10_000)

# Each adds load number {c} to %sum{before}.
LOAD = """
  %wide{c} = sext i32 %index{c} to i64
  %address{c} = getelementptr inbounds float, ptr %p, i64 %wide{c}
  %value{c} = load float, ptr %address{c}, align 4
"""
ADD = "  %sum{c} = fadd float %sum{before}, %value{c}\n"
SHAPES = {
    "p[i + c]": "  %index{c} = add nsw i32 %i, {c}" + LOAD + ADD,
    "p[i + c*s]": """
  %step{c} = mul nsw i32 %s, {c}
  %index{c} = add nsw i32 %i, %step{c}"""
    + LOAD
    + ADD,
    "if (i + c < s) p[i + c]": """
  %index{c} = add nsw i32 %i, {c}
  %inside{c} = icmp slt i32 %index{c}, %s
  br i1 %inside{c}, label %load{c}, label %next{c}
load{c}:"""
    + LOAD
    + """  %more{c} = fadd float %sum{before}, %value{c}
  br label %next{c}
next{c}:
  %sum{c} = phi float [ %sum{before}, %next{before} ], [ %more{c}, %load{c} ]
""",
}

# The body of a loop over %i, which has loaded %value from %in.
LOOP_BODIES = {
    "sum += in[i]": "%next.sum = fadd float %sum, %value",
    "out[i] = in[i]": """%next.sum = fadd float %sum, 1.0
  %to = getelementptr inbounds float, ptr %out, i64 %wide
  store float %value, ptr %to, align 4""",
}
# Each is a body, the counter's step, and the attribute of the two pointers.
LOOPS = {
    "`sum += in[i]`, in steps of 1": ("sum += in[i]", "1", ""),
    "`sum += in[i]`, in steps of 32": ("sum += in[i]", "32", ""),
    "`out[i] = in[i]`, in steps of the block": ("out[i] = in[i]", "%block", ""),
    "`out[i] = in[i]`, restricted": ("out[i] = in[i]", "1", "noalias"),
    "`out[i] = in[i]`, which is versioned": ("out[i] = in[i]", "1", ""),
}


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(llc: str, path: Path, limit: int) -> Cost | None:
    """Returns None if llc needs more than the limit, in CPU seconds."""
    child = os.posix_spawn(llc, [llc, *TARGET, str(path), "-o", os.devnull], os.environ)
    resource.prlimit(child, resource.RLIMIT_CPU, (limit, limit))
    _, status, usage = os.wait4(child, 0)
    seconds = usage.ru_utime + usage.ru_stime
    if status == 0:
        return Cost(seconds, usage.ru_maxrss / 1024)
    if seconds < limit - 0.5:
        sys.exit(f"{llc} failed on {path}")
    return None


def best_of(runs: int, tools: list[str], path: Path, limit: int) -> list[Cost]:
    """Alternates between the tools, so that a busy machine slows both."""
    costs: list[list[Cost]] = [[] for _ in tools]
    for _ in range(runs):
        for tool, seen in zip(tools, costs, strict=True):
            cost = measure(tool, path, limit)
            if cost is None:
                sys.exit(f"{tool} needs more than {limit} s for {path}; raise --limit")
            seen.append(cost)
    return [min(seen) for seen in costs]


def emit_benchmark(build: Path, folder: Path) -> list[Path]:
    """Stock clang's IR of the benchmark's own kernels."""
    command: list[str | Path] = [
        build / "bin" / "ptxfold-compare",
        "--same-ir",
        "--no-nvcc",
    ]
    command += [f"--save={folder}", HERE / "kernels"]
    if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(1)
    return sorted(folder.glob("stock/*.bc"))


def print_ordinary(
    tools: list[str], files: list[Path], scratch: Path, runs: int, limit: int
) -> None:
    empty = scratch / "empty.ll"
    empty.write_text("")
    fork_start, stock_start = best_of(3 * runs, tools, empty, limit)
    pairs = [best_of(runs, tools, path, limit) for path in files]
    fork_work = sum(fork.seconds - fork_start.seconds for fork, _ in pairs)
    stock_work = sum(stock.seconds - stock_start.seconds for _, stock in pairs)
    time = geometric_mean(fork.seconds / stock.seconds for fork, stock in pairs)
    memory = geometric_mean(fork.megabytes / stock.megabytes for fork, stock in pairs)
    print(f"| llc on {len(files)} files, best of {runs} | PTXFold / stock |")
    print("| --- | ---: |")
    if stock_work > 0:
        print(f"| CPU time without start-up, summed | {fork_work / stock_work:.2f} |")
    print(f"| CPU time with start-up, geometric mean | {time:.2f} |")
    print(f"| Peak memory, geometric mean | {memory:.2f} |")
    print(f"| Start-up | {fork_start.seconds:.3f} s / {stock_start.seconds:.3f} s |\n")


def kernel_of(shape: str, loads: int) -> str:
    body = "".join(shape.format(c=c, before=c - 1) for c in range(1, loads + 1))
    return f"""define ptx_kernel void @k(ptr %p, ptr %out, i32 %s, float %sum0) {{
next0:
  %i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
{body}
  store float %sum{loads}, ptr %out, align 4
  ret void
}}
"""


def least_cost(runs: int, llc: str, path: Path, limit: int) -> str:
    costs: list[Cost] = []
    for _ in range(runs):
        cost = measure(llc, path, limit)
        if cost is None:
            return f"over {limit} s"
        costs.append(cost)
    return str(min(costs))


def print_growth(
    tools: list[str], scratch: Path, sizes: list[int], runs: int, limit: int
) -> None:
    print("| Shape | Loads | PTXFold | Stock |")
    print("| --- | ---: | ---: | ---: |")
    path = scratch / "loads.ll"
    for name, shape in SHAPES.items():
        for loads in sizes:
            path.write_text(kernel_of(shape, loads))
            cells = [least_cost(runs, tool, path, limit) for tool in tools]
            print(f"| `{name}` | {loads:,} |", " | ".join(cells), "|", flush=True)


def loop_kernel(number: int, body: str, step: str, attribute: str) -> str:
    return f"""define ptx_kernel void @k{number}(ptr {attribute} %in,
    ptr {attribute} %out, i32 %n) {{
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %first = mul nsw i32 %thread, {"%n" if step == "1" else "1"}
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %next.sum, %loop ]
  %i = add nsw i32 %first, %count
  %wide = sext i32 %i to i64
  %from = getelementptr inbounds float, ptr %in, i64 %wide
  %value = load float, ptr %from, align 4
  {LOOP_BODIES[body]}
  %next = add nsw i32 %count, {step}
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %next.sum, ptr %out, align 4
  ret void
}}
"""


def print_loops(
    tools: list[str], scratch: Path, kernels: int, runs: int, limit: int
) -> None:
    print(f"\n| {kernels:,} kernels with this loop | PTXFold | Stock |")
    print("| --- | ---: | ---: |")
    path = scratch / "loops.ll"
    for name, loop in LOOPS.items():
        path.write_text("".join(loop_kernel(n, *loop) for n in range(kernels)))
        cells = [least_cost(runs, tool, path, limit) for tool in tools]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="IR-FILE")
    parser.add_argument(
        "--build",
        type=Path,
        default=HERE.parents[1] / "build",
        help="the build folder (default: build)",
    )
    parser.add_argument("--stock-llc", default="llc-22", help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    parser.add_argument(
        "--loads", type=int, nargs="*", default=SIZES, help="default: 1000 10000"
    )
    parser.add_argument(
        "--kernels", type=int, default=5_000, help="default: %(default)s; 0 for none"
    )
    parser.add_argument(
        "--limit", type=int, default=60, help="CPU seconds for one run (default: 60)"
    )
    parser.add_argument("--version", action="version", version="PTXFold compile_time")
    options = parser.parse_args()
    if min(options.runs, options.limit) < 1:
        parser.error("--runs and --limit must be at least 1")
    return options


def main() -> None:
    options = parse_arguments()
    fork = shutil.which(options.build / "bin" / "llc")
    if fork is None:
        sys.exit(f"no llc in {options.build}/bin; build it, or use --build")
    stock = shutil.which(options.stock_llc)
    if stock is None:
        sys.exit(f"cannot run {options.stock_llc}; name LLVM 22's with --stock-llc")
    tools = [str(fork), stock]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        files = options.files or emit_benchmark(options.build, scratch)
        print_ordinary(tools, files, scratch, options.runs, options.limit)
        if options.loads:
            print_growth(tools, scratch, options.loads, options.runs, options.limit)
        if options.kernels > 0:
            print_loops(tools, scratch, options.kernels, options.runs, options.limit)


if __name__ == "__main__":
    main()
