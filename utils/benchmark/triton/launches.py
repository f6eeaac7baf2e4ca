"""One launch of each kernel: its types, block sizes and small arguments.

Triton compiles a kernel for what it knows of the arguments: that pointers are
aligned, and which integers are multiples of 16. The sizes here are small enough
to interpret, and some are odd, as they are in practice.
"""

# mypy: disable-error-code="import-not-found"

from dataclasses import dataclass, field
from typing import Any

import inductor_kernels as inductor
import library_kernels as library
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.compiler import compile as compile_source

# Triton's number for each architecture.
ARCHITECTURES = {"sm_80": 80, "sm_90a": 90, "sm_100a": 100}


@dataclass(frozen=True)
class Tensor:
    """A buffer of random numbers, from low up to but not including high."""

    element: str
    count: int
    low: int = -4
    high: int = 4


@dataclass(frozen=True)
class Size:
    """One of Inductor's dynamic sizes: 64 bits of which Triton knows nothing."""

    value: int


Argument = Tensor | Size | int | float


def type_of(argument: Argument) -> str:
    if isinstance(argument, Tensor):
        return "*" + argument.element
    return {Size: "i64", int: "i32", float: "fp32"}[type(argument)]


def is_multiple_of_16(argument: Argument) -> bool:
    if isinstance(argument, int):
        return argument % 16 == 0
    return isinstance(argument, Tensor)


@dataclass(frozen=True)
class Launch:
    kernel: Any
    grid: tuple[int, ...]
    arguments: list[Argument]
    constants: list[int]
    options: dict[str, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.kernel.__name__)

    def compile(self, arch: str) -> Any:
        """Returns Triton's CompiledKernel. This needs no GPU."""
        names = self.kernel.arg_names
        types = [*map(type_of, self.arguments), *["constexpr"] * len(self.constants)]
        source = ASTSource(
            self.kernel,
            dict(zip(names, types, strict=True)),
            dict(zip(names[len(self.arguments) :], self.constants, strict=True)),
            {
                (place,): [["tt.divisibility", 16]]
                for place, argument in enumerate(self.arguments)
                if is_multiple_of_16(argument)
            },
        )
        target = GPUTarget("cuda", ARCHITECTURES[arch], 32)
        return compile_source(source, target, self.options)


def f32(count: int) -> Tensor:
    return Tensor("fp32", count)


def f16(count: int) -> Tensor:
    return Tensor("fp16", count)


def bf16(count: int) -> Tensor:
    return Tensor("bf16", count)


def indices(count: int, limit: int) -> Tensor:
    return Tensor("i64", count, 0, limit)


EIGHT_WARPS = {"num_warps": 8}
# Inductor turns off software pipelining.
INDUCTOR = {"num_stages": 1}

