"""Kernels whose threads each copy a table, through `try --patch` and `check`."""

from builds_test import CompiledTest

HOST = """
int main() {
  constexpr int kCount = 1 << 22;
  static float values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i % 251;
  float *in = nullptr, *out = nullptr;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  Taps taps{4, {}};
  for (int i = 0; i < 128; ++i) taps.weight[i] = i + 1;
  for (int i = 0; i < 4; ++i) blur<<<kCount / 256, 256>>>(taps, in, out);
  return cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
"""
TAPS = "struct Taps { int count; float weight[128]; };\n"
ADDRESSED = """__device__ __noinline__ float sum(const Taps& taps, float x) {
  float total = 0;
  for (int i = 0; i < taps.count; ++i) total = fmaf(taps.weight[i], x, total);
  return total;
}
__global__ void blur(Taps taps, const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sum(taps, in[i]);
}
"""
WRITTEN = """__global__ void blur(Taps taps, const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  taps.weight[i % 128] = in[i];
  out[i] = taps.weight[taps.count];
}
"""


class Copies(CompiledTest):
    def test_an_argument_whose_address_is_taken_gets_a_patch(self):
        (self.folder / "app.cu").write_text(TAPS + ADDRESSED + HOST)
        kernel = self.patched_and_checked("-lineinfo")
        self.assertEqual(set(kernel["best"]["moves"].values()), {"in_place"})
        self.assertEqual(kernel["best"]["proof"], "replayed")

    def test_an_argument_that_is_written_gets_its_line_and_its_cost(self):
        (self.folder / "app.cu").write_text(TAPS + WRITTEN + HOST)
        self.build("-lineinfo")
        (kernel,) = self.tried("--", "./app").values()
        self.assertEqual(kernel["best"]["verdict"], "ask")
        self.assertIn("app.cu:4", kernel["best"]["question"])
        self.assertGreater(kernel["copy_ns"], 0)
