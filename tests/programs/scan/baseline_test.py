"""`readpath scan --baseline`, the gate for CI."""

import json
import re
import shutil
import unittest

from scanning import AT_COUNTER, BY_LANE, EVERY_KIND, LOAD, LOCAL, POINTER, Scanning, module

from program import CHECKOUT

LOOK_UP = BY_LANE + LOAD
SECOND_ARRAY = LOCAL.replace("L[", "M[").replace(", L;", ", M;").replace("%rd1", "%rd0")


def with_table(name, text):
    return re.sub(r"\bT\b", name, text)


class Gate(Scanning):
    def keep(self, text):
        (self.folder / "old.json").write_text(self.scan(text, "--json").stdout)

    def new_in(self, text):
        """The kernels with a new finding, which the exit code must agree with."""
        done = self.scan(text, "--json", "--baseline", "old.json", code=None)
        new = [each["kernel"] for each in json.loads(done.stdout)["findings"] if each["new"]]
        self.assertEqual(done.returncode, 1 if new else 0)
        return new

    def test_only_a_new_finding_fails_and_is_printed(self):
        self.keep(module(known=LOOK_UP, clean=""))
        said = self.scan(module(known=LOOK_UP, clean=""), "--baseline", "old.json").stdout
        self.assertTrue(said.startswith("No new finding since old.json, besides 1 known one."))
        said = self.scan(
            module(known=LOOK_UP, clean=LOCAL), "--baseline", "old.json", code=1
        ).stdout
        self.assertTrue(said.startswith("1 new finding since old.json, besides 1 known one."))
        self.assertIn(": clean: a local array", said)
        self.assertNotIn(": known: ", said)

    def test_a_cured_finding_and_a_minor_one_pass(self):
        self.keep(EVERY_KIND)
        self.assertEqual(self.new_in(module(counts="", other=POINTER)), [])

    def test_without_a_baseline_nothing_is_new_or_old(self):
        self.assertEqual({each["new"] for each in self.findings(EVERY_KIND)}, {None})

    def test_moved_and_split_lines_and_renamed_files_do_not_count(self):
        self.keep(module(k=LOOK_UP, copies=LOCAL))
        moved = module(copies=LOCAL.replace("L[", "M[").replace(", L;", ", M;"), k=LOOK_UP + LOAD)
        moved = moved.replace(".loc 1 7", ".loc 1 70", 1).replace("/src/a.cu", "/other/b.cu")
        self.assertEqual(self.new_in(moved), [])
        (self.folder / "b.ptx").write_text(moved)
        self.readpath("scan", "b.ptx", "--baseline", "old.json")

    def test_the_file_name_in_a_private_name_does_not_count(self):
        def built_from(file):
            unit = f"_GLOBAL__N__{file}"
            text = module(**{f"_ZN{len(unit)}{unit}1kEv": LOOK_UP})
            return with_table(f"_ZN{10 + len(file)}_INTERNAL_{file}3lutE", text)

        self.keep(built_from("1f2e_4_a_cu_9d"))
        self.assertEqual(self.new_in(built_from("77aa_7_next_cu_01")), [])

    def test_a_changed_signature_does_not_count(self):
        self.keep(with_table("_ZZ1kPiE3lut", module(_Z1kPi=LOOK_UP)))
        self.assertEqual(self.new_in(with_table("_ZZ1kPifE3lut", module(_Z1kPif=LOOK_UP))), [])

    def test_another_table_kind_overload_or_array_is_new(self):
        self.keep(module(_Z1kPi=LOOK_UP, copies=LOCAL))
        for text, new in (
            (with_table("U", module(_Z1kPi=LOOK_UP)), "_Z1kPi"),
            (module(_Z1kPi=AT_COUNTER), "_Z1kPi"),
            (module(_Z1kPf=LOOK_UP, _Z1kPi=LOOK_UP), "_Z1kPf"),
            (module(copies=LOCAL + SECOND_ARRAY.replace("%rd2", "%rd4")), "copies"),
        ):
            self.assertEqual(self.new_in(text), [new])

    def test_what_0_2_0_saved_is_a_baseline(self):
        shutil.copy(CHECKOUT / "tests/released/fixtures/scanned.json", self.folder / "old.json")
        self.assertEqual(self.new_in(EVERY_KIND), [])
        self.assertEqual(self.new_in(module(counts=AT_COUNTER, idle=LOOK_UP)), ["idle"])

    def test_a_baseline_saved_on_windows_reads_the_same(self):
        saved = self.scan(module(known=LOOK_UP), "--json").stdout.replace("\n", "\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            (self.folder / "old.json").write_bytes(saved.encode(encoding))
            self.assertEqual(self.new_in(module(known=LOOK_UP, more=LOOK_UP)), ["more"])

    def test_a_bad_baseline_gets_its_cause(self):
        saved = self.scan(EVERY_KIND, "--json").stdout
        start = '{"predicted_from": {}, "findings": '
        for text, cause in (
            ("", "it is empty"),
            (saved[:-40], "it is truncated"),
            (self.scan(EVERY_KIND).stdout, "it is not valid JSON"),
            ("[]", "it is not a baseline"),
            ('{"verdict": "same", "findings": []}', "it is not a baseline"),
            (start + "3}", "findings must be an array"),
            (start + "null}", "findings is missing"),
            (start + '[{"kind": "x", "tables": ["T"]}]}', "findings[0].kernel is missing"),
            (
                start + '[{"kind": "x", "kernel": "k", "tables": []}]}',
                "findings[0].tables is empty",
            ),
        ):
            (self.folder / "old.json").write_text(text, encoding="utf-8")
            done = self.scan(EVERY_KIND, "--baseline", "old.json", code=2)
            self.assertIn(f"old.json: {cause}", done.stderr)
            self.assertEqual(done.stdout, "")
        for file, cause in (("gone.json", "gone.json"), ("runs", "folder")):
            self.assertIn(cause, self.scan(EVERY_KIND, "--baseline", file, code=2).stderr)

    def test_what_was_not_scanned_does_not_pass(self):
        self.keep(EVERY_KIND)
        self.scan(EVERY_KIND, "gone.o", "--baseline", "old.json", code=2)
        no_ptx = "Fatbin elf code:\narch = sm_90\n Function k:\n  REG:8 STACK:0 CONSTANT[0]:536\n"
        self.assertIn("no kernel has PTX", self.scan(no_ptx, "--baseline=old.json", code=2).stderr)


if __name__ == "__main__":
    unittest.main()
