"""How many entries a kernel reads through a pointer, where its loops show that."""

from __future__ import annotations

import re
from itertools import takewhile

from .accesses import access_at
from .kernels import Kernel
from .syntax import Node, mentions_in
from .tables import Table

EXITS = {"break", "continue", "return", "goto"}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
UNCONDITIONAL = {"compound_statement", "expression_statement", "declaration", "init_declarator"}
UNCONDITIONAL |= {"argument_list", "subscript_argument_list", "initializer_list"}
UNCONDITIONAL |= {f"{kind}_expression" for kind in ("assignment", "binary", "unary", "pointer")}
UNCONDITIONAL |= {f"{kind}_expression" for kind in ("call", "cast", "field", "subscript")}
UNCONDITIONAL |= {"parenthesized_expression"}


def _is_only_read(kernel: Kernel, name: str, within: Node) -> bool:
    unit = kernel.unit
    found = mentions_in(name, within)
    calls = [a for node in found for a in node.ancestors() if a.type == "call_expression"]
    in_macro = unit.macros_naming(name, within) or any(
        c.code_of("function") in unit.macros for c in calls
    )
    return not in_macro and all(access_at(unit, each, 0).kind == "read" for each in found)


def _counted_loop(kernel: Kernel, index: Node) -> Node | None:
    """The `for (int i = 0; i < N; ++i)`, if the index is that i and only the loop moves it."""
    found = kernel.unit.lookup(index.code, index) if index.type == "identifier" else []
    loop = found[0].scope if len(found) == 1 else None
    if not loop or loop.type != "for_statement" or loop.is_doubtful or not found[0].value:
        return None
    test, body, name = loop.field("condition"), loop.field("body"), index.code
    counts_up = re.fullmatch(rf"\+\+ ?{name}|{name} ?\+\+|{name} ?\+= ?1", loop.code_of("update"))
    if not (test and body and counts_up and body.holds(index)) or found[0].is_reference:
        return None
    if (test.code_of("left"), test.code_of("operator")) != (name, "<"):
        return None
    starts = kernel.constants.value(found[0].value.code, loop) is not None
    return loop if starts and _is_only_read(kernel, name, body) else None


def _runs_every_round(kernel: Kernel, read: Node, loop: Node) -> bool:
    if kernel.unit.words(loop.code) & EXITS:
        return False
    for node in takewhile(lambda each: each != loop, read.ancestors()):
        test = node.field("condition") if node.type == "for_statement" else None
        is_counted = test and kernel.constants.value(test.code_of("right"), node)
        is_macro = node.code_of("function") in kernel.unit.macros
        is_lazy = node.code_of("operator") in ("&&", "||", "and", "or")
        if is_macro or is_lazy or not (node.type in UNCONDITIONAL or is_counted):
            return False
    return True


def _loop_bound(kernel: Kernel, index: Node) -> Node | None:
    loop = _counted_loop(kernel, index)
    is_whole = loop and _runs_every_round(kernel, index, loop)
    return loop.fields("condition")[0].field("right") if loop and is_whole else None


def may_stop_short(kernel: Kernel, table: Table) -> bool:
    """As `if (i < n) taps[i]` does, in a loop to the most taps: a table need not be that long."""
    accesses = table.accesses_within(kernel.body) if table.space == "pointer" else []
    for index in (access.indices[0] for access in accesses if access.indices):
        counters = [n for n in index.walk() if n.type == "identifier"]
        for counter in counters:
            for loop in (each.scope for each in kernel.unit.lookup(counter.code, counter)):
                if not loop or loop.type != "for_statement":
                    continue
                for test in (n for n in loop.walk() if n.code_of("operator") in COMPARISONS):
                    sides = {test.code_of("left"), test.code_of("right")}
                    limits = sides - {counter.code, index.code}
                    is_extra = test not in loop.fields("condition") and limits != sides
                    if is_extra and any(kernel.constants.value(n, test) is None for n in limits):
                        return True
    return False


def _bounds(kernel: Kernel, table: Table) -> list[Node]:
    """One for each use of the pointer; or none, unless each is indexed by a loop's counter."""
    if table.space != "pointer" or not table.parameter:
        return []
    accesses = table.accesses_within(kernel.body)
    holder = table.parameter.name.code
    uses = mentions_in(holder, kernel.body)
    by_member = table.is_member and all(n.is_field("argument", "field_expression") for n in uses)
    all_seen = (len(uses) == len(accesses) or by_member) and not kernel.body.raw.has_error
    if not all_seen or kernel.unit.macros_naming(holder, kernel.body):
        return []
    bounds = [_loop_bound(kernel, a.indices[0]) if a.kind == "read" else None for a in accesses]
    return list(filter(None, bounds)) if all(bounds) else []


def counted_entries(kernel: Kernel, table: Table) -> tuple[int, str]:
    """The one constant bound of all its loops, and its spelling. A longer loop may never run."""
    values = [(kernel.constants.value(b.code, b) or 0, b.code) for b in _bounds(kernel, table)]
    return max(values) if values and min(values)[0] == max(values)[0] > 0 else (0, "")


def varying_bound(kernel: Kernel, table: Table) -> str:
    """The one bound of all its loops, if it is made of parameters that the kernel leaves alone."""
    bounds = _bounds(kernel, table)
    if len({bound.code for bound in bounds}) != 1 or not kernel.is_known_at_start(bounds[0].code):
        return ""
    unit, words = kernel.unit, kernel.unit.words(bounds[0].code)
    names = words & {each.name.code for each in kernel.integer_parameters()}
    is_same = all(unit.lookup(w, b) == unit.lookup(w, kernel.body) for w in words for b in bounds)
    is_fixed = all(_is_only_read(kernel, name, kernel.body) for name in names)
    return bounds[0].code if names and is_same and is_fixed else ""
