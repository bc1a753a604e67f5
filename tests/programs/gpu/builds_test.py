"""From a build as people make it to a checked patch. Skipped without a GPU or the compiler."""

import shutil
import subprocess
import unittest
from importlib.util import find_spec

from try_test import TryTest

from program import CHECKOUT

MANY_REGISTERS = """
__constant__ float weights[256];
__global__ void many_registers(float* values, int steps) {
  float held[96];
  for (int j = 0; j < 96; ++j) held[j] = values[j * 1024 + threadIdx.x];
  for (int i = 0; i < steps; ++i) {
    const float weight = weights[(i + threadIdx.x * 7) % 256];
#pragma unroll
    for (int j = 0; j < 96; ++j) held[j] = held[j] * weight + held[(j + 1) % 96] + 1;
  }
  for (int j = 0; j < 96; ++j) values[j * 1024 + threadIdx.x] = held[j];
}
int main() {
  float* values = nullptr;
  cudaMalloc(&values, 96 * 4096);
  cudaMemset(values, 0, 96 * 4096);
  many_registers<<<1, 1024>>>(values, 16);
  return cudaDeviceSynchronize();
}
"""
UNIT_WITH_TABLE = """
__constant__ unsigned steps[256] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ unsigned scramble(unsigned x) {
  for (int i = 0; i < 32; ++i) x = x * 2654435761u + steps[x >> 24];
  return x;
}
"""
CALLING_UNIT = """
__device__ unsigned scramble(unsigned x);
__global__ void hash(unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = scramble(i);
}
int main() {
  static unsigned values[1 << 20];
  unsigned* out = nullptr;
  cudaMalloc(&out, sizeof values);
  for (int i = 0; i < 4; ++i) hash<<<4096, 256>>>(out);
  return cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
"""


@unittest.skipUnless(shutil.which("nvcc") and find_spec("tree_sitter_cuda"), "needs nvcc, a parser")
class CompiledTest(TryTest):
    def build(self, *options, architecture="native"):
        words = ["nvcc", f"-arch={architecture}", "app.cu", "-o", "app", *options]
        subprocess.run(words, cwd=self.folder, check=True)

    def patched_and_checked(self, *options, flags=()):
        """The program's one kernel."""
        self.build(*options)
        files = ("--out=before.json", "--patch=a.diff")
        (kernel,) = self.tried(*files, *flags, "--", "./app").values()
        self.assertEqual(kernel["best"]["verdict"], "move")
        self.applied_and_checked("./app", build=lambda: self.build(*options))
        return kernel


class MachineCode(CompiledTest):
    def test_lineinfo_is_all_that_a_patch_needs(self):
        shutil.copy(CHECKOUT / "examples/gamma.cu", self.folder / "app.cu")
        self.build()
        self.assertIn("-lineinfo", self.tried("--", "./app", code=3)["_Z7correctPKhPfi"]["reason"])
        self.assertEqual(self.patched_and_checked("-lineinfo")["best"]["proof"], "replayed")

    def test_a_table_of_another_unit_gets_a_patch(self):
        (self.folder / "app.cu").write_text(CALLING_UNIT)
        (self.folder / "table.cu").write_text(UNIT_WITH_TABLE)
        self.patched_and_checked("-lineinfo", "-rdc=true", "table.cu")
        self.assertIn("__device__ unsigned steps", (self.folder / "table.cu").read_text())

    def test_variants_keep_the_builds_limit_on_registers(self):
        (self.folder / "app.cu").write_text(MANY_REGISTERS)
        self.build("-lineinfo", "-maxrregcount=64")
        (kernel,) = self.tried("--path=global", "--", "./app").values()
        self.assertEqual([one["status"] for one in kernel["variants"]], ["ok", "ok"])
