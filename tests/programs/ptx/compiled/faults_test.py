"""What `readpath scan` says of faults.cu, with its machine code and without."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import ProgramTest

SOURCE = Path(__file__).with_name("faults.cu")
NVCC = [os.environ["NVCC"], *(["-ccbin", os.environ["CCBIN"]] if os.environ["CCBIN"] else [])]

# A finding's cause or kind; for a kernel without one, its outlook.
SAID = {
    "addressed-argument": "addressed copied_anyway",
    "passed-by-value": "passed",
    "written-argument": "written",
    "copied-table": "symbol_copied",
    "literals": "literals",
    "scratch": "scratch",
    "unfolded-table": "unfolded",
    "per-lane-constant": "by_lane by_half_warp by_shifted_warp by_lane_in_strides "
    "looked_up_into_shared",
    "loop-counter": "counted masked",
    "not-followed": "behind_pointer",
    "needs-try": "listed swept gathered codebook",
    "nothing-to-gain": "addressed_cured promoted fixed_reads sine by_warp by_warp_size "
    "by_warp_of_grid by_warp_of_rows by_warp_in_strides by_round staged streamed "
    "swept_once counted_unrolled counted_by_lanes counted_cured",
}
EXPECTED = {kernel: [said] for said, kernels in SAID.items() for kernel in kernels.split()}
# ptxas keeps that array in registers, and makes no uniform load at a register of those loops.
FROM_PTX_ALONE = {
    **EXPECTED,
    "promoted": ["scratch"],
    "counted_unrolled": ["loop-counter"],
    "counted_by_lanes": ["loop-counter"],
}


def line_of(mark):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// line: {mark}"))


def said_of_each(found):
    said = {}
    for finding in found["findings"]:
        said.setdefault(finding["kernel"], []).append(finding["cause"] or finding["kind"])
    return {each["name"]: said.get(each["name"], [each["outlook"]]) for each in found["kernels"]}


class Faults(ProgramTest):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.built = Path(scratch.name)
        for options in (
            ["-ptx", SOURCE, "-lineinfo"],
            ["-fatbin", "faults.ptx"],
            ["-dc", SOURCE],
        ):
            subprocess.run([*NVCC, "-arch=sm_90", *options], cwd=cls.built, check=True)

    def scan(self, name, *options, env=None):
        done = self.readpath("scan", self.built / name, "--json", *options, env=env)
        return json.loads(done.stdout)

    def test_the_ptx_gives_each_fault_its_cause(self):
        found = self.scan("faults.ptx")
        self.assertEqual(said_of_each(found), FROM_PTX_ALONE)
        self.assertEqual({finding["confirmed"] for finding in found["findings"]}, {False})

    def test_the_machine_code_clears_what_ptxas_did_not_make(self):
        (self.folder / "tmp").mkdir()
        found = self.scan("faults.fatbin", env={"TMPDIR": str(self.folder / "tmp")})
        self.assertEqual(said_of_each(found), EXPECTED)
        self.assertEqual({finding["confirmed"] for finding in found["findings"]}, {True})
        self.assertEqual([file.name for file in self.folder.rglob("*")], ["tmp"])

    def test_code_that_is_not_linked_yet_has_its_functions_apart(self):
        said = said_of_each(self.scan("faults.o"))
        for kernel in ("addressed", "passed", "scratch", "promoted", "by_lane", "by_warp"):
            self.assertEqual(said[kernel], EXPECTED[kernel], kernel)

    def test_without_room_for_the_cubins_the_doubt_stays(self):
        found = self.scan("faults.fatbin", env={"TMPDIR": str(self.folder / "gone")})
        self.assertEqual(said_of_each(found)["counted_unrolled"], ["loop-counter"])

    def test_a_cure_is_told_at_its_line_and_is_not_one_that_is_there(self):
        found = {each["kernel"]: each for each in self.scan("faults.ptx")["findings"]}
        for kernel in ("addressed", "passed", "written", "literals", "scratch"):
            self.assertEqual(found[kernel]["line"], line_of(kernel), kernel)
        for kernel, cure, no_cure in (
            ("addressed", "__grid_constant__", "static"),
            ("copied_anyway", "not a copy", "__grid_constant__"),
            ("passed", "`const` reference", "static"),
            ("written", "variables of its own", "__grid_constant__"),
            ("symbol_copied", "the table itself", "static"),
            ("literals", "static const", "__grid_constant__"),
            ("unfolded", "constexpr", "shared"),
        ):
            self.assertIn(cure, found[kernel]["cure"])
            self.assertNotIn(no_cure, found[kernel]["cure"])

    def test_the_tables_behind_a_table_of_pointers_are_named(self):
        said = self.readpath("scan", self.built / "faults.ptx", "--kernel=behind_pointer").stdout
        self.assertIn("choices (constant, 24 B), which points to low and high\n", said)

    def test_the_math_library_is_a_minor_finding(self):
        found = self.scan("faults.ptx", "--all", "--kernel=sine")["findings"]
        self.assertEqual({(one["cause"], one["minor"]) for one in found}, {("math-library", True)})


if __name__ == "__main__":
    unittest.main()
