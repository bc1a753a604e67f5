"""What `readpath scan` says of traps.cu, as each compiler made it."""

import json
import os
import unittest
from pathlib import Path

from program import ProgramTest

SOURCE = Path(__file__).with_name("traps.cu").read_text().splitlines()
BUILDS = sorted(Path(os.environ["TRAPS"]).glob("[ncd]*.ptx"))

# Besides `in`, which most read. A * marks what must not be moved.
TABLES = {
    "early_return": "words",
    "same_symbol": "words",
    "initializers": "odd_bytes primes squares",
    "mixed_widths": "longs quads words",
    "two_tables": "other_words words",
    "two_spaces": "in_global other_words",
    "loop_counter": "words",
    "lanes_leave_early": "other_words words",
    "walks_down": "in_global",
    "own_shared": "large words",
    "past_48_kib": "half_fits",
    "inline_assembly": "words",
    "through_call": "other_words words",
    "adds_to_output": "words",
    "pointer": "pointer",
    "restricted": "pointer",
    "scratch_array": "",
    "holds_pointers": "pointed_at* pointers",
    "refills": "",
    "reads_refilled": "refilled",
    "address_escapes": "other_words*",
    "table_or_scratch": "words*",
    "packed_codes": "levels",
    "lanes_part": "codebook few_words halves",
    "small_pointer": "pointer",
    "no_tables": "",
}
# These depend on what the compiler makes of them.
TABLES_OF_NVCC = {
    "out_of_bounds": "other_words",
    "by_value": "argument pointer",
    "copied_argument": "local*",
    "grid_constant": "argument",
    "local_table": "local",
}


def line_of(mark):
    return next(n for n, line in enumerate(SOURCE, 1) if line.endswith(f"// line: {mark}"))


def spelled(table):
    symbol = table["space"] in ("constant", "global")
    return (table["label"] if symbol else table["space"]) + "*" * (not table["movable"])


class Traps(ProgramTest):
    def scan(self, build):
        found = json.loads(self.readpath("scan", build, "--json", "--all").stdout)
        tables = {
            kernel["name"]: [table for table in kernel["tables"] if table["label"] != "argument 2"]
            for kernel in found["kernels"]
        }
        return tables, found["findings"]

    def test_every_table_is_found(self):
        self.assertGreaterEqual(len(BUILDS), 2)
        for build in BUILDS:
            tables, _ = self.scan(build)
            for name, wanted in {
                **TABLES,
                **(TABLES_OF_NVCC if build.stem == "nvcc" else {}),
            }.items():
                with self.subTest(build=build.stem, kernel=name):
                    self.assertEqual(" ".join(sorted(map(spelled, tables[name]))), wanted)

    def test_loads_have_their_index_width_and_line(self):
        for build in BUILDS:
            tables, _ = self.scan(build)

            def loads(kernel, field, tables=tables):
                return {load[field] for table in tables[kernel] for load in table["loads"]}

            with self.subTest(build=build.stem):
                self.assertEqual(loads("same_symbol", "index"), {"fixed", "uniform", "per-lane"})
                self.assertEqual(loads("loop_counter", "index"), {"uniform"})
                self.assertEqual(loads("lanes_leave_early", "index") - {"uniform"}, {"per-lane"})
                self.assertLessEqual({1, 2, 4, 8}, loads("mixed_widths", "width"))
                for kernel in ("early_return", "loop_counter", "pointer"):
                    self.assertEqual(loads(kernel, "line"), {line_of(kernel)})

    def test_each_fault_is_told_where_its_cure_belongs(self):
        _, findings = self.scan(Path(os.environ["TRAPS"]) / "nvcc.ptx")
        told = {(found["kernel"], found["kind"], found["line"]) for found in findings}
        for kernel, kind in (
            ("early_return", "per-lane-constant"),
            ("loop_counter", "loop-counter"),
            ("copied_argument", "local-copy"),
            ("pointer", "not-read-only"),
        ):
            self.assertIn((kernel, kind, line_of(kernel)), told)
        self.assertFalse({"restricted", "no_tables"} & {kernel for kernel, _, _ in told})


if __name__ == "__main__":
    unittest.main()
