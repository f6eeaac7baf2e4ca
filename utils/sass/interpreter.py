"""Runs one thread of a kernel from its nvdisasm listing."""

import re
import struct
from collections.abc import Callable

from arithmetic import OPERATIONS
from machine import (
    WORD,
    Thread,
    UnsupportedError,
    address_reader,
    is_predicate,
    next_register,
    reader,
    signed,
)

# An instruction returns the label that it jumps to, if it does.
Instruction = Callable[[Thread], str | None]
EXIT = "exit"
MAX_STEPS = 100_000
ACCESS_SIZES = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}


def write(thread: Thread, register: str, value: int, words: int) -> None:
    thread.registers[register] = value & WORD
    for index in range(1, words):
        thread.registers[next_register(register, index)] = value >> 32 * index & WORD


def access_size(modifiers: list[str]) -> int:
    return next((ACCESS_SIZES[name] for name in modifiers if name in ACCESS_SIZES), 4)


def decode_access(
    is_load: bool, modifiers: list[str], operands: list[str]
) -> Instruction:
    register, location = operands if is_load else reversed(operands)
    address = address_reader(location.rsplit("[", 1)[1].rstrip("]"))
    size = access_size(modifiers)
    words = max(size // 4, 1)
    stored = reader(register, words)

    def load(thread: Thread) -> None:
        start = address(thread)
        data = bytes(thread.memory[start + index] for index in range(size))
        value = int.from_bytes(data, "little")
        is_signed = "S8" in modifiers or "S16" in modifiers
        write(thread, register, signed(value, 8 * size) if is_signed else value, words)

    def store(thread: Thread) -> None:
        data = stored(thread).to_bytes(4 * words, "little")[:size]
        thread.memory.update(enumerate(data, address(thread)))

    return load if is_load else store


def decode_predicate_operation(
    name: str, modifiers: list[str], operands: list[str]
) -> Instruction:
    if not operands[1].endswith("PT"):
        raise UnsupportedError(f"{name} with two results")
    sources = [reader(operand) for operand in operands[2:]]

    def execute(thread: Thread) -> None:
        result = OPERATIONS[name](modifiers, [source(thread) for source in sources])
        thread.registers[operands[0]] = result & 1

    return execute


def decode_arithmetic(
    name: str, modifiers: list[str], operands: list[str]
) -> Instruction:
    """The operands are [is nonzero,] result, [carries,] sources."""
    is_nonzero = operands.pop(0) if is_predicate(operands[0]) else "PT"
    result = operands.pop(0)
    carries = []
    while is_predicate(operands[0]):
        carries.append(operands.pop(0))
    if name == "LEA" and operands[0][0] in "-~":
        # The sign applies after the shift.
        modifiers, operands[0] = [*modifiers, operands[0][0]], operands[0][1:]
    is_wide = "WIDE" in modifiers or "64" in modifiers or name == "CS2R"
    words = 2 if is_wide else 1
    widths = [words] * len(operands)
    if name == "IMAD":
        widths[:3] = 1, 1, 2 if is_wide or "HI" in modifiers else 1
    elif name in ("LDC", "LDCU") and access_size(modifiers) not in (4, 8):
        raise UnsupportedError(".".join([name, *modifiers]))
    sources = [
        reader(operand, 1 if is_predicate(operand) else width)
        for operand, width in zip(operands, widths, strict=True)
    ]

    def execute(thread: Thread) -> None:
        value = OPERATIONS[name](modifiers, [source(thread) for source in sources])
        write(thread, result, value, words)
        thread.registers[is_nonzero] = int(value & WORD != 0)
        for index, carry in enumerate(carries):
            thread.registers[carry] = int(value >> 32 * words > index)

    return execute


def decode(text: str) -> Instruction:
    opcode, _, rest = text.replace(".reuse", "").partition(" ")
    if opcode.startswith("@"):
        guard, guarded = reader(opcode[1:]), decode(rest)
        return lambda thread: guarded(thread) if guard(thread) else None
    name, *modifiers = opcode.split(".")
    operands = rest.split(", ")
    # One thread cannot tell a uniform instruction from the ordinary one.
    name = name.removeprefix("U")
    if name in ("NOP", "BSSY", "BSYNC"):
        return lambda _: None
    if name == "EXIT":
        return lambda _: EXIT
    if name == "BRA":
        conditions = [reader(operand) for operand in operands[:-1]]
        label = operands[-1].strip("`()")
        return lambda thread: (
            label if all(holds(thread) for holds in conditions) else None
        )
    if name in ("LD", "LDG", "LDL", "ST", "STG", "STL"):
        return decode_access(name.startswith("LD"), modifiers, operands)
    if name in ("ISETP", "PLOP3"):
        return decode_predicate_operation(name, modifiers, operands)
    if name == "HFMA2" and operands[1:3] == ["-RZ", "RZ"] and "NAN" not in rest:
        # ptxas moves a constant as two halves when the integer units are busy.
        bits = struct.pack(">ee", *map(float, operands[3:]))
        return decode(f"MOV {operands[0]}, 0x{bits.hex()}")
    if name not in OPERATIONS:
        raise UnsupportedError(name)
    return decode_arithmetic(name, modifiers, operands)


class Kernel:
    def __init__(self, listing: str) -> None:
        self.code: list[Instruction] = []
        self.labels: dict[str, int] = {}
        for line in listing.splitlines():
            if label := re.fullmatch(r"(\.L\w+):", line):
                self.labels[label[1]] = len(self.code)
            elif instruction := re.match(r"\s+/\*\w+\*/\s+(.*?)\s*;", line):
                self.code.append(decode(instruction[1]))

    def run(self, thread: Thread) -> None:
        position = 0
        for _ in range(MAX_STEPS):
            label = self.code[position](thread)
            if label == EXIT:
                return
            position = self.labels[label] if label else position + 1
        raise UnsupportedError(f"more than {MAX_STEPS} steps")
