#!/usr/bin/env python3
"""Compiles each Triton kernel with Triton's back end and with PTXFold.

Prints the static counts of both cubins, the ratio of the compile times, and the
losses, as Markdown. docs/internals/benchmark.md defines the columns.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

import ptxfold
from back_ends import compile_with
from compile_kernels import add_selection, selected
from cubins import Counts, Loop, count
from launches import Launch
from triton.knobs import cache, compilation, nvidia


@dataclass(frozen=True)
class Row:
    name: str
    own: Counts
    folded: Counts
    time_ratio: float
    # Why the package chose Triton's own code, if it did.
    kept: str | None

    @property
    def ratio(self) -> float:
        return self.folded.instructions / self.own.instructions

    def loop_ratios(self) -> list[float]:
        if len(self.own.loops) != len(self.folded.loops):
            return []
        pairs = zip(self.own.loops, self.folded.loops, strict=True)
        return [folded.per_work / own.per_work for own, folded in pairs]

    def losses(self) -> Iterator[str]:
        own, folded = self.own, self.folded
        if not own.loops and not folded.loops and self.ratio > 1:
            yield f"{folded.instructions} instructions against {own.instructions}"
        if len(folded.loops) > len(own.loops):
            yield f"{len(folded.loops)} loops against {len(own.loops)}"
        for ratio in self.loop_ratios():
            if ratio > 1:
                yield f"a loop is {ratio:.3f} times as long"
        if folded.blocks < own.blocks:
            yield f"{folded.blocks} resident blocks against {own.blocks}"
        if folded.stack_bytes > own.stack_bytes:
            yield f"{folded.stack_bytes} bytes of stack against {own.stack_bytes}"


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(launch: Launch, arch: str, repeats: int) -> Row:
    kernels: dict[bool, Any] = {}
    times: dict[bool, list[float]] = {False: [], True: []}
    for folded in [False, True] * repeats:
        start = cpu_seconds()
        kernels[folded] = compile_with(folded, launch, arch)
        times[folded].append(cpu_seconds() - start)
    tools = nvidia.nvdisasm.path, nvidia.cuobjdump.path
    return Row(
        launch.name,
        count(kernels[False], arch, *tools),
        count(kernels[True], arch, *tools),
        min(times[True]) / min(times[False]),
        kernels[True].metadata.ptxfold_reason,
    )


def show_loops(loops: list[Loop]) -> str:
    return " and ".join(f"{loop.per_work:.1f}" for loop in loops) or "none"


def print_row(row: Row) -> None:
    own, folded = row.own, row.folded
    loops = f"{show_loops(own.loops)} → {show_loops(folded.loops)}"
    cells = [
        f"`{row.name}`",
        f"{own.instructions} → {folded.instructions}",
        loops if own.loops or folded.loops else "",
        f"{own.registers} → {folded.registers}",
        f"{row.time_ratio:.2f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def print_mean(what: str, ratios: list[float]) -> None:
    if ratios:
        print(
            f"- {what}: {geometric_mean(ratios):.3f}, "
            f"from {min(ratios):.2f} to {max(ratios):.2f} ({len(ratios)} in all)"
        )


def report(arch: str, launches: list[Launch], repeats: int) -> None:
    print(f"## {arch}\n")
    print("| Kernel | Instructions | Loops | Registers | Compile time |")
    print("| --- | ---: | ---: | ---: | ---: |")
    rows = []
    for launch in launches:
        rows.append(measure(launch, arch, repeats))
        print_row(rows[-1])
    print()
    print_mean(
        "Kernels without loops", [row.ratio for row in rows if not row.own.loops]
    )
    print_mean("Loops", [ratio for row in rows for ratio in row.loop_ratios()])
    print_mean("Compile time", [row.time_ratio for row in rows])
    for row in rows:
        if row.kept:
            print(f"- `{row.name}` keeps Triton's code: {row.kept}")
        for loss in row.losses():
            print(f"- Loss in `{row.name}`: {loss}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_selection(parser)
    parser.add_argument(
        "--repeats",
        type=int,
        default=3,
        metavar="N",
        help="take the least time of N compilations (default: %(default)s)",
    )
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    archs, launches = selected(options)
    try:
        with tempfile.TemporaryDirectory() as folder:
            cache.dir = folder
            compilation.always_compile = True
            # The first compilation pays for Triton's start.
            compile_with(False, launches[0], archs[0])
            for arch in archs:
                report(arch, launches, options.repeats)
    except (OSError, subprocess.CalledProcessError, ptxfold.CompileError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
