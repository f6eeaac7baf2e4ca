"""Wraps the functions of other packages, without importing those packages.

Importing Triton or PyTorch takes seconds, and programs set variables such as
TRITON_INTERPRET before they do it.
"""

import functools
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import _settings
from ._codegen import CompileError
from ._report import FallbackWarning

_waiting: dict[str, Callable[[Any], None]] = {}


class _Watcher:
    """A finder that leaves the work to the others, and watches their loader."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        for finder in sys.meta_path:
            if finder is not cls and (spec := finder.find_spec(name, path, target)):
                _watch(spec.loader)
                return spec
        return None


def _apply(action: Callable[[Any], None], module: ModuleType) -> None:
    try:
        action(module)
    except AttributeError as error:
        message = f"PTXFold does not support this version of {module.__name__}: {error}"
        if _settings.current and _settings.current.strict:
            raise CompileError(message) from None
        warnings.warn(message, FallbackWarning, stacklevel=2)


def _watch(loader: Any) -> None:
    execute = loader.exec_module

    def exec_module(module: ModuleType) -> None:
        execute(module)
        if action := _waiting.pop(module.__name__, None):
            _apply(action, module)

    loader.exec_module = exec_module


def when_imported(name: str, action: Callable[[Any], None]) -> None:
    """Calls `action` with the module `name`, now or after its first import."""
    if module := sys.modules.get(name):
        _apply(action, module)
        return
    _waiting[name] = action
    if _Watcher not in sys.meta_path:
        sys.meta_path.insert(0, _Watcher)


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Replaces a function. `wrapper` gets the old one as its first argument."""
    stock = getattr(owner, name)

    @functools.wraps(stock)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(stock, *args, **kwargs)

    setattr(owner, name, wrapped)
