"""enable() and disable(), with Triton imported beforehand."""

import multiprocessing
import unittest
import warnings
from types import SimpleNamespace
from unittest import mock

import ptxfold
import triton
from kernels import author, axpy, build
from triton import knobs
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.compiler import CUDABackend, llvm

# This makes a Triton with a newer LLVM, which alone can read the flag `future`.
translate = llvm.translate_to_asm
llvm.translate_to_asm = lambda ir, *rest: translate(ir.replace(" future ", " "), *rest)


def newer_ir():
    make_llir = CUDABackend.make_llir
    return mock.patch.object(
        CUDABackend,
        "make_llir",
        lambda *args: make_llir(*args).replace(" fmul ", " fmul future "),
    )


def author_in_worker():
    return author(build())


class Case(unittest.TestCase):
    def tearDown(self):
        ptxfold.disable()
        knobs.runtime.add_stages_inspection_hook = None
        knobs.compilation.listener = None


class Switch(Case):
    def test_architectures(self):
        ptxfold.enable(strict=True)
        for capability, arch in (80, "80"), (90, "90a"), (100, "100a"), (120, "120a"):
            compiled = build(capability=capability)
            self.assertEqual(author(compiled), "PTXFold")
            self.assertIn(f".target sm_{arch}\n", compiled.asm["ptx"])
            self.assertTrue(compiled.asm["cubin"].startswith(b"\x7fELF"))

    def test_fusion_is_tritons_choice(self):
        ptxfold.enable(strict=True)
        self.assertNotIn("mul.rn.f32", build().asm["ptx"])
        self.assertIn("mul.rn.f32", build(enable_fp_fusion=False).asm["ptx"])

    def test_worker_processes(self):
        ptxfold.enable()
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            self.assertEqual(pool.apply(author_in_worker), "PTXFold")


class Caches(Case):
    def test_on_disk(self):
        hits = []
        knobs.compilation.listener = lambda cache_hit, **_: hits.append(cache_hit)
        for _ in range(2):
            self.assertEqual(author(build(num_warps=2)), "Triton")
            ptxfold.enable()
            self.assertEqual(author(build(num_warps=2)), "PTXFold")
            ptxfold.enable(options=["-O1"])
            build(num_warps=2)
            ptxfold.disable()
        self.assertEqual(hits, [False] * 3 + [True] * 3)

    def test_another_build(self):
        ptxfold.enable()
        first = build().hash
        with mock.patch("ptxfold._settings.FINGERPRINT", "another"):
            self.assertNotEqual(build().hash, first)

    def test_in_memory(self):
        driver = SimpleNamespace(
            get_current_device=lambda: 0,
            get_current_stream=lambda device: 0,
            get_current_target=lambda: GPUTarget("cuda", 90, 32),
        )
        triton.runtime.driver.set_active(driver)

        def kernel_of_launch():
            pointer = triton.MockTensor(triton.language.float32)
            return axpy.warmup(pointer, pointer, 2.0, grid=(1,))

        stock = kernel_of_launch()
        self.assertEqual(author(stock), "Triton")
        ptxfold.enable()
        ours = kernel_of_launch()
        self.assertEqual(author(ours), "PTXFold")
        self.assertIs(kernel_of_launch(), ours)
        ptxfold.disable()
        self.assertIs(kernel_of_launch(), stock)


class Hooks(Case):
    def test_launches_call_no_hook_of_ours(self):
        # After 3.6, Triton calls the hook without arguments at every launch.
        ptxfold.enable()
        build()
        self.assertIsNone(knobs.runtime.add_stages_inspection_hook)

    def test_the_users_hook_keeps_running(self):
        seen = []

        def hook(backend=None, stages=None, *rest):
            if backend is None:
                return "key", "hash"
            stage = stages["ptx"]
            stages["ptx"] = lambda *args: seen.append(stage(*args)) or seen[-1]

        knobs.runtime.add_stages_inspection_hook = hook
        ptxfold.enable(strict=True)
        self.assertEqual(knobs.runtime.add_stages_inspection_hook(), ("key", "hash"))
        self.assertEqual(author(build(num_warps=1)), "PTXFold")
        ptxfold.disable()
        self.assertEqual(author(build(num_warps=1)), "Triton")
        self.assertEqual(["PTXFold" in ptx for ptx in seen], [True, False])

    def test_a_hook_that_makes_the_ptx_itself(self):
        ptx = build().asm["ptx"]

        def hook(backend, stages, *rest):
            stages["ptx"] = lambda ir, metadata: ptx

        ptxfold.enable(strict=True)
        knobs.runtime.add_stages_inspection_hook = hook
        with self.assertRaisesRegex(ptxfold.CompileError, "did not call LLVM"):
            build(num_warps=8)


class UnreadableIR(Case):
    def test_one_warning(self):
        ptxfold.enable()
        with newer_ir(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ptxfold.FallbackWarning)
            self.assertEqual(author(build(capability=86)), "Triton")
            self.assertEqual(author(build(capability=89)), "Triton")
        self.assertEqual([each.category for each in caught], [ptxfold.FallbackWarning])
        self.assertRegex(str(caught[0].message), r"cannot compile axpy: line \d+: ")

    def test_strict(self):
        ptxfold.enable(strict=True)
        with newer_ir(), self.assertRaisesRegex(ptxfold.CompileError, "axpy: line"):
            build(capability=86)
        self.assertEqual(author(build(capability=86)), "PTXFold")


if __name__ == "__main__":
    unittest.main()
