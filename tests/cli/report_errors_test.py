"""How `readpath report` fails. None of this needs matplotlib."""

import shutil
import sys
import unittest

from made_up import case, run_of
from program import CHECKOUT, PROGRAM, ProgramTest


class ReportErrors(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("run.json", run_of([case("mine/ldg/x", 1)]))
        self.save("out/index.html", "the last report")

    def fails(self, *arguments, code, **settings):
        done = self.readpath("report", *arguments, code=code, **settings)
        self.assertEqual([file.name for file in (self.folder / "out").iterdir()], ["index.html"])
        self.assertIn("the last report", (self.folder / "out/index.html").read_text())
        return done.stderr

    def python_without_packages(self, name):
        script = self.folder / name
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(f"#!/bin/sh\nexec '{sys.executable}' -S \"$@\"\n")
        script.chmod(0o755)
        return str(script)

    def test_missing_packages_are_exit_3_with_the_cure(self):
        env = {"READPATH_PYTHON": self.python_without_packages("bare python; true")}
        error = self.fails("run.json", "--out", "out", code=3, env=env)
        self.assertIn("pip install matplotlib jinja2", error)

    def test_a_missing_python_or_one_that_draws_nothing_is_exit_3(self):
        for python in ("./no-python", "true", "false"):
            error = self.fails("run.json", "--out", "out", code=3, env={"READPATH_PYTHON": python})
            self.assertIn(python, error)

    def test_an_installed_program_uses_its_own_plots_and_venv(self):
        shutil.copytree(CHECKOUT / "plots", self.folder / "prefix/share/readpath/plots")
        python = self.python_without_packages("prefix/share/readpath/.venv/bin/python")
        (self.folder / "prefix/bin").mkdir()
        program = shutil.copy(PROGRAM, self.folder / "prefix/bin")
        settings = {"program": program, "env": {"READPATH_PYTHON": ""}}
        self.assertIn(python, self.fails("run.json", "--out", "out", code=3, **settings))

    def test_bad_input_is_exit_2_and_names_the_file(self):
        (self.folder / "cut.json").write_text('{"context": {')
        self.assertIn("cut.json", self.fails("run.json", "cut.json", "--out", "out", code=2))
        self.assertIn("--out 'run.json'", self.fails("run.json", "--out", "run.json", code=2))
        self.assertIn("--out ''", self.fails("run.json", "--out", "", code=2))


if __name__ == "__main__":
    unittest.main()
