"""Kernels in the style that torch.compile's Inductor generates.

Inductor flattens the iteration space, and splits the flat index again by
divisions. With dynamic shapes the divisors are arguments, which it names ks0,
ks1 and so on. Its kernels are pointwise (poi), reductions that fit one block
(per), or reductions with a loop (red).
"""

# Triton compiles these functions, and gives annotations a meaning of its own.
# mypy: ignore-errors

import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def poi_bias_gelu(x, bias, out, XBLOCK: tl.constexpr):
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)
    value = tl.load(x + i).to(tl.float32)
    value += tl.load(bias + i % 3072, eviction_policy="evict_last").to(tl.float32)
    tl.store(out + i, 0.5 * value * (1.0 + libdevice.erf(value * 0.70710678)))


@triton.jit
def poi_split_heads(x, out, ks0, ks1, ks2, xnumel, XBLOCK: tl.constexpr):
    """Permutes [batch, ks0, 12, 64] to [batch, 12, ks0, 64]."""
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)
    inside = i < xnumel
    feature = i % 64
    token = i // 64 % ks0
    head = i // ks1 % 12
    batch = i // ks2
    source = x + (feature + 64 * head + 768 * token + 768 * ks0 * batch)
    tl.store(out + i, tl.load(source, inside, eviction_policy="evict_last"), inside)


@triton.jit
def poi_batch_norm(x, moments, weight, bias, out, ks0, xnumel, XBLOCK: tl.constexpr):
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)
    inside = i < xnumel
    channel = i // ks0 % 64
    mean = tl.load(moments + channel, inside, eviction_policy="evict_last")
    variance = tl.load(moments + (64 + channel), inside, eviction_policy="evict_last")
    value = (tl.load(x + i, inside) - mean) * libdevice.rsqrt(variance + 1e-5)
    value *= tl.load(weight + channel, inside, eviction_policy="evict_last")
    value += tl.load(bias + channel, inside, eviction_policy="evict_last")
    tl.store(out + i, larger(value, 0.0), inside)


@triton.jit
def poi_max_pool(x, out, ks0, ks1, ks2, ks3, ks4, xnumel, XBLOCK: tl.constexpr):
    """Pools 3 x 3 windows of ks3 x ks4 images, with a stride of 2 and padding."""
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)
    inside = i < xnumel
    column = i % ks0
    row = i // ks0 % ks1
    image = i // ks2
    peak = tl.full([XBLOCK], -float("inf"), tl.float32)
    for down in tl.static_range(-1, 2):
        for right in tl.static_range(-1, 2):
            valid = (down + 2 * row >= 0) & (down + 2 * row < ks3)
            valid &= (right + 2 * column >= 0) & (right + 2 * column < ks4)
            offset = right + down * ks4 + 2 * column + 2 * ks4 * row + ks3 * ks4 * image
            value = tl.load(
                x + offset, valid & inside, -float("inf"), eviction_policy="evict_last"
            )
            peak = larger(value, peak)
    tl.store(out + i, peak, inside)


@triton.jit
def poi_concatenate(x, y, out, xnumel, XBLOCK: tl.constexpr):
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)
    inside = i < xnumel
    column = i % 200
    row = i // 200
    first = column.to(tl.int64) < 72
    left = tl.load(x + (72 * row + column), first & inside, 0.0)
    right = tl.load(y + (128 * row + (column - 72)), ~first & inside, 0.0)
    tl.store(out + i, tl.where(first, left, right), inside)


