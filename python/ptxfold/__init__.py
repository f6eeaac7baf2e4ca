"""PTXFold, an NVPTX back end for LLVM, for Triton, PyTorch and other front ends.

`enable()` sends Triton's kernels through PTXFold, and `report()` says which have its
code. `compile()` turns the LLVM IR of any front end into PTX.
"""

from . import _switch
from ._build import VERSION
from ._codegen import CompileError, compile
from ._report import FallbackWarning, report
from ._switch import disable, enable, is_enabled

__all__ = [
    "CompileError",
    "FallbackWarning",
    "compile",
    "disable",
    "enable",
    "is_enabled",
    "report",
]
__version__: str = VERSION

_switch.follow_environment()
