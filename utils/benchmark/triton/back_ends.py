"""Compiles a kernel with Triton's own back end, and with PTXFold."""

from typing import Any

import ptxfold
from launches import Launch


def compile_with(folded: bool, launch: Launch, arch: str) -> Any:
    if folded:
        ptxfold.enable(strict=True)
    else:
        ptxfold.disable()
    return launch.compile(arch)


def compile_both(launch: Launch, arch: str) -> tuple[Any, Any]:
    return compile_with(False, launch, arch), compile_with(True, launch, arch)
