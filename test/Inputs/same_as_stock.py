"""usage: same_as_stock.py STOCK_LLC FILE.ll [PTXFOLD_FLAG...]

Runs each function of the file, as stock LLVM and as PTXFold compile it, on every
combination of some awkward arguments. Fails unless the results are the same bytes.

A pointer argument gets 64 bytes of its own, which are compared too. An argument
whose name starts with "divisor" is never zero, and an i32 named "halves" takes
every value in its high half.
"""

import itertools
import math
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTION = re.compile(
    r"^define (void|i\d+|float|half|double) @(\w+)\((.*)\)", re.MULTILINE
)
POINTER = "ptr addrspace(1)"
SLOT = 64
WORDS = [0, 1, 2, 3, 7, 64, 1000, 0x12345678, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1]
REALS = [
    0,
    2**-140,
    2**-126,
    0.3,
    1,
    3,
    87.5,
    126,
    126.5,
    140,
    1e30,
    math.inf,
    math.nan,
]
VALUES = {
    POINTER: [0],
    "i1": [0, 1],
    "i32": sorted({sign * n % 2**32 for n in WORDS for sign in (1, -1)}),
    "i64": [
        sign * n % 2**64
        for n in [*WORDS, 2**32, 2**32 + 1, 2**33 + 3, 2**63]
        for sign in (1, -1)
    ],
    "float": [
        struct.unpack("<I", struct.pack("<f", sign * x))[0]
        for x in REALS
        for sign in (1.0, -1.0)
    ],
}


def values(kind: str, name: str) -> list[int]:
    if name == "halves":
        return [high << 16 | high * 40503 % 2**16 for high in range(2**16)]
    return [n for n in VALUES[kind] if n or not name.startswith("divisor")]


def caller(result: str, name: str, kinds: list[str]) -> str:
    """Each block has a slot for each argument. The first also takes the result."""
    lines = [
        f"define ptx_kernel void @run_{name}({POINTER} %data) {{",
        "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
    ]
    row = f"[{len(kinds)} x [{SLOT} x i8]]"
    arguments = []
    for n, kind in enumerate(kinds):
        lines += [f"%p{n} = getelementptr {row}, {POINTER} %data, i32 %block, i32 {n}"]
        if kind != POINTER:
            lines += [f"%a{n} = load {kind}, {POINTER} %p{n}"]
        arguments += [f"{kind} %{'p' if kind == POINTER else 'a'}{n}"]
    call = f"call {result} @{name}({', '.join(arguments)})"
    if result == "void":
        lines += [call]
    else:
        lines += [f"%r = {call}", f"store {result} %r, {POINTER} %p0"]
    return "\n".join([*lines, "ret void", "}\n"])


def slot(kind: str, value: int) -> bytes:
    return (
        bytes(range(1, SLOT + 1)) if kind == POINTER else value.to_bytes(SLOT, "little")
    )


def run(ptx: str, name: str, count: int, given: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        data.write_bytes(given)
        launch = [f"--kernel=run_{name}", f"--grid={count}", f"buf:{data}"]
        subprocess.run(["ptxfold-run", "-", *launch], input=ptx, text=True, check=True)
        return data.read_bytes()


def main() -> None:
    stock, path, *flags = sys.argv[1:]
    module = Path(path).read_text("utf-8")
    functions = {}
    for result, name, text in FUNCTION.findall(module):
        parameters = [part.strip().split(" %") for part in text.split(",")]
        functions[name] = parameters
        module += caller(result, name, [kind for kind, _ in parameters])
    if not functions:
        sys.exit("no function to run")
    builds = [
        subprocess.check_output(llc, input=module, text=True)
        for llc in ([stock, "-mcpu=sm_90"], ["llc", "-mcpu=sm_90", *flags])
    ]
    for name, parameters in functions.items():
        cases = list(itertools.product(*itertools.starmap(values, parameters)))
        given = b"".join(
            slot(kind, value)
            for case in cases
            for (kind, _), value in zip(parameters, case, strict=True)
        )
        expected, found = (run(ptx, name, len(cases), given) for ptx in builds)
        if expected != found:
            first = next(n for n in range(len(given)) if expected[n] != found[n])
            case = cases[first // SLOT // len(parameters)]
            sys.exit(f"{name} differs for {', '.join(map(hex, case))}")


if __name__ == "__main__":
    main()
