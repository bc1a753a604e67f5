"""`readpath scan` on each kind of file that a build leaves."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROGRAM, ProgramTest

SOURCE = """
__constant__ int table[256];
__global__ void look_up(int* data) { data[threadIdx.x] = table[data[threadIdx.x]]; }
int main() { look_up<<<1, 1>>>(nullptr); }
"""
RELOCATABLE = """
__device__ int elsewhere(int);
static __constant__ int own[8];
static __global__ void copies(int* data) {
  const int digits[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
  *data = elsewhere(digits[data[1]] + own[0]);
}
void launch() { copies<<<1, 1>>>(nullptr); }
"""
NVCC = [os.environ["NVCC"], *(["-ccbin", os.environ["CCBIN"]] if os.environ["CCBIN"] else [])]
TWO_TARGETS = [
    "-gencode=arch=compute_75,code=compute_75",
    "--generate-code=arch=compute_80,code=[sm_80,compute_80]",
]


class Binaries(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.built = Path(scratch.name)
        (cls.built / "a.cu").write_text(SOURCE)
        (cls.built / "b.cu").write_text(RELOCATABLE)
        for options in (
            ["-c", "a.cu", "-Xcompiler=-fPIC", "-lineinfo", *TWO_TARGETS],
            ["a.o", "-arch=sm_80", "-o", "program"],
            ["a.o", "-arch=sm_80", "-shared", "-o", "a.so"],
            ["a.o", "-lib", "-o", "a.a"],
            ["-dc", "b.cu", "-arch=sm_80"],
            ["-ptx", "a.cu", "-arch=compute_80"],
            ["-fatbin", "a.ptx", "-arch=sm_80"],
            ["-fatbin", "a.ptx", "-gencode=arch=compute_80,code=sm_80", "-o", "bare.fatbin"],
            ["-cubin", "a.ptx", "-arch=sm_80"],
        ):
            subprocess.run([*NVCC, *options], cwd=cls.built, check=True)

    def test_each_kind_gives_the_table_once_from_the_best_fit(self):
        for name in ("a.o", "program", "a.so", "a.a", "a.fatbin"):
            with self.subTest(name):
                found = json.loads(self.readpath("scan", self.built / name, "--json").stdout)
                (kernel,) = found["kernels"]
                self.assertEqual(kernel["demangled"], "look_up(int*)")
                self.assertEqual(kernel["architecture"], "sm_80")
                self.assertGreater(kernel["resources"]["registers"], 0)
                self.assertEqual([table["name"] for table in kernel["tables"]], ["table"])

    def test_the_text_says_which_architecture_and_how_to_get_lines(self):
        said = " ".join(self.readpath("scan", self.built / "program").stdout.split())
        self.assertRegex(said, "read the PTX for sm_80, which fits .* better than sm_75")
        self.assertIn("a.cu:3: look_up: table (1 KiB)", said)
        self.assertIn("-lineinfo", self.readpath("scan", self.built / "a.fatbin").stdout)

    def test_without_ptx_it_gives_the_flag_and_the_resources(self):
        for name in ("bare.fatbin", "a.cubin"):
            said = self.readpath("scan", self.built / name, "--all").stdout
            self.assertRegex(said, r"look_up: no PTX; \d+ registers")
            self.assertIn("NVCC_APPEND_FLAGS=-lineinfo", said)
            self.assertNotIn("nothing to gain", said)
            found = json.loads(self.readpath("scan", self.built / name, "--json").stdout)
            self.assertIsNone(found["kernels"][0]["tables"])

    def test_relocatable_code_keeps_its_names_and_its_stack(self):
        said = " ".join(self.readpath("scan", self.built / "b.o", "--all").stdout.split())
        self.assertIn("copies: a local array (48 B)", said)
        self.assertIn("copies(int*): not all reads could be followed", said)
        self.assertIn(" own (constant, 32 B) cannot be moved", said)
        self.assertIn("calls elsewhere(int), which is defined in another module", said)

    def test_a_damaged_file_gets_its_cause(self):
        for name, cause in (
            ("program", "cut short"),
            ("a.fatbin", "cut short"),
            ("a.a", "cut short"),
        ):
            whole = (self.built / name).read_bytes()
            (self.folder / name).write_bytes(whole[: len(whole) // 2])
            self.assertIn(cause, self.readpath("scan", name, code=2).stderr)
        self.assertIn("no CUDA code", self.readpath("scan", "/bin/sh", code=2).stderr)

    def test_a_missing_cuobjdump_is_named(self):
        done = self.readpath("scan", PROGRAM, code=3, env={"READPATH_CUOBJDUMP": "/none"})
        self.assertIn("cuda-cuobjdump", done.stderr)


if __name__ == "__main__":
    unittest.main()
