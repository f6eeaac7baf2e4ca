"""Kernels of the kinds that people write in Triton by hand."""

# Triton compiles these functions, and gives annotations a meaning of its own.
# mypy: ignore-errors

import triton
import triton.language as tl


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < n
    tl.store(out + i, tl.load(x + i, inside) + tl.load(y + i, inside), inside)


@triton.jit
def swiglu(x, out, width, BLOCK: tl.constexpr):
    """Each row of x holds the gates, and then the values."""
    row = tl.program_id(0).to(tl.int64)
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    inside = column < width
    gates = x + row * 2 * width
    gate = tl.load(gates + column, inside, 0.0).to(tl.float32)
    value = tl.load(gates + width + column, inside, 0.0).to(tl.float32)
    tl.store(out + row * width + column, gate * tl.sigmoid(gate) * value, inside)


@triton.jit
def dropout(x, out, n, rate, seed, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < n
    scaled = tl.load(x + i, inside) / (1 - rate)
    tl.store(out + i, tl.where(tl.rand(seed, i) > rate, scaled, 0.0), inside)


@triton.jit
def float_remainder(x, y, out, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < n
    tl.store(out + i, tl.load(x + i, inside) % tl.load(y + i, inside, 1.0), inside)


@triton.jit
def softmax(x, out, pitch, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    i = tl.program_id(0) * pitch + column
    scores = tl.load(x + i, column < width, -float("inf"))
    weights = tl.exp(scores - tl.max(scores))
    tl.store(out + i, weights / tl.sum(weights), column < width)


@triton.jit
def prefix_sum(x, out, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    i = tl.program_id(0) * width + column
    tl.store(out + i, tl.cumsum(tl.load(x + i, column < width, 0.0)), column < width)


@triton.jit
def layer_norm(x, weight, bias, out, moments, width, epsilon, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    x += row * width
    out += row * width
    sums = tl.zeros([BLOCK], tl.float32)
    squares = tl.zeros([BLOCK], tl.float32)
    for start in range(0, width, BLOCK):
        column = start + tl.arange(0, BLOCK)
        value = tl.load(x + column, column < width, 0.0).to(tl.float32)
        sums += value
        squares += value * value
    mean = tl.sum(sums) / width
    scale = tl.rsqrt(tl.sum(squares) / width - mean * mean + epsilon)
    tl.store(moments + 2 * row, mean)
    tl.store(moments + 2 * row + 1, scale)
    for start in range(0, width, BLOCK):
        column = start + tl.arange(0, BLOCK)
        inside = column < width
        normal = (tl.load(x + column, inside).to(tl.float32) - mean) * scale
        normal *= tl.load(weight + column, inside)
        tl.store(out + column, normal + tl.load(bias + column, inside), inside)


@triton.jit
def layer_norm_backward(
    x, dy, weight, moments, dx, partial, height, width, BLOCK: tl.constexpr
):
    """Each program leaves its share of the weight's and the bias's gradients."""
    column = tl.arange(0, BLOCK)
    inside = column < width
    factor = tl.load(weight + column, inside, 0.0).to(tl.float32)
    dweight = tl.zeros([BLOCK], tl.float32)
    dbias = tl.zeros([BLOCK], tl.float32)
    for row in range(tl.program_id(0), height, tl.num_programs(0)):
        i = row * width + column
        scale = tl.load(moments + 2 * row + 1)
        centered = tl.load(x + i, inside, 0.0) - tl.load(moments + 2 * row)
        normal = tl.where(inside, centered * scale, 0.0)
        gradient = tl.load(dy + i, inside, 0.0).to(tl.float32)
        dweight += gradient * normal
        dbias += gradient
        gradient *= factor
        shift = (normal * tl.sum(gradient * normal) + tl.sum(gradient)) / width
        tl.store(dx + i, (gradient - shift) * scale, inside)
    partial += 2 * tl.program_id(0) * width
    tl.store(partial + column, dweight, inside)
    tl.store(partial + width + column, dbias, inside)


@triton.jit
def cross_entropy(logits, labels, losses, classes, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    logits += row * classes
    peak = -float("inf")
    total = 0.0
    for start in range(0, classes, BLOCK):
        column = start + tl.arange(0, BLOCK)
        scores = tl.load(logits + column, column < classes, -float("inf"))
        scores = scores.to(tl.float32)
        higher = tl.maximum(peak, tl.max(scores))
        total = total * tl.exp(peak - higher) + tl.sum(tl.exp(scores - higher))
        peak = higher
    chosen = tl.load(logits + tl.load(labels + row)).to(tl.float32)
    tl.store(losses + row, peak + tl.log(total) - chosen)


@triton.jit
def embedding(table, tokens, out, n, width, ROWS: tl.constexpr, BLOCK: tl.constexpr):
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    inside = (row < n) & (column < width)
    token = tl.load(tokens + row, row < n, 0)
    vectors = tl.load(table + token * width + column, inside)
    tl.store(out + row * width + column, vectors, inside)


@triton.jit
def gather(x, indices, out, n, picks, width, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    column = tl.load(indices + i, i < n)
    tl.store(out + i, tl.load(x + i // picks * width + column, i < n), i < n)


@triton.jit
def scatter_add(x, targets, out, counts, width, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    target = tl.load(targets + row)
    column = tl.arange(0, BLOCK)
    inside = column < width
    values = tl.load(x + row * width + column, inside)
    tl.atomic_add(out + target * width + column, values, inside, sem="relaxed")
    tl.atomic_add(counts + target, 1)


@triton.jit
def transpose(x, out, height, width, TILE: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    inside = (row < height) & (column < width)
    tile = tl.load(x + row * width + column, inside)
    tl.store(out + column * height + row, tile, inside)


@triton.jit
def rotary(x, cosines, sines, length, pitch, HEADS: tl.constexpr, HALF: tl.constexpr):
    """Rotates the two halves of each head of one token, in place."""
    token = tl.program_id(0)
    pair = tl.arange(0, HALF)[None, :]
    cosine = tl.load(cosines + token % length * HALF + pair)
    sine = tl.load(sines + token % length * HALF + pair)
    x += token * pitch + tl.arange(0, HEADS)[:, None] * 2 * HALF + pair
    first = tl.load(x)
    second = tl.load(x + HALF)
    tl.store(x, first * cosine - second * sine)
    tl.store(x + HALF, second * cosine + first * sine)


@triton.jit
def int4_matvec(packed, scales, x, out, depth, ROWS: tl.constexpr, STEP: tl.constexpr):
    """Each word holds eight weights, and each STEP words have a scale."""
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    words = depth // 8
    sums = tl.zeros([ROWS, STEP], tl.float32)
    for group in range(words // STEP):
        word = group * STEP + tl.arange(0, STEP)[None, :]
        bits = tl.load(packed + row[:, None] * words + word)
        scale = tl.load(scales + row[:, None] * (words // STEP) + group)
        for field in tl.static_range(8):
            weight = ((bits >> 4 * field & 15) - 8).to(tl.float32) * scale
            sums += weight * tl.load(x + 8 * word + field)
    tl.store(out + row, tl.sum(sums, 1))


@triton.jit
def matmul(a, b, c, m, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    across = tl.cdiv(n, N)
    row = tl.program_id(0) // across * M + tl.arange(0, M)[:, None]
    column = tl.program_id(0) % across * N + tl.arange(0, N)[None, :]
    depth = tl.arange(0, K)
    a += row % m * k + depth[None, :]
    b += depth[:, None] * n + column % n
    product = tl.zeros([M, N], tl.float32)
    for done in range(0, k, K):
        left = tl.load(a, depth[None, :] < k - done, 0.0)
        right = tl.load(b, depth[:, None] < k - done, 0.0)
        product = tl.dot(left, right, product)
        a += K
        b += K * n
    tl.store(c + row * n + column, product, (row < m) & (column < n))


@triton.jit
def matmul_tma(a, b, c, m, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    """Before sm_90, Triton turns the descriptors into pointers."""
    left = tl.make_tensor_descriptor(a, [m, k], [k, 1], [M, K])
    right = tl.make_tensor_descriptor(b, [n, k], [k, 1], [N, K])
    result = tl.make_tensor_descriptor(c, [m, n], [n, 1], [M, N])
    row = tl.program_id(0) * M
    column = tl.program_id(1) * N
    product = tl.zeros([M, N], tl.float32)
    for done in range(0, k, K):
        product = tl.dot(left.load([row, done]), right.load([column, done]).T, product)
    result.store([row, column], product.to(tl.float16))


@triton.jit
def attention(
    q, k, v, out, length, scale, M: tl.constexpr, N: tl.constexpr, D: tl.constexpr
):
    """Causal attention for M queries of one head, with a running softmax."""
    head = tl.program_id(1).to(tl.int64) * length * D
    query = tl.program_id(0) * M + tl.arange(0, M)
    feature = tl.arange(0, D)[None, :]
    own = head + query[:, None] * D + feature
    queries = tl.load(q + own, query[:, None] < length, 0.0)
    peak = tl.full([M], -float("inf"), tl.float32)
    total = tl.zeros([M], tl.float32)
    mixture = tl.zeros([M, D], tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * M, N):
        key = start + tl.arange(0, N)
        other = head + key[:, None] * D + feature
        keys = tl.load(k + other, key[:, None] < length, 0.0)
        scores = tl.dot(queries, keys.T) * scale
        scores = tl.where(key[None, :] <= query[:, None], scores, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp2(scores - higher[:, None])
        decay = tl.exp2(peak - higher)
        total = total * decay + tl.sum(weights, 1)
        values = tl.load(v + other, key[:, None] < length, 0.0)
        mixture = tl.dot(weights.to(tl.float16), values, mixture * decay[:, None])
        peak = higher
    tl.store(out + own, mixture / total[:, None], query[:, None] < length)
