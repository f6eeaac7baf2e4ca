"""Chooses between PTXFold's code for a kernel and Triton's own.

Only ptxas knows how many registers a kernel takes. Triton stores the result of each
stage at once, so the `ptx` stage already assembles, and the `cubin` stage returns
what it chose. Triton's own code is made only if ours fails, or could be worse.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from . import _report, _translate
from ._codegen import CompileError
from ._resources import Launch, usage_of
from ._settings import Settings

Stage = Callable[[Any, dict[str, Any]], Any]


class _Attempt:
    """One run of the last two stages. Without settings, it makes Triton's code."""

    def __init__(self, settings: Settings | None, metadata: dict[str, Any]) -> None:
        self.settings = settings
        self.metadata = dict(metadata)
        self.translated = False
        self.ptx: Any = None
        self.cubin = b""
        self.error: Exception | None = None
        self.printed: list[tuple[tuple[Any, ...], dict[str, Any]]] = []


_attempt: ContextVar[_Attempt | None] = ContextVar("ptxfold", default=None)


def translate_to_asm(stock: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    attempt = _attempt.get()
    if attempt is None or attempt.settings is None:
        return stock(*args, **kwargs)
    attempt.translated = True
    return _translate.translate(args, kwargs, attempt.settings.options)


def print_later(*args: Any, **kwargs: Any) -> None:
    """Triton's dumps and errors are printed only for the code that is chosen."""
    if attempt := _attempt.get():
        attempt.printed.append((args, kwargs))
    else:
        print(*args, **kwargs)


def _failure_of(ours: _Attempt) -> str | None:
    if ours.error is None:
        return None if ours.translated else "the ptx stage did not call LLVM"
    if ours.ptx is None:
        return str(ours.error) or repr(ours.error)
    # Triton puts a heading before ptxas's messages, and a command after them.
    lines = str(ours.error).strip().splitlines() or [repr(ours.error)]
    cause = next((line for line in lines if line.startswith("ptxas ")), lines[0])
    return f"ptxas rejects PTXFold's code: {cause}"


class Stages:
    """The last two stages of one compilation."""

    def __init__(self, ptx: Stage, cubin: Stage, settings: Settings) -> None:
        self._ptx_stage, self._cubin_stage, self._settings = ptx, cubin, settings
        self._chosen: _Attempt | None = None

    def _run(self, ir: Any, attempt: _Attempt) -> _Attempt:
        token = _attempt.set(attempt)
        try:
            attempt.ptx = self._ptx_stage(ir, attempt.metadata)
            attempt.cubin = self._cubin_stage(attempt.ptx, attempt.metadata)
        except Exception as error:  # noqa: BLE001
            attempt.error = error
        finally:
            _attempt.reset(token)
        return attempt

    def _compare(self, ours: _Attempt, run_own: Callable[[], _Attempt]) -> _Attempt:
        found = ours.metadata
        launch = Launch(found["target"].arch, found["num_warps"], found["shared"])
        usage = usage_of(ours.cubin)
        if launch.is_at_risk(usage):
            own = run_own()
            if own.error is None and (loss := launch.loss(usage, usage_of(own.cubin))):
                _report.note(own.metadata, loss)
                return own
        _report.note(ours.metadata, None)
        return ours

    def _choose(self, ir: Any, metadata: dict[str, Any]) -> _Attempt:
        def run_own() -> _Attempt:
            return self._run(ir, _Attempt(None, metadata))

        ours = self._run(ir, _Attempt(self._settings, metadata))
        failure = _failure_of(ours)
        if failure is None:
            try:
                return self._compare(ours, run_own)
            except (CompileError, KeyError, AttributeError) as error:
                failure = f"its registers cannot be compared: {error}"

        # If Triton fails too, the fault is in the kernel, and its error is raised.
        own = run_own()
        if self._settings.strict and own.error is None:
            name = own.metadata.get("name", "a kernel")
            raise CompileError(_report.failure_message(name, failure))
        _report.note(own.metadata, failure, failed=True)
        return own

    def make_ptx(self, ir: Any, metadata: dict[str, Any]) -> Any:
        chosen = self._chosen = self._choose(ir, metadata)
        for args, kwargs in chosen.printed:
            print(*args, **kwargs)
        if chosen.ptx is None and chosen.error:
            raise chosen.error
        metadata.update(chosen.metadata)
        return chosen.ptx

    def make_cubin(self, ptx: Any, metadata: dict[str, Any]) -> Any:
        if self._chosen is None or ptx != self._chosen.ptx:
            _report.note(metadata, "its PTX was replaced after the ptx stage")
            return self._cubin_stage(ptx, metadata)
        if self._chosen.error:
            raise self._chosen.error
        return self._chosen.cubin
