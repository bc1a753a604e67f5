"""Whether host code can be evaluated once more. A call is judged by what it calls."""

from __future__ import annotations

import re

from .constants import builtin_layout
from .names import CLASSES, Declared, Unit, shape_of
from .syntax import Node, callee_name

CHANGES = {"assignment_expression": "left", "update_expression": "argument"}
EFFECTS = ("new_expression", "delete_expression", "lambda_expression", "parameter_pack_expansion")
EFFECTS_IN_TEXT = re.compile(r"\+\+|--|(?<![=!<>])=(?!=)|(<<|>>)=|<<<")
CONVERSIONS = re.compile(
    r"(static|const|reinterpret)_cast<.*|dim3|\(.*\*\)|std::(min|max|size|data)\b.*|"
    r"thrust::raw_pointer_cast"
)
CONTAINER = re.compile(
    r"(std::|thrust::)?(vector|array|span|string|(device|host)_vector|(unique|shared)_ptr)\b(<.*>)?"
)


def _is_own_variable(unit: Unit, target: Node | None, body: Node | None) -> bool:
    """One that lives no longer than the call of that function."""
    found = unit.lookup(target.code, target) if target and target.type == "identifier" else []
    return bool(body and found) and all(
        body
        and body.parent.holds(each.name)
        and not each.is_reference
        and not unit.qualifiers(each) & {"static", "extern", "thread_local"}
        for each in found
    )


def _type_of(unit: Unit, value: Node) -> str:
    """Of a variable, or of what a function returns. Empty unless that is certain."""
    is_call = value.type == "call_expression" and value.fields("function")[0].type in (
        "identifier",
        "template_function",
    )
    found = []
    if is_call or value.type == "identifier":
        found = unit.lookup(callee_name(value) if is_call else value.code, value)
    elif value.type == "field_expression":
        found = unit.declarations(value.code_of("field"))
    if len(found) != 1 or found[0].pointers or found[0].extents:
        return ""
    first = found[0].value
    if found[0].type == "auto" and first and not first.holds(value):
        return _type_of(unit, first)
    return found[0].type


def _is_library_accessor(unit: Unit, call: Node) -> bool:
    """Such as data() of a std::vector, or get() of what that gives for a thrust vector."""
    owner = call.fields("function")[0].field("argument")
    if not owner or callee_name(call) not in ("data", "size", "get", "c_str"):
        return False
    if owner.type == "call_expression":
        return _is_library_accessor(unit, owner)
    kind = CONTAINER.fullmatch(_type_of(unit, owner))
    return bool(kind and (kind[1] or not unit.declarations(kind[2])))


def _are_pure(unit: Unit, functions: list[Declared], seen: tuple[Node, ...]) -> bool:
    bodies = {each: each.holder.field("body") for each in functions if each.signature}
    shapes = [shape_of(each) for each, body in bodies.items() if body]
    return bool(shapes) and all(
        shape_of(each) in shapes
        and "virtual" not in unit.qualifiers(each)
        and (not body or body in seen or _is_pure(unit, body, True, (*seen, body)))
        for each, body in bodies.items()
    )


def _is_pure_call(unit: Unit, call: Node, is_strict: bool, seen: tuple[Node, ...]) -> bool:
    function, name = call.code_of("function"), callee_name(call)
    if CONVERSIONS.fullmatch(function) or builtin_layout(function) or name in unit.macros:
        return True  # macros are judged by their text
    if _is_library_accessor(unit, call):
        return True
    found = unit.declarations(name or "?")
    if not any(each.signature for each in found):
        is_member = call.fields("function")[0].type == "field_expression"
        return not is_strict and (is_member or not found)
    is_variable = not all(each.signature for each in unit.lookup(name, call))
    return not is_variable and _are_pure(unit, found, seen)


def _has_pure_operators(unit: Unit, name: Node, seen: tuple[Node, ...]) -> bool:
    """A subscript or a conversion of an object is a call too."""
    if name.is_field("argument", "field_expression") and name.parent.code_of("operator") == ".":
        return True
    kinds = unit.declarations(_type_of(unit, name).split("<")[0].split("::")[-1] or "?")
    members = [
        m for kind in kinds if kind.holder.type in CLASSES for m in kind.holder.items("body")
    ]
    for member in members:
        if re.search(r"\boperator\b(?! ?([-+*/]?=|\+\+|--))", member.code.split("{")[0]):
            body = member.field("body")
            if not body or not (body in seen or _is_pure(unit, body, True, (*seen, body))):
                return False
    return True


def _is_pure(unit: Unit, code: Node, is_strict: bool, seen: tuple[Node, ...]) -> bool:
    """`seen` ends with the body of the function that has the code, if it is one's."""
    for node in code.walk():
        if node.type in (*EFFECTS, "ERROR", "gnu_asm_expression", "kernel_call_syntax"):
            return False
        if node.type in CHANGES and not _is_own_variable(
            unit, node.field(CHANGES[node.type]), seen[-1] if seen else None
        ):
            return False
        if node.type == "call_expression" and not _is_pure_call(unit, node, is_strict, seen):
            return False
        if node.type == "identifier" and not _has_pure_operators(unit, node, seen):
            return False
    for macro in unit.macros_in(code.code):
        called = set(re.findall(r"(\w+)\s*\(", macro.body)) - {"sizeof", *unit.macros}
        if EFFECTS_IN_TEXT.search(macro.body) or not all(
            _are_pure(unit, unit.declarations(name), seen)
            for name in called
            if is_strict or unit.declarations(name)
        ):
            return False
    return True


def is_repeatable(unit: Unit, expression: Node) -> bool:
    """Whether evaluating it once more changes nothing."""
    return _is_pure(unit, expression, True, ())


def is_harmless(unit: Unit, expression: Node) -> bool:
    """Whether it runs none of the program's own code that changes anything."""
    return _is_pure(unit, expression, False, ())


def changes_variables(unit: Unit, expression: Node) -> bool:
    in_macro = any(EFFECTS_IN_TEXT.search(each.body) for each in unit.macros_in(expression.code))
    return in_macro or any(node.type in (*CHANGES, *EFFECTS) for node in expression.walk())
