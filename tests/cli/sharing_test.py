"""Nothing that is made from an old file names its program's arguments, or anyone's folders."""

import json
import unittest

import made_up
from program import ProgramTest, needs_drawing

PRIVATE = "hunter2|alice|acme|Smith"


def old_run(**context):
    reason = "cannot open /home/alice/acme/in.bin: No such file (see /proc/driver/nvidia/params)"
    cases = [
        made_up.case("mine/ldg/x", 5000),
        made_up.case("mine/shared/x", status="failed", reason=reason),
    ]
    probe = {"id": "over-64k", "detail": "/srv/acme/probe.cu(8): error", "control_passed": False}
    context.setdefault("command", "/home/alice/bin/readpath run --out '/home/Jo Smith/a.json'")
    note = "cannot load /home/Jo Smith/acme/libcupti.so, nor '/srv/acme and co/libcupti.so.13'"
    return made_up.run_of(cases, counters_note=note, probes=[probe], **context)


class Sharing(ProgramTest):
    def report(self, *files):
        self.readpath("report", *files)
        return {file.name: file.read_text() for file in (self.folder / "report").iterdir()}

    def test_show_compare_and_claims_keep_only_base_names(self):
        self.save("a.json", old_run())
        for command in ("show a.json", "compare a.json a.json", "claims a.json"):
            for form in ([], ["--json"]):
                self.assertNotRegex(self.readpath(*command.split(), *form).stdout, PRIVATE)
        shown = json.loads(self.readpath("show", "a.json", "--json").stdout)
        self.assertIn(
            "cannot open in.bin: No such file (see /proc/driver/nvidia/params)",
            [case["reason"] for case in shown["cases"]],
        )
        self.assertIn("cannot load libcupti.so, nor 'libcupti.so.13'", " ".join(shown["notes"]))

    @needs_drawing
    def test_a_report_names_no_argument_and_no_folder(self):
        commands = {
            "/opt/acme/readpath run --out=/home/alice/acme/a.json": "readpath run --out=a.json",
            "readpath validate --from ../../alice/b.json": "readpath validate --from b.json",
            "readpath run --out runs/c.json --filter /ldg/": "run --out runs/c.json --filter /ldg/",
            "readpath try --keep /home/alice -- ./one --token=hunter2": "try --keep '~' -- one",
            "readpath try --json acme/two hunter2 -- hunter2": "readpath try --json -- two",
            "readpath try -- /usr/bin/env KEY=a/hunter2 acme/three": "readpath try -- three",
            "readpath try --launch 2 env -u hunter2 four": "readpath try --launch 2 -- env",
            "readpath try -- '/home/alice/it'\\''s five' 'a hunter2'": "s five",
        }
        runs = [old_run(command=command) for command in commands]
        tried = made_up.tried_run()
        tried["context"]["readpath"]["command"] = "readpath try -- /home/alice/six hunter2"
        # All have one name, and lie outside the folder that the report is made in.
        files = [
            self.folder / self.save(f"acme{n}/run.json", run)
            for n, run in enumerate([*runs, tried])
        ]
        self.folder /= "here"
        self.folder.mkdir()
        report = self.report(*files)
        for name, text in report.items():
            self.assertNotRegex(text, PRIVATE, name)
            self.assertNotIn(self.folder.parent.name, text, name)
        page = report["report.md"].replace("\\", "")
        for command in [*commands.values(), "readpath try -- six"]:
            self.assertIn(command, page)
        self.assertIn("run.json (9)", report["cases.csv"])


if __name__ == "__main__":
    unittest.main()
