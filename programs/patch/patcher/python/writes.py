"""Whether host code may change a NumPy array. Whatever is not known to only read it, may."""

from __future__ import annotations

import ast
from collections.abc import Callable

from .script import Script, word_of

VIEWS = {"T", "asarray", "ascontiguousarray", "frombuffer", "ravel", "reshape", "squeeze"}
VIEWS |= {"transpose", "view"}
MEASURES = {"dtype", "itemsize", "len", "nbytes", "ndim", "shape", "size"}
READERS = {
    "all",
    "allclose",
    "any",
    "array",
    "array_equal",
    "assert_allclose",
    "assert_array_equal",
}
READERS |= {"astype", "copy", "float", "int", "max", "mean", "min", "print", "sum", "take"}
READERS |= {"to_device", "tobytes", "tolist", *MEASURES}
OPERATIONS = (ast.BinOp, ast.Compare, ast.UnaryOp, ast.FormattedValue, ast.Expr)


def viewed_by(value: ast.AST) -> list[ast.AST]:
    """The variables whose memory the value may share."""
    if isinstance(value, ast.Call):
        if word_of(value.func) not in VIEWS:
            return []
        return [each for part in (value.func, *value.args[:1]) for each in viewed_by(part)]
    if isinstance(value, (ast.Subscript, ast.Attribute)):
        return viewed_by(value.value)
    if isinstance(value, ast.Name):
        return [value]
    if isinstance(value, OPERATIONS):
        return []
    return [each for child in ast.iter_child_nodes(value) for each in viewed_by(child)]


class Writes:
    """`is_past` says of a node that it runs only before the moment in question, and `is_harmless`
    that it can change no array."""

    def __init__(
        self,
        script: Script,
        is_past: Callable[[ast.AST], bool],
        is_harmless: Callable[[ast.AST], bool],
    ) -> None:
        self._script, self._is_past, self._is_harmless = script, is_past, is_harmless
        self._followed: set[str] = set()
        imports = (node for node in script.nodes if isinstance(node, ast.Import))
        self._modules = {each.asname or each.name for node in imports for each in node.names}

    def may_change(self, word: str) -> bool:
        """Under that name, or under another that shares its memory."""
        if word in self._followed or word in self._modules:
            return False
        self._followed.add(word)
        for node in self._script.nodes:
            if isinstance(node, ast.arg) and node.arg == word and not self._is_harmless(node):
                return True  # the caller has it too
            is_renamed = isinstance(node, ast.alias) and node.name == word
            if is_renamed and self.may_change(getattr(node, "asname", None) or word):
                return True
        mentions = [each for each in self._script.mentions(word) if not self._is_harmless(each)]
        return any(map(self._changes, mentions))

    def _changes(self, node: ast.AST, is_entry: bool = False) -> bool:
        """`is_entry` if subscripts without a slice have led here, so that it is hardly a view."""
        user = self._script.parent[node]
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            is_bound = isinstance(node, ast.Name) and isinstance(user, (ast.Assign, ast.AnnAssign))
            shared = viewed_by(getattr(user, "value", None) or node) if is_bound else []
            return not self._is_past(node) or any(self.may_change(word_of(n)) for n in shared)
        if isinstance(user, ast.Subscript):
            has_slice = any(isinstance(each, ast.Slice) for each in ast.walk(user.slice))
            return node is user.value and self._changes(user, not has_slice)
        if isinstance(user, ast.Attribute):
            is_stored = not isinstance(user.ctx, ast.Load)
            if user.attr in VIEWS or is_stored:
                return self._changes(user)
            return user.attr not in READERS and not self._is_past(user)
        if isinstance(user, ast.Call):
            word = word_of(user.func)
            return self._changes(user) if word in VIEWS else word not in READERS and not is_entry
        if isinstance(user, ast.Assign) and all(isinstance(t, ast.Name) for t in user.targets):
            return any(self._changes_through(word_of(each), is_entry) for each in user.targets)
        is_operand = isinstance(user, (*OPERATIONS, ast.AugAssign))
        return not is_operand and not is_entry

    def _changes_through(self, word: str, is_entry: bool) -> bool:
        """To give that variable another value changes no array."""
        if word in self._followed:
            return False
        self._followed.add(word)
        for each in self._script.mentions(word):
            is_rebound = not isinstance(each.ctx, ast.Load) and (
                is_entry or not isinstance(self._script.parent[each], ast.AugAssign)
            )
            if not is_rebound and not self._is_harmless(each) and self._changes(each, is_entry):
                return True
        return False
