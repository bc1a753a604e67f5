"""Draws the map of the best path by table size and pattern."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle

from document import Tile, TileMap
from style import FAINT, label, line_style, path_style

GAP = 0.04  # on each side of a tile, as a share of it


def tint(colour: str) -> tuple[float, float, float]:
    strength = 0.24 if any(to_rgb(colour)) else 0.15  # black darkens more than any colour
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def draw_tile(axes: Axes, tile: Tile, column: int, row: int) -> list[tuple[str, float, float]]:
    """Gives each winner a stripe, and returns where their markers go."""
    stripe = (1 - 2 * GAP) / max(len(tile["paths"]), 1)
    colours = [tint(path_style(path).colour) for path in tile["paths"]] or [tint("#d8dce0")]
    for i, colour in enumerate(colours):
        corner = (column + GAP + i * stripe, row + GAP)
        axes.add_artist(Rectangle(corner, stripe, 1 - 2 * GAP, color=colour, linewidth=0))
    if tile["paths"]:
        note = tile["note"] + ("?" if tile["doubtful"] else "")
        centred = {"ha": "center", "va": "center"}
        axes.text(column + 0.5, row + 0.55, note, centred, fontsize=8.5, fontweight="bold")
        axes.text(column + 0.5, row + 0.81, tile["runner_up"], centred, fontsize=6.8)
    return [
        (path, column + GAP + (i + 0.5) * stripe, row + 0.23)
        for i, path in enumerate(tile["paths"])
    ]


def draw_map(axes: Axes, tile_map: TileMap) -> None:
    markers: dict[str, list[tuple[float, float]]] = {}
    for row, tiles in enumerate(tile_map["tiles"]):
        for column, tile in enumerate(tiles):
            for path, x, y in draw_tile(axes, tile, column, row):
                markers.setdefault(path, []).append((x, y))
    for path, positions in markers.items():
        style = line_style(path, joined=False)
        style.update(markersize=min(style["markersize"], 6.5), markerfacecolor=style["color"])
        axes.plot(*zip(*positions), **style)

    columns, rows = tile_map["columns"], tile_map["rows"]
    axes.set_xticks([i + 0.5 for i in range(len(columns))], columns, fontsize=8.5)
    axes.set_yticks([i + 0.5 for i in range(len(rows))], [label(row, 30) for row in rows])
    axes.set_xlim(0, len(columns))
    axes.set_ylim(len(rows), 0)
    axes.set_xlabel(tile_map["column_label"], color=FAINT)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
