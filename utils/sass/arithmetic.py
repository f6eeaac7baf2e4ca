"""What the integer instructions of sm_80 to sm_103 compute.

NVIDIA does not document these. The meanings were inferred from the code that
ptxas writes for each PTX instruction.
"""

import operator
import struct
from collections.abc import Callable, Sequence

from machine import WORD, UnsupportedError, signed

Modifiers = Sequence[str]
# An operation takes the modifiers and the values of the source operands. Bits of
# its result above the destination's width are carries.
Operation = Callable[[Modifiers, Sequence[int]], int]


def as_typed(modifiers: Modifiers, value: int) -> int:
    return value & WORD if "U32" in modifiers else signed(value)


def add(modifiers: Modifiers, sources: Sequence[int]) -> int:
    if "16x2" not in modifiers:
        return sum(sources)
    low, high = (sum(value >> shift & 0xFFFF for value in sources) for shift in (0, 16))
    return low & 0xFFFF | high << 16


def multiply_add(modifiers: Modifiers, sources: Sequence[int]) -> int:
    a, b, addend, *carry = sources
    product = as_typed(modifiers, a) * as_typed(modifiers, b) % 2**64
    if "HI" in modifiers:
        return (product + addend + sum(carry)) >> 32
    return (product if "WIDE" in modifiers else product & WORD) + addend + sum(carry)


def shift_add(modifiers: Modifiers, sources: Sequence[int]) -> int:
    low, addend, *rest = sources
    carry = rest.pop() if "X" in modifiers else 0
    if "HI" in modifiers:
        whole = signed(low) if "SX32" in modifiers else rest[0] << 32 | low
        shifted = whole << rest[-1] >> 32 & WORD
    else:
        shifted = low << rest[0] & WORD
    if "-" in modifiers or "~" in modifiers:
        shifted = (shifted ^ WORD) + ("-" in modifiers)
    return shifted + addend + carry


def funnel_shift(modifiers: Modifiers, sources: Sequence[int]) -> int:
    low, amount, high = sources
    limit = 64 if "U64" in modifiers or "S64" in modifiers else 32
    amount = amount % limit if "W" in modifiers else min(amount, limit)
    whole = high << 32 | low
    if "S32" in modifiers or "S64" in modifiers:
        whole = signed(whole, 64)
    whole = whole << amount if "L" in modifiers else whole >> amount
    return whole >> 32 if "HI" in modifiers else whole


def look_up(_: Modifiers, sources: Sequence[int]) -> int:
    a, b, c, table = sources[:4]
    result = 0
    for row in range(8):
        if table >> row & 1:
            result |= (
                (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
            )
    return result & WORD


def permute(_: Modifiers, sources: Sequence[int]) -> int:
    low, selector, high = sources
    result = 0
    for index in range(4):
        choice = selector >> 4 * index
        byte = (high << 32 | low) >> 8 * (choice & 7) & 0xFF
        result |= (0xFF * (byte >> 7) if choice & 8 else byte) << 8 * index
    return result


def min_max(modifiers: Modifiers, sources: Sequence[int]) -> int:
    *values, wants_min = sources
    bits = 16 if "S16x2" in modifiers or "U16x2" in modifiers else 32
    mask = (1 << bits) - 1
    is_unsigned = "U32" in modifiers or "U16x2" in modifiers
    result = 0
    for shift in range(0, 32, bits):
        lanes = [
            v >> shift & mask if is_unsigned else signed(v >> shift, bits)
            for v in values
        ]
        best = min(lanes) if wants_min else max(lanes)
        result |= ((max(best, 0) if "RELU" in modifiers else best) & mask) << shift
    return result


def add_min_max(modifiers: Modifiers, sources: Sequence[int]) -> int:
    is_packed = "S16x2" in modifiers or "U16x2" in modifiers
    return min_max(modifiers, [add(["16x2"] * is_packed, sources[:2]), *sources[2:]])


def find_leading_one(modifiers: Modifiers, sources: Sequence[int]) -> int:
    value = as_typed(modifiers, sources[0])
    position = (~value if value < 0 else value).bit_length() - 1
    return 31 - position if "SH" in modifiers and position >= 0 else position


def extend(modifiers: Modifiers, sources: Sequence[int]) -> int:
    value, bits = sources[0], min(sources[1], 32)
    return (
        value % (1 << bits) if "U32" in modifiers or not bits else signed(value, bits)
    )


def to_float(modifiers: Modifiers, sources: Sequence[int]) -> int:
    if len(modifiers) != 2:
        raise UnsupportedError("I2FP with a rounding mode")
    return int.from_bytes(struct.pack("<f", as_typed(modifiers, sources[0])), "little")


COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "EQ": operator.eq,
    "NE": operator.ne,
    "LT": operator.lt,
    "LE": operator.le,
    "GT": operator.gt,
    "GE": operator.ge,
}


def compare(modifiers: Modifiers, sources: Sequence[int]) -> int:
    a, b = (as_typed(modifiers, value) for value in sources[:2])
    # With .EX, the low words have been compared already, and decide a tie.
    holds = (
        sources[3] if "EX" in modifiers and a == b else COMPARISONS[modifiers[0]](a, b)
    )
    if "AND" in modifiers:
        return holds & sources[2]
    return holds | sources[2] if "OR" in modifiers else holds ^ sources[2]


OPERATIONS: dict[str, Operation] = {
    **dict.fromkeys(["MOV", "R2UR", "S2R", "S2UR", "CS2R", "LDC", "LDCU"], add),
    **dict.fromkeys(["IADD3", "VIADD"], add),
    **dict.fromkeys(["IMNMX", "VIMNMX", "VIMNMX3"], min_max),
    **dict.fromkeys(["LOP3", "PLOP3"], look_up),
    "BMSK": lambda _, s: ((1 << min(s[1], 32)) - 1) << min(s[0], 32),
    "BREV": lambda _, s: int(f"{s[0]:032b}"[::-1], 2),
    "FLO": find_leading_one,
    "I2FP": to_float,
    "IABS": lambda _, s: abs(signed(s[0])),
    "IMAD": multiply_add,
    "ISETP": compare,
    "LEA": shift_add,
    "POPC": lambda _, s: s[0].bit_count(),
    "PRMT": permute,
    "SEL": lambda _, s: s[0] if s[2] else s[1],
    "SGXT": extend,
    "SHF": funnel_shift,
    "VABSDIFF": lambda m, s: abs(as_typed(m, s[0]) - as_typed(m, s[1])) + s[2],
    "VIADDMNMX": add_min_max,
}
