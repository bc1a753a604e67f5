"""`readpath try` on the scenes of graph_subject.cu. Skipped without a GPU."""

import subprocess

from try_test import TryTest

from program import PROGRAM

SUBJECT = PROGRAM.parent / "graph_subject"


class Graphs(TryTest):
    def look_up(self, scene, code=0):
        options = ("--path=global", "--kernel=look_up", "--out=before.json", "--counters=off")
        kernel = self.tried(*options, "--", SUBJECT, scene, code=code)["look_up"]
        self.assertEqual(self.said, subprocess.check_output([SUBJECT, scene], text=True))
        self.assertEqual(kernel["launches"], 6)
        return kernel

    def test_a_graph_is_stepped_and_the_output_stays(self):
        for scene in ("destroyed", "updated", "set"):
            with self.subTest(scene):
                kernel = self.look_up(scene)
                self.assertIsNotNone(kernel["best"], kernel["reason"])
                self.assertEqual(kernel["best"]["moves"], {"table": "global"})
                self.assertEqual(sum(one["count"] for one in kernel["replayed"]), 6)
                self.readpath("check", "before.json", "--", SUBJECT, scene)

    def test_a_graph_that_is_not_safe_to_step_is_refused_by_name(self):
        causes = {"disabled": "SetEnabled", "branches": "beside", "allocating": "allocates"}
        for scene, cause in causes.items():
            with self.subTest(scene):
                self.assertIn(cause, self.look_up(scene, code=3)["reason"])
