"""Draws one panel of a chart."""

from __future__ import annotations

import math

from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator
from matplotlib.transforms import ScaledTranslation

from document import Panel, Series, Tick
from style import DOUBT, FAINT, label, line_style, path_style

LOG_SPAN = 5  # values that span less than this factor read better on a linear axis from zero
EDGE_LABEL_WIDTH = 0.13  # as a share of the panel
FEW_STEPS = 8  # up to this many, markers are set side by side, so that equal figures all show
DODGE_POINTS = 3.6


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def y_values(panel: Panel) -> list[float]:
    points = [point for series in panel["series"] for point in series["points"]]
    return [point["low"] for point in points] + [point["high"] for point in points]


def x_values(panel: Panel) -> list[float]:
    return [point["x"] for series in panel["series"] for point in series["points"]]


def set_log_ticks(axis: DrawnAxis, low: float, high: float) -> None:
    decades = math.log10(high / low)
    steps = (1, 2, 5) if decades < 2.5 else (1, 3) if decades < 4.5 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    powers = powers[:: len(powers) // 12 + 1]
    axis.set_major_locator(FixedLocator([step * 10.0**power for power in powers for step in steps]))


def scale_y(axes: Axes, panel: Panel, values: list[float]) -> None:
    low, high = min(values), max(values)
    if panel["y"]["log"] and low > 0 and high / low >= LOG_SPAN:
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
    else:
        set_log_ticks(axes.xaxis, low, high)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def draw_series(axes: Axes, series: Series, joined: bool, dodge: float) -> None:
    points = series["points"]
    style = line_style(series["path"], series["variant"], joined)
    shift = ScaledTranslation(dodge / 72, 0, axes.figure.dpi_scale_trans)
    style["transform"] = moved = axes.transData + shift
    if joined and len(points) > 16:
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
        axes.plot(
            xs, ys, color=style["color"], linewidth=1.2, zorder=style["zorder"], transform=moved
        )
    if doubtful := [(point["x"], point["y"]) for point in points if point["doubtful"]]:
        axes.plot(*zip(*doubtful), "o", color=DOUBT, markersize=13, zorder=1, transform=moved)


def draw_bars(axes: Axes, panel: Panel) -> None:
    points = [series["points"][0] for series in panel["series"]]
    longest = max(point["high"] for point in points) or 1
    rows = range(len(points))
    colours = [path_style(series["path"]).colour for series in panel["series"]]
    axes.barh(rows, [point["y"] for point in points], 0.62, color=colours)
    axes.hlines(rows, [p["low"] for p in points], [p["high"] for p in points], FAINT, linewidth=1.4)
    for row, point in enumerate(points):
        text = number(point["y"]) + ("?" if point["doubtful"] else "")
        axes.text(point["high"] + longest * 0.02, row, text, va="center")
    axes.set_yticks(rows, [label(series["label"], 30) for series in panel["series"]])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(points) - 0.4, -0.6)
    axes.set_xlim(0, longest * 1.2)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    axes.set_xlabel(panel["y"]["label"])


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
            axes.text(share, 1.005, label(edge["label"], 24), place, color=FAINT, fontsize=7.5)


def draw_panel(axes: Axes, panel: Panel, scaled_with: list[Panel]) -> None:
    """The axes span the values of all panels in `scaled_with`."""
    if panel["plot"] == "bars":
        draw_bars(axes, panel)
        return
    xs = [value for other in scaled_with for value in x_values(other)]
    ys = [value for other in scaled_with for value in y_values(other)]
    if panel["plot"] == "parity":
        xs = ys = xs + ys
        axes.plot([min(xs), max(xs)], [min(xs), max(xs)], color=FAINT, linewidth=0.8)
    joined, count = panel["plot"] == "lines", len(panel["series"])
    dodged = joined and len(set(xs)) <= FEW_STEPS and not panel["edges"]
    step = min(DODGE_POINTS, 8 * DODGE_POINTS / count) if dodged else 0
    for i, series in enumerate(panel["series"]):
        draw_series(axes, series, joined, step * (i - (count - 1) / 2))
    scale_x(axes, panel, xs)
    scale_y(axes, panel, ys)
    draw_edges(axes, panel["edges"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    axes.set_xlabel(label(panel["x"]["label"]))
    axes.set_ylabel(panel["y"]["label"])
