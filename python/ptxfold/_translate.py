"""Does the work of Triton's `llvm.translate_to_asm` with PTXFold.

Each argument is honoured, or is an error that makes the kernel fall back.
"""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from . import _codegen
from ._codegen import CompileError

_POSITIONAL = (
    "ir",
    "triple",
    "gpu",
    "features",
    "flags",
    "enable_fp_fusion",
    "is_object",
    "canonicalize_gep",
)
_REQUIRED = 7

# The options for each value of an argument. Any other value is an error.
_CHOICES: dict[str, list[tuple[Any, list[str]]]] = {
    "triple": [("nvptx64-nvidia-cuda", [])],
    "enable_fp_fusion": [(False, []), (True, ["-fp-contract=fast"])],
    "is_object": [(False, [])],
    "canonicalize_gep": [(False, [])],
    "enable_fpsan": [(False, [])],
    # The address planner does LSR's work, and much of its gain would go with it.
    "disable_lsr": [(False, [])],
    "sched4reg": [(False, []), (True, ["-nvptx-sched4reg"])],
    "abi": [("", []), ("shortptr", ["-nvptx-short-ptr"])],
}

_ALWAYS = [
    "-inline-all",
    "-trap-unreachable",
    # Triton's middle end counts on stock LLVM to sink arithmetic.
    "-ptxfold-sink",
    # Triton rounds as stock LLVM does, and results must not change.
    "-ptxfold-inexact-frem",
    "-ptxfold-fuse-shared-products",
]

# Triton puts its own version into the PTX afterwards.
_LAST_PTX_OF_LLVM = 90


def _unsupported(name: str, value: Any) -> CompileError:
    return CompileError(f"Triton passes {name}={value!r}, which is not supported")


def _options_for(name: str, value: Any) -> list[str]:
    if name == "features" and (version := re.fullmatch(r"\+ptx(\d+)", str(value))):
        return [f"-mattr=+ptx{min(int(version[1]), _LAST_PTX_OF_LLVM)}"]
    if name == "flags" and isinstance(value, list) and "disable-lsr" not in value:
        return [f"-{flag}" for flag in value]
    for choice, options in _CHOICES.get(name, []):
        if value == choice:
            return options
    raise _unsupported(name, value)


def _options_of_environment() -> list[str]:
    disabled = os.environ.get("DISABLE_LLVM_OPT", "")
    if disabled.lower() in ("1", "on", "true"):
        return ["-O0"]
    flags = disabled.replace(",", " ").split()
    if "disable-lsr" in flags:
        raise _unsupported("DISABLE_LLVM_OPT", disabled)
    return [f"-set-if-known={flag}" for flag in flags]


def translate(
    args: Sequence[Any], kwargs: Mapping[str, Any], more_options: Sequence[str]
) -> str:
    if not _REQUIRED <= len(args) <= len(_POSITIONAL) or not isinstance(args[0], str):
        raise CompileError(f"Triton calls LLVM with {len(args)} unknown arguments")
    named = dict(zip(_POSITIONAL, args, strict=False))
    ir, gpu = named.pop("ir"), named.pop("gpu")
    options = [*_ALWAYS, *_options_of_environment()]
    for name, value in [*named.items(), *kwargs.items()]:
        options += _options_for(name, value)
    return _codegen.compile(ir, gpu, options=[*options, *more_options])
