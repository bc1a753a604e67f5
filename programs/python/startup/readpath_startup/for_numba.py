"""Numba: source lines, and names for the arrays that it puts in constant memory.

It makes a symbol _cudapy_cmem for each mention of a captured array. Here that becomes
_cudapy_cmem$NAME$LINE$CHECKSUM$STATE$, with the CRC-32 of the file. ptx/binaries/mangling.cpp
reads the name, and patch/patcher/python/captured.py the rest.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import zlib
from types import CodeType
from typing import Any

SYMBOL = "_cudapy_cmem"
CONSTANT_BYTES = 64 << 10

# What each function's arrays held when it was decorated, by the code and the array's name and id.
_when_decorated: dict[tuple[CodeType, str, int], int] = {}
_asked_for_lines: set[CodeType] = set()  # by the program itself


def _is_plain(value: Any) -> bool:
    """Whether its copy on the GPU has the same type in a kernel."""
    return (
        type(value) is sys.modules["numpy"].ndarray
        and value.dtype.kind in "biufc"
        and value.flags.forc
        and value.ndim > 0
        and 0 < value.nbytes <= CONSTANT_BYTES
    )


def _contents(array: Any) -> int:
    return hash((array.tobytes(), array.shape, array.dtype.str))


def _remember_arrays(function: Any) -> None:
    code = function.__code__
    codes = [code]
    for each in codes:
        codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
    values = {name: function.__globals__.get(name) for each in codes for name in each.co_names}
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    for name, value in values.items():
        if _is_plain(value):
            _when_decorated.setdefault((code, name, id(value)), _contents(value))


def keep_lines(dispatcher: Any) -> None:
    start = dispatcher.CUDADispatcher.__init__

    @functools.wraps(start)
    def with_lines(self: Any, py_func: Any, targetoptions: Any, *more: Any, **named: Any) -> None:
        with contextlib.suppress(Exception):
            if targetoptions.get("debug") or targetoptions.get("lineinfo"):
                _asked_for_lines.add(py_func.__code__)
            # ptxas cannot parse a file's name that has a quotation mark.
            elif '"' not in os.path.abspath(py_func.__code__.co_filename):
                targetoptions = {**targetoptions, "lineinfo": True}
            _remember_arrays(py_func)
        start(self, py_func, targetoptions, *more, **named)

    dispatcher.CUDADispatcher.__init__ = with_lines
    # The cache's key leaves out the options: it would hand back code without lines, or keep ours.
    dispatcher.CUDADispatcher.enable_caching = lambda self: None


def _state_of(lowering: Any, name: str, value: Any, file: str) -> str:
    if not _is_plain(value):
        return "odd"
    if not hasattr(lowering.library, "referenced_objects"):
        return "old"  # this release captures no device arrays
    seen = {
        contents
        for (code, *which), contents in _when_decorated.items()
        if which == [name, id(value)] and code.co_filename == file
    }
    if seen != {_contents(value)}:
        return "changed"
    return "same" if value.ndim == 1 else f"same{value.ndim}"


def _symbol_for(lowering: Any, assignment: Any) -> str:
    read, place = assignment.value, assignment.loc
    is_attribute = getattr(read, "op", "") == "getattr"
    name = read.attr if is_attribute else read.name
    state = _state_of(lowering, name, None if is_attribute else read.value, place.filename)
    checksum = 0
    with contextlib.suppress(OSError), open(place.filename, "rb") as file:
        checksum = zlib.crc32(file.read())
    is_word = name.isascii() and name.isidentifier()
    return f"{SYMBOL}${name}${place.line}${checksum}${state}$" if is_word else SYMBOL


def _name_captured_arrays(lowering: Any) -> None:
    lower, add_variable = lowering.Lower.lower_assign, lowering.cgutils.add_global_variable
    under_way: list[tuple[Any, Any]] = []  # Numba compiles under a lock

    @functools.wraps(lower)
    def lower_assign(self: Any, kind: Any, assignment: Any) -> Any:
        under_way.append((self, assignment))
        try:
            return lower(self, kind, assignment)
        finally:
            under_way.pop()

    @functools.wraps(add_variable)
    def add_named(module: Any, ty: Any, name: str, *more: Any, **named: Any) -> Any:
        if name == SYMBOL and under_way:
            with contextlib.suppress(Exception):  # it comes from no name
                name = _symbol_for(*under_way[-1])
        return add_variable(module, ty, name, *more, **named)

    lowering.Lower.lower_assign = lower_assign
    lowering.cgutils.add_global_variable = add_named


def _spare_warning(lowering: Any) -> None:
    """With lines, Numba warns of a function that has no `def` in a file, such as a lambda."""
    find_line = lowering.get_func_def_lineno

    def any_line(function: Any) -> Any:
        line, code = find_line(function), getattr(function, "__code__", None)
        if line is None and code and code not in _asked_for_lines:
            return code.co_firstlineno
        return line

    lowering.get_func_def_lineno = any_line


def adapt_lowering(lowering: Any) -> None:
    _name_captured_arrays(lowering)
    _spare_warning(lowering)
