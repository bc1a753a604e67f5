"""`readpath scan` on builds whose only PTX is in a cubin's debug section."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from binaries_test import NVCC, RELOCATABLE, SOURCE

from program import ProgramTest

TRAPS = Path(__file__).with_name("traps.cu")


def reads_in(kernels):
    """Each load's line, apart from all else that is said of the tables."""
    lines = []
    for table in (table for kernel in kernels for table in kernel["tables"]):
        lines += [(table["name"], load["file"], load["line"]) for load in table["loads"]]
    return {k["name"]: [(t["name"], t["bytes"]) for t in k["tables"]] for k in kernels}, set(lines)


class DebugSection(ProgramTest):
    def nvcc(self, *options):
        subprocess.run([*NVCC, "-std=c++17", "-w", *options], cwd=self.folder, check=True)

    def kernels(self, *arguments):
        return json.loads(self.readpath("scan", "--json", *arguments).stdout)["kernels"]

    def test_a_cubin_gives_the_tables_and_lines_of_its_ptx(self):
        source = self.folder / "a földer é" / "2 wörds 表.cu"
        source.parent.mkdir()
        shutil.copy(TRAPS, source)
        self.nvcc("-ptx", "-lineinfo", "-arch=compute_75", source, "-o", "a.ptx")
        tables, lines = reads_in(self.kernels("a.ptx"))
        self.assertGreater(len(lines), 20)
        for chip in ("sm_75", "sm_90"):  # their relocations differ
            with self.subTest(chip):
                self.nvcc("-cubin", "-lineinfo", f"-arch={chip}", "a.ptx")
                self.assertEqual(reads_in(self.kernels("a.cubin")), (tables, lines))

    def test_machine_code_that_fits_comes_before_older_ptx(self):
        (self.folder / "a.cu").write_text(SOURCE)
        targets = ["arch=compute_75,code=compute_75", "arch=compute_90,code=sm_90"]
        self.nvcc("-c", "-lineinfo", *(f"-gencode={target}" for target in targets), "a.cu")
        (kernel,) = self.kernels("a.o")
        self.assertEqual(kernel["architecture"], "sm_90")
        self.readpath("scan", "a.o", "--emit", "moves")
        moves = list((self.folder / "moves").glob("*.ptx"))
        self.assertGreater(len(moves), 3)
        self.nvcc("-cubin", "-lineinfo", "-arch=sm_90", *moves)

    def test_each_unit_of_a_linked_program_keeps_its_own_lines(self):
        (self.folder / "a.cu").write_text(SOURCE + "__device__ int elsewhere(int x) { return x; }")
        (self.folder / "b.cu").write_text(RELOCATABLE)
        self.nvcc("-rdc=true", "-lineinfo", "-gencode=arch=compute_90,code=sm_90", "a.cu", "b.cu")
        _, lines = reads_in(self.kernels("a.out"))
        places = {(Path(file).name, line) for _, file, line in lines}
        self.assertLessEqual({("a.cu", 3), ("b.cu", 6)}, places)


if __name__ == "__main__":
    unittest.main()
