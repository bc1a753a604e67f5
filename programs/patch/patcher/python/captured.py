"""Gives a Numba kernel a device array in place of a NumPy array that it captures.

    STEPS = make_steps()
    STEPS_device = cuda.to_device(STEPS)

Only the mentions that the kernel runs are renamed, so all other code keeps the original.
"""

from __future__ import annotations

import ast
import zlib
from functools import cached_property

from ..editing.replacements import Replacements
from ..facts import Change, Unsafe, Use
from ..reading.files import WORD, Project
from ..reading.imports import with_imported, with_importers
from .script import FUNCTIONS, Script, script_of, word_of
from .writes import MEASURES, Writes, dimensions_after

# What python/startup/ saw of the array in the run, if not `same`, or `same2` with two dimensions.
OBJECTIONS = {
    "changed": "it got its contents after the kernel was defined",
    "odd": "it is no variable that holds a plain, contiguous array",
    "old": "this release of numba-cuda cannot capture a device array",
}
# A captured device array is an address in the one context that was current when it was made.
UNSETTLING = {"CUDA_VISIBLE_DEVICES", "Device", "gpus", "is_available", "select_device"}
UNSETTLING |= {"set_device", "setDevice", "set_memory_manager", "py_func", "fork", "dask", "ray"}
UNSETTLING |= {"joblib", "mpi4py", "multiprocessing", "ProcessPoolExecutor", "current_context"}
UNSETTLING |= {"cloudpickle", "dill", "pyspark", "compile_ptx", "compile_ptx_for_current_device"}
UNSETTLING |= {"enable_caching"}


