"""A Python file as a tree, whose nodes know their parents and their places in the text."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Iterator
from typing import Union

from ..facts import Unsafe
from ..reading.files import File

Mention = Union[ast.Name, ast.Attribute]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def word_of(node: ast.AST) -> str:
    """The `b` of `b` and of `a.b`; else empty."""
    return node.id if isinstance(node, ast.Name) else str(getattr(node, "attr", ""))


class Script:
    def __init__(self, file: File) -> None:
        self.file = file
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.tree = ast.parse(file.text.encode("latin-1"))
        except (SyntaxError, ValueError):
            raise Unsafe(f"{file.name} does not parse") from None
        self.nodes = list(ast.walk(self.tree))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The innermost first."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def mentions(self, word: str) -> list[Mention]:
        named = (node for node in self.nodes if isinstance(node, (ast.Name, ast.Attribute)))
        return [node for node in named if word_of(node) == word]

    def block_of(self, node: ast.AST) -> list[ast.stmt]:
        """The statements among which it stands; none if it is no statement."""
        fields = (value for _, value in ast.iter_fields(self.parent[node]))
        blocks = (value for value in fields if isinstance(value, list) and node in value)
        return next(blocks) if isinstance(node, ast.stmt) else []

    def span(self, node: ast.expr) -> tuple[int, int]:
        starts = self.file.line_starts
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        return starts[node.lineno - 1] + node.col_offset, end


@functools.cache
def script_of(file: File) -> Script:
    return Script(file)


def parameters_of(function: ast.FunctionDef) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]
