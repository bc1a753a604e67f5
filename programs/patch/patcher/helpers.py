"""Which functions read a table for a kernel, and how a copy is handed down to them."""

from __future__ import annotations

from dataclasses import dataclass

from .facts import Hidden, Load, Place, Unsafe
from .kernels import Kernel, body_of, function_at, node_of
from .names import Declared, Unit, function_around, parameters_of, precedes
from .patch import Helper, Patch
from .syntax import Node, call_of, mentions, mentions_in, outermost
from .tables import Table


@dataclass(frozen=True)
class Step:
    """One function inlines another."""

    caller: Declared
    callee: Declared
    place: Node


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


def _steps_to(kernel: Kernel, table: Table, frames: list[Place]) -> list[Step]:
    """Down to the last function that names the table. Those below it were given a pointer."""
    project = kernel.unit.project
    functions, steps = [kernel.definition], []
    for outer, inner in zip(frames, frames[1:]):
        file = project.open(inner["file"])
        callee = function_at(project, inner) if file in kernel.unit.files else None
        place = node_of(project, outer)
        if not callee or not place:
            break
        callee.name.file.check_fresh()
        if callee not in functions[-2:]:  # as a lambda's caller is, after the lambda
            steps.append(Step(functions[-1], callee, place))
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
    reached = _words_reached(kernel)
    for node in (node for file in table.unit.files for node in mentions(table.name, file)):
        function = function_around(node)
        if not function or function in covered or function.name.code not in reached:
            continue
        kinds = {access.kind for access in table.accesses_within(function.holder)}
        if "__device__" not in table.unit.qualifiers(function) or kinds <= {"size"}:
            continue
        if not all(load["frames"] for load in loads):
            raise Hidden(f"the PTX does not show where {table.name} is read")
        if kinds - {"read", "size"} and _gives_address(function):
            raise Unsafe(f"{function.name.code} would use the address of the old {table.name}")
    return list(dict.fromkeys(steps))


def _gives_address(function: Declared) -> bool:
    """Only then could a pointer into the copy meet one into the table."""
    code = function.declarator.code + function.type
    return any(sign in code for sign in ("*", "&", "auto"))


def _words_reached(kernel: Kernel) -> set[str]:
    """The kernel's words, and those of the device functions that it may call by name."""
    unit = kernel.unit
    reached = unit.words(kernel.body.code)
    bodies = unit.device_functions
    waiting = list(reached)
    while waiting:
        for code in bodies.get(waiting.pop(), []):
            new = unit.words(code) - reached
            reached |= new
            waiting += new
    return reached


def check_captured(node: Node) -> None:
    """A name that was global becomes a local one here."""
    for around in node.ancestors():
        captures = around.items("captures") if around.type == "lambda_expression" else None
        if captures is not None and not any(c.type == "lambda_default_capture" for c in captures):
            raise Hidden("a lambda that captures nothing reads it")
        if around.type == "field_declaration_list" and around.inside("function_definition"):
            raise Hidden("a local class reads it")


def _prototypes(unit: Unit, table: Table, function: Declared) -> list[Declared]:
    name = function.name.code
    if (
        function.name.type not in ("identifier", "field_identifier")
        or function.name.parent != function.signature
    ):
        raise Hidden(f"{name} cannot take another parameter")
    if (
        unit.qualifiers(function) & {"__host__", "virtual", "constexpr"}
        or "..." in function.declarator.code
    ):
        raise Hidden(f"{name} cannot take another parameter")
    files = unit.files_seeing(function)
    others = [
        each
        for each in Unit(unit.project, files).declarations(name)
        if each != function and each.signature
    ]
    shape = [p.code_of("type") for p in parameters_of(function)]
    if len(others) > 1 or any(
        each.holder.type != "declaration"
        or each.declarator.is_doubtful
        or [p.code_of("type") for p in parameters_of(each)] != shape
        or not precedes(each.holder, function.holder)
        for each in others
    ):
        raise Hidden(f"{name} is overloaded, or declared several times")
    if others and not (table.declared and precedes(table.declared.holder, others[0].holder)):
        raise Hidden(f"{name} is declared before {table.name}")
    if (
        outermost(function.holder).items("parameters") == []
        and function.holder.parent.type == "template_declaration"
    ):
        raise Hidden(f"{name} is a specialization")
    for each in (function, *others):
        each.name.file.check_editable()
    return others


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


def _calls(unit: Unit, step: Step) -> list[Node]:
    callee, body = step.callee, body_of(step.caller)
    names = mentions_in(callee.name.code, body)
    if callee.scope:  # another class may have a member of that name
        statement = next(
            n
            for n in (step.place, *step.place.ancestors())
            if n.parent.type == "compound_statement"
        )
        names = [name for name in names if statement.holds(name)]
        if (
            len(
                {
                    whole.code
                    for name in names
                    if (call := call_of(name)) and (whole := call.field("function"))
                }
            )
            > 1
        ):
            return []
    else:
        names = [name for name in names if unit.means(name, callee)]
    return list(filter(None, map(call_of, names)))


def _calls_through_constant(unit: Unit, step: Step) -> list[Node]:
    """Those through the one constexpr pointer that the statement calls."""
    statement = next(
        n
        for n in (step.place, *step.place.ancestors())
        if n.type.endswith(("statement", "declaration"))
    )
    calls = [node for node in statement.walk() if node.type == "call_expression"]
    pointers = {}
    for call in calls:
        found = (
            unit.lookup(call.code_of("function"), call)
            if call.code_of("function").isidentifier()
            else []
        )
        if len(found) == 1 and found[0].scope and not found[0].signature:
            pointers[found[0]] = None
    if len(pointers) != 1:
        return []
    (pointer,) = pointers
    if "constexpr" not in unit.qualifiers(pointer) or not pointer.scope:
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
    if table.declared and not table.is_in_function and precedes(callee.name, table.declared.name):
        raise Hidden(f"{name} is declared before {table.name}")
    if callee not in patch.helpers:
        patch.helpers[callee] = Helper(_prototypes(unit, table, callee))
    helper = patch.helpers[callee]
    for each in handed:
        patch.claim((callee, each.name), (each.declaration, each.default))
        helper.parameters[each.name] = (each.declaration, each.default)
    if _is_pointed_to(unit, callee):
        _keep_signature(patch, unit, callee, helper)
    in_kernel = step.caller == kernel.definition
    calls = _calls(unit, step)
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
        is_full = len(call.items("arguments")) == len(parameters_of(callee))
        if call.is_doubtful or not is_full or "..." in call.code:
            raise Hidden(f"a call of {name} cannot take another argument")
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
