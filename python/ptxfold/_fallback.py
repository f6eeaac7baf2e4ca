"""Tells the user, once, that a kernel keeps Triton's own PTX."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar

_warned = False


class FallbackWarning(UserWarning):
    """A Triton kernel keeps Triton's own PTX, although PTXFold is enabled."""


def _warn_once(failure: str) -> None:
    global _warned
    if not _warned:
        _warned = True
        warnings.warn(
            f"{failure}\nIt keeps Triton's own PTX, as will any other such kernel. "
            "Use strict mode to make this an error.",
            FallbackWarning,
            stacklevel=2,
        )


report: ContextVar[Callable[[str], None]] = ContextVar("report", default=_warn_once)


def check(kernel: object) -> None:
    """Reports the failure, if any, that a kernel or its metadata has recorded."""
    if failure := getattr(kernel, "ptxfold_failure", None):
        report.get()(failure)
