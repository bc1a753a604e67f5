"""`readpath try` as a command, with a GPU that answers from a script."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest

from program import CHECKOUT, PROGRAM, ProgramTest, needs_drawing

SCRIPTED = PROGRAM.parent / "scripted_readpath"
RELEASED = CHECKOUT / "tests/released/fixtures/capture"

# Says which signals came while it saved.
SERVER = """
import signal, sys, time
came = []
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda number, _: came.append(number))
print("ready", flush=True)
while not came:
    time.sleep(0.01)
time.sleep(float(sys.argv[1]))
print("saved", *came, flush=True)
"""


class Results(ProgramTest):
    def tried(self, *arguments, **options):
        return self.readpath("try", *arguments, program=SCRIPTED, **options).stdout

    def test_a_released_capture_gets_a_verdict_that_show_prints_again(self):
        printed = self.tried("--replay", RELEASED, "--out", "run.json", "--patch", "tables.diff")
        self.assertIn("look: move tab to global. 2.0× faster", printed)
        self.assertEqual(self.readpath("show", "run.json").stdout, printed)
        self.assertIn("machine_code", self.readpath("show", "--all", "run.json").stdout)
        # Its source is not here, so the edit is in words.
        self.assertIn("__device__", printed)
        self.assertEqual((self.folder / "tables.diff").read_text(), "")

    def test_python_keeps_its_own_path_and_sitecustomize_behind_a_shell(self):
        (self.folder / "own").mkdir()
        (self.folder / "own/sitecustomize.py").write_text("OWN = True")
        script = "import sitecustomize as s, sys; print(s.OWN, 'readpath_startup' in sys.modules)"
        words = ["bash", "-c", '"$0" -c "$1"; true', sys.executable, script]
        printed = self.tried("--", *words, env={"PYTHONPATH": str(self.folder / "own")})
        self.assertIn("True True", printed)

    @needs_drawing
    def test_the_page_opens_with_the_gain_a_chart_and_the_patch(self):
        self.tried("--replay", RELEASED, "--out", "run.json")
        run = json.loads((self.folder / "run.json").read_text())
        run["context"]["readpath"]["tried"]["diff"] = "-old<int>\n+new<int>\n"
        (self.folder / "run.json").write_text(json.dumps(run))
        self.readpath("report", "run.json")
        opening = (self.folder / "report/index.html").read_text("utf-8").split("<nav")[0]
        self.assertRegex(opening, r'(?s)GPU time 15.8 to.*<img alt="look".*\+new&lt;int&gt;')
        markdown = (self.folder / "report/report.md").read_text("utf-8").split("# Contents")[0]
        self.assertRegex(markdown, r"(?s)GPU time 15.8 to.*variants.svg.*\+new<int>.*\| path \|")
        self.assertNotIn("cycles per read", opening)

    def test_the_patch_replaces_a_diff_and_nothing_else(self):
        for text, code, left in (("--- a/old\n", 0, ""), ("int main() {}", 2, "int main() {}")):
            (self.folder / "file").write_text(text)
            self.tried("--replay", RELEASED, "--patch", "file", code=code)
            self.assertEqual((self.folder / "file").read_text(), left)

    def test_nothing_judged_is_said_first_and_exits_three(self):
        printed = self.tried("--replay", RELEASED, env={"UNFAITHFUL": "1"}, code=3)
        self.assertRegex(printed, r"\A100(\.0)?% of the GPU time was not examined")

    def test_a_result_names_no_argument_and_no_folder(self):
        command = (shutil.which("true"), "--token=secret")
        self.tried(
            "--keep", self.folder / "kept", "--out", self.folder / "run.json", "--", *command
        )
        for name in ("run.json", "kept/capture.json"):
            text = (self.folder / name).read_text()
            self.assertNotRegex(text, f"secret|{self.folder}|bin/true")
            self.assertIn("true", text)


class Stopping(ProgramTest):
    def start(self, *options, saving=0.5, wrapper=()):
        command = [*wrapper, sys.executable, "-c", SERVER, str(saving)]
        process = subprocess.Popen(
            [SCRIPTED, "try", "--json", *options, "--", *command],
            cwd=self.folder,
            env={**os.environ, "TMPDIR": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.addCleanup(process.kill)
        self.assertEqual(process.stderr.readline(), "ready\n")
        return process

    def assert_saved(self, process, number):
        printed, said = process.communicate(timeout=30)
        self.assertEqual((said, process.returncode), (f"saved {int(number)}\n", 0))
        self.assertTrue(json.loads(printed)["stopped"])

    def test_the_program_gets_the_signal_once_and_takes_its_time(self):
        for send, number in ((os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)):
            with self.subTest(send.__name__):
                process = self.start(saving=1.2)
                send(process.pid, number)
                self.assert_saved(process, number)

    def test_a_server_outlives_the_script_that_started_it(self):
        process = self.start(wrapper=("sh", "-c", '"$@"; :', "sh"))
        process.terminate()
        self.assert_saved(process, signal.SIGTERM)

    def test_seconds_stop_it_the_same_way(self):
        self.assert_saved(self.start("--seconds", "2"), signal.SIGINT)
        self.readpath("try", "--seconds", "0.1", "--", "sleep", "60", program=SCRIPTED)

    def test_a_second_signal_stops_both_and_leaves_only_a_kept_capture(self):
        for options, left in (((), []), (("--keep", "kept"), ["kept"])):
            process = self.start(*options, saving=60)
            process.send_signal(signal.SIGINT)
            time.sleep(0.6)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.communicate(timeout=30), ("", ""))
            self.assertEqual(process.returncode, 128 + signal.SIGINT)
            self.assertEqual([path.name for path in self.folder.iterdir()], left)
        self.readpath("try", "--replay", "kept", program=SCRIPTED)
        self.assertTrue(json.loads((self.folder / "kept/capture.json").read_text())["stopped"])


if __name__ == "__main__":
    unittest.main()
