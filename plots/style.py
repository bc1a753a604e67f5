"""One colour and marker for each path, and the settings that all figures share."""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass
from typing import Any

import matplotlib

from document import PathLook

if matplotlib.__version_info__ < (3, 6):  # older ones cannot turn off $math$ in labels
    raise ImportError(f"matplotlib {matplotlib.__version__} is too old")

INK = "#1f2328"
FAINT = "#59636e"
DOUBT = "#c9ced4"


@dataclass(frozen=True)
class PathStyle:
    colour: str
    marker: str
    size: float


PATHS: dict[str, PathStyle] = {}  # the document brings them
# For what is not plainly one of those: "constant via fallback" is not in constant memory at all.
SPARES = [
    PathStyle("#6e7781", "o", 4),
    PathStyle("#b0185b", ">", 6),
    PathStyle("#008b99", "d", 6),
    PathStyle("#2f3a8f", "1", 8),
    PathStyle("#5c940d", "P", 6),
]
DASHES = [(0, (3, 1.5)), (0, (1, 1)), (0, (4, 1, 1, 1))]

Styles = dict[str, dict[str, Any]]  # matplotlib's settings for a line, by the series' label


def colour_of(name: str) -> str:
    return PATHS.get(name, SPARES[0]).colour


def tint_of(name: str) -> str:
    parts = bytes.fromhex(colour_of(name)[1:])
    strength = 0.22 if any(parts) else 0.12  # black darkens more than any colour
    return "#" + bytes(round(255 - strength * (255 - part)) for part in parts).hex()


def line_style(style: PathStyle, dashes: object) -> dict[str, Any]:
    return {
        "color": style.colour,
        "marker": style.marker,
        "markersize": style.size,
        "markerfacecolor": "none",
        "markeredgewidth": 1.0,
        "linewidth": 1.7,
        "linestyle": dashes,
        "zorder": 20 - style.size,
    }


def styles_for(labels: list[str]) -> Styles:
    """The paths in their order, then the rest as they come."""
    styles = {name: line_style(style, "-") for name, style in PATHS.items() if name in labels}
    for i, name in enumerate(name for name in dict.fromkeys(labels) if name not in PATHS):
        styles[name] = line_style(SPARES[i % len(SPARES)], DASHES[i // len(SPARES) % len(DASHES)])
    return styles


def label(text: str, limit: int = 60) -> str:
    """Short enough to draw, and free of the two characters that XML cannot hold."""
    text = re.sub("[\ufffe\uffff]", "\ufffd", text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def use_looks(looks: list[PathLook]) -> None:
    for look in looks:
        PATHS[look["path"]] = PathStyle(look["colour"], look["marker"], look["size"])


def use_settings() -> None:
    """Overrides any matplotlibrc, so that a figure is the same for everyone."""
    matplotlib.rcdefaults()
    settings: dict[Any, Any] = {
        "svg.fonttype": "none",
        "svg.hashsalt": "readpath",
        "text.parse_math": False,
        "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
        "font.size": 9.5,
        "text.color": INK,
        "axes.titlesize": 9.5,
        "axes.titlelocation": "left",
        "axes.titley": 1.0,
        "axes.edgecolor": FAINT,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e6e9ec",
    }
    matplotlib.rcParams.update(settings)
    warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
