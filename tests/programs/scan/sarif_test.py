"""`readpath scan --sarif`."""

import json
import unittest
from urllib.parse import unquote

from scanning import BY_LANE, EVERY_KIND, LOAD, LOCAL, Scanning, module

LOOK_UP = BY_LANE + LOAD


def place_of(result):
    return result["locations"][0]["physicalLocation"]


class Sarif(Scanning):
    def run_of(self, text, *options, code=0):
        self.scan(text, "--sarif", "out/scan.sarif", *options, code=code)
        (run,) = json.loads((self.folder / "out/scan.sarif").read_text())["runs"]
        return run

    def test_a_finding_has_its_rule_its_place_and_its_cure(self):
        run = self.run_of(module(k=LOOK_UP))
        (result,) = run["results"]
        self.assertEqual((result["ruleId"], result["level"]), ("per-lane-constant", "warning"))
        self.assertIn(result["ruleId"], [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        self.assertEqual(
            place_of(result),
            {"artifactLocation": {"uri": "file:///src/a.cu"}, "region": {"startLine": 7}},
        )
        self.assertRegex(result["message"]["text"], r"^k: T \(1 KiB\): .* cycles.* Cure: .*__ldg")
        self.assertNotIn("baselineState", result)

    def test_a_clean_program_has_an_empty_list(self):
        self.assertEqual(self.run_of(module(k=""))["results"], [])

    def test_without_a_line_the_place_is_the_scanned_file(self):
        (result,) = self.run_of(module(k=LOCAL))["results"]
        self.assertEqual(
            place_of(result), {"artifactLocation": {"uri": "a.ptx", "uriBaseId": "SRCROOT"}}
        )

    def test_a_file_under_the_current_folder_is_relative_and_escaped(self):
        name = "c: d/50%#?é[1].cu"
        here = self.folder.resolve()
        for spelled in (name, f"{here}/{name}", f"{here}/build/../{name}"):
            run = self.run_of(module(k=LOOK_UP).replace("/src/a.cu", spelled))
            artifact = place_of(run["results"][0])["artifactLocation"]
            self.assertEqual(artifact["uri"], "c%3A%20d/50%25%23%3F%C3%A9%5B1%5D.cu")
            root = run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"]
            self.assertEqual(unquote(root), f"file://{here}/")

    def test_names_do_not_become_links_or_placeholders(self):
        (result,) = self.run_of(module(_Z1kIA4_iZ1fvEUlvE_Evv=LOOK_UP))["results"]
        self.assertIn(r"k<int \[4\], f()::{{lambda()#1}}>: T", result["message"]["text"])

    def test_a_baseline_marks_each_result(self):
        (self.folder / "old.json").write_text(self.scan(module(old=LOOK_UP), "--json").stdout)
        run = self.run_of(module(old=LOOK_UP, more=LOOK_UP), "--baseline=old.json", code=1)
        self.assertEqual([each["baselineState"] for each in run["results"]], ["unchanged", "new"])

    def test_fingerprints_differ_and_outlast_a_move(self):
        def fingerprints(text):
            return [r["partialFingerprints"]["readpath/v1"] for r in self.run_of(text)["results"]]

        text = module(k=LOOK_UP + LOAD.replace("7", "9"))
        self.assertEqual(len(set(fingerprints(text))), 2)
        moved = text.replace("a.cu", "b.cu").replace(".loc 1 ", ".loc 1 1")
        self.assertEqual(fingerprints(moved), fingerprints(text))

    def test_a_bad_file_among_others_is_a_failed_run(self):
        (invocation,) = self.run_of(EVERY_KIND, "gone.o", code=2)["invocations"]
        self.assertFalse(invocation["executionSuccessful"])
        self.assertIn("gone.o", invocation["toolExecutionNotifications"][0]["message"]["text"])

    def test_a_bad_destination_is_refused_first(self):
        for file, cause in (("./a.ptx", "would replace"), ("/dev/stdout", "mix"), ("runs", "runs")):
            done = self.scan(EVERY_KIND, "--sarif", file, code=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")
            self.assertEqual((self.folder / "a.ptx").read_text(), EVERY_KIND)


if __name__ == "__main__":
    unittest.main()
