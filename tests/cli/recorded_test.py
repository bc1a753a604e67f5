"""The runs in results/ are all that a user without a GPU has, so they must serve every command."""

import json
import unittest

import made_up
from program import CHECKOUT, ProgramTest

RECORDED = [CHECKOUT / "results" / name for name in ("h100.json", "h200.json")]
CASE = "read/shared/random/element:u32/bytes:1024"


class Recorded(ProgramTest):
    def answer(self, *arguments, code=0):
        return json.loads(self.readpath(*arguments, "--json", code=code).stdout)

    def test_each_is_complete_verified_and_small(self):
        for file in RECORDED:
            run = json.loads(file.read_text())
            self.assertTrue(run["context"]["readpath"]["complete"], file)
            self.assertIn(file.stem.upper(), run["context"]["readpath"]["gpu"]["name"])
            outcomes = {(case["status"], case["verified"]) for case in run["cases"]}
            self.assertEqual(outcomes, {("ok", True), ("unsupported", False)}, file)
            self.assertLess(file.stat().st_size, 6_000_000, file)

    def test_each_decides_every_claim(self):
        for file in RECORDED:
            claims = self.answer("claims", file)["claims"]
            self.assertEqual(len(claims), 30)
            self.assertEqual([c["id"] for c in claims if c["verdict"] == "untested"], [], file)

    def test_each_calibrates_advice_for_small_and_large_tables(self):
        costs = ["--stream-bits", "4", "--reads-per-thread", "64", "--launches-per-update", "1"]
        for file in RECORDED:
            for size, paths in [("64", 9), ("16KiB", 7), ("100MiB", 3)]:
                table = ["--element", "u32", "--bytes", size, "--pattern", "zipf"]
                advice = self.answer("advise", *table, *costs, "--from", file)
                self.assertEqual(len(advice["ranking"]), paths, (file, size))

    def test_each_has_a_name_wherever_a_run_is_taken(self):
        table = ["--element", "u32", "--bytes", "64", "--pattern", "zipf"]
        (self.folder / "h200").mkdir()  # as `report h200 --out h200` leaves
        for name in ("h100", "h200"):
            advice = self.answer("advise", *table, "--from", name)
            self.assertIn(name.upper(), advice["gpu"])
            self.assertIn("not a measurement of this machine", advice["from"])
        module = CHECKOUT / "tests/fuzz/seeds/ptx/loop"
        self.assertIn("H200", self.answer("scan", module, "--from=h200")["predicted_from"]["gpu"])
        self.assertTrue(self.answer("show", "h200", "--case", CASE)["recorded"])
        self.assertIn("H200", self.answer("compare", "h100", "h200", "--case", CASE)["new"]["gpu"])

    def test_a_file_of_that_name_comes_first(self):
        self.save("h100", made_up.run_of([made_up.case(CASE, 2.0)]))
        self.assertEqual(self.answer("show", "h100")["gpu"], "Imaginary X1")

    def test_a_slowdown_planted_in_one_is_the_only_change(self):
        run = json.loads(RECORDED[0].read_text())
        (case,) = [case for case in run["cases"] if case["name"] == CASE]
        case["cycles"] = {bound: 1.1 * value for bound, value in case["cycles"].items()}
        changes = self.answer("compare", RECORDED[0], self.save("new.json", run), code=1)["cases"]
        self.assertEqual([c["name"] for c in changes if c["verdict"] == "slower"], [CASE])


if __name__ == "__main__":
    unittest.main()
