"""What `readpath report` writes. Needs matplotlib and Jinja2."""

import csv
import re
import unittest
from xml.etree import ElementTree

from made_up import HOSTILE, case, full_run, hostile_run, run_of
from program import ProgramTest, needs_drawing

FIGURES = (
    "best-path best-path-patterns distinct-addresses table-size latency fixed-index element-width "
    "update reuse argument predicted-passes convolution structs recurrence alternatives affine"
)


def divergent_only(run):
    return run_of([made for made in run["cases"] if re.match("read/.*/distinct", made["name"])])


@needs_drawing
class Report(ProgramTest):
    def report(self, *runs, out="out"):
        files = [self.save(f"run{i}.json", run) for i, run in enumerate(runs)]
        self.readpath("report", *files, "--out", out)
        return self.text("report.md", out)

    def text(self, name, out="out"):
        return (self.folder / out / name).read_text(encoding="utf-8")

    def figures(self):
        return {file.stem for file in (self.folder / "out").glob("*.svg")}

    def test_a_full_run_gets_every_figure_and_opens_with_the_answer(self):
        run = full_run()
        markdown = self.report(run)
        self.assertEqual(self.figures(), set(FIGURES.split()))
        self.assertEqual(set(re.findall(r"\]\((.*)\.svg\)", markdown)), self.figures())
        answer = markdown[: markdown.index("best-path.svg")]
        self.assertRegex(
            answer, r"fixed: .* \| 48–4,000 B \| \*\*constant\*\* \| 4\.\d+× over global"
        )
        self.assertRegex(answer, r"uniform: .* \| 16 B–256 MiB \| \*\*ldg or global\*\*")
        self.assertIn("| param | a kernel argument", answer)
        self.assertNotIn("registers", answer)
        anchors = re.findall(r'<a id="(.*)">', markdown)
        self.assertEqual(re.findall(r"\]\(#(.*)\)", markdown), anchors[1:])
        self.assertEqual(anchors[:3], ["answer", "main-findings", "claims"])
        opening = markdown[: markdown.index('id="claims"')]
        self.assertIn("behind texture from 4 distinct addresses", opening)
        self.assertIn("first cache of constant holds 4 KiB", opening)
        self.assertRegex(opening, r"in place from 64 reads per thread, and saves 6\d% of the time")
        self.assertEqual(markdown.count("The index is a loop counter"), 3)
        for name in self.figures():
            ElementTree.fromstring(self.text(name + ".svg"))
            self.assertLess(len(self.text(name + ".svg")), 150_000)
        self.assertIn("64 KiB", self.text("latency.svg"))

        rows = {row["name"]: row for row in csv.DictReader(self.text("cases.csv").splitlines())}
        self.assertEqual(rows.keys(), {made["name"] for made in run["cases"]})
        row = rows["read/constant/divergent/element:u32/bytes:1024/distinct:8/stride:1"]
        self.assertEqual((row["distinct"], row["passes_measured"]), ("8", "8"))
        self.assertAlmostEqual(float(row["cycles"]), 12, delta=0.1)

    def test_the_same_run_gives_the_same_bytes(self):
        run = divergent_only(full_run())
        self.report(run, out="a")
        self.report(run, out="b")
        self.assertEqual(self.text("index.html", "a"), self.text("index.html", "b"))

    def test_a_partial_run_gets_a_shorter_report_and_no_stale_figure(self):
        run = divergent_only(full_run())
        self.report(run)
        self.assertIn("measured passes", self.text("distinct-addresses.svg"))
        (self.folder / "out/mine.svg").write_text("")

        for made in run["cases"]:
            made.pop("passes", None)
        run["context"]["readpath"].update(complete=False, counters_note="no permission")
        markdown = self.report(run)
        self.assertEqual(self.figures(), {"best-path", "distinct-addresses", "mine"})
        self.assertNotIn("passes", self.text("distinct-addresses.svg"))
        self.assertIn("incomplete", markdown)
        self.assertIn("no permission", markdown)
        self.assertNotIn("Latency", markdown)

    def test_flagged_cases_give_no_headline_and_profiled_ones_no_figure(self):
        run = divergent_only(full_run())
        for flag, drawn in (("contended", True), ("profiled", False)):
            for made in run["cases"]:
                made.update(flags=[flag], passes={})
            markdown = self.report(run)
            self.assertNotIn("behind", markdown)
            self.assertIn(f"| {flag}: ", markdown)
            self.assertEqual(bool(self.figures()), drawn)

    def test_odd_runs_are_drawn(self):
        self.report(run_of([]))
        sizes = (0, -4, 1, 2, 3, 2**62)
        for figures in ([0] * 6, [1e-300, 5e-324, 1, 1e300, 1.7e308, 0]):
            cases = [
                case(f"{suite}/{path}/random/bytes:{size}", figure)
                for suite in ("read", "mine")
                for path in ("ldg", "unknown")
                for size, figure in zip(sizes, figures)
            ]
            self.report(run_of(cases))

    def test_text_from_a_file_stays_text(self):
        markdown = self.report(hostile_run())
        outputs = {file.name: self.text(file.name) for file in (self.folder / "out").iterdir()}
        for name, text in outputs.items():
            self.assertNotIn("\x1b", text, name)
            if name != "cases.csv":
                self.assertNotRegex(text, r"(?<!\\)<img src=x", name)
        self.assertIn(r"\<img src=x\> \| \*\*b\*\* \[l\](u) \$\\nope{\$", markdown)
        drawn = "".join(ElementTree.fromstring(outputs["suite1.svg"]).itertext())
        self.assertIn(HOSTILE[:29], drawn)
        for row in csv.DictReader(outputs["cases.csv"].splitlines()):
            self.assertTrue(row["gpu"].startswith('\'=1+1,"q" <img'), row["gpu"])
            self.assertFalse([cell for cell in row.values() if cell.startswith("=")])

    def test_a_table_of_many_variants_is_turned_to_fit_the_page(self):
        cases = [
            case(f"mine/ldg/{p}/via:v{n}", 1000 * (n + k))
            for p, k in (("a", 1), ("b", 3))
            for n in range(10)
        ]
        self.assertIn("| ldg via v4 | 5.00 | 7.00 |", self.report(run_of(cases)))

    def test_the_cases_for_single_claims_get_a_table_but_no_winner_and_no_chart(self):
        names = ("advice/constant/uniform/reads:8", "advice/constant/uniform/reads:8/via:other")
        markdown = self.report(run_of([case(names[0], 1000), case(names[1], 3000)]))
        section = markdown[markdown.index("# Cases for single claims") :]
        self.assertIn("3.00", section)
        self.assertNotIn("In suite advice", markdown)
        self.assertEqual(self.figures(), set())

    def test_a_lone_suite_is_answered_at_the_top_and_not_folded(self):
        cases = [case("mine/ldg/x", 1000), case("mine/constant/x", 3000)]
        markdown = self.report(run_of(cases))
        self.assertIn("| x | 1.00 | ldg | constant 3.0× |", markdown.split("### Contents")[0])
        self.assertNotIn("<details>", markdown[: markdown.index("suite1.svg")])

    def test_two_gpus_are_set_side_by_side(self):
        def timed(gpu, ldg):
            return run_of([case("mine/ldg/x", ldg), case("mine/shared/x", 2000)], gpu=gpu)

        markdown = self.report(timed("Alpha", 1000), timed("Beta", 3000))
        self.assertIn("| x | 1.00 µs: ldg | 2.00 µs: shared |", markdown)
        self.assertIn("+200.0%", markdown)
        self.assertEqual(self.figures(), {"suite1", "suite1-2"})

    def test_a_job_array_gives_the_spread_and_names_the_outliers(self):
        def node(i):
            times = [(1200 if i == 3 else 1000) + i] * 3 + [1500 if i == 5 else 1000]
            cases = [case(f"mine/ldg/p{n}", time) for n, time in enumerate(times)]
            return run_of(cases, host=f"node{i}")

        markdown = self.report(*map(node, range(8)))
        self.assertEqual(re.findall(r"Outlier: (\S+ on \S+)", markdown), ["run3.json on node3"])
        self.assertIn("| run5.json on node5 | mine/ldg/p3 | +50.0% |", markdown)
        self.assertIn("No run stands apart", self.report(node(0), node(1), node(2)))


if __name__ == "__main__":
    unittest.main()
