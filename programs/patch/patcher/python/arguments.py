"""Which parameter of a Python function is behind a pointer in the PTX."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ..facts import Use
from ..reading.files import Project
from .script import parameters_of, script_of, word_of

# Numba passes an array as five fields, then its shape and its strides.
ARRAY_FIELDS = 5
DATA_FIELD = 4
MOST_SCRATCH_POINTERS = 2  # that Triton adds after the function's own


def _lines_of(function: ast.FunctionDef) -> range:
    first = min([function.lineno, *(each.lineno for each in function.decorator_list)])
    return range(first, (function.end_lineno or 0) + 1)


def _definition(project: Project, use: Use) -> ast.FunctionDef | None:
    place = use["kernel_place"]
    names = [place["file"]] if place["file"] else use["files"]
    found = [
        node
        for file in filter(None, map(project.open, names))
        for node in script_of(file).nodes
        if isinstance(node, ast.FunctionDef) and node.name == use["kernel"]
    ]
    if len(found) > 1:
        found = [each for each in found if place["line"] in _lines_of(each)]
    return found[0] if len(found) == 1 else None


class _Types:
    """Reads the types at the end of a kernel's name, which may be too long for a demangler."""

    def __init__(self, mangled: str) -> None:
        self.rest = mangled.removeprefix("_ZN")
        while self._take("B?(?=[0-9])") is not None:
            self._name()
        self._take("E")

    def _take(self, pattern: str) -> str | None:
        match = re.match(pattern, self.rest)
        self.rest = self.rest[match.end() :] if match else self.rest
        return match[0] if match else None

    def _name(self) -> str:
        size = int(self._take("[0-9]+") or 0)
        return self._take(f".{{{size}}}" if size else "D?.") or ""

    def fields(self) -> list[str | None]:
        """The next type's parameters in the PTX. One that points to an array has the subscripts
        that lead to it, if any; the others are None."""
        name = self._name()
        inner: list[list[str | None]] = []
        count = 0
        if self._take("I"):
            while self.rest and not self._take("E"):
                if literal := self._take("L[a-z][0-9]+E"):
                    count = int(literal[2:-1])
                else:
                    inner.append(self.fields())
        if name == "Array":
            return ["" if at == DATA_FIELD else None for at in range(ARRAY_FIELDS + 2 * count)]
        if name in ("Tuple", "UniTuple"):
            items = enumerate(inner * count if name == "UniTuple" else inner)
            return [
                each if each is None else f"[{at}]{each}" for at, item in items for each in item
            ]
        return [None] * (2 if name.startswith("complex") else 1)


def _numba_name(function: ast.FunctionDef, use: Use) -> str:
    types = _Types(use["mangled"])
    names = [
        "" if subscripts is None else parameter.arg + subscripts
        for parameter in parameters_of(function)
        for subscripts in types.fields()
    ]
    # A type that is passed in another way shows in the count.
    return names[use["argument"]] if len(names) == use["parameters"] else ""


def _is_load(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and word_of(node.func) == "load"


def _words_in_address(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    elif not _is_load(node):
        for child in ast.iter_child_nodes(node):
            yield from _words_in_address(child)


def _read_on(function: ast.FunctionDef, line: int) -> set[str]:
    """The variables that the addresses of that line's calls are made of."""
    words: list[str] = []
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and node.lineno <= line <= (node.end_lineno or 0):
            given = [*node.args, *(each.value for each in node.keywords)]
            for argument in given[:1] if _is_load(node) else given:
                words += _words_in_address(argument)
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    for word in words:
        for each in assignments:
            if word in map(word_of, each.targets):
                words += set(_words_in_address(each.value)) - set(words)
    return set(words)


def _triton_name(function: ast.FunctionDef, use: Use) -> str:
    names = [
        each.arg
        for each in parameters_of(function)
        if not (each.annotation and "constexpr" in ast.unparse(each.annotation))
    ]
    # An argument that is 1 or None is left out, so a later one may stand in its place.
    left_out = len(names) + MOST_SCRATCH_POINTERS - use["parameters"]
    fitting = set(names[use["argument"] : max(use["argument"] + left_out + 1, 0)])
    for load in use["loads"]:
        line = load["frames"][0]["line"] if load["frames"] else 0
        if line in _lines_of(function):
            fitting &= _read_on(function, line) or fitting
    return fitting.pop() if len(fitting) == 1 else ""


def name_of_argument(project: Project, use: Use) -> str:
    """Empty unless it is certain."""
    function = _definition(project, use)
    if not function or use["offset"]:
        return ""
    name = (_numba_name if use["language"] == "Numba" else _triton_name)(function, use)
    return name.encode().decode("latin-1")
