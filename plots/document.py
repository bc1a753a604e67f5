"""The document that `readpath report` hands over. analysis/document.hpp explains the fields."""

from __future__ import annotations

from typing import Literal, TypedDict


class ColouredCell(TypedDict, total=False):
    paths: list[str]


class Cell(ColouredCell):
    text: str
    suffix: str
    mark: Literal["", "best", "tied", "alert", "chosen"]


class Column(TypedDict):
    title: str
    numeric: bool


class Table(TypedDict):
    caption: str
    legend: str
    folded: bool
    note: str
    open_columns: int
    columns: list[Column]
    rows: list[list[Cell]]


class Point(TypedDict):
    x: float
    y: float
    low: float
    high: float
    doubtful: bool


class Series(TypedDict):
    label: str
    path: str
    variant: int
    points: list[Point]


class Tick(TypedDict):
    at: float
    label: str


class Axis(TypedDict):
    label: str
    log: bool
    ticks: list[Tick]


class Panel(TypedDict):
    title: str
    plot: Literal["lines", "dots", "parity", "bars"]
    x: Axis
    y: Axis
    series: list[Series]
    edges: list[Tick]


class Tile(TypedDict):
    paths: list[str]
    note: str
    runner_up: str
    size: str
    doubtful: bool


class TileMap(TypedDict):
    column_label: str
    columns: list[str]
    rows: list[str]
    row_notes: list[str]
    tiles: list[list[Tile]]


class Chart(TypedDict):
    name: str
    caption: str
    same_axes: bool
    panels: list[Panel]
    map: TileMap | None


class Listing(TypedDict):
    caption: str
    lines: list[str]
    note: str


class Section(TypedDict):
    id: str
    title: str
    folded: bool
    sentences: list[str]
    charts: list[Chart]
    tables: list[Table]
    listings: list[Listing]


class Part(TypedDict):
    title: str
    question: str
    sources: list[str]
    warnings: list[str]
    sections: list[Section]


class PathNote(TypedDict):
    path: str
    meaning: str


class PathLook(TypedDict):
    path: str
    colour: str
    marker: str
    size: float


class Document(TypedDict):
    paths: list[PathNote]
    looks: list[PathLook]
    parts: list[Part]
