"""Which functions read a table for a kernel, and how a copy is handed down to them."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from ..facts import Hidden, Load, Place, Unsafe
from ..reading.files import WORD, Project, comes_first
from ..reading.kernels import Kernel, body_of, function_at, nodes_on
from ..reading.names import (
    CLASSES,
    Declared,
    Unit,
    function_around,
    parameters_of,
    precedes,
    shape_of,
)
from ..reading.syntax import Node, call_of, mentions, mentions_in, outermost, whole_name
from ..reading.tables import Table
from .patch import Helper, Patch

CALL_OPERATOR = re.compile(r"\boperator\s*\(\s*\)")
KEYWORDS = (
    "const",
    "signed",
    "unsigned",
    "bool",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
)


@dataclass(frozen=True)
class Step:
    """One function inlines another."""

    caller: Declared
    callee: Declared
    calls: tuple[Node, ...]  # in the statements of the line that does so


@dataclass(frozen=True)
class Handed:
    """A parameter that helpers gain. By default they read what they did."""

    name: str
    declaration: str
    default: str
    value: str  # in the kernel


def names_table(table: Table, function: Declared) -> bool:
    body = function.holder.field("body")
    if not body:
        return False
    return bool(table.mentions_within(body) or table.unit.macros_naming(table.name, body))


def _calls_on(project: Project, place: Place) -> tuple[Node, ...]:
    kinds = ("expression_statement", "return_statement", "declaration", "condition_clause")
    words = nodes_on(project, place)
    statements = [word.inside(*kinds) or word.inside("call_expression") for word in words]
    nodes = (node for each in dict.fromkeys(statements) if each for node in each.walk())
    return tuple(node for node in nodes if node.type == "call_expression")


def _steps_to(kernel: Kernel, table: Table, frames: list[Place]) -> list[Step]:
    """Down to the last function that names the table. Those below it were given a pointer."""
    project = kernel.unit.project
    functions, steps = [kernel.definition], []
    for outer, inner in zip(frames, frames[1:]):
        file = project.open(inner["file"])
        callee = function_at(project, inner) if file in kernel.unit.files else None
        if not callee:
            break
        callee.name.file.check_fresh()
        if callee not in functions[-2:]:  # as a lambda's caller is, after the lambda
            steps.append(Step(functions[-1], callee, _calls_on(project, outer)))
            functions.append(callee)
    reading = [at for at, each in enumerate(functions) if names_table(table, each)]
    if not reading or function_at(project, frames[0]) != kernel.definition:
        raise Hidden(f"a macro or a pointer hides where {table.name} is read")
    return steps[: reading[-1]]


def find_steps(kernel: Kernel, table: Table, loads: list[Load]) -> list[Step]:
    if not all(load["inlined"] for load in loads):
        raise Hidden(f"{table.name} is read in a function that is not inlined")
    chains = {str(load["frames"]): load["frames"] for load in loads if load["frames"]}
    steps = [step for frames in chains.values() for step in _steps_to(kernel, table, frames)]
    if not steps and not names_table(table, kernel.definition):
        raise Hidden(f"the PTX does not show where {table.name} is read")
    covered = {kernel.definition, *(step.callee for step in steps)}
    reached = kernel.unit.reached_from(kernel.body)
    for node in (node for file in table.unit.files for node in mentions(table.name, file)):
        function = function_around(node)
        if not function or function in covered or function.holder not in reached:
            continue
        kinds = {access.kind for access in table.accesses_within(function.holder)}
        if "__device__" not in table.unit.qualifiers(function) or kinds <= {"size"}:
            continue
        if "write" in kinds:
            raise Unsafe(f"{function.name.code} writes to {table.name}")
        if not all(load["frames"] for load in loads):
            raise Hidden(f"the PTX does not show where {table.name} is read")
        if kinds - {"read", "size"} and _gives_address(function):
            raise Unsafe(f"{function.name.code} would use the address of the old {table.name}")
    return list(dict.fromkeys(steps))


def _gives_address(function: Declared) -> bool:
    """Only then could a pointer into the copy meet one into the table."""
    code = function.declarator.code + function.type
    return any(sign in code for sign in ("*", "&", "auto"))


def check_captured(node: Node) -> None:
    """A name that was global becomes a local one here."""
    for around in node.ancestors():
        captures = around.items("captures") if around.type == "lambda_expression" else None
        if captures is not None and not any(c.type == "lambda_default_capture" for c in captures):
            raise Hidden("a lambda that captures nothing reads it")
        if around.type == "field_declaration_list" and around.inside("function_definition"):
            raise Hidden("a local class reads it")


def _is_only_call_operator(unit: Unit, function: Declared) -> bool:
    """Of a class that inherits none, and nothing names it."""
    owner = function.holder.inside(*CLASSES)
    if not owner or any(child.type == "base_class_clause" for child in owner.children):
        return False
    named = re.compile(r"(::|\.|->)\s*" + CALL_OPERATOR.pattern)
    return (
        bool(CALL_OPERATOR.fullmatch(function.name.code))
        and len(CALL_OPERATOR.findall(owner.code)) == 1
        and not any(named.search(file.code) for file in unit.files)
    )


def _prototypes(unit: Unit, function: Declared) -> list[Declared]:
    """Its other declarations, if it can take another parameter at all."""
    name, template = function.name.code, function.holder.parent
    is_special = template.type == "template_declaration" and not template.items("parameters")
    is_plain = whole_name(function.name).parent == function.signature
    is_plain &= name.isidentifier() or _is_only_call_operator(unit, function)
    is_plain &= "..." not in function.declarator.code
    if (
        is_special
        or not is_plain
        or unit.qualifiers(function) & {"__host__", "virtual", "constexpr"}
    ):
        raise Hidden(f"{name} cannot take another parameter")
    found = Unit(unit.project, unit.files_seeing(function)).declarations(name)
    others = [each for each in found if each != function and each.signature]

    def is_prototype(other: Declared) -> bool:
        is_same = (other.path, shape_of(other)) == (function.path, shape_of(function))
        is_sure = other.name.parent == other.signature and not other.declarator.is_doubtful
        is_sure &= not unit.words(other.head + other.holder.code) & {"virtual", "override", "final"}
        is_bare = other.holder.type in ("declaration", "field_declaration")
        return is_same and is_sure and is_bare and precedes(other.holder, function.holder)

    may_overload_library = {name, name[:-1]} & {*dir(math), "min", "max", "abs"}
    if len(others) > 1 or not all(map(is_prototype, others)) or may_overload_library:
        raise Hidden(f"{name} is overloaded, or declared several times")
    if function.name.parent != function.signature and not others:
        raise Hidden(f"the first declaration of {name} was not found")
    for each in (function, *others):
        each.name.file.check_editable()
    return others


def _place_defaults(table: Table, function: Declared, helper: Helper, handed: list[Handed]) -> None:
    """A prototype above the table cannot name it, so the definition gets the defaults."""
    unit, name = table.unit, function.name.code
    anchor = function_around(table.at) if table.is_in_function else None
    declared_at = outermost(anchor.holder).children[0] if anchor else table.at

    def is_declared_at(node: Node) -> bool:
        return comes_first(declared_at.file, declared_at.start, node.file, node.start)

    if precedes(function.name, declared_at):
        raise Hidden(f"{name} is declared before {table.name}")
    if not helper.prototypes or is_declared_at(helper.prototypes[0].holder):
        return
    prototype = helper.prototypes[0]
    words = {word for each in handed for word in WORD.findall(each.declaration)}
    words -= {*KEYWORDS, *(each.name for each in handed)}
    earlier = set(WORD.findall(prototype.name.file.code[: prototype.holder.end]))
    calls = [
        call_of(node) for node in unit.uses_of(function) if not precedes(function.holder, node)
    ]
    early = [
        call for call in calls if call and len(call.items("arguments")) == len(shape_of(function))
    ]
    is_plain = (
        outermost(function.holder) == function.holder
        and "=" not in prototype.declarator.code
        and not prototype.scope
    )
    is_known = words <= earlier and len(early) == len(calls) and all(map(is_declared_at, early))
    if (
        not is_plain
        or not is_known
        or unit.macros_naming(name)
        or not is_declared_at(function.holder)
    ):
        raise Hidden(f"{name} is declared before {table.name}")
    helper.early_calls = early


def _is_pointed_to(unit: Unit, function: Declared) -> bool:
    """Whether something may depend on its type."""
    is_member = function.scope is not None
    uses = [
        n
        for n in unit.uses_of(function)
        if not is_member or n.parent.type == "qualified_identifier"
    ]
    in_macros = [
        m
        for m in unit.macros_naming(function.name.code)
        if f"{function.name.code}(" not in m.body.replace(" ", "")
    ]
    return bool(in_macros) or not all(map(call_of, uses))


def _calls_of_object(kernel: Kernel, step: Step, guard: str) -> list[Node]:
    """Those of a variable whose type is the callee's class, in every instantiation."""
    owner, calls = step.callee.holder.inside(*CLASSES), []
    given = {} if guard else kernel.constants.arguments
    for call in (node for node in body_of(step.caller).walk() if node.type == "call_expression"):
        name = call.fields("function")[0]
        found = kernel.unit.lookup(name.code, name) if name.type == "identifier" else []
        if len(found) == 1 and found[0].type and not (found[0].signature or found[0].pointers):
            kinds = kernel.unit.lookup(found[0].type, found[0].holder)
            if len(kinds) == 1 and kinds[0] in given:
                kinds = kernel.unit.lookup("::" + given[kinds[0]], kernel.body)
            if [kind.holder for kind in kinds] == [owner] and owner == outermost(owner or call):
                calls.append(call)
    return calls


