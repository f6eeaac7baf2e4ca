"""Runs ptxfold-codegen, which holds the back end and its LLVM."""

import codecs
import os
import sys
from collections.abc import Sequence

_PROGRAM = os.path.join(os.path.dirname(__file__), "ptxfold-codegen")


class CompileError(RuntimeError):
    """PTXFold cannot compile the IR. The message gives the cause."""


def option_list(options: Sequence[str]) -> tuple[str, ...]:
    """Checks that `options` has only options, with one in each string."""
    if isinstance(options, str):
        raise TypeError("options must be a sequence of strings, not one string")
    for option in options:
        if not option.startswith("-") or option.split() != [option]:
            raise ValueError(f"'{option}' is not one option; write -name=value")
    return tuple(options)


def _bytes_of(ir: str | bytes) -> bytes:
    if not isinstance(ir, str | bytes):
        raise TypeError(f"ir must be str or bytes, not {type(ir).__name__}")
    source = ir.encode() if isinstance(ir, str) else ir
    return source.removeprefix(codecs.BOM_UTF8)


def _version_of(ptx: str) -> int:
    return int(ptx.partition("\n.version ")[2].split()[0].replace(".", ""))


def compile(
    ir: str | bytes,
    arch: str,
    *,
    ptx_version: int | None = None,
    options: Sequence[str] = (),
) -> str:
    """Compiles LLVM IR to PTX, or raises CompileError.

    `ir` is text from LLVM 23 or earlier, or bitcode from LLVM 22 or earlier. `arch`
    is a GPU such as "sm_90a". `ptx_version` is a number such as 87, for PTX 8.7. The
    result has at least the GPU's first version. `options` are llc's, such as
    "-fp-contract=fast".
    """
    # With PTXFOLD_TRITON set, every Python program imports this module.
    import subprocess

    command = [_PROGRAM, f"-mcpu={arch}", *option_list(options)]
    if ptx_version is not None:
        command.append(f"-mattr=+ptx{ptx_version:d}")
    source = _bytes_of(ir)
    try:
        done = subprocess.run(command, input=source, capture_output=True, check=False)
    except OSError as error:
        raise CompileError(f"cannot run '{_PROGRAM}': {error.strerror}") from None

    messages = done.stderr.decode(errors="replace")
    if done.returncode < 0:
        cause = f"ptxfold-codegen ended with signal {-done.returncode}"
        raise CompileError(f"{cause}\n{messages}".strip())
    if done.returncode:
        raise CompileError(messages.removeprefix("error: ").strip())
    ptx = done.stdout.decode(errors="replace")
    # LLVM ignores a version that it does not know.
    if ptx_version is not None and _version_of(ptx) < ptx_version:
        raise CompileError(f"unknown PTX version {ptx_version}")
    if messages:
        print(messages, end="", file=sys.stderr)
    return ptx
