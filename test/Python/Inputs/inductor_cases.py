"""Inductor's workers and caches. The workers start before PTXFold is enabled."""

import unittest

import ptxfold
import torch
from kernels import author
from torch._inductor.async_compile import AsyncCompile, CompiledTritonKernels
from torch._inductor.codecache import compiled_fx_graph_hash

# A kernel as Inductor writes it, for a GPU that is not there.
SOURCE = """
import triton
import triton.language as tl
from torch._inductor.runtime import triton_helpers, triton_heuristics
from torch._inductor.runtime.hints import DeviceProperties

triton_helpers.set_driver_to_gpu = lambda: None

@triton_heuristics.template(
    num_stages=1,
    num_warps=4,
    triton_meta={
        "signature": {"x": "*fp32"},
        "device": DeviceProperties(
            "cuda", 0, multi_processor_count=1, cc=90, warp_size=32
        ),
        "constants": {},
        "configs": [{}],
    },
    inductor_meta={"grid_type": "Grid1D", "kernel_name": "double"},
)
@triton.jit
def double(x):
    i = tl.arange(0, 128)
    tl.store(x + i, 2 * tl.load(x + i))
"""


def compile_in_worker():
    """Returns the kernel as it arrives, before Inductor loads it on the GPU."""
    CompiledTritonKernels.cache_clear()
    kernel, _ = AsyncCompile().triton("double", SOURCE).future.result()
    return kernel


def author_in_worker():
    return author(compile_in_worker().compile_results[0].kernel)


class Inductor(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        torch._inductor.config.use_static_cuda_launcher = False
        AsyncCompile.wait_pool_ready(timeout=600)

    def tearDown(self):
        ptxfold.disable()

    def test_workers_follow_the_settings(self):
        self.assertEqual(author_in_worker(), "Triton")
        ptxfold.enable()
        self.assertEqual(author_in_worker(), "PTXFold")
        ptxfold.disable()
        self.assertEqual(author_in_worker(), "Triton")

    def test_the_parent_warns_of_a_workers_failure(self):
        ptxfold.enable(options=["-no-such-option"])
        kernel = compile_in_worker()
        self.assertEqual(author(kernel.compile_results.pop().kernel), "Triton")
        with self.assertWarnsRegex(ptxfold.FallbackWarning, "cannot compile double"):
            kernel._make_launchers()

    def test_the_parent_reports_a_workers_kernel(self):
        ptxfold.enable(strict=True)
        kernel = compile_in_worker()
        key = kernel.compile_results.pop().kernel.hash
        kernel._make_launchers()
        found = [str(each) for each in ptxfold.report() if each.hash == key]
        self.assertEqual(found, ["double: PTXFold"])

    def test_strict(self):
        ptxfold.enable(strict=True, options=["-no-such-option"])
        with self.assertRaisesRegex(Exception, "PTXFold cannot compile double"):
            compile_in_worker()

    def test_key_of_the_graph_cache(self):
        graph = torch.fx.symbolic_trace(lambda x: x + 1)

        def key():
            return compiled_fx_graph_hash(graph, [torch.ones(2)], {}, [])[0]

        stock = key()
        ptxfold.enable()
        self.assertNotEqual(key(), stock)
        ptxfold.disable()
        self.assertEqual(key(), stock)

    def test_compiled_functions_compile_again(self):
        states = []

        @torch.compile(
            backend=lambda graph, _: states.append(ptxfold.is_enabled()) or graph
        )
        def increment(x):
            return x + 1

        for change in ptxfold.disable, ptxfold.enable, ptxfold.enable, ptxfold.disable:
            change()
            increment(torch.ones(2))
        self.assertEqual(states, [False, True, False])


if __name__ == "__main__":
    unittest.main()
