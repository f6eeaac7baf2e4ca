"""The state of one GPU thread, and the operands of nvdisasm's listings."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

WORD = 0xFFFFFFFF
ZERO_REGISTERS = ("RZ", "URZ", "SRZ")
TRUE_PREDICATES = ("PT", "UPT")


class UnsupportedError(Exception):
    """The listing has an instruction or an operand that is not modelled."""


@dataclass
class Thread:
    constants: bytes
    """Constant bank 0, which holds the kernel's parameters."""
    memory: dict[int, int]
    """Global and local memory, by byte. Reading an absent byte raises KeyError."""
    registers: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))


Reader = Callable[[Thread], int]


def signed(value: int, bits: int = 32) -> int:
    sign = 1 << (bits - 1)
    return ((value & (2 * sign - 1)) ^ sign) - sign


def is_predicate(operand: str) -> bool:
    return re.fullmatch(r"!?U?P[T0-9]", operand) is not None


def next_register(name: str, distance: int = 1) -> str:
    if name in ZERO_REGISTERS:
        return name
    prefix = name.rstrip("0123456789")
    return f"{prefix}{int(name[len(prefix) :]) + distance}"


def address_reader(text: str) -> Reader:
    """Reads what stands in square brackets, such as `R2.64+0x10`."""
    terms = [
        reader(term.removesuffix(".64"), 2 if term.endswith(".64") else 1)
        if "R" in term
        else constant(int(term, 0))
        for term in text.split("+")
    ]
    return lambda thread: sum(term(thread) for term in terms)


def constant(value: int) -> Reader:
    return lambda _: value


def reader(operand: str, words: int = 1) -> Reader:
    """A negated register reads as its complement plus one, so that it can carry."""
    mask = (1 << 32 * words) - 1
    if re.fullmatch(r"-?(0x[0-9a-f]+|\d+)", operand):
        return constant(int(operand, 0) & mask)
    if operand[0] in "-~!":
        inner = reader(operand[1:], words)
        flipped, added = (1 if operand[0] == "!" else mask), int(operand[0] == "-")
        return lambda thread: (inner(thread) ^ flipped) + added
    if operand in ZERO_REGISTERS or operand in TRUE_PREDICATES:
        return constant(int(operand in TRUE_PREDICATES))
    if bank := re.fullmatch(r"c\[0x0\]\[(.*)\]", operand):
        offset = address_reader(bank[1])
        return lambda thread: int.from_bytes(
            thread.constants[offset(thread) :][: 4 * words], "little"
        )
    if not re.fullmatch(r"U?[RP]\d+|SR_(CTAID|TID)\.[XYZ]", operand):
        raise UnsupportedError(operand)
    if words == 1:
        return lambda thread: thread.registers[operand]
    names = [next_register(operand, index) for index in range(words)]
    return lambda thread: sum(
        thread.registers[name] << 32 * index for index, name in enumerate(names)
    )
