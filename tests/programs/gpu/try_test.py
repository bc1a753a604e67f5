"""`readpath try` on the scenes of subject.cu. Skipped without a GPU."""

import functools
import json
import os
import shutil
import signal
import subprocess
import time
import unittest

from program import PROGRAM, ProgramTest

SUBJECT = PROGRAM.parent / "try_subject"
PLANTED = PROGRAM.parent / "planted_readpath"
LDG = ("--path", "ldg")


@functools.cache
def why_no_gpu():
    done = subprocess.run(
        [PROGRAM, "try", "--", "true"], capture_output=True, text=True, check=False
    )
    return done.stderr.strip() if "no GPU" in done.stderr else None


def statuses(kernel):
    return {"+".join(v["moves"].values()): v["status"] for v in kernel["variants"]}


class TryTest(ProgramTest):
    subject = SUBJECT

    def setUp(self):
        if why_no_gpu():
            self.skipTest(why_no_gpu())
        super().setUp()

    def tried(self, *arguments, **options):
        """The kernels by name."""
        done = self.readpath("try", "--json", *arguments, **options)
        self.report, self.said = json.loads(done.stdout), done.stderr
        return {kernel["name"]: kernel for kernel in self.report["kernels"]}

    def applied_and_checked(self, *command, build=lambda: None, **options):
        tool = ["git", "apply"] if shutil.which("git") else ["patch", "-sp1", "-i"]
        subprocess.run([*tool, "a.diff"], cwd=self.folder, check=True)
        build()
        return self.checked_as_same(*command, **options)

    def checked_as_same(self, *command, **options):
        """What `check` says of the program, against before.json."""
        done = self.readpath("check", "--json", "before.json", "--", *command, **options)
        checked = json.loads(done.stdout)
        self.assertEqual(checked["verdict"], "same")
        return checked

    def played(self, scenes, *flags, **options):
        return self.tried(*flags, "--", self.subject, *scenes.split(), **options)