def _calls(unit: Unit, step: Step) -> list[Node]:
    names = mentions_in(step.callee.name.code, body_of(step.caller))
    if not step.callee.scope and step.callee.name.parent == step.callee.signature:
        return list(filter(None, (call_of(n) for n in names if unit.means(n, step.callee))))
    # Another class may have a member of that name.
    calls = [call for call in map(call_of, names) if call and call in step.calls]
    return calls if len({call.code_of("function") for call in calls}) == 1 else []


def _omitted(unit: Unit, function: Declared, call: Node) -> list[str]:
    """The defaults that the call relies on, if they mean the same where it stands."""
    given, parameters = len(call.items("arguments")), parameters_of(function)
    values = [parameter.field("default_value") for parameter in parameters[given:]]
    is_list = any(map(unit.may_be_list, call.items("arguments")))

    def is_same(value: Node | None) -> bool:
        if not value or any(node.type == "call_expression" for node in value.walk()):
            return False
        words = unit.words(value.code) - {"true", "false", "nullptr", "NULL"} - unit.macros.keys()
        return all(
            (found := unit.lookup(word, value))
            and found == unit.lookup(word, call)
            and not any(each.scope or each.path for each in found)
            for word in words
        )

    if given > len(parameters) or is_list or not all(map(is_same, values)):
        raise Hidden(f"a call of {function.name.code} cannot take another argument")
    return [value.code for value in values if value]


