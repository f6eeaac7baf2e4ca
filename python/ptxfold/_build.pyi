VERSION: str
FINGERPRINT: str
# For each architecture, the warps and blocks that a multiprocessor holds.
GPUS: dict[int, tuple[int, int]]