LAUNCHES = [
    Launch(library.add, (2,), [f32(2000), f32(2000), f32(2000), 2000], [1024]),
    Launch(library.swiglu, (2, 2), [bf16(4 * 1376), bf16(2 * 1376), 1376], [1024]),
    Launch(library.dropout, (2,), [f16(1501), f16(1501), 1501, 0.25, 77], [1024]),
    Launch(library.float_remainder, (2,), [*[f32(2000)] * 3, 2000], [1024]),
    Launch(library.softmax, (2,), [f32(2 * 781), f32(2 * 781), 781, 781], [1024]),
    Launch(library.prefix_sum, (2,), [f32(2000), f32(2000), 1000], [1024]),
    Launch(
        library.layer_norm,
        (2,),
        [f16(5120), f16(2560), f16(2560), f16(5120), f32(4), 2560, 1e-5],
        [1024],
    ),
    Launch(
        library.layer_norm_backward,
        (2,),
        [f16(3840), f16(3840), f16(768), f32(10), f16(3840), f32(3072), 5, 768],
        [1024],
    ),
    Launch(
        library.cross_entropy,
        (2,),
        [bf16(2 * 5003), indices(2, 5003), f32(2), 5003],
        [2048],
        EIGHT_WARPS,
    ),
    Launch(
        library.embedding,
        (2, 2),
        [f16(50 * 192), indices(48, 50), f16(48 * 192), 48, 192],
        [32, 128],
    ),
    Launch(
        library.gather,
        (2,),
        [f32(100 * 33), indices(700, 33), f32(700), 700, 7, 33],
        [512],
    ),
    Launch(
        library.scatter_add,
        (4,),
        [f32(4000), indices(4, 3), f32(3000), Tensor("i32", 3), 1000],
        [1024],
    ),
    Launch(library.transpose, (2, 2), [f32(80 * 112), f32(80 * 112), 80, 112], [64]),
    Launch(
        library.rotary, (3,), [bf16(3 * 4096), f32(128), f32(128), 2, 4096], [32, 64]
    ),
    Launch(
        library.int4_matvec,
        (2,),
        [Tensor("i32", 32 * 96, -(2**31), 2**31), f16(96), f16(768), f16(32), 768],
        [16, 32],
    ),
    Launch(
        library.matmul,
        (1,),
        [f16(112 * 144), f16(144 * 96), f16(112 * 96), 112, 96, 144],
        [128, 128, 32],
    ),
    Launch(
        library.matmul_tma,
        (1, 1),
        [f16(112 * 208), f16(96 * 208), f16(112 * 96), 112, 96, 208],
        [128, 128, 64],
    ),
    Launch(
        library.attention,
        (2, 1),
        [*[f16(112 * 64)] * 4, 112, 0.18],
        [64, 64, 64],
    ),
    Launch(
        inductor.poi_bias_gelu,
        (4,),
        [bf16(4096), bf16(3072), bf16(4096)],
        [1024],
        INDUCTOR,
    ),
    Launch(
        inductor.poi_split_heads,
        (5,),
        [bf16(4608), bf16(4608), Size(3), Size(192), Size(2304), 4608],
        [1024],
        INDUCTOR,
    ),
    Launch(
        inductor.poi_batch_norm,
        (3,),
        [f32(1152), Tensor("fp32", 128, 1), f32(64), f32(64), f32(1152), Size(9), 1152],
        [512],
        INDUCTOR | EIGHT_WARPS,
    ),
    Launch(
        inductor.poi_max_pool,
        (2,),
        [f32(32 * 63), f32(640), *map(Size, (5, 4, 20, 7, 9)), 640],
        [512],
        INDUCTOR | EIGHT_WARPS,
    ),
    Launch(
        inductor.poi_concatenate,
        (2,),
        [f32(6 * 72), f32(6 * 128), f32(1200), 1200],
        [1024],
        INDUCTOR,
    ),
    Launch(
        inductor.poi_channels_last,
        (2, 6),
        [f32(192 * 49), f32(192 * 49), Size(49), 192, 49],
        [32, 32],
        INDUCTOR,
    ),
    Launch(
        inductor.per_layer_norm,
        (2,),
        [bf16(1536), f32(1536), f32(768), f32(768), bf16(1536)],
        [1024],
        INDUCTOR | EIGHT_WARPS,
    ),
    Launch(
        inductor.per_softmax,
        (2,),
        [bf16(12 * 77), bf16(12 * 77), Size(77), 12],
        [8, 128],
        INDUCTOR,
    ),
    Launch(
        inductor.red_column_sums,
        (2,),
        [bf16(98304), f32(128)],
        [64, 8],
        INDUCTOR,
    ),
    Launch(
        inductor.red_channel_sums,
        (2,),
        [f32(64 * 2205), f32(64 * 2205), f32(64), Size(441), 64, 2205],
        [1, 2048],
        INDUCTOR | {"num_warps": 16},
    ),
    Launch(
        inductor.red_welford,
        (2,),
        [f32(3 * 2500), f32(3 * 2500), Size(2500), 3],
        [2, 1024],
        INDUCTOR | EIGHT_WARPS,
    ),
    Launch(
        inductor.red_argmax,
        (1,),
        [f32(50257), indices(1, 1), 3],
        [1, 2048],
        INDUCTOR | {"num_warps": 16},
    ),
]
