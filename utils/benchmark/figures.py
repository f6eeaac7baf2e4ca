#!/usr/bin/env python3
"""Prints the tables of docs/performance.md, as Markdown.

Measures the benchmark, or the inputs given, with ptxfold-compare: both back ends
on the same IR for each architecture, and for CUDA each compiler's whole pipeline.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# A measure that is usually zero has no mean, and is shown as two sums.
MEASURES = {
    "main_accesses_per_work": "Loop accesses per unit of work",
    "main_total_per_work": "Loop instructions per unit of work",
    "main_bytes_in_flight": "Loads in flight (more is better)",
    "slow": "Slow operations",
    "warps": "Occupancy (more is better)",
    "rolled": "Kernels with a loop left rolled",
    "straight_total": "Instructions of kernels without loops",
    "address": "Address instructions",
    "total": "All instructions",
    "accesses": "Accesses, which fall with less unrolling",
    "registers": "Registers",
    "loop_address_per_access": "Loop address instructions per access",
    "loop_total_per_access": "Loop instructions per access",
    "spill_bytes": "Spilled bytes",
    "local": "Local accesses",
    "generic": "Generic accesses",
}

# One compiler's entry under "summary" in ptxfold-compare's JSON.
Summary = dict[str, Any]


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """Returns the options, and what is left for ptxfold-compare."""
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Inputs, other --option=value arguments and what follows -- go to "
        "ptxfold-compare.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--build",
        type=Path,
        default=HERE.parents[1] / "build",
        help="the build folder (default: build)",
    )
    parser.add_argument(
        "--archs",
        default="sm_90,sm_80,sm_120",
        help="whole pipelines are measured on the first (default: %(default)s)",
    )
    parser.add_argument(
        "--save-json", type=Path, metavar="FOLDER", help="keep the reports here"
    )
    parser.add_argument("--version", action="version", version="PTXFold figures")
    return parser.parse_known_args()


def benchmark_arguments(build: Path) -> list[str]:
    """The benchmark's inputs, with CUTLASS if the build found it."""
    inputs = [HERE / "kernels", HERE / "libraries" / "cub.cu"]
    flags = []
    for line in (build / "CMakeCache.txt").read_text().splitlines():
        name, _, value = line.partition(":PATH=")
        if name == "PTXFOLD_CUTLASS_INCLUDE" and Path(value).is_dir():
            inputs.append(HERE / "libraries" / "cutlass.cu")
            flags = ["--", f"-I{value}"]
    return [os.path.relpath(path) for path in inputs] + flags


def compare(options: argparse.Namespace, name: str, arguments: list[str]) -> Any:
    tool = options.build / "bin" / "ptxfold-compare"
    done = subprocess.run(
        [tool, "--json", *arguments], stdout=subprocess.PIPE, check=False
    )
    if done.returncode != 0:
        sys.exit(done.returncode)
    if options.save_json:
        options.save_json.mkdir(parents=True, exist_ok=True)
        (options.save_json / f"{name}.json").write_bytes(done.stdout)
    return json.loads(done.stdout)


def format_measure(entry: dict[str, Any]) -> str:
    if entry["kernels"] == 0:
        return "-"
    if "geomean" in entry:
        return f"{entry['geomean']:.3f}"
    return f"{entry['ptxfold_sum']} / {entry['other_sum']}"


def print_table(title: str, columns: dict[str, Summary]) -> None:
    def row(label: str, cells: list[str]) -> None:
        print("|", " | ".join([label, *cells]), "|")

    summaries = columns.values()
    row(title, list(columns))
    row("---", ["---:"] * len(columns))
    for key, label in MEASURES.items():
        row(label, [format_measure(summary[key]) for summary in summaries])
    row("Losses", [f"{len(s['losses'])} of {s['total']['kernels']}" for s in summaries])
    print()
    for heading, summary in columns.items():
        if summary["losses"]:
            print(f"Losses, {heading}:\n")
            for loss in summary["losses"]:
                print(
                    f"- `{loss['name']}` ({Path(loss['file']).name}):", loss["reason"]
                )
            print()


def main() -> None:
    options, arguments = parse_arguments()
    if not (options.build / "bin" / "ptxfold-compare").exists():
        sys.exit(f"no ptxfold-compare in {options.build}/bin; build it, or use --build")
    if all(word.startswith("-") for word in arguments):
        arguments += benchmark_arguments(options.build)

    archs = options.archs.split(",")
    same_ir = {
        arch: compare(
            options, arch, ["--same-ir", "--no-nvcc", f"--arch={arch}", *arguments]
        )
        for arch in archs
    }
    first = same_ir[archs[0]]
    print(f"Static counts after ptxas {first['ptxas']}: geometric means, and sums.\n")
    print_table(
        "PTXFold / stock, on the same IR",
        {arch: report["summary"]["stock"] for arch, report in same_ir.items()},
    )
    if any(kernel["file"].endswith(".cu") for kernel in first["kernels"]):
        report = compare(options, "pipelines", [f"--arch={archs[0]}", *arguments])
        print_table(
            f"Whole pipelines, {archs[0]}",
            {
                f"PTXFold / {other}": report["summary"][other]
                for other in ("stock", "nvcc")
                if other in report["summary"]
            },
        )


if __name__ == "__main__":
    main()
