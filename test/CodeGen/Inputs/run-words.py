"""KERNEL COUNT FILE.ptx ARG...: runs one thread, and prints its buffer's words."""

import struct
import subprocess
import sys
import tempfile
from pathlib import Path

kernel, count, ptx, *arguments = sys.argv[1:]
with tempfile.TemporaryDirectory() as scratch:
    buffer = Path(scratch, "words")
    buffer.write_bytes(b"\xaa" * 4 * int(count))
    launch = ["--kernel", kernel, "--grid", "1", "--block", "1", f"buf:{buffer}"]
    subprocess.run(["ptxfold-run", ptx, *launch, *arguments], check=True)
    print(*struct.unpack(f"<{count}i", buffer.read_bytes()), sep="\n")
