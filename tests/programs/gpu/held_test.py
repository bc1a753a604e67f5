"""Tables behind a pointer in memory, through `try --patch` and `check`."""

from builds_test import CompiledTest

# The host points to another table, with other entries, before each launch.
PROGRAM = """struct Model { int rounds; const unsigned* lut; const unsigned* in; };
__constant__ Model params;
__device__ const unsigned* steps;
__constant__ unsigned low[256] = {3, 1, 4}, high[256] = {1, 5, 9};
__constant__ const unsigned* choice[2] = {low, high};

__global__ void hash(const Model* model, unsigned* out, int mode) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = model->in[i];
  for (int r = 0; r < 256; ++r) x = x * 2654435761u + READ;
  out[i] = x;
}

int main() {
  constexpr int kCount = 1 << 20;
  static unsigned values[kCount];
  for (int i = 0; i < kCount; ++i) values[i] = i * 2654435761u >> 3;
  unsigned *in = nullptr, *out = nullptr;
  Model* model = nullptr;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMalloc(&model, sizeof(Model));
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  for (int i = 0; i < 4; ++i) {
    const Model now{256, in + 1025 * i, in};
    cudaMemcpy(model, &now, sizeof now, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(params, &now, sizeof now);
    cudaMemcpyToSymbol(steps, &now.lut, sizeof now.lut);
    hash<<<kCount / 256, 256>>>(model, out, 1);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  }
  return cudaDeviceSynchronize();
}
"""


class Held(CompiledTest):
    def tried_with(self, read, *flags):
        (self.folder / "app.cu").write_text(PROGRAM.replace("READ", read))
        self.build("-lineinfo")
        (kernel,) = self.tried(*flags, "--", "./app").values()
        self.tables = {table["source_name"] or table["label"]: table for table in kernel["tables"]}
        self.assertTrue(self.tables["model->in"]["streamed"])
        return kernel

    def check_staging(self, pointer, name):
        # Lanes take 32 lines of the cache, but 32 banks of shared memory.
        read = f"{pointer}[(x >> 27) * 33]"
        kernel = self.tried_with(read, "--keep=kept", "--out=before.json", "--counters=off")
        table = self.tables[name]
        self.assertEqual((table["bytes"], table["streamed"]), (4096, False))
        moves = [v for v in kernel["variants"] if list(v["moves"]) == [table["name"]]]
        self.assertEqual([v["status"] for v in moves], ["ok", "ok"])
        self.assertEqual(kernel["best"]["faster"]["moves"][table["name"]], "shared")

        answers = [f"--assume={name}:entries=1024", f"--assume={name}=read-only"]
        (kernel,) = self.tried("--replay=kept", "--patch=a.diff", *answers).values()
        self.assertEqual(kernel["best"]["moves"][table["name"]], "shared")
        self.assertEqual(kernel["best"]["proof"], "replayed")
        self.applied_and_checked("./app", build=lambda: self.build("-lineinfo"))

    def test_behind_an_argument(self):
        self.check_staging("model->lut", "model->lut")

    def test_in_a_constant_struct(self):
        self.check_staging("params.lut", "params.lut")

    def test_in_a_symbol(self):
        self.check_staging("steps", "steps[]")

    def test_tables_that_a_launch_chooses_between_are_listed(self):
        kernel = self.tried_with("choice[mode][x >> 24]")
        self.assertIsNotNone(kernel["best"], kernel["reason"])
        for name in ("low", "high"):
            self.assertIn("through choice", self.tables[name]["reason"])
