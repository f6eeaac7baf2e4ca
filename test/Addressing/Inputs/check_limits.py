"""Fails unless each kernel in ptxfold-compare's JSON report is within its limits."""

import json
import sys
from pathlib import Path

# For sm_90 and ptxas 12.9.
LIMITS = {
    "column_loop": {"total": 68},
    "global_wrap": {"total": 42},
    "row_stride": {"total": 60},
    "shared_wrap": {"total": 34},
    "stencil_nneg": {"total": 45},
    "wide_crossblock": {"total": 31},
    "xor_swizzle": {"total": 54},
}

report = json.loads(Path(sys.argv[1]).read_text())
counts = {Path(k["file"]).stem: k["ptxfold"] for k in report["kernels"]}
excesses = [
    f"{kernel}: {measure} is {counts[kernel][measure]}, over {limit}"
    for kernel, limits in LIMITS.items()
    for measure, limit in limits.items()
    if counts[kernel][measure] > limit
]
sys.exit("\n".join(excesses) or None)
