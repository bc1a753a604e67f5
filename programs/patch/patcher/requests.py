"""Answers the three questions of source.hpp."""

from __future__ import annotations

import contextlib
from typing import Any, cast

from .editing.cures import Curer
from .editing.homes import symbols_in_pieces
from .editing.moves import Move
from .editing.patch import Patch
from .editing.replacements import name_in_root
from .facts import Change, Cure, Hidden, Unsafe, Use
from .python.arguments import name_of_argument
from .python.captured import Captured
from .reading.bounds import counted_entries, may_stop_short, varying_bound
from .reading.files import Project
from .reading.held import find_any_table
from .reading.kernels import Kernel, split_name
from .reading.names import Unit
from .reading.strings import place_in_string
from .reading.tables import is_read_only, unit_of

Answer = dict[str, Any]


class Answerer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._units: dict[tuple[str, ...], Unit] = {}

    def _unit(self, use: Use) -> Unit:
        if not use["files"]:
            with contextlib.suppress(Hidden):
                place_in_string(self._project, use)
        key = tuple(use["files"])
        if key not in self._units:
            self._units[key] = unit_of(self._project, use)
        return self._units[key]

    def _describe_python(self, use: Use) -> Answer:
        if use["space"] == "pointer":
            return {"name": name_of_argument(self._project, use)}
        try:
            return {"read_only": not Captured(self._project, use).may_change()}
        except Unsafe:
            return {"read_only": True}  # there will be no patch, and so nothing to ask

    def _move_in_python(self, patch: Patch, change: Change) -> None:
        if change["path"] != "global" or change["use"]["space"] != "constant":
            raise Unsafe("it is written in Python")
        Captured(self._project, change["use"]).move(patch, change)

    def describe(self, use: Use) -> Answer:
        try:
            if use["language"] != "CUDA":
                return self._describe_python(use)
            unit = self._unit(use)
            table = find_any_table(unit, use)
            kernel = Kernel(unit, use) if table.parameter else None
        except (Hidden, Unsafe):
            return {}
        size = table.entry.size if table.entry else 0
        is_namesake = table.is_held and not table.is_member and not table.extents  # of the symbol
        return {
            "name": table.spelling + "[]" * is_namesake,
            "entry_bytes": size,
            "read_only": is_read_only(table),
            "entries": counted_entries(kernel, table)[0] if kernel else 0,
            "bound": varying_bound(kernel, table) if kernel else "",
            "may_stop_short": bool(kernel and may_stop_short(kernel, table)),
        }

    def evaluate(self, question: Answer) -> Answer:
        try:
            kernel = Kernel(self._unit(question["use"]), question["use"])
        except (Hidden, Unsafe):
            return {}
        expression, arguments = question["expression"], question["arguments"]
        value = kernel.constants.value(
            expression, next(reversed(kernel.body.children), kernel.body)
        )
        if value is None and arguments is not None and kernel.is_known_at_start(expression):
            value = kernel.at_launch(arguments).value(expression, kernel.body)
        return {} if value is None else {"value": value}

    def draft(self, changes: list[Change]) -> Answer:
        """A change that fails may have left edits behind, so the rest start again without it."""
        placements: list[Answer] = [{"kind": "patched"} for _ in changes]
        while True:
            groups: dict[str, list[int]] = {}
            for at, change in enumerate(changes):
                if placements[at]["kind"] == "patched":
                    groups.setdefault(self._key(change), []).append(at)
            asked = [changes[at] for group in groups.values() for at in group]
            patch, group = Patch(symbols_in_pieces(asked)), []
            moves = []
            try:
                # Of two instantiations that disagree the later gives way, and a loop suits both.
                for group in sorted(groups.values(), key=lambda g: bool(changes[g[0]].get("bulk"))):
                    same = [changes[at] for at in group]
                    if same[0]["use"]["language"] != "CUDA":
                        self._move_in_python(patch, same[0])
                        continue
                    unit = self._unit(same[0]["use"])
                    if "cure" in same[0]:
                        Curer(patch, unit, cast(Cure, same[0])).make()
                        continue
                    moves.append(Move(patch, unit, same))
                    moves[-1].make()
                diff = patch.finish()
                files = [
                    {"name": name_in_root(file), "text": text}
                    for file, text in patch.edited_files().items()
                ]
                main = self._main_file(changes[0]["use"]) if diff else ""
                return {"diff": diff, "files": files, "placements": placements, "unit": main}
            except (Hidden, Unsafe) as failure:
                bundles = {changes[at]["bundle"] for at in group}
                kind = "hidden" if isinstance(failure, Hidden) else "withheld"
                for at, change in enumerate(changes):
                    if change["bundle"] in bundles:
                        name = self.describe(change["use"]).get("name", "")
                        placements[at] = {"kind": kind, "cause": str(failure), "name": name}
                        placements[at]["fills_known"] = self._shows_fills(change["use"])

    def _main_file(self, use: Use) -> str:
        """Of the one unit that has the kernel."""
        file = self._project.open(use["kernel_place"]["file"])
        units = file.units if file and self._project.root in file.path.parents else []
        return name_in_root(units[0]) if len(units) == 1 and not units[0].is_script else ""

    def _shows_fills(self, use: Use) -> bool:
        """Whether the source is there, and lets no kernel write to a symbol through a pointer."""
        files = self._unit(use).files if use["language"] == "CUDA" else []
        is_whole = files and all(map(self._project.open, use["files"]))
        may_write = (file.is_script or "GetSymbolAddress" in file.code for file in files)
        return bool(is_whole) and not any(may_write)

    def _key(self, change: Change) -> str:
        """The same for one move in several instantiations of a kernel."""
        use = change["use"]
        if "cure" in change:
            return f"cure {change['bundle']}"
        if use["language"] != "CUDA":
            return f"python {id(change)}"
        table = (use["symbol"], use["argument"], use["offset"], use["place"], use["bytes"])
        size = self.describe(use).get("entry_bytes") or use["kernel"]
        entries = change["bytes"] / size if isinstance(size, int) else (change["bytes"], size)
        kernel = (split_name(use["kernel"])[:2], use["kernel_place"])
        widths = {load["width"] for load in use["loads"]}
        return str(
            (
                kernel,
                table,
                use["holder"],
                change["path"],
                change["edit"]["fill_of_pieces"],
                change["keeps_both"],
                change["count_varies"] and change["entries"],
                entries if change["bytes"] else 0,
                "replicated" in change["path"] and widths,
                change["edit"]["function"] and (change["edit"]["fill"], widths),
            )
        )
