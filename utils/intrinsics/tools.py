"""Runs llc, ptxas and nvdisasm on batches of wrappers."""

import re
import subprocess
import tempfile
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from wrappers import Wrapper, module

# Seconds for one run of a tool; only a hang comes near it.
TIME_LIMIT = 900

KERNEL_NAME = re.compile(r"\b\w+__\d+\b")
ENTRY = re.compile(r"^(?:\.visible )?\.entry (\w+)\(.*?^\}$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Target:
    arch: str
    ptx: str
    opencl: bool = False

    def __str__(self) -> str:
        return f"{self.arch}/{self.ptx}" + ("/opencl" if self.opencl else "")

    @staticmethod
    def parse(text: str) -> "Target":
        parts = re.fullmatch(r"(sm_\d+[af]?)/(\d\.\d)(/opencl)?", text)
        if not parts:
            raise ValueError(text)
        return Target(parts[1], parts[2], bool(parts[3]))


@dataclass
class Outcome:
    """What a tool made of each kernel, or why it rejected to."""

    made: dict[str, str] = field(default_factory=dict)
    rejected: dict[str, str] = field(default_factory=dict)

    def merge(self, other: "Outcome") -> "Outcome":
        return Outcome(self.made | other.made, self.rejected | other.rejected)


class ToolError(Exception):
    pass


def run(command: Sequence[str | Path], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        input=text,
        text=True,
        capture_output=True,
        check=False,
        timeout=TIME_LIMIT,
    )


def run_llc(
    llc: Path, wrappers: Sequence[Wrapper], target: Target, *flags: str
) -> Outcome:
    """One run. If it rejects any wrapper, it makes none."""
    result = run(
        [
            llc,
            f"-mtriple=nvptx64-nvidia-{'nvcl' if target.opencl else 'cuda'}",
            f"-mcpu={target.arch}",
            f"-mattr=+ptx{target.ptx.replace('.', '')}",
            "--disable-symbolication",
            *flags,
        ],
        module(wrappers),
    )
    if result.returncode == 0:
        return Outcome({entry[1]: entry[0] for entry in ENTRY.finditer(result.stdout)})
    if result.returncode < 0:
        # A crash names the function in its last lines, and the cause in its first.
        cause = "crashes: " + result.stderr.partition("\n")[0]
        rejected = dict.fromkeys(KERNEL_NAME.findall(result.stderr)[-1:], cause)
    else:
        rejected = {
            name[0]: line[name.end() :].lstrip("'\": ")
            for line in result.stderr.splitlines()
            if (name := KERNEL_NAME.search(line))
        }
    if not rejected:
        raise ToolError(f"{llc} failed for {target}:\n{result.stderr}")
    return Outcome(rejected=rejected)


def compile_all(
    llc: Path, wrappers: Sequence[Wrapper], target: Target, *flags: str
) -> Outcome:
    """The PTX of every wrapper that `llc` takes."""
    if not wrappers:
        return Outcome()
    outcome = run_llc(llc, wrappers, target, *flags)
    if not outcome.rejected:
        return outcome
    rest = [w for w in wrappers if w.kernel not in outcome.rejected]
    # A tool that stops at its first rejection would otherwise take quadratic time.
    middle = len(rest) // 2 if len(outcome.rejected) == 1 else 0
    for part in rest[:middle], rest[middle:]:
        outcome = outcome.merge(compile_all(llc, part, target, *flags))
    return outcome


class Assembler:
    def __init__(self, cuda: Path) -> None:
        self.ptxas = cuda / "bin" / "ptxas"
        self.nvdisasm = cuda / "bin" / "nvdisasm"
        self.known: dict[Target, bool] = {}

    def knows(self, target: Target) -> bool:
        if target not in self.known:
            self.known[target] = not self._run({}, target, Path("/dev/null")).returncode
        return self.known[target]

    def _run(
        self, kernels: dict[str, str], target: Target, cubin: Path
    ) -> subprocess.CompletedProcess[str]:
        # No line break: the first kernel starts on line 1.
        mode = ", texmode_independent" if target.opencl else ""
        header = f".version {target.ptx} .target {target.arch}{mode} .address_size 64 "
        source = header + "\n".join(kernels.values())
        return run([self.ptxas, f"-arch={target.arch}", "-o", cubin, "-"], source)

    @staticmethod
    def _blame(kernels: dict[str, str], errors: str) -> dict[str, str]:
        names = list(kernels)
        ends = list(accumulate(text.count("\n") + 1 for text in kernels.values()))
        return {
            names[bisect_right(ends, int(error[1]) - 1)]: error[2]
            for error in re.finditer(r"line (\d+); (?:error|fatal) *: (.*)", errors)
        }

    def rejections(self, kernels: dict[str, str], target: Target) -> dict[str, str]:
        """The kernels that ptxas objects to as it reads them."""
        # An error stops ptxas before it spends time on machine code.
        pending = kernels | {"": ".entry stop() { mov.u32 %undeclared, 0; }"}
        rejected: dict[str, str] = {}
        while "" not in rejected:
            errors = self._run(pending, target, Path("/dev/null")).stderr
            blamed = self._blame(pending, errors)
            if not blamed:
                raise ToolError(f"ptxas failed for {target}:\n{errors}")
            rejected |= blamed
            # After a fatal error, the rest is yet to be read.
            read = max(map(list(pending).index, blamed)) + 1
            pending = dict(list(pending.items())[read:])
        del rejected[""]
        return rejected

    def assemble(self, kernels: dict[str, str], target: Target) -> Outcome:
        """The SASS of every kernel that ptxas takes."""
        if not kernels:
            return Outcome()
        with tempfile.TemporaryDirectory() as folder:
            cubin = Path(folder) / "wrappers.cubin"
            result = self._run(kernels, target, cubin)
            if result.returncode == 0:
                return Outcome(self._disassemble(cubin))
        if len(kernels) == 1:
            reason = self._blame(kernels, result.stderr) or {
                "": result.stderr or "crashes"
            }
            return Outcome(rejected=dict.fromkeys(kernels, reason.popitem()[1]))
        outcome = Outcome(rejected=self._blame(kernels, result.stderr))
        rest = [item for item in kernels.items() if item[0] not in outcome.rejected]
        middle = 0 if outcome.rejected else len(rest) // 2
        for part in rest[:middle], rest[middle:]:
            outcome = outcome.merge(self.assemble(dict(part), target))
        return outcome

    def _disassemble(self, cubin: Path) -> dict[str, str]:
        listing = subprocess.check_output([self.nvdisasm, "-c", cubin], text=True)
        sections = re.split(r"^\.text\.(\w+):$", listing, flags=re.MULTILINE)
        code = {}
        for name, text in zip(sections[1::2], sections[2::2]):
            lines = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(.*?)\s*;", text)
            # Labels and helper routines are numbered through the whole module.
            text = "\n".join(line for line in lines if line != "NOP")
            code[name] = re.sub(r"(\.L_x_|__internal_)\d+", r"\1", text)
        return code
