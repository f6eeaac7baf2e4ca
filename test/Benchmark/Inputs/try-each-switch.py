"""BENCHMARK PASSES.def CLANG-FLAG...: turns off each optional pass and part in turn.

Triton's IR is in the folder sm_90a.
"""

import functools
import re
import subprocess
import sys
from pathlib import Path

benchmark, table, *cuda = sys.argv[1:]
rows = Path(table).read_text()
flags = re.findall(r'(?:Switch\(|^PTXFOLD_PART\(\w+,\s*)"([^"]+)"', rows, re.MULTILINE)
flags = [f"-{flag}=false" for flag in flags]
passes = re.findall(r'"([^"]+)",\s*"[^"]+",\s*Optional', rows)
flags += [f"-opt-disable={name}" for name in passes]


def run(*command, given=None):
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


@functools.cache
def compiled(source, *flag):
    llc = ["llc", "-O3", "-mtriple=nvptx64", "-mcpu=sm_90a", "-mattr=+ptx87", *flag]
    if source.suffix == ".ll":
        return run(*llc, given=source.read_bytes())
    parsed = Path(source.stem + ".bc")
    if not parsed.exists():
        device = ["--cuda-device-only", "--offload-arch=sm_90", "-O3", "-emit-llvm"]
        unoptimized = ["-Xclang", "-disable-llvm-passes"]
        run("clang++", *cuda, *device, *unoptimized, "-c", source, "-o", parsed)
    return run(*llc, given=run("opt", "-O3", "-mcpu=sm_90", *flag, parsed, "-o", "-"))


sources = [
    *sorted(Path("sm_90a").glob("*.ll")),
    *sorted(Path(benchmark).glob("pitfalls/*.cu"), reverse=True),
    *sorted(Path(benchmark).glob("kernels/*.cu")),
]
idle = []
for flag in flags:
    changed = (s for s in sources if compiled(s, flag) != compiled(s))
    if source := next(changed, None):
        print(flag, "changes", source.stem)
    else:
        idle.append(flag)
sys.exit("no kernel changes: " + " ".join(idle) if idle else None)
