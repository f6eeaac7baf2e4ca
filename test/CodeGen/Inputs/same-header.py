"""Compares the header's directives with stock's, for every subtarget."""

import re
import subprocess
import sys


def llc(*flags):
    command = [sys.argv[1], "-march=nvptx64", *flags]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


subtargets = set(re.findall(r"sm_\w+", llc("-mcpu=help")))
assert len(subtargets) >= 40, subtargets
for subtarget in subtargets:
    ours, stock = (
        re.findall(r"^\..*", llc(f"-mcpu={subtarget}", *flags), re.MULTILINE)
        for flags in ([], ["-ptxfold-stock"])
    )
    assert ours == stock and f".target {subtarget}" in ours, (ours, stock)
