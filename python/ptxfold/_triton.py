"""Makes Triton's NVIDIA back end generate its PTX with PTXFold.

Triton's `ptx` stage calls `llvm.translate_to_asm`, and then edits the result. Only
that call is replaced, so we get Triton's own options, and the stage does the rest.

`add_stages_inspection_hook` is left to the user. It holds only one function, it
cannot change the cache key in Triton 3.6, and later versions call it at every launch.

The wrappers stay after disable(), and then only call what they wrap.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from . import _codegen, _fallback, _settings
from ._patching import when_imported, wrap
from ._settings import Settings

Stage = Callable[[Any, dict[str, Any]], Any]


class _Compilation:
    """One run of the `ptx` stage."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.failure: str | None = "the ptx stage did not call LLVM as Triton 3.6 does"


_compilation: ContextVar[_Compilation | None] = ContextVar("ptxfold", default=None)


def _llc_options(features: str, flags: Sequence[str], fp_fusion: bool) -> list[str]:
    """What translate_to_asm does with its arguments and the environment."""
    options = [f"-mattr={features}", "-inline-all", "-trap-unreachable"]
    options.append("-ptxfold-sink")
    # Triton rounds as stock LLVM does, and results must not change.
    options += ["-ptxfold-inexact-frem", "-ptxfold-fuse-shared-products"]
    if fp_fusion:
        options.append("-fp-contract=fast")
    disabled = os.environ.get("DISABLE_LLVM_OPT", "")
    if disabled.lower() in ("1", "on", "true"):
        options.append("-O0")
    else:
        flags = [*flags, *disabled.split(",")]
    return options + [f"-set-if-known={flag}" for flag in flags if flag]


def _translate_to_asm(stock: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    compilation = _compilation.get()
    if compilation is None:
        return stock(*args, **kwargs)
    match args:
        case str(ir), _, str(gpu), str(features), list(flags), fp_fusion, False, *_:
            options = _llc_options(features, flags, fp_fusion)
            options += compilation.settings.options
            try:
                ptx = _codegen.compile(ir, gpu, options=options)
            except _codegen.CompileError as error:
                compilation.failure = str(error)
            else:
                compilation.failure = None
                return ptx
    return stock(*args, **kwargs)


def _through_ptxfold(stage: Stage, settings: Settings) -> Stage:
    def make_ptx(ir: Any, metadata: dict[str, Any]) -> Any:
        compilation = _Compilation(settings)
        token = _compilation.set(compilation)
        try:
            ptx = stage(ir, metadata)
        finally:
            _compilation.reset(token)
        if compilation.failure is not None:
            name = metadata.get("name", "a kernel")
            message = f"PTXFold cannot compile {name}: {compilation.failure}"
            if settings.strict:
                raise _codegen.CompileError(message)
            metadata["ptxfold_failure"] = message
        return ptx

    return make_ptx


def _hash(stock: Callable[[Any], str], backend: Any) -> str:
    # Each compilation has a back end of its own, which keeps to the settings in its
    # cache key even if another thread changes them.
    settings = backend.ptxfold_settings = _settings.current
    return f"{stock(backend)}-{settings.cache_key}" if settings else stock(backend)


def _add_stages(
    stock: Callable[..., None],
    backend: Any,
    stages: dict[str, Stage],
    *args: Any,
    **kwargs: Any,
) -> None:
    stock(backend, stages, *args, **kwargs)
    if settings := getattr(backend, "ptxfold_settings", _settings.current):
        stages["ptx"] = _through_ptxfold(stages["ptx"], settings)


def _pack_metadata(
    stock: Callable[[Any, Any], Any], backend: Any, metadata: Any
) -> Any:
    # Triton calls this for a kernel from its cache too.
    _fallback.check(metadata)
    return stock(backend, metadata)


def _wrap_backend(compiler: Any) -> None:
    wrap(compiler.CUDABackend, "hash", _hash)
    wrap(compiler.CUDABackend, "add_stages", _add_stages)
    wrap(compiler.CUDABackend, "pack_metadata", _pack_metadata)
    wrap(compiler.llvm, "translate_to_asm", _translate_to_asm)


class _DeviceCaches:
    """Gives a JIT function separate kernels in memory for each of the settings.

    As a descriptor, it also serves the functions that exist already.
    """

    def __get__(self, function: Any, owner: type | None = None) -> Any:
        if function is None:
            return self
        settings = _settings.current
        if settings is None:
            return function.__dict__["device_caches"]
        try:
            return function.ptxfold_caches[settings]
        except (AttributeError, KeyError):
            caches = function.__dict__.setdefault("ptxfold_caches", {})
            return caches.setdefault(settings, defaultdict(function.create_binder))

    def __set__(self, function: Any, caches: Any) -> None:
        function.__dict__["device_caches"] = caches
        function.__dict__.pop("ptxfold_caches", None)


def _wrap_jit(jit: Any) -> None:
    jit.JITFunction.device_caches = _DeviceCaches()


def install() -> None:
    when_imported("triton.backends.nvidia.compiler", _wrap_backend)
    when_imported("triton.runtime.jit", _wrap_jit)
