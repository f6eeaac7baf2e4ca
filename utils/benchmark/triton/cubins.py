"""Static counts of a kernel that Triton has compiled, from its cubin."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from typing import Any

_INSTRUCTION = re.compile(r"\s*/\*[0-9a-f]+\*/\s+(?:@\S+\s+)?([^;]*);")
_LABEL = re.compile(r"(\.L_x_\d+):")
_BRANCH = re.compile(r"BRA\b.*\((\.L_x_\d+)\)")
# Each copy of a loop's body has as many of these as the source does.
_WORK = re.compile(r"(LDG|STG|LDGSTS|UTMALDG|\w+MMA)\b")

# The registers of a quarter of a multiprocessor, and the most warps on a whole one.
_REGISTERS = 16384
_WARPS = 64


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


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def read_listing(listing: str) -> tuple[int, list[Loop]]:
    """Counts the instructions without padding, and finds the loops."""
    code: list[str] = []
    labels: dict[str, int] = {}
    spans: dict[int, int] = {}
    # ptxas moves rare paths behind the last EXIT, and they branch back.
    last_exit = 0
    for line in listing.splitlines():
        if label := _LABEL.match(line):
            labels[label[1]] = len(code)
        elif (found := _INSTRUCTION.match(line)) and found[1].strip() != "NOP":
            branch = _BRANCH.match(found[1])
            start = labels.get(branch[1]) if branch else None
            # A branch to itself starts the padding.
            if start == len(code):
                continue
            code.append(found[1])
            if start is not None:
                spans[len(code)] = start
            if found[1].startswith("EXIT"):
                last_exit = len(code)

    loops: list[Loop] = []
    limit = last_exit
    for end, start in reversed(spans.items()):
        work = sum(bool(_WORK.match(text)) for text in code[start:end])
        if work and end <= limit:
            loops.insert(0, Loop(end - start, work))
            limit = start
    return len(code), loops


def count(kernel: Any, nvdisasm: str, cuobjdump: str) -> Counts:
    with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
        cubin.write(kernel.asm["cubin"])
        cubin.flush()
        listing = _output(nvdisasm, "--print-code", cubin.name)
        usage = _output(cuobjdump, "--dump-resource-usage", cubin.name)
    used = {name: int(size) for name, size in re.findall(r"(REG|STACK):(\d+)", usage)}
    # A thread's registers are allocated eight at a time.
    warps = 4 * (_REGISTERS // (32 * -(-used["REG"] // 8) * 8))
    blocks = min(warps, _WARPS) // kernel.metadata.num_warps
    return Counts(*read_listing(listing), used["REG"], used["STACK"], blocks)
