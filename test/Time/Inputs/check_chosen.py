"""Checks ptxfold-time's JSON for choices.cu, as built with its choices."""

import json
import math
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
kernels = {k["name"]: k for k in report["kernels"]}
assert kernels["gains"]["launches"] == 2
assert kernels["gains"]["twin"]["launches"] == 1
assert "twin" not in kernels["loses"]
assert kernels["(anonymous namespace)::slower(int volatile*)"]["ratio"] == 1

# The time in the program leaves out the host's latency, as that of a replay does.
for k in kernels.values():
    replayed = k["launches"] * k["ptxfold"]["launch_us"]
    assert math.isclose(k["time_us"], replayed, abs_tol=0.1), k
