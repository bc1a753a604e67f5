"""Tables that are staged in pieces or in bulk, through `try --patch` and `check`."""

import subprocess
from string import Template

from builds_test import CompiledTest

# The short launches have blocks that end within a warp, and pointers at each misalignment. Their
# threads between them read every entry.
PROGRAM = Template("""using Entry = $entry;
$declaration

__global__ void hash(const Entry* __restrict__ given, unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = i * 2654435761u, sum = $table[i % $count];
  for (int r = 1; r < $reads; ++r) {
    x = x * 1664525u + 1013904223u;
    sum = sum * 3 + $table[(x >> 12) % $count];
  }
  out[i] = sum;
}

int main() {
  constexpr int kThreads = 1 << 22;
  static Entry entries[$count + 16];
  static unsigned values[kThreads];
  for (unsigned i = 0; i < $count + 16; ++i) entries[i] = i * 2654435761u >> 9;
  Entry* given = nullptr;
  unsigned* out = nullptr;
  cudaMalloc(&given, sizeof entries);
  cudaMalloc(&out, sizeof values);
  cudaMemcpy(given, entries, sizeof entries, cudaMemcpyHostToDevice);
  $fill
  for (int i = 0; i < 64; ++i) hash<<<kThreads / 256, 256>>>(given + $skip, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  for (int skip = 0; skip < 5; ++skip) {
    hash<<<$count / 45 + 1, 45>>>(given + skip, out);
    cudaMemcpy(values, out, $count * sizeof(unsigned), cudaMemcpyDeviceToHost);
  }
  return cudaDeviceSynchronize();
}
""")
FILL = "cudaMemcpyToSymbol(table, entries, sizeof table);"


class Staging(CompiledTest):
    def check_staging(self, count, reads, entry="unsigned", skip=None, path="shared"):
        """A pointer if `skip` is given, else a constant. Returns the patch."""
        values = {"table": "given", "declaration": "", "fill": "", "skip": skip}
        if skip is None:
            declaration = f"__constant__ Entry table[{count}];"
            values = {"table": "table", "declaration": declaration, "fill": FILL, "skip": 0}
        source = PROGRAM.substitute(values, count=count, reads=reads, entry=entry)
        (self.folder / "app.cu").write_text(source)
        flags = [f"--path={path}", "--counters=off"]
        flags += [] if skip is None else [f"--assume=given:entries={count}"]
        self.kernel = self.patched_and_checked("-lineinfo", flags=flags)
        self.assertEqual({each["status"] for each in self.kernel["variants"]}, {"ok"})
        self.assertEqual(self.kernel["best"]["proof"], "replayed")
        diff = (self.folder / "a.diff").read_text()
        self.assertEqual("cp.async.bulk" in diff, bool(self.kernel["best"]["bulk"]))
        return diff

    def has_bulk_copy(self):
        words = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
        return float(subprocess.check_output(words, text=True).split()[0]) >= 9

    def test_a_large_table_with_few_reads_is_copied_in_bulk(self):
        self.assertIn("uint4", self.check_staging(8192, reads=8))
        if self.has_bulk_copy():
            self.assertEqual(self.kernel["best"]["bulk"], ["table"])
            self.build(architecture="compute_75")  # which takes the patch's other branch
            self.checked_as_same("./app")

    def test_a_small_table_of_an_odd_size(self):
        self.assertIn("uint4", self.check_staging(1031, reads=8, entry="unsigned char"))
        self.assertEqual([each["bulk"] for each in self.kernel["variants"]], [[], []])

    def test_a_large_table_of_an_odd_size(self):
        self.assertIn("uint4", self.check_staging(32771, reads=8, entry="unsigned char"))

    def test_a_pointer_that_some_launches_misalign(self):
        self.assertIn("% 16 == 0", self.check_staging(4099, reads=128, skip=0))

    def test_a_pointer_that_the_timed_launch_misaligns(self):
        self.assertIn("% 16 == 0", self.check_staging(4099, reads=128, skip=1))

    def test_copies_for_each_lane(self):
        self.check_staging(255, reads=64, path="shared_replicated")

    def test_copies_of_wide_entries_for_each_lane(self):
        self.check_staging(127, reads=64, entry="unsigned long long", path="shared_replicated")
