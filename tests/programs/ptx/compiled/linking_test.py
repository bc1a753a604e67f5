"""With -rdc, kernels read tables and call functions of other units."""

import json
import subprocess
import unittest
from pathlib import Path

from binaries_test import NVCC

from program import ProgramTest

UNITS = {
    "main.cu": """#include <cstdio>
extern __constant__ float gains[];
static __constant__ int own[8];
__device__ int scramble(int);
__device__ int back(int x) { return own[x & 7]; }
__global__ void scale(float* io) {
  printf("main");
  io[threadIdx.x] = gains[scramble(threadIdx.x)];
}
__global__ void alone(int* io) { *io = own[*io]; }
int main() {}
""",
    "dünn b.cu": """#include <cstdio>
__constant__ float gains[64];
static __constant__ int own[32];
__device__ int back(int);
__device__ int last(int);
static __device__ __forceinline__ int mix(int x) { return own[x & 31]; }
__device__ int scramble(int x) {
  printf("other");
  return last(back(mix(x)));
}
__global__ void unrelated(float* io) { *io = gains[1]; }
""",
    "c.cu": """__device__ int steps[16];
__device__ int last(int x) {
  return steps[x & 15];
}
""",
}
READS = {(256, "main.cu", 8), (32, "main.cu", 5), (128, "dünn b.cu", 6), (64, "c.cu", 3)}


class Linking(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, text in UNITS.items():
            (self.folder / name).write_text(text)

    def nvcc(self, *options):
        subprocess.run([*NVCC, "-w", *options], cwd=self.folder, check=True)

    def scanned(self, file):
        kernels = json.loads(self.readpath("scan", "--json", "--all", file).stdout)["kernels"]
        self.assertEqual(len(kernels), 3)
        return next(kernel for kernel in kernels if "scale" in kernel["name"])["tables"]

    def test_tables_of_other_units_have_their_sizes_lines_and_moves(self):
        for target in ("-arch=sm_80", "-gencode=arch=compute_80,code=sm_80"):
            with self.subTest(target):
                self.nvcc("-rdc=true", "-lineinfo", target, *UNITS)
                reads = {
                    (table["bytes"], Path(load["file"]).name, load["line"])
                    for table in self.scanned("a.out")
                    for load in table["loads"]
                }
                self.assertEqual(reads, READS)
                moves = self.folder / target[1:5]
                self.readpath("scan", "a.out", "--kernel", "scale", "--emit", moves)
                files = list(moves.glob("*.global.ptx"))
                self.assertEqual(len(files), 3)
                self.nvcc("-cubin", "-lineinfo", "-arch=sm_80", *files)

    def test_the_device_runtime_hides_and_repeats_nothing(self):
        launcher = "__global__ void unrelated(float*);\n"
        launcher += "__global__ void parent(float* io) { unrelated<<<1, 1>>>(io); }"
        (self.folder / "parent.cu").write_text(launcher)
        self.nvcc("-rdc=true", "-lineinfo", "-arch=sm_80", *UNITS, "parent.cu")
        said = self.readpath("scan", "--json", "--kernel=scale", "a.out").stdout
        (kernel,) = json.loads(said)["kernels"]
        self.assertEqual(len(kernel["tables"]), len(READS))
        self.assertNotIn("-lineinfo", said)

    def test_dynamic_shared_memory_keeps_each_units_alignment(self):
        own = "extern __shared__ __align__({}) char room[];\n"
        (self.folder / "c.cu").write_text(
            own.format(16) + "__device__ int last(int x) { return room[x]; }"
        )
        main = UNITS["main.cu"].replace("own[x & 7]", "own[x & 7] + room[x]")
        (self.folder / "main.cu").write_text(own.format(4) + main)
        self.nvcc("-rdc=true", "-lib", "-arch=sm_80", *UNITS, "-o", "all.a")
        self.readpath("scan", "all.a", "--kernel", "scale", "--emit", "moves")
        move = next((self.folder / "moves").glob("*.global.ptx"))
        self.assertRegex(move.read_text(), r"\.extern \.shared \.align 16")
        self.nvcc("-cubin", "-arch=sm_80", move)

    def test_a_name_that_two_members_of_an_archive_define_is_not_followed(self):
        (self.folder / "rival.cu").write_text("__device__ int last(int x) { return x; }")
        self.nvcc("-rdc=true", "-lib", "-arch=sm_80", *UNITS, "rival.cu", "-o", "all.a")
        self.assertEqual({table["bytes"] for table in self.scanned("all.a")}, {256, 32, 128})


if __name__ == "__main__":
    unittest.main()
