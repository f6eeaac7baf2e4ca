"""Static counts of a kernel that Triton has compiled, from its cubin."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Loop:
    instructions: int
    work: int

    @property
    def per_work(self) -> float:
        return self.instructions / self.work


@dataclass(frozen=True)
class Counts:
    instructions: int
    # Outermost loops that access global memory or multiply matrices, in order.
    loops: list[Loop]
    registers: int
    stack_bytes: int
    # The blocks that the registers allow on one multiprocessor.
    blocks: int


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def count(kernel: Any, arch: str, nvdisasm: str, cuobjdump: str) -> Counts:
    with tempfile.TemporaryDirectory() as folder:
        cubin, listing = Path(folder, "cubin"), Path(folder, "listing")
        cubin.write_bytes(kernel.asm["cubin"])
        listing.write_text(_output(nvdisasm, "--print-code", cubin), "utf-8")
        usage = _output(cuobjdump, "--dump-resource-usage", cubin)
        used = dict(re.findall(r"(REG|STACK):(\d+)", usage))
        found = json.loads(
            _output(
                "ptxfold-count-sass",
                f"--arch={arch}",
                f"--warps={kernel.metadata.num_warps}",
                f"--registers={used['REG']}",
                listing,
            )
        )
    return Counts(
        found["instructions"],
        [Loop(**loop) for loop in found["loops"]],
        int(used["REG"]),
        int(used["STACK"]),
        found["blocks"],
    )