def _calls_through_constant(unit: Unit, step: Step) -> list[Node]:
    """Those through a constexpr pointer, if the statement that has the callee calls no other."""
    calls = step.calls
    names = {call.code_of("function") for call in calls}
    if len(names) != 1 or not min(names).isidentifier():
        return []
    found = unit.lookup(min(names), calls[0])
    macros = unit.macros_in(" ".join(call.parent.code for call in calls))
    if len(found) != 1 or any(re.search(r"\w\s*\(", macro.body) for macro in macros):
        return []
    pointer = found[0]
    is_pointer = pointer.value and pointer.value.type != "lambda_expression"
    if not pointer.scope or not is_pointer or "constexpr" not in unit.qualifiers(pointer):
        return []
    return list(filter(None, map(call_of, unit.uses_of(pointer))))


def _check_free(table: Table, function: Declared, handed: list[Handed], at: Node) -> None:
    for each in handed:
        if any(d.scope and d != table.declared for d in table.unit.lookup(each.name, at)):
            raise Hidden(f"{function.name.code} has its own {each.name}")


def hand_down(
    patch: Patch,
    kernel: Kernel,
    table: Table,
    steps: list[Step],
    step: Step,
    handed: list[Handed],
    guard: str,
) -> None:
    """Gives the callee the parameters, and the caller's calls the arguments."""
    unit, callee, name = kernel.unit, step.callee, step.callee.name.code
    _check_free(table, callee, handed, body_of(callee).children[-1])
    if callee not in patch.helpers:
        patch.helpers[callee] = Helper(_prototypes(unit, callee))
    helper = patch.helpers[callee]
    _place_defaults(table, callee, helper, handed)
    patch.claim((callee, table.name, "parameters"), len(handed))
    for each in handed:
        patch.claim((callee, each.name), (each.declaration, each.default))
        helper.parameters[each.name] = (each.declaration, each.default)
    first = next(iter(helper.prototypes), callee)
    if _is_pointed_to(unit, first if first.scope else callee):
        _keep_signature(patch, unit, callee, helper)
    in_kernel = step.caller == kernel.definition
    calls = _calls(unit, step) if name.isidentifier() else _calls_of_object(kernel, step, guard)
    if not calls and in_kernel and helper.new_name and precedes(callee.holder, kernel.body):
        unnamed = {s.callee for s in steps if s.caller == step.caller and not _calls(unit, s)}
        calls = _calls_through_constant(unit, step) if len(unnamed) == 1 else []
        for call in calls:
            patch.claim((call, guard), callee)
            helper.bypasses.setdefault(call, {})[guard] = None
    if not calls:
        raise Hidden(f"a macro or a pointer hides the call of {name}")
    for call in calls:
        check_captured(call)
        call.file.check_editable()
        if call.is_doubtful or "..." in call.code:
            raise Hidden(f"a call of {name} cannot take another argument")
        helper.omitted[call] = _omitted(unit, first, call)
        _check_free(
            table,
            step.caller,
            [each for each in handed if not in_kernel or each.value == each.name],
            call,
        )
        for each in handed:
            value = each.value if in_kernel else each.name
            if helper.calls.setdefault(call, {}).setdefault(each.name, value) != value:
                raise Unsafe("another change hands the same call another copy")


def _keep_signature(patch: Patch, unit: Unit, function: Declared, helper: Helper) -> None:
    """The body goes to a function of a new name, which the old one calls."""
    name = function.name.code
    is_plain = outermost(function.holder) == function.holder and not function.scope
    parameters = parameters_of(function)
    if (
        not is_plain
        or helper.prototypes
        or any(not p.field("declarator") or "=" in p.code or "&&" in p.code for p in parameters)
    ):
        raise Hidden(f"the address of {name} is taken")
    helper.new_name = patch.fresh(f"{name}_from", unit.files_seeing(function), function)
