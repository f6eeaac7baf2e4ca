"""Runs the PTX of math.cl, and compares its results with Python's."""

import array
import math
import subprocess
import sys
from pathlib import Path

INPUTS = [0.25, 1.5, 3, 7]
FUNCTIONS = [math.log, math.log10, math.exp, lambda x: 10**x, math.sqrt, lambda x: x**3]

expected = [function(x) for x in INPUTS for function in FUNCTIONS]
Path("in").write_bytes(array.array("f", INPUTS))
Path("out").write_bytes(bytes(4 * len(expected)))
launch = ["--kernel", "math", "--grid", "2", "--block", "2", "buf:in", "buf:out"]
subprocess.run(["ptxfold-run", sys.argv[1], *launch], check=True)
results = array.array("f", Path("out").read_bytes())
for result, value in zip(results, expected, strict=True):
    assert math.isclose(result, value, rel_tol=1e-5), (result, value)
