"""Records whose code each kernel has, and warns once of a failure."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple


class FallbackWarning(UserWarning):
    """A Triton kernel keeps Triton's own PTX, although PTXFold is enabled."""


class Kernel(NamedTuple):
    """One compilation of a Triton kernel, with its own types and constants."""

    name: str
    # Triton's key for the compilation, as in CompiledKernel.hash.
    hash: str
    # Why it keeps Triton's own code. This is None if it has PTXFold's.
    reason: str | None
    # Whether PTXFold could not compile it, or only found Triton's code better.
    failed: bool

    def __str__(self) -> str:
        if self.reason is None:
            return f"{self.name}: PTXFold"
        return f"{self.name}: Triton, because {self.reason.splitlines()[0]}"


class Report(tuple[Kernel, ...]):
    """The kernels in the order of their first use. It prints as one line for each."""

    def __str__(self) -> str:
        ours = sum(kernel.reason is None for kernel in self)
        total = f"{ours} of {len(self)} kernels are from PTXFold"
        return "\n".join([*map(str, self), total])


_kernels: dict[str, Kernel] = {}
_warned = False


def report() -> Report:
    """Says which Triton kernels have PTXFold's code, and why the others do not.

    It has every kernel that this process has compiled, or taken from a cache or a
    worker, while PTXFold was enabled.
    """
    return Report(_kernels.copy().values())


def failure_message(name: str, reason: str) -> str:
    return f"PTXFold cannot compile {name}: {reason}"


def record(kernel: Kernel) -> None:
    _kernels[kernel.hash] = kernel


def record_and_warn(kernel: Kernel) -> None:
    global _warned
    record(kernel)
    if kernel.failed and not _warned:
        _warned = True
        warnings.warn(
            f"{failure_message(kernel.name, str(kernel.reason))}\n"
            "It keeps Triton's own PTX, as will any other such kernel. "
            "ptxfold.report() lists them, and strict mode makes this an error.",
            FallbackWarning,
            stacklevel=2,
        )


listener: ContextVar[Callable[[Kernel], None]] = ContextVar(
    "listener", default=record_and_warn
)


def note(metadata: dict[str, Any], reason: str | None, failed: bool = False) -> None:
    """Puts the outcome into a kernel's metadata, which Triton's cache keeps."""
    metadata.update(ptxfold_reason=reason, ptxfold_failed=failed)


def check(metadata: Any) -> None:
    """Passes on the outcome, if any, in the metadata of a compiled kernel."""
    if hasattr(metadata, "ptxfold_reason"):
        outcome = metadata.ptxfold_reason, metadata.ptxfold_failed
        listener.get()(Kernel(metadata.name, metadata.hash, *outcome))
