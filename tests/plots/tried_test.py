"""The page of a result of `readpath try`. Needs matplotlib and Jinja2."""

import re
import unittest
from html import escape

from made_up import HOSTILE, case, run_of, tried_run
from program import ProgramTest, needs_drawing


@needs_drawing
class Tried(ProgramTest):
    def report(self, *runs):
        self.readpath("report", *(self.save(f"run{i}.json", run) for i, run in enumerate(runs)))
        names = ("report.md", "index.html")
        return [(self.folder / "report" / name).read_text(encoding="utf-8") for name in names]

    def test_it_has_the_verdict_the_variants_the_lines_and_the_edit(self):
        markdown, _ = self.report(tried_run())
        self.assertIn("- crc: move crc to shared. See its warning.", markdown.split("Contents")[0])
        shown = re.sub("<details>.*?</details>", "", markdown, flags=re.DOTALL)
        self.assertIn("| **crc to shared** | 20.0 | 4.0× | advised |", shown)
        self.assertIn("| as written | 80.0 | 1.00× |", shown)
        self.assertEqual((shown.count(" to ldg"), markdown.count(" to ldg")), (7, 10))
        self.assertEqual(re.findall(r"crc\.cu:(\d)", shown), ["7", "5"])
        self.assertIn("\n     if (a < b) t[i] = *p;", shown)

    def test_the_programs_words_stay_text(self):
        markdown, page = self.report(tried_run(HOSTILE))
        prose = re.sub(r"(?m)^    .*\n", "", markdown)
        self.assertNotRegex(prose, r"(?<!\\)(<img|</pre|`)|\*\*b\*\*")
        self.assertIn("\n    ```\n    </pre> " + HOSTILE.split("\x1b")[0], markdown)
        self.assertEqual((page.count("<img"), page.count("</pre>")), (1, 1))  # its chart and edit
        self.assertIn(escape("if (a < b)"), page)
        self.assertNotIn("\x1b", markdown + page)

    def test_programs_are_merged_neither_with_each_other_nor_with_a_run(self):
        run = run_of([case("mine/ldg/x", 1000), case("mine/shared/x", 2000)])
        markdown, page = self.report(tried_run("one"), run, tried_run("two"))
        self.assertNotIn("median of", markdown)
        self.assertRegex(markdown, r"(?s)In suite mine.*- one: move.*- two: move")
        ids = re.findall(r' id="(.*?)"', page)
        self.assertEqual(len(ids), len(set(ids)))

    def test_a_record_with_little_in_it_is_drawn(self):
        for kernels in ([], [{}], [{"variants": [{"status": "ok"}], "tables": [{"lines": [{}]}]}]):
            markdown, _ = self.report(run_of([], tried={"kernels": kernels}))
            self.assertIn("What to move", markdown)


if __name__ == "__main__":
    unittest.main()
