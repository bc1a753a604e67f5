"""Lays out a chart and writes it as SVG. Sizes are in inches: automatic layout is slow."""

from __future__ import annotations

import io
import math
import re

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from document import Chart, Panel, TileMap
from panels import draw_panel
from style import DOUBT, FAINT, label, line_style, path_order, use_settings
from tile_map import draw_map

WIDTH = 10.0
LEGEND_ROW = 0.23
TITLE = 0.4
FOOT = 0.62
LETTER = 0.068  # the width of one, on average


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    across, down = figure.get_size_inches()
    return figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )


def start_figure(entries: list[Line2D], height: float) -> tuple[Figure, float]:
    """A figure with `height` free under its legend, and where that space starts."""
    widths = [LETTER * len(str(entry.get_label())) + 0.62 for entry in entries]
    in_one_row = sum(widths) <= WIDTH - 0.3
    columns = len(entries) if in_one_row else max(int(WIDTH / max(widths)), 1)
    top = 0.1 + LEGEND_ROW * math.ceil(len(entries) / max(columns, 1))
    figure = Figure(figsize=(WIDTH, top + height))
    if entries:
        figure.legend(
            handles=entries, loc="upper center", ncol=columns, handlelength=2.4, columnspacing=1.3
        )
    return figure, top


def legend_entry(name: str, path: str, variant: int = 0, joined: bool = True) -> Line2D:
    # The space keeps matplotlib from dropping a name that starts with an underscore.
    return Line2D([], [], label=" " + label(name, 36), **line_style(path, variant, joined))


def legend_of(panels: list[Panel]) -> list[Line2D]:
    keyed = [panel for panel in panels if panel["plot"] in ("lines", "parity")]
    found = {
        (path_order(one["path"]), one["label"]): (one, panel["plot"] == "lines")
        for panel in keyed
        for one in panel["series"]
    }
    entries = [
        legend_entry(one["label"], one["path"], one["variant"], joined)
        for _, (one, joined) in sorted(found.items())
    ]
    if any(p["doubtful"] for panel in keyed for one in panel["series"] for p in one["points"]):
        entries.append(Line2D([], [], label="flagged", color=DOUBT, marker="o", ms=11, ls="none"))
    return entries


def plot_height(panel: Panel) -> float:
    return 0.15 + 0.23 * len(panel["series"]) if panel["plot"] == "bars" else 2.55


def left_margin(panel: Panel) -> float:
    if panel["plot"] != "bars":
        return 0.78
    return 0.25 + LETTER * max(len(label(series["label"], 30)) for series in panel["series"])


def panel_figure(chart: Chart) -> Figure:
    panels = chart["panels"]
    rows = [panels[i : i + 2] for i in range(0, len(panels), 2)]
    heights = [TITLE + max(map(plot_height, row)) + FOOT for row in rows]
    figure, top = start_figure(legend_of(panels), sum(heights))
    cell = WIDTH / 2 if len(panels) > 1 else WIDTH * 0.7
    start = (WIDTH - cell * len(rows[0])) / 2
    for row, height in zip(rows, heights):
        for column, panel in enumerate(row):
            left, margin = start + column * cell, left_margin(panel)
            width = cell - margin - 0.3
            axes = add_axes(figure, left + margin, top + TITLE, width, plot_height(panel))
            draw_panel(axes, panel, panels if chart["same_axes"] else [panel])
            lift = 15 if any(other["edges"] for other in row) else 6
            title = label(panel["title"], 52)
            axes.set_title(title, x=(0.2 - margin) / width, pad=lift, fontweight="bold")
        top += height
    return figure


def map_figure(tile_map: TileMap) -> Figure:
    paths = {path for row in tile_map["tiles"] for tile in row for path in tile["paths"]}
    entries = [
        legend_entry(path, path, joined=False)
        for path in sorted(paths, key=lambda path: (path_order(path), path))
    ]
    for entry in entries:
        entry.set_markerfacecolor(entry.get_color())
        entry.set_markersize(min(entry.get_markersize(), 6.5))
    height = 0.54 * len(tile_map["rows"])
    figure, top = start_figure(entries, height + FOOT)
    left = 0.2 + LETTER * max(len(label(row, 30)) for row in tile_map["rows"])
    width = min(WIDTH - left - 0.1, 1.2 * len(tile_map["columns"]))
    left += (WIDTH - left - 0.1 - width) / 2
    draw_map(add_axes(figure, left, top + 0.05, width, height), tile_map)
    return figure


def compact(svg: str) -> str:
    """Drops the prologue, generated ids, indentation and needless digits. Text is left alone."""

    def compact_tag(tag: re.Match[str]) -> str:
        text = re.sub(r'^<g id="[^"]*"', "<g", tag[0])
        return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", text))

    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return re.sub(r">\n\s+<", "><", re.sub(r"<[^>]+>", compact_tag, svg))


def chart_svg(chart: Chart, machine: str) -> str:
    use_settings()
    figure = map_figure(chart["map"]) if chart["map"] else panel_figure(chart)
    if not chart["same_axes"]:  # which sets several machines side by side, and names each
        corner = (0.99, 0.04 / figure.get_figheight())
        figure.text(*corner, label(machine), ha="right", va="bottom", color=FAINT, fontsize=7.5)
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    return compact(svg.getvalue())
