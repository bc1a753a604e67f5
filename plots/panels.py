"""Draws one panel of a chart."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from document import Chart, Panel, Series, Tick
from style import DOUBT, FAINT, Styles, colour_of, label

LOG_SPAN = 5  # values that span less than this factor read better on a linear axis from zero
LOG_STEPS = [(1.1, (1, 2, 3, 5)), (2.5, (1, 2, 5)), (4.5, (1, 3)), (math.inf, (1,))]
EDGE_LABEL_WIDTH = 0.15  # as a share of the panel
SAME_SPOT = 0.005  # of its height: about half a line's width


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def y_values(panel: Panel) -> list[float]:
    points = [point for series in panel["series"] for point in series["points"]]
    return [point["low"] for point in points] + [point["high"] for point in points]


def x_values(panel: Panel) -> list[float]:
    return [point["x"] for series in panel["series"] for point in series["points"]]


def y_scales(chart: Chart) -> dict[str, Scale]:
    """By the axis's label. Panels of one unit share a range; a chart is all log or all linear."""
    values: dict[str, list[float]] = {}
    for panel in chart["panels"]:
        values.setdefault(panel["y"]["label"], []).extend(y_values(panel))
    ranges = {name: (min(some), max(some)) for name, some in values.items()}
    log = (
        all(panel["y"]["log"] for panel in chart["panels"])
        and all(low > 0 for low, _ in ranges.values())
        and any(high / low >= LOG_SPAN for low, high in ranges.values())
    )
    return {name: Scale(low, high, log) for name, (low, high) in ranges.items()}


