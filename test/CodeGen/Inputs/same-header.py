"""Compares the header's directives with stock's, for every chip."""

import re
import subprocess
import sys


def llc(*flags):
    command = [sys.argv[1], "-march=nvptx64", *flags]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


chips = set(re.findall(r"sm_\w+", llc("-mcpu=help")))
assert len(chips) >= 40, chips
for chip in chips:
    ours, stock = (
        re.findall(r"^\..*", llc(f"-mcpu={chip}", *flags), re.MULTILINE)
        for flags in ([], ["-ptxfold-stock"])
    )
    assert ours == stock and f".target {chip}" in ours, (ours, stock)
