"""Tables whose pointer the kernel loads from memory."""

import unittest

from project import SourceTest

LUT = "the pointer at byte 8 behind argument 1"
PLAIN = {
    "by_argument": (LUT, "model->lut"),
    "by_constant": ("the pointer at byte 8 of params", "params.lut"),
    "by_symbol": ("the pointer at byte 0 of gains", "gains[]"),
}


def change(kernel, table, path):
    return {"kernel": kernel, "table": table, "path": path, "bytes": 256}


class Held(SourceTest):
    main = "held.cu"

    def test_they_have_the_names_of_the_source(self):
        tables = {(t["kernel"], t["table"]): t for t in self.project.ask({})["tables"]}
        rows = ("the pointer at byte 32 behind argument 1", "model->curves.rows[1]")
        for kernel, (label, name) in {**PLAIN, "in_rows": rows}.items():
            found = tables[kernel, label]
            self.assertEqual(
                (found["name"], found["entry_bytes"], found["read_only"]), (name, 4, False)
            )

    def test_shared_reads_only_the_copy(self):
        changes = [change(kernel, label, "shared") for kernel, (label, _) in PLAIN.items()]
        changes.append(change("handed_on", LUT, "shared"))
        changes.append(change("by_argument", "the pointer at byte 16 behind argument 1", "shared"))
        source, built = self.project.build(changes)
        for kernel in (*PLAIN, "handed_on"):
            after = built[kernel].split("bar.sync")[1]
            self.assertIn("ld.shared.f32", after, kernel)
            self.assertNotRegex(after, r"ld(\.global)?\.(f32|u8)", kernel)
        self.assertIn("if (model && model->lut)", source)

    def test_ldg_takes_the_entry_and_not_the_pointer(self):
        changes = [change(kernel, label, "ldg") for kernel, (label, _) in PLAIN.items()]
        _, built = self.project.build(changes)
        for kernel in PLAIN:
            self.assertEqual(built[kernel].count("ld.global.nc"), 1, kernel)
            self.assertIn("ld.global.nc.f32", built[kernel])

    def test_there_are_no_words_either_where_a_copy_could_be_wrong(self):
        cases = [
            ("in_helper", PLAIN["by_symbol"][0], "shared", "read outside in_helper"),
            ("in_rows", "the pointer at byte 32 behind argument 1", "shared", "one step"),
            ("may_be_null", LUT, "shared", "may be null"),
            ("steps_on", LUT, "shared", "is handed on"),
            ("repoints", LUT, "shared", "no edit"),
            ("sometimes<true>", LUT, "shared", "only some launches"),
            ("by_argument", LUT, "constant", "no edit"),
        ]
        placements = self.project.placements([change(*case[:3]) for case in cases])
        for (kernel, *_, cause), placed in zip(cases, placements):
            self.assertEqual(placed["kind"], "withheld", kernel)
            self.assertIn(cause, placed["cause"])


if __name__ == "__main__":
    unittest.main()
