"""Turns PTXFold on and off for Triton, in this process and in those that it starts."""

import os
import sys
from collections.abc import Sequence

from . import _codegen, _inductor, _settings
from ._settings import Settings

_MODE = "PTXFOLD_TRITON"
_OPTIONS = "PTXFOLD_OPTIONS"


def enable(*, strict: bool = False, options: Sequence[str] = ()) -> None:
    """Compiles Triton's kernels for NVIDIA GPUs with PTXFold from now on.

    A kernel that PTXFold cannot compile keeps Triton's own PTX, with one
    FallbackWarning. If `strict` is true, it raises CompileError instead. A kernel
    also keeps Triton's PTX, in silence, if ours would spill more or leave fewer blocks
    resident. `options` are llc's, such as "-ptxfold-stock".
    """
    settings = Settings(strict, _codegen.option_list(options))
    os.environ[_MODE] = "strict" if strict else "1"
    os.environ[_OPTIONS] = " ".join(options)
    _change_to(settings)


def disable() -> None:
    """Goes back to Triton's own PTX."""
    os.environ.pop(_MODE, None)
    os.environ.pop(_OPTIONS, None)
    _change_to(None)


def is_enabled() -> bool:
    """Whether Triton's kernels go through PTXFold."""
    return _settings.current is not None


def _change_to(settings: Settings | None) -> None:
    if settings != _settings.current:
        _settings.current = settings
        _inductor.install()
        _inductor.settings_changed()


def follow_environment() -> None:
    mode = os.environ.get(_MODE, "")
    if mode in ("1", "strict"):
        options = tuple(os.environ.get(_OPTIONS, "").split())
        _change_to(Settings(mode == "strict", options))
    elif mode not in ("", "0"):
        message = f"{_MODE} must be 0, 1 or strict, not '{mode}'; PTXFold stays off"
        print(f"ptxfold: warning: {message}", file=sys.stderr)
