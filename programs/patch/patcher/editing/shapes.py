"""The type and the size of a table's copy, in the source's own words where they can be used."""

from __future__ import annotations

import math
import re

from ..facts import Change, Hidden, Unsafe
from ..reading.bounds import counted_entries
from ..reading.builds import varying_extents
from ..reading.constants import Constants
from ..reading.files import comes_first
from ..reading.kernels import Kernel
from ..reading.names import Declared, Unit, precedes
from ..reading.syntax import outermost
from ..reading.tables import Table

WORD_BYTES = 4
PIECE_BYTES = 16


def operand(unit: Unit, code: str) -> str:
    """In brackets, unless it needs none. A macro may stand for a sum."""
    expanded = Constants(unit, {}).expand(code) or "?"
    return code if re.fullmatch(r"\w+|\([^()]*\)", expanded) else f"({code})"


def copies_words(table: Table, size: int) -> bool:
    """Whether staging copies words rather than entries, if the table is aligned for that."""
    entry = table.entry
    by_entry = entry and entry.size >= WORD_BYTES and entry.is_plain and table.rank == 1
    if table.space == "pointer" or size % WORD_BYTES or by_entry:
        return False
    varying = varying_extents(table)
    if not entry or not varying:
        return True
    constants = Constants(table.unit, {})
    fixed = (constants.value(each, table.at) or 1 for each in table.extents if each not in varying)
    return entry.size * math.prod(fixed) % WORD_BYTES == 0  # or another build would have a rest


def needs_construction(table: Table) -> bool:
    """Whether no array of its entries can be declared without an initializer."""
    members = [member for _, member in table.entry.members] if table.entry else []
    # Only an empty constructor lets a symbol be declared without an initializer.
    is_bare = not table.parameter and table.declared and not table.declared.value
    is_left_empty = is_bare and members and not any(m.value or m.is_const for m in members)
    return bool(table.entry and not table.entry.is_plain and not is_left_empty)


def type_of_copy(kernel: Kernel, table: Table, at_file_scope: bool) -> str:
    if needs_construction(table):
        raise Hidden(f"the type of {table.name} has a constructor, or is constant")
    kind = table.type_at(kernel.body)
    words = kernel.unit.words(kind)
    parameters = {each.name.code: value for each, value in kernel.constants.arguments.items()}
    if "const" in words or "const" in parameters.get(kind, ""):
        raise Hidden(f"the type of {table.name} is constant")
    if at_file_scope and kind in parameters:
        return kernel.visible_type(parameters[kind])
    if at_file_scope and words & parameters.keys():
        raise Hidden(f"the type of {table.name} depends on the template")
    return kind


def extents_of_copy(kernel: Kernel, table: Table, name: str) -> list[str]:
    """Of a symbol, which the kernel calls `name`."""
    unit, found = kernel.unit, []
    for depth, extent in enumerate(table.extents):
        words = unit.words(extent)
        is_same = all(unit.lookup(w, table.at) == unit.lookup(w, kernel.body) for w in words)
        is_near = table.qualified.count("::") <= 1 or extent.isdigit()
        is_usable = is_same and is_near and Constants(unit, {}).value(extent, table.at)
        row = name + "[0]" * depth
        found.append(extent if is_usable else f"sizeof({row}) / sizeof({row}[0])")
    return found


def size_in_kernel(kernel: Kernel, table: Table, name: str) -> str:
    """Of a symbol, in bytes. After `extern float table[];`, sizeof cannot measure it."""
    unit, start = kernel.unit, kernel.body
    unsized = [each for each in table.declarations if each.extents[:1] == [""] and not each.value]
    sized = [each for each in table.declarations if each not in unsized]
    if table.parameter or not unsized or any(precedes(each.name, start) for each in sized):
        return f"sizeof({name})"
    extents = extents_of_copy(kernel, table, name)
    length = extents[0]
    found = [each for word in unit.words(length) for each in unit.lookup(word, start)]
    if (
        length != table.extents[0]
        or needs_construction(table)
        or not all(precedes(each.name, start) for each in found)
        or not all(
            comes_first(m.file, m.start, start.file, start.start) for m in unit.macros_in(length)
        )
    ):
        raise Unsafe(f"the length of {table.name} is not declared before {kernel.name}")
    return f"{operand(unit, length)} * sizeof({name}[0])"


def entries_of_copy(
    kernel: Kernel, table: Table, changes: list[Change], above: Declared | None = None
) -> tuple[str, str]:
    """The type and the count for a pointer. The copy is in the kernel, or `above` a function."""
    unit, size = kernel.unit, changes[0]["bytes"]
    if table.type == "void":
        narrowest = min(load["width"] for change in changes for load in change["use"]["loads"])
        if size % WORD_BYTES == 0 and narrowest >= WORD_BYTES:
            return "unsigned", str(size // WORD_BYTES)
        return "unsigned char", str(size)
    if not table.entry:
        raise Hidden(f"the size of an entry of {table.name} is not known")
    count, rest = divmod(size, table.entry.size)
    if rest or not count:
        raise Hidden(f"{size} bytes are not a whole number of entries of {table.name}")
    kind = type_of_copy(kernel, table, above is not None)
    at = outermost(above.holder).parent if above else kernel.body
    first = above or kernel.definition
    instantiations = [Kernel(unit, change["use"]).constants for change in changes]
    for spelt in (changes[0]["entries"], counted_entries(kernel, table)[1]):
        found = [each for word in unit.words(spelt) for each in unit.lookup(word, at)]
        is_known = all(d.is_template_parameter or precedes(d.name, first.name) for d in found)
        is_known &= all(
            comes_first(m.file, m.start, kernel.file, first.start) for m in unit.macros_in(spelt)
        )
        if is_known and all(each.value(spelt, at) == count for each in instantiations):
            return kind, spelt.strip()
    return kind, str(count)