def _unsettling_words(script: Script) -> list[str]:
    words: set[str] = set()
    of_cuda: set[str] = set()  # words that are common elsewhere
    imports = [node for node in script.nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
    cudas = {"cuda"}
    for statement in imports:
        for each in statement.names:
            parts = f"{getattr(statement, 'module', '')}.{each.name}".split(".")
            words.update(parts)
            if "cuda" in parts:
                cudas.add(each.asname or each.name)
                of_cuda.add(each.name)
    for node in script.nodes:
        words.add(word_of(node))
        if "CUDA_VISIBLE_DEVICES" in (getattr(node, "value", ""), getattr(node, "arg", "")):
            words.add("CUDA_VISIBLE_DEVICES")
        if isinstance(node, ast.Attribute) and word_of(node.value) in cudas:
            of_cuda.add(node.attr)
    if "get_current_device" in words and "reset" in words:
        of_cuda.add("reset")
    found = sorted(words & UNSETTLING)
    return found + [f"cuda.{word}" for word in sorted(of_cuda & {"close", "device", "reset"})]


def _module_of_jit(script: Script, function: ast.AST) -> str:
    """How its one decorator spells numba.cuda; empty unless that is cuda.jit."""
    decorators = getattr(function, "decorator_list", [])
    if len(decorators) != 1:
        return ""
    jit = decorators[0].func if isinstance(decorators[0], ast.Call) else decorators[0]
    if not isinstance(jit, ast.Attribute) or jit.attr != "jit":
        return ""
    spelling = ast.unparse(jit.value)
    first, dot, rest = spelling.partition(".")
    for node in (each for block in script.around(function) for each in ast.iter_child_nodes(block)):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else []:
            bound = alias.name if alias.asname else alias.name.split(".")[0]
            module = f"{node.module}.{bound}" if isinstance(node, ast.ImportFrom) else bound
            if (alias.asname or bound) == first and module + dot + rest == "numba.cuda":
                return spelling
    return ""


def _may_cache(node: ast.AST) -> bool:
    """Whether it is a call that may pass cache=True."""
    return isinstance(node, ast.Call) and any(
        ast.unparse(each.value) != "False"
        if each.arg == "cache"
        else each.arg is None and word_of(node.func) == "jit"
        for each in node.keywords
    )


def _is_condition(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return not ast.unparse(node.test).startswith("__name__ ==")
    return type(node).__name__ in ("Try", "TryStar", "Match")


def _binds(statement: ast.AST, name: str) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return any((each.asname or each.name) == name for each in statement.names)
    if isinstance(statement, ast.AnnAssign):
        return bool(statement.value) and ast.unparse(statement.target) == name
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(ast.unparse(target) == name for target in targets)


class Captured:
    """The mentions of an array on one line. Raises Unsafe if they cannot be found."""

    def __init__(self, project: Project, use: Use) -> None:
        if not use["mention"]:
            raise Unsafe("Numba did not say which array it is")
        self.name, line, checksum, self._state = use["mention"].split("$")
        files = filter(None, map(project.open, use["files"]))
        file = next(
            (f for f in files if str(zlib.crc32(f.text.encode("latin-1"))) == checksum), None
        )
        if not file:
            raise Unsafe("its source is missing, or was changed after the run")
        if self._state in OBJECTIONS:
            raise Unsafe(OBJECTIONS[self._state])
        self._dimensions = int(self._state.removeprefix("same") or 1)
        self.script = script_of(file)
        self._reads = [
            node
            for node in self.script.mentions(self.name)
            if isinstance(node, ast.Name) and str(node.lineno) == line
        ]
        functions = {self._jitted_around(node) for node in self._reads}
        function = functions.pop() if len(functions) == 1 else None
        if not function:
            raise Unsafe("a function that reads it has no plain @cuda.jit")
        self._function: ast.FunctionDef = function
        self._binding, self._anchor = self._find_place()

    def _jitted_around(self, node: ast.AST) -> ast.FunctionDef | None:
        functions = (n for n in self.script.around(node) if isinstance(n, ast.FunctionDef))
        return next((each for each in functions if _module_of_jit(self.script, each)), None)

    def _find_place(self) -> tuple[ast.stmt, ast.stmt]:
        """The statement that gives the array its name, and the one before which it is copied. All
        kernels that read the array come to the same."""
        script = self.script
        for node in [self._function, *script.around(self._function)][:-1]:
            if isinstance(node, FUNCTIONS) and self._has_variable(node):
                break
            block = script.block_of(node)
            if not isinstance(node, ast.stmt) or isinstance(script.parent[node], ast.ClassDef):
                continue
            bindings = [each for each in block[: block.index(node)] if _binds(each, self.name)]
            if bindings:
                readers = filter(None, map(self._jitted_around, script.mentions(self.name)))
                holders = {each for one in readers for each in (one, *script.around(one))}
                later = block[block.index(bindings[-1]) + 1 :]
                return bindings[-1], next(each for each in later if each in holders)
        raise Unsafe("it is not assigned above the function that reads it")

    def _has_variable(self, function: ast.AST) -> bool:
        return any(
            (isinstance(node, ast.arg) and node.arg == self.name)
            or (isinstance(node, ast.alias) and (node.asname or node.name) == self.name)
            or (word_of(node) == self.name and isinstance(getattr(node, "ctx", None), ast.Store))
            for node in ast.walk(function)
        )

    @cached_property
    def _scripts(self) -> list[Script]:
        return [script_of(each) for each in with_importers(self.script.file)]

    def _is_past(self, node: ast.AST) -> bool:
        block = self.script.block_of(self._anchor)
        for each in self.script.around(node):
            if isinstance(each, (*FUNCTIONS, ast.GeneratorExp)):
                return False  # it may be called at any time
            if each in block:
                return each in block[: block.index(self._anchor)]
        return getattr(node, "lineno", 0) < self._binding.lineno

    def may_change(self) -> bool:
        """After the place where the patch copies it. Numba would see that until it compiles."""
        if isinstance(self._binding, ast.ImportFrom):
            return True  # its own module may
        own = Writes(self.script, self._is_past, lambda node: bool(self._jitted_around(node)))
        others = [Writes(each, lambda _: False, lambda _: False) for each in self._scripts[1:]]
        return any(writes.may_change(self.name, self._dimensions) for writes in (own, *others))

    def _check_place(self) -> None:
        """The run shows what the array held at each decorator, but the copy may come earlier."""
        if isinstance(self._anchor, ast.FunctionDef) and _module_of_jit(self.script, self._anchor):
            return
        if self.may_change():
            raise Unsafe("it may get its contents after the place where it would be copied")
        around = [self._function, *self.script.around(self._function)]
        skipped = around[: around.index(self._anchor) + 1] if self._anchor in around else []
        if any(map(_is_condition, [self._anchor, *skipped])):
            raise Unsafe("the kernel is defined under a condition, and the array is not")

    def _check_program(self) -> None:
        for file in with_imported([each.file for each in self._scripts]):
            if words := _unsettling_words(script_of(file)):
                raise Unsafe(
                    f"it would be copied to one GPU where the kernel is defined, and "
                    f"{file.name} uses {words[0]}"
                )
        # Any kernel may call it, unless it is only ever launched.
        named = [(s, each) for s in self._scripts for each in s.mentions(self._function.name)]
        is_called = not named or any(not isinstance(s.parent[n], ast.Subscript) for s, n in named)
        calls = [node for script in self._scripts for node in script.nodes]
        if any(map(_may_cache, calls if is_called else self._function.decorator_list)):
            raise Unsafe("a kernel with cache=True cannot capture a device array")

    def _check_use(self, node: ast.AST, left: int, seen: frozenset[str] = frozenset()) -> None:
        """A device array is not read-only, so in a tuple it would differ from its neighbours. So
        would a view of it, with `left` dimensions."""
        user = self.script.parent[node]
        if isinstance(user, ast.Assign) and isinstance(user.targets[0], ast.Name):
            alias = user.targets[0].id
            for each in ast.walk(self._function) if alias not in seen else []:
                if isinstance(each, ast.Name) and each.id == alias and each not in user.targets:
                    self._check_use(each, left, seen | {alias})
        elif isinstance(user, ast.IfExp) or word_of(user) == "T":
            self._check_use(user, left, seen)
        elif isinstance(user, ast.Subscript):
            if node is user.value and (left := dimensions_after(user.slice, left)):
                self._check_use(user, left, seen)
        elif isinstance(user, (ast.Tuple, ast.List)) or (
            left >= self._dimensions and not isinstance(user, (ast.Attribute, ast.Call, ast.For))
        ):
            raise Unsafe(f"line {getattr(node, 'lineno', 0)} does more than read from it")

    def _copy_name(self) -> str:
        taken = {word for script in self._scripts for word in WORD.findall(script.file.text)}
        names = (f"{self.name}_device{number if number > 1 else ''}" for number in range(1, 999))
        return next(name for name in names if name not in taken)

    def _declare(self, patch: Replacements, copy: str) -> None:
        file, block = self.script.file, self.script.block_of(self._anchor)
        module = _module_of_jit(self.script, self._function)
        imports = [
            node
            for node in self.script.nodes
            if isinstance(node, (ast.Import, ast.ImportFrom))
            and module.split(".")[0] in [(n.asname or n.name).split(".")[0] for n in node.names]
        ]
        if any(each.lineno >= self._anchor.lineno for each in imports):
            raise Unsafe("numba.cuda is imported below it")
        before = block[block.index(self._anchor) - 1]
        at = file.line_starts[before.end_lineno or 0]
        gap = 0 if not hasattr(before, "body") else 1 if self._anchor.col_offset else 2
        indent = file.indent_at(file.line_starts[self._anchor.lineno - 1])
        line = f"{indent}{copy} = {module}.to_device({self.name})"
        patch.insert(file, at, file.newline_at(at) * gap + line + file.newline_at(at))

    def move(self, patch: Replacements, change: Change) -> None:
        if change["keeps_both"]:
            raise Unsafe("other kernels run the same lines")
        self._check_program()
        copy, file = self._copy_name(), self.script.file
        self._declare(patch, copy)
        self._check_place()
        for read in self._reads:
            start, end = self.script.span(read)
            if file.text[start:end] != self.name:
                raise Unsafe(f"{file.name} is not in UTF-8")
            user = self.script.parent[read]
            word = word_of(user.func if isinstance(user, ast.Call) else user)
            whole = user if isinstance(user, ast.Call) and word == "array_like" else read
            if word not in MEASURES:
                self._check_use(whole, self._dimensions)
                patch.add(file, *self.script.span(whole), copy)
