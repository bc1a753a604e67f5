"""Where a table's address goes, and where it matters that the table is an array."""

from __future__ import annotations

import re

from .accesses import Access, access_at, binds_reference, macro_uses, unbracketed
from .constants import builtin_layout
from .files import Macro
from .names import (
    CLASSES,
    Declared,
    Unit,
    declared_by,
    declared_in,
    function_around,
    parameters_of,
    shape_of,
)
from .syntax import Node, call_of, call_taking, callee_name, mentions
from .tables import Table

TAKES_ADDRESS = re.compile(r"(^|[^\w\s)\]&]|\breturn|\*\s*\))\s*&(?!&)|&\s*(\w+\s*=(?!=)|[>)])")
MEETINGS = ("-", "==", "!=", "<", "<=", ">", ">=")


def decays(unit: Unit, value: Node) -> bool:
    """Whether a pointer to the array's first entry would mean the same there."""
    outer = unbracketed(value)
    parent = outer.parent
    if parent.type == "conditional_expression":
        return decays(unit, parent)
    if outer.is_field("value", "init_declarator"):
        declared = declared_in(parent)
        return bool(declared and not declared.is_reference)
    call = call_taking(outer)
    if not call:
        kinds = ("binary_expression", "subscript_expression", "assignment_expression")
        is_cast = parent.type == "cast_expression" and "&" not in parent.code_of("type")
        is_entry = parent.code.startswith("*") or parent.code_of("operator") == "->"
        return parent.type in kinds or is_cast or is_entry
    name, position = callee_name(call), parent.children.index(outer)
    if name in unit.macros:
        return macro_uses(unit, outer) == {"subscript"}
    if re.fullmatch(r"(static|const|reinterpret)_cast|memcpy", name):
        return "&" not in call.code_of("function")
    found = unit.declarations(name or "?")
    taking = [parameter for each in found for parameter in parameters_of(each)[position:][:1]]
    return (
        bool(taking)
        and all(each.signature for each in found)
        and not any("&" in each.code or "..." in each.code for each in taking)
    )


def overloads_address(unit: Unit, kind: str) -> bool:
    """Whether a unary & is declared for that type, for one that it stands for, or for a base."""
    names = list(unit.words(kind))
    for name in names:
        for each in unit.declarations(name):
            if each.holder.type in (*CLASSES, "type_definition", "alias_declaration"):
                names += unit.words(each.holder.code.split("{")[0]) - set(names)
    for node in (node.parent for file in unit.files for node in mentions("operator", file)):
        function = declared_by(node) if node.code.replace(" ", "") == "operator&" else None
        if not function:
            continue
        owner = None if node.inside("friend_declaration") else node.inside(*CLASSES)
        operands = shape_of(function)
        if owner:
            operands.append(owner.code_of("name") or owner.parent.code_of("declarator"))
        if len(operands) == 1 and unit.words(operands[0]) & set(names):
            return True
    return False


def is_plain_read(table: Table, macro: Macro) -> bool:
    """Whether the macro only reads whole entries of the table by subscripts."""
    body = macro.body
    while (flat := re.sub(r"\[[^][]*\]", "@", body)) != body:
        body = flat
    names = re.findall(rf"\b{table.name}\b", body)
    reads = re.findall(rf"\b{table.name}(?:\s*@){{{table.rank}}}(?!\s*=(?!=))", body)
    return len(names) == len(reads) and "##" not in body and not TAKES_ADDRESS.search(macro.body)


def _as_address(access: Access) -> Node:
    """With the casts and the sums around it."""
    value = unbracketed(access.whole)
    while (
        value.parent.type == "cast_expression"
        or value.parent.code_of("operator") in ("&", "+")
        or ((call := call_taking(value)) and callee_name(call) == "reinterpret_cast")
    ):
        value = unbracketed(call_taking(value) or value.parent)
    return value


def lets_address_out(table: Table, access: Access) -> bool:
    if access.kind in ("pointer", "address") and table.rank == 1:
        value = _as_address(access)
        is_entry = value.is_field("argument", "subscript_expression", "pointer_expression")
        if is_entry and table.entry and table.entry.builtin:  # as in ((const uint2*)table)[i]
            access = access_at(table.unit, value.parent, 0)
            if access.load or access.whole != value.parent:
                return True
    if access.kind != "read":
        return access.kind != "size"
    unit, outer = table.unit, unbracketed(access.whole)
    function = function_around(outer)
    if outer.parent.type == "return_statement":
        is_lambda = outer.inside("lambda_expression")
        head = is_lambda.code_of("declarator") if is_lambda else ""
        if "->" in head or (function and function.is_reference):
            return True
    calls = [callee_name(each) for each in outer.ancestors() if each.type == "call_expression"]
    if any(TAKES_ADDRESS.search(macro.body) for macro in unit.macros_in(" ".join(calls))):
        return True
    members = [member for _, member in table.entry.members] if table.entry else []
    may_decay = not table.entry or any(m.extents or not builtin_layout(m.type) for m in members)
    is_member = access.whole.type == "field_expression"
    return (is_member and may_decay) or binds_reference(unit, outer, allow_const=False)


def addresses_of(table: Table, helpers: set[str]) -> list[Node]:
    """Each place that may have an address in the table: by its name, a macro or those helpers."""
    unit = table.unit
    direct = unit.macros_naming(table.name)
    names = {macro.name for macro in direct}
    reading = [m for name, each in unit.macros.items() if unit.words(name) & names for m in each]
    lending = helpers | {m.name for m in direct if not is_plain_read(table, m)}
    lending |= {m.name for m in reading if TAKES_ADDRESS.search(m.body)}
    lending |= {name for name in unit.macros if unit.words(name) & lending}

    def lends(node: Node) -> bool:
        if node.code == table.name:
            is_it = not table.declared or unit.means(node, table.declared)
            return is_it and lets_address_out(table, access_at(unit, node, table.rank))
        entry = call_of(node) or node
        return node.code in lending or lets_address_out(table, access_at(unit, entry, 0))

    names = {table.name, *lending, *(macro.name for macro in reading)}
    found = [node for name in sorted(names) for file in unit.files for node in mentions(name, file)]
    return [node for node in found if not declared_by(node) and node != table.at and lends(node)]


def is_compared(access: Access) -> bool:
    """Whether the address itself is compared with another, or subtracted."""
    if access.kind not in ("pointer", "address"):
        return False
    value = _as_address(access)
    sign = value.parent.code_of("operator")
    return sign in MEETINGS and (sign != "-" or value.is_field("right", "binary_expression"))


def may_run(unit: Unit, function: Declared | None, kernel: Declared) -> bool:
    """Unless every way to it is a plain call, and none of those starts in the kernel."""
    waiting = [function]
    for each in waiting:
        if not each or each == kernel:
            return True
        name, words = each.name.code, unit.qualifiers(each)
        if "__device__" not in words:
            if "__global__" in words or "__device__" not in unit.words(each.holder.code):
                continue
            return True  # it has a lambda for the device
        is_free = not each.scope and each.name.parent == each.signature and name.isidentifier()
        uses = [n for file in unit.files for n in mentions(name, file) if not declared_by(n)]
        if not is_free or unit.macros_naming(name) or not all(map(call_of, uses)):
            return True
        waiting += [f for f in dict.fromkeys(map(function_around, uses)) if f not in waiting]
    return False
