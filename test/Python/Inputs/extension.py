"""SOURCE OBJECT: has PyTorch write the build.ninja for one file of an extension.

A PyTorch without CUDA cannot link the extension.
"""

import sys
from pathlib import Path

from torch.utils import cpp_extension

source, output = sys.argv[1:]
cpp_extension._write_ninja_file(
    path=str(Path(output).with_name("build.ninja")),
    cflags=[],
    post_cflags=[],
    cuda_cflags=[
        *cpp_extension.COMMON_NVCC_FLAGS,
        *cpp_extension._get_cuda_arch_flags(),
    ],
    cuda_post_cflags=["--compiler-options", "'-fPIC'"],
    cuda_dlink_post_cflags=None,
    sycl_cflags=None,
    sycl_post_cflags=None,
    sycl_dlink_post_cflags=None,
    sources=[source],
    objects=[output],
    ldflags=None,
    library_target=None,
    with_cuda=True,
    with_sycl=False,
)
