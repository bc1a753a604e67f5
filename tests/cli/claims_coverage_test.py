"""The rules name their cases, so they and the suites must not drift apart."""

import json
import subprocess
import unittest

from made_up import case, run_of
from program import PROGRAM, ProgramTest


class Coverage(ProgramTest):
    def test_the_default_run_has_every_case_that_a_rule_needs(self):
        listed = subprocess.run([PROGRAM, "list"], capture_output=True, text=True, check=False)
        if "built without a CUDA toolkit" in listed.stderr:
            self.skipTest("this build has no suites")
        counted = {"passes": {"measured": 1}, "details": {"control_cycles": 1, "loads_per_read": 1}}
        run = run_of([case(name, 1, **counted) for name in listed.stdout.split()])
        claims = json.loads(self.readpath("claims", self.save("a.json", run), "--json").stdout)
        for claim in claims["claims"]:
            if claim["verdict"] == "untested":
                self.assertNotIn("Case ", claim["evidence"])


if __name__ == "__main__":
    unittest.main()
