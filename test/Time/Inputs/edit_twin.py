"""Replaces text in one kernel of the PTX that --ptxfold-measure has embedded.

Usage: edit_twin.py PROGRAM KERNEL OLD NEW, where OLD and NEW are equally long.
"""

import base64
import re
import sys
from pathlib import Path

program = Path(sys.argv[1])
kernel, old, new = (word.encode() for word in sys.argv[2:])


def edit(match: re.Match[bytes]) -> bytes:
    body = re.compile(rb"\.entry " + kernel + rb"\(.*?\n}\n", re.DOTALL)
    fatbin = base64.b64decode(match[0])
    return base64.b64encode(body.sub(lambda m: m[0].replace(old, new), fatbin))


before = program.read_bytes()
after = re.sub(rb"UO1Vu[A-Za-z0-9+/=]+", edit, before)
assert after != before and len(after) == len(before)
program.write_bytes(after)
