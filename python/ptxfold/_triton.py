"""Makes Triton's NVIDIA back end generate its PTX with PTXFold.

Triton's `ptx` stage calls `llvm.translate_to_asm`, and then edits the result. Only
that call is replaced, so we get Triton's own options, and the stage does the rest.

`add_stages_inspection_hook` is left to the user. It holds only one function, it
cannot change the cache key in Triton 3.6, and later versions call it at every launch.

The wrappers stay after disable(), and then only call what they wrap.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from . import _report, _settings, _stages
from ._patching import when_imported, wrap


def _hash(stock: Callable[[Any], str], backend: Any) -> str:
    # Each compilation has a back end of its own, which keeps to the settings in its
    # cache key even if another thread changes them.
    settings = backend.ptxfold_settings = _settings.current
    return f"{stock(backend)}-{settings.cache_key}" if settings else stock(backend)


def _add_stages(
    stock: Callable[..., None],
    backend: Any,
    stages: dict[str, _stages.Stage],
    *args: Any,
    **kwargs: Any,
) -> None:
    stock(backend, stages, *args, **kwargs)
    if settings := getattr(backend, "ptxfold_settings", _settings.current):
        ours = _stages.Stages(stages["ptx"], stages["cubin"], settings)
        stages.update(ptx=ours.make_ptx, cubin=ours.make_cubin)


def _pack_metadata(
    stock: Callable[[Any, Any], Any], backend: Any, metadata: Any
) -> Any:
    # Triton calls this for a kernel from its cache too.
    _report.check(metadata)
    return stock(backend, metadata)


def _wrap_backend(triton: Any) -> None:
    if "nvidia" not in triton.backends.backends:
        return
    backend = triton.backends.backends["nvidia"].compiler
    # Before 3.4, the back end's module is not in sys.modules.
    module = backend.make_ptx.__globals__
    wrap(backend, "hash", _hash)
    wrap(backend, "add_stages", _add_stages)
    wrap(backend, "pack_metadata", _pack_metadata)
    wrap(triton._C.libtriton.llvm, "translate_to_asm", _stages.translate_to_asm)
    module["print"] = _stages.print_later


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
    when_imported("triton", _wrap_backend)
    when_imported("triton.runtime.jit", _wrap_jit)
