#!/usr/bin/env python3
"""Runs each Triton kernel in ptxfold-run, as Triton and as PTXFold compile it.

Both start from the same random buffers, and must leave the same bytes. A kernel
is skipped if Triton's own PTX has an instruction that the interpreter lacks, and
is kept if the package chooses Triton's own code for it.
"""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from back_ends import compile_both
from compile_kernels import add_selection, selected
from launches import Argument, Launch, Size, Tensor

# The interpreter's message for an instruction that it does not know.
UNSUPPORTED = "the interpreter does not know this instruction"
# A kernel that makes tensor descriptors keeps them in a buffer of its own.
SCRATCH_BYTES = 4096


def contents(tensor: Tensor, source: random.Random) -> bytes:
    draw = source.randrange if tensor.element.startswith("i") else source.uniform
    values = [draw(tensor.low, tensor.high) for _ in range(tensor.count)]
    code = {"i32": "i", "i64": "q", "fp16": "e", "fp32": "f", "bf16": "f"}
    data = struct.pack(f"<{tensor.count}{code[tensor.element]}", *values)
    if tensor.element == "bf16":
        return memoryview(data).cast("H")[1::2].tobytes()
    return data


def scalar(argument: Argument) -> str:
    if isinstance(argument, Size):
        return f"i64:{argument.value}"
    return f"{'i32' if isinstance(argument, int) else 'f32'}:{argument}"


def run(
    runner: str, launch: Launch, kernel: Any, buffers: dict[int, bytes]
) -> dict[int, bytes] | str:
    """Returns the buffers afterwards, or the runner's error."""
    with tempfile.TemporaryDirectory() as folder:
        for place, data in buffers.items():
            Path(folder, str(place)).write_bytes(data)
        Path(folder, "scratch").write_bytes(bytes(SCRATCH_BYTES))
        command = [runner, "-", f"--kernel={launch.name}"]
        command += [f"--grid={','.join(map(str, launch.grid))}"]
        command += [f"--block={32 * kernel.metadata.num_warps}"]
        command += [f"--shared={kernel.metadata.shared}"]
        for place, argument in enumerate(launch.arguments):
            command += [
                f"buf:{folder}/{place}" if place in buffers else scalar(argument)
            ]
        # Triton adds two arguments: the scratch buffer, and one for its profiler.
        command += [f"buf:{folder}/scratch", "u64:0"]
        done = subprocess.run(
            command,
            input=kernel.asm["ptx"],
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            return str(done.stderr).strip()
        return {place: Path(folder, str(place)).read_bytes() for place in buffers}


def check(runner: str, launch: Launch, arch: str) -> str:
    source = random.Random(launch.name)
    given = {
        place: contents(argument, source)
        for place, argument in enumerate(launch.arguments)
        if isinstance(argument, Tensor)
    }
    own, folded = compile_both(launch, arch)
    if reason := folded.metadata.ptxfold_reason:
        return f"kept: {reason}"
    expected = run(runner, launch, own, given)
    if isinstance(expected, str):
        verdict = "skipped" if UNSUPPORTED in expected else "FAILED with Triton's PTX"
        return f"{verdict}: {expected}"
    if expected == given:
        return "FAILED: the launch changes nothing"
    found = run(runner, launch, folded, given)
    if isinstance(found, str):
        return f"FAILED: {found}"
    for place in given:
        if found[place] != expected[place]:
            return f"FAILED: {launch.kernel.arg_names[place]} differs"
    return "same"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_selection(parser)
    parser.add_argument("--runner", default="ptxfold-run", help="default: %(default)s")
    options = parser.parse_args()
    archs, launches = selected(options)
    failed = False
    try:
        for arch in archs:
            for launch in launches:
                outcome = check(options.runner, launch, arch)
                print(f"{arch} {launch.name}: {outcome}", flush=True)
                failed |= outcome.startswith("FAILED")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
