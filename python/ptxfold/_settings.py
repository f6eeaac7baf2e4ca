"""Whether PTXFold compiles Triton's kernels in this process, and how."""

from typing import NamedTuple

from ._build import FINGERPRINT, VERSION


class Settings(NamedTuple):
    strict: bool = False
    options: tuple[str, ...] = ()

    @property
    def cache_key(self) -> str:
        """What sets our kernels apart from Triton's, and from another build's."""
        return f"ptxfold-{VERSION}-{FINGERPRINT}-{self.strict}-{self.options}"


# None while PTXFold is disabled.
current: Settings | None = None
