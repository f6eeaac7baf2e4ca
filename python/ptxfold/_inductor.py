"""Keeps PyTorch's Inductor in step with the settings.

Inductor compiles kernels in worker processes, which may be older than the settings.
It also keeps Triton's binaries in caches of its own, which it reads without asking
Triton.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

from . import _report, _settings, _triton
from ._patching import when_imported, wrap
from ._settings import Settings

_COMPILE = "torch._inductor.async_compile"


def _compile_in_worker(
    settings: Settings | None, task: Callable[..., Any], *args: Any, **kwargs: Any
) -> Any:
    install()
    _settings.current = settings
    return task(*args, **kwargs)


def _send_settings_to_workers(async_compile: Any) -> None:
    task = sys.modules["torch._inductor.runtime.compile_tasks"]._worker_compile_triton
    async_compile._worker_compile_triton = functools.partial(
        _compile_in_worker, _settings.current, task
    )


def _hash_details(
    stock: Callable[..., None], details: Any, *args: Any, **kwargs: Any
) -> None:
    # The keys of the FX graph cache and the AOTAutograd cache cover every attribute.
    stock(details, *args, **kwargs)
    if settings := _settings.current:
        details.ptxfold = settings.cache_key


def _wrap_caches(codecache: Any) -> None:
    wrap(codecache.FxGraphHashDetails, "__init__", _hash_details)


def _precompile_config(
    stock: Callable[..., Any], kernel: Any, *args: Any, **kwargs: Any
) -> Any:
    # The outcomes travel with the kernel, out of a worker and through the caches.
    def keep(outcome: _report.Kernel) -> None:
        vars(kernel).setdefault("ptxfold_outcomes", []).append(outcome)
        _report.record(outcome)

    token = _report.listener.set(keep)
    try:
        return stock(kernel, *args, **kwargs)
    finally:
        _report.listener.reset(token)


def _make_launchers(
    stock: Callable[..., Any], kernel: Any, *args: Any, **kwargs: Any
) -> Any:
    for outcome in getattr(kernel, "ptxfold_outcomes", ()):
        _report.record_and_warn(outcome)
    return stock(kernel, *args, **kwargs)


def _wrap_kernels(heuristics: Any) -> None:
    wrap(heuristics.CachingAutotuner, "_make_launchers", _make_launchers)
    wrap(heuristics.CachingAutotuner, "_precompile_config", _precompile_config)


@functools.cache
def install() -> None:
    """Wraps Triton and Inductor, now or when they are imported."""
    _triton.install()
    when_imported("torch._inductor.codecache", _wrap_caches)
    when_imported("torch._inductor.runtime.triton_heuristics", _wrap_kernels)
    when_imported(_COMPILE, _send_settings_to_workers)


def _forget_compiled_code(torch: Any) -> None:
    # This hash is a part of each kernel's source, and so of the keys made from it.
    torch.utils._triton.triton_hash_with_backend.cache_clear()
    torch._inductor.utils.clear_caches()
    torch.compiler.reset()


def settings_changed() -> None:
    """Makes the functions that torch.compile has compiled compile again."""
    if _COMPILE in sys.modules:
        when_imported(_COMPILE, _send_settings_to_workers)
        when_imported("torch", _forget_compiled_code)
