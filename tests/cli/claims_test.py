import json
import unittest

from made_up import case, full_run, run_of
from program import ProgramTest


class Claims(ProgramTest):
    def claims(self, file):
        return json.loads(self.readpath("claims", file, "--json").stdout)["claims"]

    def test_json_gives_every_statement_a_verdict_with_its_cases(self):
        claims = {claim["id"]: claim for claim in self.claims(self.save("a.json", full_run()))}
        self.assertEqual(len(claims), 30)
        tested = claims["ldg-beats-constant"]
        self.assertEqual(tested["verdict"], "holds")
        self.assertIn("read/ldg/random/element:u32/bytes:1024", tested["cases"])
        self.assertEqual(list(tested["figures"]), tested["cases"])
        self.assertEqual(claims["oversize-is-free"]["verdict"], "untested")
        self.assertIn("readpath run --suite advice", claims["oversize-is-free"]["evidence"])

    def test_text_names_the_gpu_and_keeps_a_file_s_text_inert(self):
        probe = {"id": "restrict", "toolkit": "\x1b[2J", "detail": "\x1b[2J"}
        probe.update(control_passed=True, passed=True)
        run = run_of([case("mine/ldg/x", 1)], gpu="Imaginary X2", probes=[probe])
        text = self.readpath("claims", self.save("a.json", run)).stdout
        self.assertIn("Imaginary X2", text)
        self.assertIn("1 holds and 29 are untested", text)
        self.assertNotIn("\x1b", text)

    def test_a_missing_file_is_bad_input(self):
        self.assertIn("nowhere.json", self.readpath("claims", "nowhere.json", code=2).stderr)


if __name__ == "__main__":
    unittest.main()
