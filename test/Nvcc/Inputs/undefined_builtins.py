"""usage: undefined_builtins.py NVCC FOLDER TARGET

Prints the functions that the toolkit leaves to its compiler, and that ptxfold-nvcc does
not define.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ATTRIBUTE = re.compile(r"__attribute__ ?\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")
MARKED = re.compile(r"@[^;{(]*?(\w+) ?\(")
UNMARKED = re.compile(
    r"\b(__nv_\w+_impl|__nvvm_\w+|__match\d\d_\w+|__[bdhi]?mma_\w+)\("
)


def builtins_in(preprocessed: str) -> list[str]:
    text = re.sub(r'(?m)^#.*|"[^"\n]*"', "", preprocessed)
    text = ATTRIBUTE.sub("", text.replace("__attribute__((device_builtin))", "@"))
    return sorted({*MARKED.findall(text), *UNMARKED.findall(text)})


def main() -> None:
    nvcc, folder, target = sys.argv[1:]
    source, uses = Path(folder, "all.cu"), Path(folder, "uses.c")
    flags = [f"-arch={target}", str(source)]
    source.write_text("#include <cuda_pipeline.h>\n#include <mma.h>\n")
    names = builtins_in(subprocess.check_output([nvcc, "-E", *flags], text=True))

    source.write_text("__global__ void k() {}\n")
    subprocess.run(
        ["ptxfold-nvcc", "--ptxfold-keep", "-ptx", *flags, "-o", f"{source}.ptx"],
        check=True,
        env={**os.environ, "PTXFOLD_NVCC": nvcc, "TMPDIR": folder},
    )
    command = next(Path(folder).rglob("device.bc.command")).read_text().splitlines()
    uses.write_text(
        "".join(
            f"#ifndef {name}\n#if !__has_builtin({name})\n"
            f"void *use{name} = {name};\n#endif\n#endif\n"
            for name in names
        )
    )
    # The command ends with its input and its output.
    log = subprocess.run(
        [*command[:-3], "-fsyntax-only", uses],
        capture_output=True,
        text=True,
        check=False,
    ).stderr
    lines = re.findall(r"uses\.c:(\d+):\d+: error", log)
    missing = sorted({names[int(line) // 5] for line in lines})
    print(f"{len(names)} built in, undefined: {' '.join(missing)}.")


if __name__ == "__main__":
    main()