def set_log_ticks(axis: DrawnAxis, low: float, high: float) -> None:
    steps = next(steps for decades, steps in LOG_STEPS if math.log10(high / low) < decades)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    powers = powers[:: len(powers) // 12 + 1]
    axis.set_major_locator(FixedLocator([step * 10.0**power for power in powers for step in steps]))


def scale_y(axes: Axes, scale: Scale) -> None:
    low, high = scale.low, scale.high
    if scale.log:
        high = max(high, low * LOG_SPAN)  # so that some ticks fall within it
        axes.set_yscale("log")
        margin = (high / low) ** 0.07
        axes.set_ylim(low / margin, high * margin)
        set_log_ticks(axes.yaxis, low, high)
    else:
        axes.set_ylim(
            min(low * 1.1, -0.1 * high) if low < 0 else 0, max(high * 1.1, -low / 10) or 1
        )
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def scale_x(axes: Axes, panel: Panel, values: list[float]) -> None:
    low, high = min(values), max(values)
    if not panel["x"]["log"]:
        axes.set_xlim(low - 0.7, high + 0.7)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        return
    axes.set_xscale("log")
    margin = max((high / low) ** 0.07, 1.001)
    axes.set_xlim(low / margin, high * margin)
    if ticks := [tick for tick in panel["x"]["ticks"] if low <= tick["at"] <= high]:
        axes.set_xticks([tick["at"] for tick in ticks], [tick["label"] for tick in ticks])
        axes.tick_params(axis="x", labelsize=8)
    else:
        set_log_ticks(axes.xaxis, low, high)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def draw_lines(axes: Axes, panel: Panel, styles: Styles) -> None:
    """Leaves out a stretch that an earlier line covers: their colours would blend into a third."""
    to_share = axes.transData + axes.transAxes.inverted()
    drawn: list[dict[float, float]] = []
    for series in panel["series"]:
        line = {point["x"]: point["y"] for point in series["points"]}
        heights = dict(zip(line, to_share.transform(list(line.items()))[:, 1]))
        xs: list[float] = []
        for ends in zip(line, list(line)[1:]):
            if not any(covers(earlier, heights, ends) for earlier in drawn):
                xs += ends[1:] if xs[-1:] == [ends[0]] else (math.nan, *ends)
        style = {**styles[series["label"]], "marker": "", "zorder": 3 - len(drawn) / 100}
        axes.plot(xs, [line.get(x, math.nan) for x in xs], **style)
        drawn.append(heights)


def covers(earlier: dict[float, float], later: dict[float, float], ends: tuple[float, ...]) -> bool:
    return all(x in earlier and abs(earlier[x] - later[x]) < SAME_SPOT for x in ends)


def draw_points(axes: Axes, series: Series, style: dict[str, Any], joined: bool) -> None:
    points = series["points"]
    style = {**style, "linestyle": "none"}
    if joined and len(points) > 12:
        style["markersize"] *= 0.7
    positions = [(point["x"], point["y"]) for point in points]
    if not joined:  # many cases fall on one spot
        positions = list(
            dict.fromkeys((float(f"{x:.3g}"), float(f"{y:.3g}")) for x, y in positions)
        )
    axes.plot(*zip(*positions), **style)

    spans = [point for point in points if point["high"] > point["low"]]
    if spans:  # one broken line is far smaller in SVG than an error bar for each point
        xs = [x for point in spans for x in (point["x"], point["x"], math.nan)]
        ys = [y for point in spans for y in (point["low"], point["high"], math.nan)]
        axes.plot(xs, ys, color=style["color"], linewidth=1.2, zorder=style["zorder"])
    if doubtful := [(point["x"], point["y"]) for point in points if point["doubtful"]]:
        axes.plot(*zip(*doubtful), "o", color=DOUBT, markersize=13, zorder=1)


def draw_bars(axes: Axes, panel: Panel, styles: Styles) -> None:
    """Each series' ratios along a row, on a log axis from 1."""
    most = max(*y_values(panel), 2)
    settings = max(len(series["points"]) for series in panel["series"])
    for row, series in enumerate(panel["series"]):
        ratios = sorted({float(f"{point['y']:.3g}") for point in series["points"]})
        colour = styles[series["label"]]["color"]
        if series["variant"] == 0 and series["path"] != series["label"]:  # "curve to shared"
            colour = colour_of(series["path"])
        axes.plot([ratios[0], ratios[-1]], [row, row], color=colour, linewidth=7, alpha=0.25)
        axes.plot(ratios, [row] * len(ratios), "o", color=colour, markersize=5)
        if doubtful := [point["y"] for point in series["points"] if point["doubtful"]]:
            axes.plot(doubtful, [row] * len(doubtful), "o", color=DOUBT, markersize=11, zorder=1)
        count = len(series["points"])
        text = number(ratios[-1]) + ("×" if count == settings else f"× ({count})")
        axes.text(ratios[-1] * most**0.06, row, text, va="center")
    names = [label(series["label"], 30) for series in panel["series"]]
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_xscale("log")
    axes.set_xlim(most**-0.06, most**1.45)
    set_log_ticks(axes.xaxis, 1, most**2)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    axes.grid(axis="x")
    axes.set_xlabel(panel["y"]["label"], loc="right")


def draw_edges(axes: Axes, edges: list[Tick]) -> None:
    """Labels turn away from a close neighbour; one that is hemmed in on both sides is left out."""
    edges = sorted(edges, key=lambda edge: edge["at"])
    to_share = axes.transData + axes.transAxes.inverted()
    shares = [-math.inf, *(to_share.transform((edge["at"], 1))[0] for edge in edges), math.inf]
    for edge, before, share, after in zip(edges, shares, shares[1:], shares[2:]):
        axes.axvline(edge["at"], color=FAINT, linewidth=0.9, linestyle=":")
        near_before, near_after = (
            gap < EDGE_LABEL_WIDTH for gap in (share - before, after - share)
        )
        if not (near_before and near_after):
            side = "left" if near_before else "right" if near_after else "center"
            place = {"transform": axes.transAxes, "ha": side, "va": "bottom"}
            axes.text(share, 1.005, label(edge["label"], 24), place, color=FAINT, fontsize=8.5)


def draw_panel(axes: Axes, panel: Panel, chart: Chart, styles: Styles) -> None:
    if panel["plot"] == "bars":
        draw_bars(axes, panel, styles)
        return
    scaled_with = chart["panels"] if chart["same_axes"] else [panel]
    xs = [value for other in scaled_with for value in x_values(other)]
    scale = y_scales(chart)[panel["y"]["label"]]
    if panel["plot"] == "parity":
        xs += y_values(panel)
        scale = Scale(min(xs), max(xs), log=True)
        axes.plot([min(xs), max(xs)], [min(xs), max(xs)], color=FAINT, linewidth=0.8)
    scale_x(axes, panel, xs)
    scale_y(axes, scale)
    if panel["plot"] == "lines":
        draw_lines(axes, panel, styles)
    for series in panel["series"]:
        draw_points(axes, series, styles[series["label"]], panel["plot"] == "lines")
    draw_edges(axes, panel["edges"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    axes.set_xlabel(label(panel["x"]["label"]))
    axes.set_ylabel(label(panel["y"]["label"], 44))
