"""The families of intrinsics, and where PTXFold means to differ from stock."""

import re

from wrappers import Wrapper

FAMILIES = {
    "Special registers": r"read\.|is_explicit",
    "Warp": r"shfl|vote|match|redux|elect|activemask",
    "Barriers and fences": r"bar|membar|fence",
    "mbarrier": r"mbarrier|cp\.async\.mbarrier",
    "Clusters and scheduling": r"mapa|getcta|cluster|griddep|setmax|exit|nano|pm\.",
    "Atomics": r"atomic",
    "Loads, caches and pointers": r"ldu|st\.bulk|prefetch|apply|discard|isspace|move",
    "Tensor copies and maps": r"cp\.async\.bulk\.tensor|tensormap",
    "cp.async and bulk copies": r"cp\.async",
    "wmma": r"wmma",
    "mma": r"mma",
    "ldmatrix, stmatrix, wgmma": r"..matrix|wgmma",
    "tcgen05": r"tcgen05",
    "Textures": r"tex|tld4|txq|istypep",
    "Surfaces": r"su(ld|st|q)",
    "Conversions": r"(?!lg2|ex2|idp2|mul24)\w+2[a-z]|\w+\.to\.|lohi",
    "Arithmetic": r"",
}

# Patterns for a wrapper's callee. docs/intrinsics.md has the reasons at length.
DIFFERENCES = {
    r"prefetch\.tensormap\.p(4|101)": "the base of an offset is cut to 32 bits",
    r"move\.ptr": "no instruction is needed",
    r"prmt$|mulhi\.u?i$": "a bug in ptxas is avoided",
    r"ldu\.global\.[if]\.v": "the vector is loaded as integers of up to 64 bits",
    r"atomic\..*\.p[137]$": "stock takes the pointer for a generic one",
    r"tcgen05\.commit(\.mc)?\.cg": "stock takes the generic pointer for a shared one",
    r"atomic\.add.*\.b?f16\.|pm\.event|lg2\.approx\.d|sust\.p.*i(8|16)\.|"
    r"fma\.rn\.(ftz|sat).*bf16$": "ptxas rejects stock's PTX",
}
REJECTIONS = {
    r"ldu\.global.*\.p3$": "stock takes the shared pointer for a global one",
}


def short_name(wrapper: Wrapper) -> str:
    return wrapper.callee.removeprefix("llvm.nvvm.")


def family_of(wrapper: Wrapper) -> str:
    name = short_name(wrapper)
    return next(f for f, pattern in FAMILIES.items() if re.match(pattern, name))


def explain(wrapper: Wrapper, rejected: bool) -> str | None:
    """Why PTXFold rejects `wrapper`, or compiles it otherwise than stock does."""
    reasons = REJECTIONS if rejected else DIFFERENCES
    name = short_name(wrapper)
    return next((r for pattern, r in reasons.items() if re.match(pattern, name)), None)


def is_known_to_fail_in_ptxas(wrapper: Wrapper) -> bool:
    """Stock selects these on targets where ptxas rejects them: fetches with a
    sampler in the unified mode, and saturating f16 products after PTX 6.4."""
    pattern = r"tex\.(?!unified)|wmma.*mma.*\.f\d+\.satfinite"
    return bool(re.match(pattern, short_name(wrapper)))
