import json
import unittest

from made_up import case, full_run, run_of
from program import ProgramTest

PLANTED = "read/ldg/uniform/element:u32/bytes:1024"


class Compare(ProgramTest):
    def compare(self, old, new, *options, code=0):
        files = self.save("old.json", old), self.save("new.json", new)
        return self.readpath("compare", *files, *options, code=code)

    def test_two_runs_that_differ_by_noise_pass(self):
        outcome = json.loads(self.compare(full_run(1), full_run(2), "--json").stdout)
        self.assertTrue(outcome["passed"])
        self.assertEqual(outcome["counts"]["unchanged"], len(outcome["cases"]))
        self.assertEqual(outcome["agreement"]["share"], 1)

    def test_a_planted_slowdown_is_found_unless_excused(self):
        old, new = full_run(1), full_run(2)
        planted = next(made for made in new["cases"] if made["name"] == PLANTED)
        planted["cycles"] = {key: value * 1.1 for key, value in planted["cycles"].items()}
        text = self.compare(old, new, code=1).stdout
        self.assertRegex(text, rf"slower: 1 case\n.*\n +{PLANTED} .* cycles +\+(9|10)\.\d%")
        self.compare(old, new, "--threshold", "15%")
        self.compare(old, new, "--path", "shared")
        self.assertIn("faster: 1 case", self.compare(new, old).stdout)

    def test_lost_cases_need_permission(self):
        both = [case("mine/ldg/x", 1), case("mine/shared/x", 1)]
        self.assertIn("missing", self.compare(run_of(both), run_of(both[:1]), code=1).stdout)
        self.compare(run_of(both), run_of(both[:1]), "--allow-missing")

    def test_another_machine_is_pointed_out(self):
        cases = [case("mine/ldg/x", 1)]
        text = self.compare(run_of(cases), run_of(cases, gpu="Y", driver="9", toolkit="8")).stdout
        for what in ("GPU", "driver", "toolkit"):
            self.assertIn(f"The {what} differs", text)

    def test_bad_input_is_exit_2_with_the_cause(self):
        one, other = run_of([case("mine/ldg/x", 1)]), run_of([case("mine/ldg/y", 1)])
        self.assertIn("share no case", self.compare(one, other, code=2).stderr)
        for threshold in ("-1", "nan", "some", ""):
            done = self.compare(one, one, "--threshold", threshold, code=2)
            self.assertIn("--threshold", done.stderr)
        self.assertIn("gone.json", self.readpath("compare", "old.json", "gone.json", code=2).stderr)


if __name__ == "__main__":
    unittest.main()