@triton.jit
def poi_channels_last(
    x, out, ks0, ynumel, xnumel, YBLOCK: tl.constexpr, XBLOCK: tl.constexpr
):
    plane = tl.program_id(1) * YBLOCK + tl.arange(0, YBLOCK)[:, None]
    pixel = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[None, :]
    inside = (plane < ynumel) & (pixel < xnumel)
    value = tl.load(x + (pixel + ks0 * plane), inside, eviction_policy="evict_last")
    target = out + (plane % 96 + 96 * pixel + 96 * ks0 * (plane // 96))
    tl.store(target, value, inside)


@triton.jit
def per_layer_norm(x, residual, weight, bias, out, RBLOCK: tl.constexpr):
    column = tl.arange(0, RBLOCK)
    inside = column < 768
    i = column + 768 * tl.program_id(0)
    value = tl.load(x + i, inside, 0.0).to(tl.float32)
    value += tl.load(residual + i, inside, 0.0)
    centered = value - tl.sum(tl.where(inside, value, 0.0)) / 768.0
    variance = tl.sum(tl.where(inside, centered * centered, 0.0)) / 768.0
    value = centered * libdevice.rsqrt(variance + 1e-5)
    value *= tl.load(weight + column, inside, 0.0, eviction_policy="evict_last")
    value += tl.load(bias + column, inside, 0.0, eviction_policy="evict_last")
    tl.store(out + i, value, inside)


@triton.jit
def per_softmax(x, out, ks0, xnumel, XBLOCK: tl.constexpr, RBLOCK: tl.constexpr):
    row = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[:, None]
    column = tl.arange(0, RBLOCK)[None, :]
    inside = (row < xnumel) & (column < ks0)
    scores = tl.load(x + (column + ks0 * row), inside, 0.0).to(tl.float32)
    scores = tl.where(column <= row % ks0, scores * 0.125, -float("inf"))
    peak = tl.reduce(tl.where(inside, scores, -float("inf")), 1, larger)
    weights = libdevice.exp(scores - peak[:, None])
    total = tl.sum(tl.where(inside, weights, 0.0), 1)
    tl.store(out + (column + ks0 * row), weights / total[:, None], inside)


@triton.jit
def red_column_sums(x, out, XBLOCK: tl.constexpr, RBLOCK: tl.constexpr):
    """The first step of a split reduction: each sum is of 128 rows."""
    i = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[:, None]
    sums = tl.zeros([XBLOCK, RBLOCK], tl.float32)
    for start in range(0, 128, RBLOCK):
        row = start + tl.arange(0, RBLOCK)[None, :]
        source = x + (i % 768 + 768 * row + 98304 * (i // 768))
        sums += tl.load(source, row < 128, 0.0, eviction_policy="evict_first")
    tl.store(out + i, tl.sum(sums, 1)[:, None])


@triton.jit
def red_channel_sums(
    x, y, out, ks0, xnumel, rnumel, XBLOCK: tl.constexpr, RBLOCK: tl.constexpr
):
    """Sums x * y over the batch and the ks0 pixels of each of 64 channels."""
    channel = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[:, None]
    sums = tl.zeros([XBLOCK, RBLOCK], tl.float32)
    for start in range(0, rnumel, RBLOCK):
        r = start + tl.arange(0, RBLOCK)[None, :]
        inside = (r < rnumel) & (channel < xnumel)
        i = r % ks0 + ks0 * channel + 64 * ks0 * (r // ks0)
        value = tl.load(x + i, inside, 0.0, eviction_policy="evict_last")
        value *= tl.load(y + i, inside, 0.0, eviction_policy="evict_last")
        sums = tl.where(inside, sums + value, sums)
    tl.store(out + channel, tl.sum(sums, 1)[:, None], channel < xnumel)


@triton.jit
def red_welford(x, out, ks0, xnumel, XBLOCK: tl.constexpr, RBLOCK: tl.constexpr):
    """Normalizes rows of ks0 elements."""
    row = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[:, None]
    mean = tl.zeros([XBLOCK, RBLOCK], tl.float32)
    squares = tl.zeros([XBLOCK, RBLOCK], tl.float32)
    count = tl.zeros([XBLOCK, RBLOCK], tl.float32)
    for start in range(0, ks0, RBLOCK):
        column = start + tl.arange(0, RBLOCK)[None, :]
        inside = (column < ks0) & (row < xnumel)
        source = x + (column + ks0 * row)
        value = tl.load(source, inside, 0.0, eviction_policy="evict_last")
        moved = mean + (value - mean) / (count + 1)
        squares = tl.where(inside, squares + (value - mean) * (value - moved), squares)
        mean = tl.where(inside, moved, mean)
        count = tl.where(inside, count + 1, count)
    center, spread, _ = tl.reduce((mean, squares, count), 1, merge_moments)
    scale = libdevice.rsqrt(spread / ks0 + 1e-5)[:, None]
    for start in range(0, ks0, RBLOCK):
        column = start + tl.arange(0, RBLOCK)[None, :]
        inside = (column < ks0) & (row < xnumel)
        i = column + ks0 * row
        value = tl.load(x + i, inside, 0.0, eviction_policy="evict_first")
        tl.store(out + i, (value - center[:, None]) * scale, inside)


@triton.jit
def red_argmax(x, out, xnumel, XBLOCK: tl.constexpr, RBLOCK: tl.constexpr):
    row = tl.program_id(0) * XBLOCK + tl.arange(0, XBLOCK)[:, None]
    peak = tl.full([XBLOCK, RBLOCK], -float("inf"), tl.float32)
    place = tl.full([XBLOCK, RBLOCK], 2**31 - 1, tl.int32)
    for start in range(0, 50257, RBLOCK):
        column = start + tl.arange(0, RBLOCK)[None, :]
        inside = (column < 50257) & (row < xnumel)
        source = x + (column + 50257 * row)
        value = tl.load(source, inside, 0.0, eviction_policy="evict_first")
        higher, where = first_larger(peak, place, value.to(tl.float32), column)
        peak = tl.where(inside, higher, peak)
        place = tl.where(inside, where, place)
    _, winner = tl.reduce((peak, place), 1, first_larger)
    tl.store(out + row, winner[:, None], row < xnumel)


@triton.jit
def larger(a, b):
    """As in PyTorch, a NaN wins."""
    return tl.where((a > b) | (a != a), a, b)  # noqa: PLR0124


@triton.jit
def first_larger(a, place_a, b, place_b):
    wins = (a > b) | ((a == b) & (place_a < place_b))
    return tl.where(wins, a, b), tl.where(wins, place_a, place_b)


@triton.jit
def merge_moments(mean_a, squares_a, count_a, mean_b, squares_b, count_b):
    count = count_a + count_b
    share = tl.where(count == 0.0, 0.0, count_b / count)
    gap = mean_b - mean_a
    squares = squares_a + squares_b + gap * gap * count_a * share
    return mean_a + gap * share, squares, count
