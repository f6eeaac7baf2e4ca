"""lit's configuration. In a RUN line, llc, opt and clang are PTXFold's."""

# ruff: noqa: F821
import os
import shlex
import site
import sys

site.addsitedir(os.path.join(config.source_dir, "test", "Inputs"))
from ptxfold_format import AssemblingShTest

config.name = "PTXFold"
config.test_format = AssemblingShTest()
config.suffixes = [".ll", ".cu", ".cl", ".c", ".ptx", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

path = [os.path.join(config.build_dir, "bin"), config.llvm_bin]
# Where conda-forge keeps FileCheck.
path.append(os.path.join(config.llvm_bin, "..", "libexec", "llvm"))
if config.cuda_path:
    config.available_features.add("cuda")
    path.append(os.path.join(config.cuda_path, "bin"))
    config.environment["PTXFOLD_PTXAS"] = os.path.join(path[-1], "ptxas")
if config.ptxas32:
    config.environment["PTXFOLD_PTXAS32"] = config.ptxas32
if config.ptxas13:
    config.available_features.add("ptxas13")
    config.environment["PTXFOLD_PTXAS13"] = config.ptxas13
if config.cuda_path and config.cuda13_path:
    config.available_features.add("cuda13")
if config.cuda_path and config.cutlass_include:
    config.available_features.add("cutlass")
if config.cuda_path:
    for name in ["TRITON_PTXAS_PATH", "TRITON_PTXAS_BLACKWELL_PATH"]:
        config.environment[name] = config.environment["PTXFOLD_PTXAS"]
    front_ends = {
        "triton": config.triton_python,
        "pytorch": config.pytorch_python,
        "mlir": config.mlir_opt,
        "libclc": config.libclc,
        "rust": config.rust_path,
    }
    config.available_features.update(name for name in front_ends if front_ends[name])
config.environment["PATH"] = os.pathsep.join([*path, config.environment["PATH"]])


def substitute(name, *words):
    config.substitutions.append((name, shlex.join(words)))


for tool in ["llc", "opt", "clang"]:
    substitute(f"%stock-{tool}", os.path.join(config.llvm_bin, tool))
substitute("%llc", "llc", "-verify-machineinstrs")
substitute("%plugin", os.path.join(config.build_dir, "lib", "libPTXFold.so"))
substitute("%assemble", os.path.join(config.test_source_root, "Inputs", "assemble"))
substitute(
    "%cuda-flags", f"--cuda-path={config.cuda_path}", "-Wno-unknown-cuda-version"
)
substitute("%cuda-path", config.cuda_path)
# These come before ptxfold-nvcc, and make its code differ from nvcc's.
edited = [
    "env",
    "REAL_NVCC=" + os.path.realpath(os.path.join(config.cuda_path, "bin", "nvcc")),
    f"PTXFOLD_NVCC={config.test_source_root}/Inputs/edited/nvcc",
]
substitute("%edited", *edited)
substitute("%planted", *edited, "SOURCE_EDIT=/FromPTXFold = /s/false/true/")
substitute("%cuda13-path", config.cuda13_path)
substitute("%ptxas13", config.ptxas13)
substitute("%nvdisasm13", os.path.join(os.path.dirname(config.ptxas13), "nvdisasm"))
substitute("%cutlass-include", config.cutlass_include)
substitute("%libclc", config.libclc)
substitute("%rustc", os.path.join(config.rust_path, "bin", "rustc"))
# Pythons that have the ptxfold package. Each test has its own kernel caches.
caches = "env TRITON_CACHE_DIR=%t.cache TORCHINDUCTOR_CACHE_DIR=%t.cache "
for name, python in [
    ("%triton-python", config.triton_python),
    ("%pytorch-python", config.pytorch_python),
    ("%ptxfold-python", sys.executable),
]:
    words = [f"PYTHONPATH={config.build_dir}/python", python]
    config.substitutions.append((name, caches + shlex.join(words)))
config.substitutions.insert(
    0, ("%same-as-stock", "python3 %root/test/Inputs/same_as_stock.py %stock-llc")
)
substitute("%root", config.source_dir)
substitute("%binary-dir", config.build_dir)
