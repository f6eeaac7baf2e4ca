"""PASSES.def FILE.ll: tries the name of every pass with llc's and opt's options."""

import re
import subprocess
import sys
from pathlib import Path

table, sample = sys.argv[1:]
rows = re.findall(
    r'^PTXFOLD_PASS\(\w+,\s*"([^"]+)",\s*"([^"]+)",\s*(\w+),\s*(\w+)',
    Path(table).read_text(),
    re.MULTILINE,
)
rows.append(("ptxfold-isel", "Select instructions", "Required", "OnMachine"))


def run(tool, *arguments, given=None):
    command = [tool, "-mcpu=sm_90", "-mattr=+ptx87", "-o", "-", *arguments]
    done = subprocess.run(
        command, input=given, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{command}:\n{done.stderr}"
    return done


def opcodes(ptx):
    """Reading a file back may number the registers, or order a sum, differently."""
    return sorted(re.findall(r"^\t(?:@\S+ )?([a-z]\S*)", ptx, re.MULTILINE))


whole = run("llc", sample, "-debug-pass=Arguments")
timed = run("llc", sample, "-time-passes").stderr
bisected = run("llc", sample, "-opt-bisect-limit=0").stderr
in_llc = whole.stderr.split()
for name, title, need, unit in rows:
    if unit != "OnMachine":
        printed = run(
            "opt", sample, f"-passes={name}", f"-print-after={name}", "-S"
        ).stderr
        assert f"IR Dump After {name}" in printed, name
    if f"-{name}" not in in_llc:
        print("not in llc:", name)
        continue
    assert f"PTXFold: {title}" in timed, name
    if name != "ptxfold-isel":
        assert (f" {name} on" in bisected) == (need == "Optional"), name
    stopped = run("llc", sample, f"-stop-after={name}", f"-print-after={name}")
    assert f"({name})" in stopped.stderr, name
    assert ".entry" not in stopped.stdout, name
    before = run("llc", sample, f"-stop-before={name}").stdout
    resumed = run("llc", "-x=mir", f"-start-before={name}", given=before).stdout
    assert opcodes(resumed) == opcodes(whole.stdout), name
print(len(rows), "passes")
