"""What a figure must not misstate. Needs matplotlib and Jinja2."""

import math
import sys
import unittest

from program import CHECKOUT, needs_drawing

sys.path.insert(0, str(CHECKOUT / "plots"))


def panel_of(lines, unit="cycles"):
    def points(ys):
        return [
            {"x": 2**i, "y": y, "low": y, "high": y, "doubtful": False} for i, y in enumerate(ys)
        ]

    return {
        "plot": "lines",
        "x": {"label": "x", "log": True, "ticks": []},
        "y": {"label": unit, "log": True, "ticks": []},
        "series": [{"label": name, "points": points(ys)} for name, ys in lines.items()],
        "edges": [],
    }


def drawn(*panels):
    from matplotlib.figure import Figure

    from panels import draw_panel
    from style import styles_for

    styles = styles_for([series["label"] for panel in panels for series in panel["series"]])
    all_axes = [Figure().add_subplot() for _ in panels]
    for axes, panel in zip(all_axes, panels):
        draw_panel(axes, panel, {"panels": panels, "same_axes": False}, styles)
    return all_axes


@needs_drawing
class Figures(unittest.TestCase):
    def test_tied_paths_share_their_spots_and_one_line_until_they_part(self):
        (axes,) = drawn(panel_of({"constant": [1, 2, 3], "param": [1, 2, 9]}))
        markers = [line for line in axes.lines if line.get_linestyle() == "None"]
        first, second = (line.get_transform().transform(line.get_xydata()) for line in markers)
        self.assertEqual(first[:2].tolist(), second[:2].tolist())
        joined = [line.get_ydata() for line in axes.lines if line not in markers]
        self.assertEqual(
            [[y for y in ys if not math.isnan(y)] for ys in joined], [[1, 2, 3], [2, 9]]
        )

    def test_neighbours_have_one_kind_of_axis_and_one_range_for_a_unit(self):
        narrow, wide, other = drawn(
            panel_of({"ldg": [2, 3]}), panel_of({"ldg": [1, 90]}), panel_of({"ldg": [1, 1]}, "µs")
        )
        self.assertEqual({axes.get_yscale() for axes in (narrow, wide, other)}, {"log"})
        self.assertEqual(narrow.get_ylim(), wide.get_ylim())
        self.assertLess(other.get_ylim()[1], 10)

    def test_a_variant_wears_no_paths_colour(self):
        from style import styles_for, use_looks

        use_looks([{"path": "constant", "colour": "#123456", "marker": "o", "size": 5}])
        styles = styles_for(["constant", "constant via fallback", "constant via host", "mine"])
        self.assertEqual(styles["constant"]["color"], "#123456")
        self.assertEqual(len({style["color"] for style in styles.values()}), len(styles))


if __name__ == "__main__":
    unittest.main()
