"""The program chooses each path's colour, and the plots keep others for what is not a path."""

import re
import sys
import unittest

from program import CHECKOUT, ProgramTest, needs_drawing


@needs_drawing
class Paths(ProgramTest):
    def test_every_path_has_a_colour_of_its_own(self):
        sys.path.insert(0, str(CHECKOUT / "plots"))
        from style import SPARES

        refusal = self.readpath("show", "--path", "nowhere", code=2).stderr
        known = set(re.findall(r"\w+", refusal[refusal.index("constant") :])) - {"or", "and"}
        self.readpath("report", "h200", "--suite", "read")
        page = (self.folder / "report/index.html").read_text(encoding="utf-8")
        worn = {name: colour for colour, name in re.findall(r'--colour: (#\w+)">(\w+)<', page)}
        colours = {worn[path] for path in known}
        self.assertEqual(len(colours), len(known))
        self.assertFalse(colours & {spare.colour for spare in SPARES})


if __name__ == "__main__":
    unittest.main()
