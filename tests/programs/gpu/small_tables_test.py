"""Codebooks that a kernel holds in its registers, through `try --patch` and `check`."""

from builds_test import CompiledTest

# The last block ends within a warp, and so does each block of the last, short launch.
HOST = """
int main() {
  constexpr int kCount = (1 << 21) - 7;
  static unsigned values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i * 2654435761u;
  unsigned *in = nullptr, *out = nullptr;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  for (int i = 0; i < 16; ++i) decode<<<kCount / 256 + 1, 256>>>(in, out, kCount);
  decode<<<4, 45>>>(in + 1, out, 170);
  return cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
}
"""
KERNEL = """__global__ void decode(const unsigned* in, unsigned* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned codes = in[i];
  for (int round = 0; round < 16; ++round) codes = codes * 2654435761u + four(codes >> 16);
  if (codes & 64) codes += four(codes);
  out[i] = codes;
}
"""
BYTES = """__constant__ signed char levels[16] = {-120, -99, -80, -61, -45, -31, -19, -8,
                                       2, 12, 24, 37, 52, 70, 91, 115};
__device__ unsigned four(unsigned codes) {
  unsigned packed = 0;
  for (int k = 0; k < 4; ++k) packed |= (levels[codes >> 4 * k & 15] & 255u) << 8 * k;
  return packed;
}
"""
FLOATS = """__constant__ float levels[16] = {0, 0.5, 1, 1.5, 2, 3, 4, 6,
                                 7, 9, 11, 14, 17, 21, 26, 32};
__device__ unsigned four(unsigned codes) {
  float sum = 0;
  for (int k = 0; k < 4; ++k) sum = sum * 4 + levels[codes >> 4 * k & 15];
  return __float_as_uint(sum);
}
"""


class SmallTables(CompiledTest):
    def check_move(self, table, path):
        (self.folder / "app.cu").write_text(table + KERNEL + HOST)
        best = self.patched_and_checked("-lineinfo", flags=[f"--path={path}"])["best"]
        self.assertEqual((best["moves"], best["proof"]), ({"levels": path}, "replayed"))

    def test_packed_codes_get_a_patch_for_registers(self):
        self.check_move(BYTES, "registers")

    def test_a_codebook_gets_a_patch_for_shuffles(self):
        self.check_move(FLOATS, "shuffle")
