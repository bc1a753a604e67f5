"""`readpath check` from end to end, on a scripted program that needs no GPU."""

import json
import os
import signal
import subprocess
import sys
import unittest
from unittest import mock

from program import CHECKOUT, PROGRAM, ProgramTest

SCRIPTED = PROGRAM.parent / "scripted_check"
PLAIN = "kernel=_Z4blurPf copy=secret-pixels copy=sum"


def playing(script):
    return ["--", SCRIPTED, "play", *script.split()]


class Check(ProgramTest):
    def check(self, *arguments, code=0):
        done = self.readpath("check", *arguments, code=code, program=SCRIPTED)
        return " ".join((done.stdout + done.stderr).split())

    def test_a_baseline_passes_the_same_program_and_no_other(self):
        self.assertIn("agree in 2 of 2 copies", self.check("--out", "a.json", *playing(PLAIN)))
        self.assertIn("The output is the same", self.check("a.json", *playing(PLAIN)))
        said = self.check("a.json", *playing(PLAIN.replace("sum", "sun")), code=1)
        self.assertIn("first in copy 2 (3 B, after `blur`)", said)
        self.assertIn("status 7", self.check("a.json", *playing(PLAIN + " exit=7"), code=1))
        said = self.check("a.json", *playing(PLAIN + " kernel=added" * 3), code=1)
        self.assertIn("slower, most of all in `added`", said)

        saved = (self.folder / "a.json").read_text()
        for private in ["secret", str(SCRIPTED.parent), str(self.folder)]:
            self.assertNotIn(private, saved)
        self.assertIn("Two runs of scripted_check", self.readpath("show", "a.json").stdout)
        self.assertIn("would be lost", self.check("a.json", "--out=a.json", *playing(""), code=2))

        damaged = json.loads(saved)
        damaged["context"]["readpath"]["witness"]["runs"][0]["piles"][0]["listed"] = []
        self.assertIn("damaged", self.check(self.save("b.json", damaged), *playing(PLAIN), code=2))

    def test_output_that_was_not_seen_passes_only_on_the_users_word(self):
        script = PLAIN + " mapped"
        self.check("--out=a.json", *playing(script))
        self.assertIn("add --ignore-unseen", self.check("a.json", *playing(script), code=2))
        said = self.check("a.json", "--ignore-unseen", *playing(script))
        self.assertIn("What could be compared is the same", said)
        self.assertIn("Not seen: 1 mapped allocation", said)
        self.check("a.json", "--ignore-unseen", *playing(script.replace("sum", "sun")), code=1)

    def test_a_seed_from_the_clock_proves_nothing_and_python_gets_that_verdict(self):
        self.assertIn("from itself", self.check("--out=a.json", *playing("kernel=k clock"), code=2))
        with (
            mock.patch.object(sys, "path", [str(CHECKOUT / "python"), *sys.path]),
            mock.patch.dict(os.environ, READPATH_PROGRAM=str(SCRIPTED)),
        ):
            import readpath

            report = readpath.check(self.folder / "a.json", playing("kernel=k clock")[1:])
            self.assertRaises(readpath.InputError, readpath.check, "absent.json", "true")
        self.assertEqual((report["verdict"], report["output"]["varying"]), ("unproven", 1))
        self.assertEqual(set(report), set(readpath.records.Check.__annotations__))

    def test_a_million_copies_make_a_small_file_and_each_counts(self):
        script = "kernel=k many=1000000"
        self.check("--out", "a.json", *playing(script + " copy=123456"))
        self.assertLess((self.folder / "a.json").stat().st_size, 1 << 20)
        self.assertIn("differs", self.check("a.json", *playing(script + " copy=123457"), code=1))

    def test_both_runs_read_the_file_that_is_standard_input(self):
        (self.folder / "input").write_text("first\nsecond\n")
        words = [SCRIPTED, "check", "--json", "--out=a.json", *playing("kernel=k input")]
        with open(self.folder / "input") as given:
            printed = subprocess.check_output(words, stdin=given, cwd=self.folder)
        self.assertEqual(json.loads(printed)["output"]["same"], 1)

    def test_input_from_a_pipe_is_not_taken_for_output_that_varies(self):
        def piped(text, option):
            reader, writer = os.pipe()
            os.write(writer, text)
            os.close(writer)
            words = [SCRIPTED, "check", "--json", option, *playing(PLAIN + " input")]
            with open(reader) as given:
                done = subprocess.run(
                    words, stdin=given, cwd=self.folder, capture_output=True, text=True, check=False
                )
            return json.loads(done.stdout)["verdict"], "not run again" in done.stderr

        self.assertEqual(piped(b"first\n", "--out=a.json"), ("recorded", True))
        self.assertEqual(piped(b"first\n", "a.json"), ("same", False))
        self.assertEqual(piped(b"other\n", "a.json"), ("unproven", True))
        self.assertEqual(piped(b"", "--out=b.json"), ("recorded", False))

    def test_a_stopped_program_keeps_what_was_seen(self):
        words = [SCRIPTED, "check", "--out=a.json", *playing(PLAIN + " wait")]
        with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE, text=True) as process:
            self.assertEqual(process.stdout.readline(), "waiting\n")
            process.send_signal(signal.SIGINT)
            self.assertIn("one run, with 2 copies", process.stdout.read())
        self.assertEqual(process.returncode, 0)
        said = self.check("a.json", "--seconds=1", *playing(PLAIN + " copy=later wait"))
        self.assertIn("as a run was stopped: 1 copy", said)

    def test_bad_usage_names_its_cause(self):
        old = CHECKOUT / "results/h100.json"
        self.assertIn("holds no digests", self.check(old, *playing(PLAIN), code=2))
        self.assertIn("name a baseline", self.check(*playing(PLAIN), code=2))
        self.assertIn("name a program", self.check(old, "./app", code=2))
        self.assertIn("not expected", self.check(old, old, *playing(PLAIN), code=2))
        self.assertIn("cannot run", self.check("--out=a.json", "--", "./absent", code=2))


if __name__ == "__main__":
    unittest.main()
