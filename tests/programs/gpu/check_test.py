"""`readpath check` on the scenes of check_subject.cu. Skipped without a GPU."""

import json
from concurrent.futures import ThreadPoolExecutor

from try_test import why_no_gpu

from program import PROGRAM, ProgramTest

ORIGINAL = PROGRAM.parent / "check_original"
EDITED = PROGRAM.parent / "check_edited"
EXIT_CODES = {"recorded": 0, "same": 0, "fails": 1, "differs": 1, "slower": 1, "unproven": 2}
NOTHING = {"in_graphs": 0, "unfinished": 0, "managed": 0, "mapped": 0}


def at_once(work, scenes):
    """The times then mean nothing."""
    with ThreadPoolExecutor(len(scenes)) as pool:
        return dict(zip(scenes, pool.map(work, scenes)))


def shown_by(report):
    """The first copy that differs, and the kernel before it."""
    finding = next(one for one in report["findings"] if one["copy"])
    return finding["copy"]["number"], finding["kernel"]


class Check(ProgramTest):
    def setUp(self):
        if why_no_gpu():
            self.skipTest(why_no_gpu())
        super().setUp()

    def check(self, *arguments):
        done = self.readpath("check", "--json", *arguments, code=None)
        self.assertTrue(done.stdout, done.stderr)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, EXIT_CODES[report["verdict"]], report["notes"])
        return {**report, "said": done.stderr}

    def record(self, scene):
        return self.check("--out", f"{scene}.json", "--", ORIGINAL, scene)

    def edit(self, scene):
        """The baseline's report, and that of the edited program."""
        return self.record(scene), self.check(f"{scene}.json", "--", EDITED, scene)

    def test_what_leaves_the_gpu_is_seen_or_counted(self):
        runs = at_once(self.edit, ["copies", "managed", "mapped", "seeded", "threads", "killed"])
        for scene, count in [("copies", None), ("managed", 2)]:
            with self.subTest(scene):
                before, after = runs[scene]
                count = count or int(before["said"].split()[-2])
                self.assertEqual(before["failed_calls"], 0, before)
                self.assertEqual(before["output"]["unseen"], NOTHING)
                self.assertEqual(before["output"]["same"], count, before)
                self.assertEqual(after["output"]["copies"], count)
                self.assertEqual((after["verdict"], after["output"]["same"]), ("differs", 0))
        with self.subTest("mapped"):
            after = runs["mapped"][1]
            self.assertEqual(after["findings"][-1]["kind"], "nothing_seen")
            self.assertEqual(after["output"]["unseen"], {**NOTHING, "mapped": 1})
        with self.subTest("seeded"):
            after = runs["seeded"][1]
            self.assertEqual(after["output"]["varying"], 1)
            self.assertEqual(after["findings"][-1]["kind"], "nothing_seen")
        with self.subTest("threads"):
            self.assertEqual(runs["threads"][1]["output"]["same"], 4)
        with self.subTest("killed"):
            before, after = runs["killed"]
            self.assertEqual((before["program_exit"], before["output"]["copies"]), (137, 1))
            self.assertEqual(shown_by(after), (1, "staged"))

    def test_copies_in_graphs_are_compared(self):
        before, after = self.edit("graph_outputs")
        self.assertEqual((before["failed_calls"], before["output"]["unseen"]), (0, NOTHING), before)
        self.assertEqual((before["output"]["copies"], before["output"]["same"]), (5, 5))
        self.assertEqual((after["verdict"], after["output"]["same"]), ("differs", 2), after)
        self.assertEqual(shown_by(after), (3, None))

    def test_copies_in_a_graph_that_try_stepped_are_compared(self):
        flags = ["--out", "before.json", "--path", "ldg", "--counters", "off"]
        done = self.readpath("try", "--json", *flags, "--", ORIGINAL, "graph")
        self.assertIsNotNone(json.loads(done.stdout)["kernels"][0]["best"])
        output = self.check("before.json", "--", ORIGINAL, "graph")["output"]
        self.assertEqual((output["copies"], output["same"], output["unseen"]), (4, 4, NOTHING))

    def test_a_graph_whose_copies_cannot_be_read_proves_nothing(self):
        _, after = self.edit("graph_with_host")
        self.assertEqual((after["verdict"], after["output"]["same"]), ("unproven", 1), after)
        self.assertEqual(after["output"]["unseen"], {**NOTHING, "in_graphs": 1})

    def test_every_edit_that_breaks_the_output_is_caught(self):
        scenes = ["unfilled", "short_range", "float_sized", "two_streams"]
        runs = at_once(self.edit, [*scenes, "past_shared_limit", "graph"])
        for scene, (before, after) in runs.items():
            with self.subTest(scene):
                self.assertEqual(before["verdict"], "recorded", before)
                self.assertEqual(before["output"]["varying"], 0)
                verdicts = ["differs"] if scene in scenes else ["differs", "fails"]
                self.assertIn(after["verdict"], verdicts, after)
        self.assertEqual(shown_by(runs["unfilled"][1]), (1, "staged"))
        self.assertEqual(shown_by(runs["float_sized"][1]), (2, "typed<double>"))
        self.assertEqual(shown_by(runs["two_streams"][1])[1], "weighted")
        self.assertGreater(runs["two_streams"][1]["time"]["added_copies_ns"], 0)
        self.assertEqual(runs["graph"][0]["output"]["same"], 4)
        self.assertEqual(runs["graph"][1]["findings"][0]["kind"], "failed_call")

    def test_an_edit_that_slows_the_program_names_the_kernel(self):
        for scene, kernel in [("staging", "small_blocks"), ("two_wants", "hot")]:
            with self.subTest(scene):
                _, after = self.edit(scene)
                self.assertEqual(after["verdict"], "slower", after)
                self.assertEqual(after["findings"][0]["kernel"], kernel)
                self.assertEqual(after["output"]["same"], 1)

    def test_a_right_edit_passes_against_the_run_of_try(self):
        flags = ["--out", "before.json", "--path", "global", "--counters", "off"]
        self.readpath("try", *flags, "--", ORIGINAL, "right")
        after = self.check("before.json", "--", EDITED, "right")
        self.assertEqual((after["verdict"], after["runs"]), ("same", 1), after)
        self.assertEqual((after["output"]["copies"], after["output"]["same"]), (1, 1))
        (kernel,) = after["kernels"]
        self.assertEqual((kernel["name"], kernel["launches_before"]), ("look_up", 8))
        self.assertLess(kernel["after_ns"], kernel["before_ns"] / 2)
        unchanged = self.check("before.json", "--", ORIGINAL, "right")
        self.assertEqual(unchanged["verdict"], "same", unchanged)
