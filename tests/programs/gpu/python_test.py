"""Python programs, with no option or variable of their own. Skipped without a GPU or a library."""

import sys
import unittest
from importlib.util import find_spec

from try_test import TryTest

CUPY = '''
import cupy as cp, numpy as np
module = cp.RawModule(code="""
__constant__ unsigned steps[256];
extern "C" __global__ void scramble(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = values[i];
  for (int k = 0; k < 32; ++k) x = x * 2654435761u + steps[x >> 24];
  values[i] = x;
}
""")
rng = np.random.default_rng(1)
cp.ndarray(256, cp.uint32, module.get_global("steps")).set(rng.integers(0, 2**32, 256, np.uint32))
values = cp.asarray(rng.integers(0, 2**32, 1 << 20, np.uint32))
for _ in range(4):
    module.get_function("scramble")((4096,), (256,), (values,))
values.get()
'''
NUMBA = """
import numpy as np
np.row_stack = np.vstack  # some releases of numba-cuda need it
from numba import cuda
rng = np.random.default_rng(1)
STEPS = rng.integers(0, 2**32, 256, np.uint32)

@cuda.jit
def step(x):
    return STEPS[x >> 24]

@cuda.jit
def scramble(values):
    x = values[cuda.grid(1)]
    for k in range(16):
        x = np.uint32(x * 2654435761 + step(x) + STEPS[x & 255])
    values[cuda.grid(1)] = x

@cuda.jit
def tone(values, curve):
    values[cuda.grid(1)] += curve[values[cuda.grid(1)] >> 24]

values = cuda.to_device(rng.integers(0, 2**32, 1 << 20, np.uint32))
curve = cuda.to_device(STEPS)
for _ in range(4):
    scramble[4096, 256](values)
    tone[4096, 256](values, curve)
values.copy_to_host()
"""
TRITON_IN_A_GRAPH = """
import torch, triton, triton.language as tl

@triton.jit
def tone(curve, pixels, out):
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(out + at, tl.load(curve + tl.load(pixels + at)))

pixels = torch.randint(0, 256, (1 << 20,), device="cuda", dtype=torch.int32)
curve, out = torch.rand(256, device="cuda"), torch.zeros(1 << 20, device="cuda")
tone.warmup(curve, pixels, out, grid=(1024,))._init_handles()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    curve += 1
    tone[(1024,)](curve, pixels, out)
for _ in range(5):
    graph.replay()
assert torch.equal(out.cpu(), curve.cpu()[pixels.cpu()]) and 5 <= curve.cpu()[0] <= 6
"""
TORCH_COMPILE = """
import torch
tone = torch.compile(lambda curve, pixels, shift: curve[pixels] + shift)
curve, pixels = torch.rand(256, device="cuda"), torch.randint(0, 256, (1 << 22,), device="cuda")
for i in range(5):
    tone(curve, pixels, torch.rand(1, device="cuda"))
torch.cuda.synchronize()
"""
JAX = """
import jax, numpy as np
rng = np.random.default_rng(1)
tone = jax.jit(lambda curve, pixels: curve[pixels] * 2)
pixels = jax.device_put(rng.integers(0, 256, 1 << 24, np.uint8))
for _ in range(5):
    tone(rng.random(256, np.float32), pixels).block_until_ready()
"""


def needs(*modules):
    return unittest.skipUnless(all(map(find_spec, modules)), "needs " + " and ".join(modules))


class PythonTest(TryTest):
    def judged(self, script, *options):
        (self.folder / "app.py").write_text(script)
        caches = ("CUPY_CACHE_DIR", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR")
        self.env = {name: str(self.folder / ".cache") for name in caches}
        kernels = self.tried(*options, "--", sys.executable, "app.py", env=self.env)
        return {kernel["demangled"]: kernel for kernel in kernels.values()}

    def named(self, kernels, word):
        """The weightiest kernel of that name, which must have a verdict."""
        kernel = next(kernel for name, kernel in kernels.items() if word in name)
        self.assertTrue(kernel["best"], kernel["reason"])
        return kernel

    def patched_and_checked(self, script):
        kernels = self.judged(script, "--out=before.json", "--patch=a.diff")
        self.assertEqual(self.named(kernels, "scramble")["best"]["verdict"], "move")
        checked = self.applied_and_checked(sys.executable, "app.py", env=self.env)
        heaviest = checked["kernels"][0]
        self.assertEqual(
            [heaviest[key] for key in ("name", "launches_before", "launches")], ["scramble", 4, 4]
        )
        self.assertLess(checked["time"]["after_ns"], 1.3 * checked["time"]["promised_ns"])
        return kernels


@needs("cupy", "tree_sitter_cuda")
class CuPy(PythonTest):
    def test_a_table_in_a_string_gets_a_patch_that_gains(self):
        self.patched_and_checked(CUPY)


@needs("numba_cuda", "tree_sitter_cuda")
class Numba(PythonTest):
    def test_a_captured_array_gets_a_patch_that_gains_and_an_argument_its_name(self):
        tone = self.named(self.patched_and_checked(NUMBA), "tone")
        self.assertIn("curve", [table["label"] for table in tone["tables"]])
        patched = self.judged((self.folder / "app.py").read_text(), "--kernel=scramble")
        self.assertIn("no table", next(iter(patched.values()))["reason"])  # its replay ran


@needs("triton", "torch", "tree_sitter_cuda")
class Triton(PythonTest):
    def test_a_kernel_in_a_graph_of_pytorchs_is_judged_in_its_own_words(self):
        kernel = self.named(self.judged(TRITON_IN_A_GRAPH), "tone")
        self.assertEqual((kernel["launches"], kernel["best"]["edit"]), (5, None))
        curve = kernel["tables"][0]
        self.assertEqual((curve["label"], curve["loads"][0]["line"]), ("curve", 7))
        self.assertEqual({p for v in kernel["variants"] for p in v["moves"].values()}, {"shared"})
        self.assertRegex(" ".join(self.report["notes"]), r"no PTX for \d+ kernels of PyTorch")


@needs("triton", "torch")
class TorchCompile(PythonTest):
    def test_its_kernel_is_left_with_no_variant(self):
        kernel = self.named(self.judged(TORCH_COMPILE), "triton_poi_fused")
        self.assertEqual((kernel["best"]["verdict"], len(kernel["variants"])), ("leave", 1))


@needs("jax", "jax_plugins")
class Jax(PythonTest):
    def test_its_kernel_is_left_with_no_variant(self):
        kernel = self.named(self.judged(JAX), "fusion")
        self.assertEqual((kernel["best"]["verdict"], len(kernel["variants"])), ("leave", 1))
