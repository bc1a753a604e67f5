"""What `readpath report` may replace or remove. A stand-in draws, so this needs no matplotlib."""

import os
import unittest

from made_up import case, run_of
from program import ProgramTest

DRAW = """#!/bin/sh
for folder; do :; done
for name in index.html report.md $FIGURES; do echo "drawn by $$" > "$folder/$name"; done
"""


class ReportFolder(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("run.json", run_of([case("mine/ldg/x", 1)]))
        self.out = self.folder / "out"
        self.out.mkdir()

    def report(self, figures="latency.svg", code=0, script=DRAW):
        (self.folder / "draw").write_text(script)
        (self.folder / "draw").chmod(0o755)
        env = {"READPATH_PYTHON": "./draw", "FIGURES": figures}
        return self.readpath("report", "run.json", "--out", "out", code=code, env=env).stderr

    def files(self, pattern="*"):
        return {file.name: file.is_file() and file.read_text() for file in self.out.glob(pattern)}

    def assert_refused(self, cause):
        before = self.files()
        self.assertIn(cause, self.report(code=2))
        self.assertEqual(self.files(), before)

    def test_a_users_file_of_one_of_our_names_stops_it(self):
        for name in ("index.html", "report.md", "cases.csv", "latency.svg", ".readpath-report"):
            for text in ("mine", ""):
                (self.out / name).write_text(text)
                self.assert_refused(f"{name} was not written by readpath")
            (self.out / name).unlink()

    def test_so_does_an_edit_a_link_or_a_folder(self):
        self.report()
        file = self.out / "report.md"
        with file.open("a") as text:
            text.write("![mine](mine.svg)\n")
        self.assert_refused("report.md has been edited")
        file.unlink()
        file.symlink_to("nowhere")
        self.assert_refused("report.md is a link")
        file.unlink()
        file.mkdir()
        self.assert_refused("report.md is a folder")
        file.rmdir()
        os.mkfifo(file)
        self.assert_refused("report.md")

    def test_only_our_unedited_figures_are_removed(self):
        self.report("latency.svg update.svg reuse.svg")
        first = self.files()
        for name in ("reuse.svg", "argument.svg"):
            (self.out / name).write_text("mine")
        self.report()
        figures = self.files("*.svg")
        self.assertNotEqual(figures.pop("latency.svg"), first["latency.svg"])
        self.assertEqual(figures, {"reuse.svg": "mine", "argument.svg": "mine"})

    def test_a_report_without_its_checksums_is_refused_untouched(self):
        self.report()
        (self.out / ".readpath-report").unlink()
        self.assert_refused("report.md was not written by readpath")

    def test_a_signal_ends_the_drawing_and_leaves_the_last_report(self):
        self.report()
        before = self.files()
        self.report(code=3, script="#!/bin/sh\nkill $PPID\nexec sleep 600\n")
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    unittest.main()
