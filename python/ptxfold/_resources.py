"""What a cubin takes of a multiprocessor, and whether another cubin takes less."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from ._build import GPUS
from ._codegen import CompileError

# ptxas describes functions in a section of this type. These two attributes have
# what cuobjdump prints as REG and STACK. Running it would take longer than ptxas's
# work on a small kernel.
_INFO_SECTION = 0x70000000
_REGISTERS, _STACK = 0x2F, 0x12
_SIZED_FORMAT = 4

# No GPU of the table has more shared memory in a multiprocessor.
_MOST_SHARED_BYTES = 228 * 1024


class Usage(NamedTuple):
    registers: int
    stack_bytes: int


def _attributes(cubin: bytes) -> Iterator[tuple[int, int]]:
    """Each function's attributes that have one number."""
    table, entry_size, count = struct.unpack_from("<40xQ10xHH", cubin)
    for entry in range(table, table + entry_size * count, entry_size):
        kind, at, size = struct.unpack_from("<4xI16xQQ", cubin, entry)
        end = at + size
        while kind == _INFO_SECTION and at < end:
            form, attribute, length = struct.unpack_from("<BBH", cubin, at)
            if form == _SIZED_FORMAT and length == 8:
                yield attribute, struct.unpack_from("<8xI", cubin, at)[0]
            at += 4 + (length if form == _SIZED_FORMAT else 0)


def usage_of(cubin: bytes) -> Usage:
    try:
        found = list(_attributes(cubin))
        registers = max(value for kind, value in found if kind == _REGISTERS)
        return Usage(registers, max(value for kind, value in found if kind == _STACK))
    except (struct.error, ValueError, TypeError):
        raise CompileError("the cubin has an unknown format") from None


class Launch(NamedTuple):
    """A GPU, as 90 for sm_90a, and the size of a block."""

    gpu: int
    warps: int
    shared_bytes: int

    def resident_blocks(self, registers: int) -> int:
        warps, blocks = GPUS.get(self.gpu, max(GPUS.values()))
        if self.shared_bytes and self.gpu in GPUS:
            blocks = min(blocks, _MOST_SHARED_BYTES // self.shared_bytes)
        # Each of four schedulers has 512 registers for each lane, in units of 8.
        warps = min(warps, 4 * (512 // 8 // -(-max(registers, 1) // 8)))
        return min(blocks, warps // self.warps)

    def loss(self, ours: Usage, own: Usage) -> str | None:
        """How PTXFold's code is worse than Triton's own, if it is."""
        if ours.stack_bytes > own.stack_bytes:
            return (
                f"PTXFold's code has {ours.stack_bytes} bytes of stack "
                f"to Triton's {own.stack_bytes}"
            )
        blocks = [self.resident_blocks(usage.registers) for usage in (ours, own)]
        if blocks[0] < blocks[1]:
            return (
                f"PTXFold's code has {ours.registers} registers "
                f"to Triton's {own.registers}, "
                f"so {blocks[0]} blocks would be resident instead of {blocks[1]}"
            )
        return None

    def is_at_risk(self, ours: Usage) -> bool:
        """Whether any other code could have less stack or more resident blocks."""
        return self.loss(ours, Usage(registers=1, stack_bytes=0)) is not None
