"""Whether host code may change a NumPy array. Whatever is not known to only read it, may."""

from __future__ import annotations

import ast
from collections.abc import Callable

from .script import Script, word_of

VIEWS = {"T", "asarray", "ascontiguousarray", "frombuffer", "ravel", "reshape", "squeeze"}
VIEWS |= {"asanyarray", "asfortranarray", "atleast_1d", "atleast_2d", "expand_dims", "ndarray"}
VIEWS |= {"as_array", "as_strided", "numpy", "real", "require", "swapaxes", "transpose", "view"}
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
UNKNOWN = 99  # dimensions, more than subscripts can take away


def _is_view(call: ast.Call) -> bool:
    keeps = any(k.arg == "copy" and ast.unparse(k.value) != "True" for k in call.keywords)
    return keeps or word_of(call.func) in VIEWS


def dimensions_after(index: ast.expr, dimensions: int) -> int:
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    if any(ast.unparse(part) in ("...", "None", "np.newaxis") for part in parts):
        return UNKNOWN
    slices = sum(isinstance(part, ast.Slice) for part in parts)
    return max(dimensions - len(parts), 0) + slices


def viewed_by(value: ast.AST) -> list[ast.AST]:
    """The variables whose memory the value may share."""
    if isinstance(value, ast.Call):
        if not _is_view(value):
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
        self._defined = {n.name for n in script.nodes if isinstance(n, ast.FunctionDef)}
        self._imported = {
            each.asname or each.name.split(".")[0]: getattr(node, "module", None) or each.name
            for node in script.nodes
            if isinstance(node, (ast.Import, ast.ImportFrom))
            for each in node.names
        }

    def may_change(self, word: str, dimensions: int = UNKNOWN) -> bool:
        """Under that name, or under another that shares its memory."""
        if word in self._followed:
            return False
        self._followed.add(word)
        for node in self._script.nodes:
            if isinstance(node, ast.arg) and node.arg == word and not self._is_harmless(node):
                return True  # the caller has it too
            is_renamed = isinstance(node, ast.alias) and node.name == word
            if is_renamed and self.may_change(getattr(node, "asname", None) or word, dimensions):
                return True
            if isinstance(node, ast.Constant) and node.value == word and self._looks_up(node):
                return True
        mentions = [each for each in self._script.mentions(word) if not self._is_harmless(each)]
        return any(self._changes(each, dimensions) for each in mentions)

    def _looks_up(self, string: ast.AST) -> bool:
        """Whether it is the name in getattr(module, name), globals()[name] or the like."""
        user = self._script.parent[string]
        holder = user.value if isinstance(user, ast.Subscript) else user
        word = word_of(holder.func if isinstance(holder, ast.Call) else holder)
        return word in ("__dict__", "getattr", "globals", "setattr", "vars")

    def _source_may_change(self, source: ast.AST) -> bool:
        module = self._imported.get(word_of(source))
        if module:
            return module.split(".")[0] not in ("math", "numpy")  # that module's own code may
        return self.may_change(word_of(source))

    def _changes(self, node: ast.AST, dimensions: int) -> bool:
        """With no dimensions left it is an entry, or a selection of them, and hardly a view."""
        user, is_entry = self._script.parent[node], dimensions == 0
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            is_bound = isinstance(node, ast.Name) and isinstance(user, (ast.Assign, ast.AnnAssign))
            shared = viewed_by(getattr(user, "value", None) or node) if is_bound else []
            for target in getattr(user, "targets", []) if is_bound else []:
                shared += viewed_by(target)
            return not self._is_past(node) or any(map(self._source_may_change, shared))
        if isinstance(user, ast.Subscript):
            left = dimensions_after(user.slice, dimensions)
            return node is user.value and self._changes(user, left)
        if isinstance(user, ast.Attribute):
            call = self._script.parent[user]
            is_view = isinstance(call, ast.Call) and call.func is user and _is_view(call)
            if is_view or user.attr in VIEWS or not isinstance(user.ctx, ast.Load):
                return self._changes(user, UNKNOWN)
            return user.attr not in READERS and not self._is_past(user)
        if isinstance(user, ast.Call):
            word = word_of(user.func)
            is_own = isinstance(user.func, ast.Name) and word in self._defined
            if _is_view(user) and not is_own:
                return self._changes(user, UNKNOWN)
            return (is_own or word not in READERS) and not is_entry
        if isinstance(user, ast.Assign) and all(isinstance(t, ast.Name) for t in user.targets):
            return any(self._changes_through(word_of(each), dimensions) for each in user.targets)
        is_operand = isinstance(user, (*OPERATIONS, ast.AugAssign))
        return not is_operand and not is_entry

    def _changes_through(self, word: str, dimensions: int) -> bool:
        """To give that variable another value changes no array."""
        if word in self._followed:
            return False
        self._followed.add(word)
        for each in self._script.mentions(word):
            is_rebound = not isinstance(each.ctx, ast.Load) and (
                dimensions == 0 or not isinstance(self._script.parent[each], ast.AugAssign)
            )
            if not is_rebound and not self._is_harmless(each) and self._changes(each, dimensions):
                return True
        return False