class Advice(TryTest):
    def test_every_kind_of_table_moves_with_the_same_output(self):
        kernels = self.played("kinds")
        self.assertEqual(len(kernels), 9)
        for name, kernel in kernels.items():
            with self.subTest(name):
                self.assertGreaterEqual(list(statuses(kernel).values()).count("ok"), 7)
                self.assertIsNotNone(kernel["best"], kernel["reason"])
        self.assertAlmostEqual(sum(kernel["time_share"] for kernel in kernels.values()), 1)
        self.assertEqual(set(kernels["both"]["best"]["moves"]), {"words", "other_words"})
        (load,) = kernels["four_addresses"]["tables"][0]["loads"]
        self.assertEqual(load["reads"], 2**18 // 64)
        self.assertAlmostEqual(load["distinct_addresses"], 4)
        behind = kernels["in_2d"]["tables"][-1]
        self.assertEqual((behind["name"], behind["streamed"]), ("*(in_2d_param_0+0)", True))
        table, stream = kernels["by_pointer"]["tables"]
        self.assertEqual(
            (table["bytes"], table["streamed"], stream["streamed"]), (1036, False, True)
        )

    def test_a_kept_capture_feeds_the_other_commands(self):
        kernel = self.played("refill", "--keep", "kept", "--out", "run.json")["lookup"]
        self.assertEqual((kernel["launch"], kernel["launches"]), (2, 2))
        self.assertIn("__device__", kernel["best"]["edit"])
        trace = next(table["trace"] for table in kernel["tables"] if table["name"] == "words")
        self.readpath("advise", "--element", "u32", "--entries", "256", "--trace", trace["file"])
        again = self.tried("--replay", "kept", "--out", "again.json", "--counters", "off")
        self.assertEqual(statuses(again["lookup"]), statuses(kernel))
        self.assertIn("lookup: move words", self.readpath("show", "again.json").stdout)
        self.readpath("compare", "run.json", "again.json")
        saved = json.loads((self.folder / "run.json").read_text())["context"]["readpath"]
        edits = {one["name"]: one["edit"] for one in saved["tried"]["kernels"]}
        self.assertEqual(edits["lookup"], kernel["best"]["edit"])


class Proof(TryTest):
    def test_a_planted_fault_costs_its_variant_and_no_other(self):
        plant = {"PLANT": "silent unfilled crash hang newer"}
        kernel = self.played("steady", program=PLANTED, env=plant, code=1)["lookup"]
        reasons = {"".join(v["moves"].values()): v["reason"] for v in kernel["variants"]}
        self.assertIn("differs", reasons["ldg"])  # it writes nothing, over the right bytes
        self.assertIn("differs", reasons["texture"])
        self.assertIn("crashed", reasons["global"])
        self.assertIn("did not end", reasons["constant_indexed"])
        self.assertEqual(list(statuses(kernel).values()).count("failed"), 4)
        self.assertEqual(statuses(kernel)["shared"], "ok")
        self.assertIn("shared", (kernel["best"]["faster"] or kernel["best"])["moves"]["words"])

    def test_what_cannot_be_proven_is_not_advised(self):
        kernels = self.played("doubts", *LDG)
        self.assertEqual(statuses(kernels["float_sums"])["ldg"], "ok")
        self.assertLess(0, kernels["float_sums"]["tolerance"])
        self.assertLess(kernels["float_sums"]["tolerance"], 0.01)
        self.assertEqual(kernels["appends"]["best"]["moves"], {})
        self.assertIn("run to run", " ".join(kernels["appends"]["warnings"]))
        reasons = {
            "finds_nothing": "changes no byte",
            "copies": "streamed",
            "aliased": "also writes",
        }
        for name, reason in reasons.items():
            self.assertIsNone(kernels[name]["best"])
            self.assertIn(reason, kernels[name]["reason"])


class WholeRun(TryTest):
    def test_every_shape_that_holds_time_is_replayed(self):
        kernel = self.played("shapes", *LDG)["lookup"]
        groups = [(one["block"][0], one["count"]) for one in kernel["replayed"]]
        self.assertEqual(groups, [(64, 20), (1024, 2)])

    def test_a_symbol_and_its_address_are_one_memory_or_there_is_no_verdict(self):
        kernels = self.played("alias", *LDG)
        self.assertEqual(statuses(kernels["by_two_names"])["ldg"], "ok")
        reasons = {table["name"]: table["reason"] for table in kernels["by_two_names"]["tables"]}
        self.assertIn("also writes", reasons["in_symbol"])
        self.assertIn("other bytes", kernels["by_hidden_name"]["reason"])

    def test_a_pointer_is_held_against_every_launch(self):
        self.played("pointers", "--keep", "kept", "--path", "shared")
        for fact, cause in (
            ("table:entries=260", "ends after 259"),
            ("table=one-stream", "same time"),
        ):
            done = self.readpath("try", "--replay", "kept", "--assume", fact, code=2)
            self.assertIn(cause, done.stderr)


class Programs(TryTest):
    def test_it_replays_or_refuses_by_name_and_the_output_stays(self):
        scenes = "textures memory graph cooperative driver"
        kernels = self.played(scenes, *LDG)
        self.assertEqual(self.said, subprocess.check_output([SUBJECT, *scenes.split()], text=True))
        for name in ("textured", "lookup", "in_place", "cooperates", "from_text", "both"):
            self.assertEqual(statuses(kernels[name])["ldg"], "ok")
        self.assertIn("managed", " ".join(kernels["lookup"]["warnings"]))
        self.assertIn("mapped host memory", kernels["either"]["reason"])

    def test_the_program_gets_its_arguments_as_they_are(self):
        words = ["[a,b]", "", "--", "--json", "run", "x y"]
        self.tried("--", "printf", "<%s>", *words)
        self.assertEqual(self.said, "".join(f"<{word}>" for word in words))

    def test_threads_and_child_processes(self):
        script = ("sh", "-c", '"$0" threads & "$0" threads; wait', SUBJECT)
        kernel = self.tried(*LDG, "--", *script)["in_place"]
        self.assertEqual(self.said, 2 * subprocess.check_output([SUBJECT, "threads"], text=True))
        self.assertEqual((kernel["launches"], statuses(kernel)["ldg"]), (400, "ok"))


class Faults(TryTest):
    def test_a_program_that_fails(self):
        self.assertIn("lookup", self.played("lookup fail", *LDG, code=1))
        self.assertEqual(self.report["program_exit"], 7)
        self.assertIn("launched no kernel", self.readpath("try", "--", "true").stdout)
        self.readpath("try", "--", "./absent", code=2)

    def test_a_capture_past_the_cap(self):
        kernel = self.played("lookup", "--max-bytes", "1MiB", code=3)["lookup"]
        self.assertIn("--max-bytes to at least 3MiB", kernel["reason"])

    def test_a_capture_past_the_disk(self):
        script = ("sh", "-c", 'ulimit -f 1000; exec "$0" lookup', SUBJECT)
        self.assertIn("ulimit -f", self.tried("--", *script, code=3)["lookup"]["reason"])

    def test_a_missing_unpacker_is_named(self):
        kernels = self.played("lookup", env={"READPATH_CUOBJDUMP": "absent"}, code=3)
        self.assertIn("cuobjdump", kernels["lookup"]["reason"])

    def test_a_kernel_that_waits_for_another(self):
        self.assertIn("did not end in time", self.played("waiting", code=3)["waits"]["reason"])
        self.assertEqual(self.said, subprocess.check_output([SUBJECT, "waiting"], text=True))

    def test_an_interrupt_stops_the_program_and_what_it_ran_is_judged(self):
        command = [PROGRAM, "try", "--json", *LDG, "--", SUBJECT, "lookup", "sleep"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = {**os.environ, "TMPDIR": str(self.folder)}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            self.assertEqual(process.stderr.readline(), b"asleep\n")
            time.sleep(0.5)  # it is killed, so its times must have been told by then
            process.send_signal(signal.SIGINT)
            (kernel,) = json.loads(process.communicate(timeout=30)[0])["kernels"]
        self.assertEqual((process.returncode, kernel["launches"]), (0, 4))
        self.assertIsNotNone(kernel["best"])
        self.assertEqual(list(self.folder.iterdir()), [])


@unittest.skipUnless(shutil.which("compute-sanitizer"), "needs compute-sanitizer")
class Sanitizer(TryTest):
    def test_the_rewritten_kernels_are_clean(self):
        self.played("kinds", "--keep", "kept", *LDG, "--kernel", "in_2d|init|by_|either|dynamic")
        # The replay asks the driver for symbols that a kernel may lack.
        tool = ("--report-api-errors", "no", "--target-processes", "all", "--log-file", "%p.log")
        done = self.readpath(
            *tool,
            PROGRAM,
            "try",
            "--replay",
            "kept",
            "--json",
            program="compute-sanitizer",
            code=None,
        )
        logs = "".join(log.read_text() for log in self.folder.glob("*.log"))
        if "not supported" in logs:
            self.skipTest("compute-sanitizer does not support this GPU")
        self.assertEqual(done.returncode, 3)  # times under a profiler give no verdict
        logs = logs.replace("========= Target application returned an error\n", "")
        self.assertRegex(logs, r"\A(=+ (COMPUTE-SANITIZER|ERROR SUMMARY: 0 errors)\n)+\Z")
        for kernel in json.loads(done.stdout)["kernels"]:
            self.assertIn(
                "profiled", kernel["variants"][-1]["flags"] + kernel["variants"][1]["flags"]
            )
