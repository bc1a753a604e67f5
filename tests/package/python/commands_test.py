"""The package's records are the program's JSON, and its errors the program's messages."""

import json
import os
import shutil
import signal
import sys
import unittest
from pathlib import Path
from unittest import mock

from package import CASE, CHECKOUT, PackageTest

import made_up
import readpath
from readpath import records


def save(name, cycles):
    Path(name).write_text(json.dumps(made_up.run_of([made_up.case(CASE, cycles)])))
    return name


class Commands(PackageTest):
    def use_program(self, source):
        program = self.folder / "readpath"
        program.write_text(f"#!{sys.executable}\nimport os, signal, sys, time\n{source}")
        program.chmod(0o755)
        return mock.patch.dict(os.environ, READPATH_PROGRAM=str(program))

    def test_load_gives_each_case_as_the_file_has_it(self):
        run = self.typed(readpath.load("h100", suite=["latency", "update"]), records.Run)
        saved = json.loads((CHECKOUT / "results/h100.json").read_text())["cases"]
        saved = {case["name"]: case for case in saved if case["suite"] in ("latency", "update")}
        self.assertEqual({case["name"] for case in run["cases"]}, saved.keys())
        for case in run["cases"]:
            for key in ("suite", "path", "pattern", "params", "cycles", "counters", "kernel"):
                self.assertEqual(case[key], saved[case["name"]].get(key), key)

    def test_a_regression_is_an_answer(self):
        old = readpath.load(save("-old run.json", 2.0))
        new = self.folder / save("new.json", 2.2)
        os.chdir("/")
        comparison = self.typed(readpath.compare(old, new), records.Comparison)
        self.assertEqual((comparison["passed"], comparison["counts"]["slower"]), (False, 1))
        self.assertTrue(readpath.compare(old, new, threshold=20)["passed"])

    def test_a_flag_can_be_given_either_way(self):
        Path("other.json").write_text(json.dumps(made_up.run_of([made_up.case(CASE, 2)], "Y2")))
        for strict in (True, False, None):
            passed = readpath.compare(save("old.json", 2), "other.json", strict=strict)["passed"]
            self.assertEqual(passed, not strict)

    def test_scan(self):
        shutil.copy(CHECKOUT / "tests/fuzz/seeds/ptx/loop", "loop.ptx")
        found = self.typed(readpath.scan("loop.ptx", kernel="", emit=Path("moves")), records.Scan)
        self.assertIn("constant", [table["space"] for table in found["kernels"][0]["tables"]])
        self.assertTrue(list(Path("moves").glob("*.ptx")))

    def test_a_new_finding_is_an_answer(self):
        look_up = (CHECKOUT / "tests/programs/ptx/rewrites/before.ptx").read_text()
        Path("old.ptx").write_text(look_up)
        Path("old.json").write_text(json.dumps(readpath.scan("old.ptx")))
        Path("new.ptx").write_text(look_up.replace(".entry ", ".entry other_"))
        for file, new in (("old.ptx", False), ("new.ptx", True)):
            found = self.typed(readpath.scan(file, baseline=Path("old.json")), records.Scan)
            self.assertEqual({each["new"] for each in found["findings"]}, {new})

    def test_errors_carry_the_programs_message(self):
        with self.assertRaisesRegex(readpath.InputError, r"^(?!readpath).*absent\.json"):
            readpath.load("absent.json")
        with self.assertRaisesRegex(readpath.InputError, "--no-such-option"):
            readpath.load("h100", no_such_option=1)
        hidden = mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="")
        with hidden, self.assertRaisesRegex(readpath.UnavailableError, "no GPU|without a CUDA"):
            readpath.run(quick=True)

    def test_notes_before_an_error_are_shown(self):
        with self.assertRaisesRegex(readpath.InputError, "^none of the files"):
            readpath.scan("first.ptx", "second.ptx")
        self.assertIn("second.ptx", self.said.getvalue())

    def test_a_crash_is_an_error(self):
        crash = self.use_program("os.kill(os.getpid(), signal.SIGKILL)")
        with crash, self.assertRaisesRegex(readpath.Error, "stopped by signal 9"):
            readpath.load()

    def test_an_interrupt_lets_the_program_save(self):
        self.addCleanup(signal.signal, signal.SIGUSR1, signal.SIG_DFL)
        signal.signal(signal.SIGUSR1, signal.default_int_handler)
        slow = self.use_program(
            "def save(*_): time.sleep(0.4); open('saved', 'w'); sys.exit(143)\n"
            "signal.signal(signal.SIGTERM, save)\n"
            "os.write(1, bytes(1 << 20))  # returns once the package is reading\n"
            "os.kill(os.getppid(), signal.SIGUSR1)\n"
            "time.sleep(60)"
        )
        with slow, self.assertRaises(KeyboardInterrupt):
            readpath.run()
        self.assertTrue(Path("saved").exists())


if __name__ == "__main__":
    unittest.main()
