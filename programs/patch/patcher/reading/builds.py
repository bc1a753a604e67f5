"""What another build of the same source may change, though the PTX shows only one."""

from __future__ import annotations

from collections.abc import Iterator

from ..facts import Load
from .constants import Constants
from .files import WORD, File
from .kernels import Kernel, nodes_on
from .names import Declared, Unit, is_definition
from .syntax import NAMES, Node
from .tables import Table


def is_unbuilt(node: Node, loads: list[Load]) -> bool:
    """Whether it is under an #if that has none of this build's reads."""
    file = node.file
    places = [
        file.line_starts[frame["line"] - 1]
        for load in loads
        for frame in load["frames"]
        if frame["file"] and file.project.open(frame["file"]) == file
    ]
    return any(
        first <= node.start < last and not any(first <= at < last for at in places)
        for first, last, _ in file.branches
    )


def _tests_around(file: File, at: int) -> list[str]:
    return [test for first, last, test in file.branches if first <= at < last]


def _macro_varies(unit: Unit, name: str) -> bool:
    """As one does that an #if chooses, or that `#ifndef` leaves to the command line."""
    macros = [macro for macro in unit.macros.get(name, []) if macro.body]
    tests = [test for macro in macros for test in _tests_around(macro.file, macro.start)]
    is_constant = any(macro.parameters is None for macro in macros)
    is_default = is_constant and name in WORD.findall(" ".join(tests))
    return bool(tests) and (is_default or len({macro.body for macro in macros}) > 1)


def _sources(unit: Unit, declared: Declared) -> list[Node]:
    """The code that decides which values it has."""
    scope = declared.scope
    if declared.signature:
        return declared.holder.fields("body")
    found = declared.holder.fields("type")
    layout = Constants(unit, {}).layout_of(declared)
    if layout and layout.size == 1 and scope:
        return found  # a byte may have any
    found += filter(None, [declared.value])
    if scope and scope.type == "for_statement":
        found += scope.fields("condition")
    uses = unit.uses_of(declared) if scope and not declared.pointers else []
    return found + [use.parent for use in uses if use.is_field("left", "assignment_expression")]


def _bounding_names(unit: Unit, code: Node) -> Iterator[Node]:
    """A type alone bounds what is loaded, and a known mask or modulus what it is applied to."""
    if code.type in NAMES:
        yield code
    is_masked = code.type == "binary_expression" and code.code_of("operator") in ("&", "%")
    if is_masked and Constants(unit, {}).value(code.code_of("right"), code):
        return
    for child in code.children:
        if child.type != "subscript_argument_list":
            yield from _bounding_names(unit, child)


def _varies(unit: Unit, code: list[Node], instances: list[Node]) -> bool:
    """`instances` are the names that give a template's parameters their values."""
    code, seen = list(code), set[Declared]()
    for node in (node for each in code for node in _bounding_names(unit, each)):
        for word in unit.words(node.code):
            if _macro_varies(unit, word):
                return True
            is_member = node.type == "field_identifier" and word == node.code
            found = [] if is_member else list(filter(is_definition, unit.lookup(word, node)))
            values = [each for each in found if not (each.signature or each.pointers)]
            chosen = [each for each in values if each.name.file.is_conditional(each.start)]
            if len({each.holder.code for each in chosen}) > 1:
                return True
            for each in (each for each in found if each not in seen):
                seen.add(each)
                if not each.is_template_parameter:
                    code += _sources(unit, each)
                elif len({str(_tests_around(n.file, n.start)) for n in instances}) > 1:
                    return True
                else:
                    code += [given for name in instances for given in name.items("arguments")]
    return False


def varying_extents(table: Table) -> list[str]:
    """Those of a symbol's or a local table's that depend on the build."""
    layers = table.declared.layers if table.declared else ()
    found = []
    for layer in (layer for layer in layers if layer.type == "array_declarator"):
        size, value = layer.field("size"), table.declared and table.declared.value
        is_counted = not size and value and value.file.has_branch(value.start, value.end)
        if is_counted or (size and _varies(table.unit, [size], [])):
            found.append(layer.code_of("size"))
    return found


def reach_varies(kernel: Kernel, table: Table, loads: list[Load], is_guarded: bool) -> bool:
    """Whether another build may read further through a pointer. A guard fixes the instantiation."""
    unit = kernel.unit
    accesses = [each for each in table.accesses_within(kernel.body) if each.kind != "size"]
    if len({is_unbuilt(access.name, loads) for access in accesses}) > 1:
        return True
    code = [index for access in accesses for index in access.indices]
    if handed := [access.whole.parent for access in accesses if access.kind != "read"]:
        places = [load["frames"][-1] for load in loads if load["frames"]]
        words = [word for place in places for word in nodes_on(unit.project, place)]
        reads = (word.parent for word in words if word.is_field("argument", "subscript_expression"))
        code += [*handed, *(index for read in reads for index in read.items("indices"))]
    uses = unit.uses_of(kernel.definition) if kernel.template and not is_guarded else []
    return _varies(unit, code, [use.parent for use in uses])
