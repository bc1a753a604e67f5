"""Whether an entry is used as an object, so that its value cannot stand in its place."""

from __future__ import annotations

import re

from .accesses import unbracketed
from .files import WORD
from .names import CLASSES, Declared, Unit, declared_by, declared_in, function_around, parameters_of
from .syntax import Node, call_taking, callee_name

ADDRESS, BOUND, RETURNED = "address", "bound", "returned"
IN_LIBRARY = re.compile(r"(::)?(cuda::)?(std|thrust)::(\w+).*")
GIVE_BACK = {"min", "max", "clamp", "move", "forward", "as_const"}
KEEP = {"addressof", "ref", "cref", "tie", "forward_as_tuple", "minmax"}


def uses_as_object(unit: Unit, value: Node, seen: frozenset[Declared] = frozenset()) -> set[str]:
    """ADDRESS if that is taken, BOUND if a reference could not bind to a temporary or would outlive
    it, and RETURNED if the function around it gives a reference to it."""
    value = unbracketed(value)
    parent = value.parent
    is_chosen = parent.type == "conditional_expression" and value != parent.field("condition")
    is_part = value.is_field("argument", "field_expression")
    if is_chosen or is_part or value.is_field("right", "comma_expression"):
        return uses_as_object(unit, parent, seen)
    if parent.type == "pointer_expression" and parent.code_of("operator") == "&":
        return {ADDRESS}
    if value.is_field("left", "assignment_expression") or parent.type == "update_expression":
        return {BOUND}
    if parent.type == "return_statement":
        return {RETURNED} if _returns_reference(parent) else set()
    if value.is_field("value", "init_declarator"):
        return _uses_of_reference(unit, declared_in(parent), seen)
    if parent.type in ("argument_list", "initializer_list"):
        return _uses_as_argument(unit, value, seen)
    return set()


def _returns_reference(statement: Node) -> bool:
    owner = statement.inside("lambda_expression", "function_definition")
    declarator = owner.field("declarator") if owner else None
    if not owner or not declarator:
        return False
    trailing = [node.code for node in declarator.walk() if node.type == "trailing_return_type"]
    function = function_around(statement) if owner.type == "function_definition" else None
    kind = " ".join([*trailing, function.type if function else ""])
    return bool(re.search(r"&|decltype", kind) or (function and function.is_reference))


def _uses_of_reference(unit: Unit, name: Declared | None, seen: frozenset[Declared]) -> set[str]:
    if not name or not name.is_reference or name in seen:
        return set()
    found = set() if name.is_const or "&&" in name.declarator.code else {BOUND}
    for use in unit.uses_of(name) if name.scope else ():
        found |= uses_as_object(unit, use, seen | {name})
    return found


def _receiver(arguments: Node) -> str:
    """The name of the function, the type or the member that is given them."""
    owner = arguments.parent
    if owner.type == "call_expression":
        return callee_name(owner)
    if owner.type == "field_initializer":
        return owner.children[0].code
    kind = (owner.parent if owner.type == "init_declarator" else owner).code_of("type")
    return next(reversed(WORD.findall(kind.split("<")[0])), "")


def _parameters(unit: Unit, name: str, at: Node) -> list[list[Node]]:
    """Of each function of that name, or of the lambda or the functor that a variable holds."""
    found = [parameters_of(each) for each in unit.declarations(name) if each.signature]
    for variable in (each for each in unit.lookup(name, at) if not each.signature):
        if variable.value and variable.value.type == "lambda_expression":
            found += [each.items("parameters") for each in variable.value.fields("declarator")]
        elif variable.scope and variable.type:
            kinds = [each.holder for each in unit.lookup(variable.type, variable.holder)]
            names = [n for kind in kinds for n in kind.walk() if n.type == "operator_name"]
            operators = [declared_by(n) for n in names if n.code.replace(" ", "") == "operator()"]
            found += [parameters_of(each) for each in operators if each]
    return found


def _holds_reference(declared: Declared) -> bool:
    """Whether it is a member that is a reference, or a class that has one."""
    fields = declared.holder.items("body") if declared.holder.type in CLASSES else [declared.holder]
    members = [
        declared_in(declarator)
        for field in fields
        if field.type == "field_declaration"
        for declarator in field.fields("declarator")
    ]
    return any(each and each.is_reference and not each.signature for each in members)


def _uses_as_argument(unit: Unit, value: Node, seen: frozenset[Declared]) -> set[str]:
    arguments, call = value.parent, call_taking(value)
    name, position = _receiver(arguments), arguments.children.index(value)
    if call and (library := IN_LIBRARY.fullmatch(call.code_of("function"))):
        name = library[4]
        if name in KEEP | GIVE_BACK:
            return {BOUND} if name in KEEP else _uses_of_result(unit, call, seen)
    found: set[str] = set()
    if arguments.parent.type == "init_declarator":
        found |= _uses_of_reference(unit, declared_in(arguments.parent), seen)
    if not name:
        return found
    if any(map(_holds_reference, unit.declarations(name))):
        found.add(BOUND)
    for parameters in _parameters(unit, name, value):
        for parameter in parameters[position:][:1]:
            given = declared_in(parameter.field("declarator"))
            inside = _uses_of_reference(unit, given, seen)
            found |= inside - {RETURNED}
            if RETURNED in inside and call:
                found |= _uses_of_result(unit, call, seen)
    return found


def _uses_of_result(unit: Unit, call: Node, seen: frozenset[Declared]) -> set[str]:
    """A temporary that comes back from a call lasts to the end of the statement, and no longer."""
    value = unbracketed(call)
    while value.parent.type == "conditional_expression":
        value = unbracketed(value.parent)
    name = declared_in(value.parent) if value.is_field("value", "init_declarator") else None
    return uses_as_object(unit, call, seen) | ({BOUND} if name and name.is_reference else set())
