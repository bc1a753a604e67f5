"""Edits of host code: a copy before each launch, and a second copy beside each fill."""

from __future__ import annotations

import re
from string import Template

from ..facts import Hidden, Unsafe
from ..reading.accesses import access_at, unbracketed, without_sizes
from ..reading.addresses import lets_address_out
from ..reading.effects import is_harmless, is_repeatable
from ..reading.kernels import Kernel
from ..reading.names import Declared, Unit, function_around, parameters_of, path_at, precedes
from ..reading.syntax import (
    Node,
    call_of,
    call_taking,
    callee_name,
    mentions,
    whole_name,
)
from ..reading.tables import Table
from .patch import Patch

FILLS = ("cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync")
QUERIES = r"cudaFunc[GS]et(Attributes?|CacheConfig|SharedMemConfig)|cudaOccupancy\w+"
LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement", "lambda_expression")


def _where(node: Node) -> str:
    return f"{node.file.name}:{node.lines[0]}"


def _in_host_function(unit: Unit, node: Node) -> bool:
    function = function_around(node)
    return bool(function and not unit.qualifiers(function) & {"__device__", "__global__"})


def _in_device_function(unit: Unit, node: Node) -> bool:
    """One that the host runs too may fill a symbol, but then gives it to some function."""
    function = function_around(node)
    words = unit.qualifiers(function) if function else set()
    may_fill = "__host__" in words and call_taking(whole_name(node))
    return bool(words & {"__device__", "__global__"}) and not may_fill


def _check_macros(unit: Unit, declared: Declared, failure: type[Exception]) -> None:
    name = declared.name.code
    for macro in Unit(unit.project, unit.files_seeing(declared)).macros_naming(name):
        launches = declared.signature or unit.words(macro.body) & {*FILLS, "cudaGetSymbolAddress"}
        if launches or not re.search(rf"\b{name}\s*\[", macro.body):
            raise failure(f"the macro {macro.name} may use {name}")


def _check_strings(unit: Unit, name: str) -> None:
    for file in unit.project.containing(f'"{name}"'):
        if re.search(r"cu(da)?(Module|Library)Get(Function|Kernel|Global)", file.code):
            raise Unsafe(f"{file.name} may look {name} up by its name")


def is_fill(unit: Unit, name: Node) -> bool:
    """Whether it is the symbol of a cudaMemcpyToSymbol, or of a macro that is one and no more."""
    call = call_taking(name)
    if not call:
        return False
    position, callee = name.parent.children.index(name), callee_name(call)
    if callee not in unit.macros:
        return callee in FILLS and position == 0
    for macro in unit.macros[callee]:
        body = re.sub(r"^do\s*\{(.*);\s*\}\s*while\s*\(\w+\)", r"\1", without_sizes(macro))
        for symbol in (macro.parameters or ())[position:][:1] or ("",):
            fill = rf"\s*(?:\w+\s*\(\s*)?(?:{'|'.join(FILLS)})\s*\(\s*\(?{symbol}\)?\s*,([^;]*);?"
            rest = re.fullmatch(fill, body)
            if not symbol or not rest or re.search(rf"\b{symbol}\b|\w\s*\(|\+\+|--|[=#]", rest[1]):
                return False
            if not _are_values(unit, rest[1]):
                return False
    return True


def _are_values(unit: Unit, code: str) -> bool:
    return not any(re.search(r"\w\s*\(|\+\+|--|=", without_sizes(m)) for m in unit.macros_in(code))


def repeat_fills(patch: Patch, table: Table, declared: Declared, twin: str) -> None:
    unit = table.unit
    _check_strings(unit, table.name)
    _check_macros(unit, declared, Hidden)
    hidden = None
    may_be_written = table.space != "constant" and not table.is_const
    if may_be_written and (
        "__managed__" in unit.qualifiers(declared) or unit.macros_naming(table.name)
    ):
        raise Unsafe(f"not every write to {table.name} can be found")
    for node in unit.uses_of(declared):
        access = access_at(unit, node, table.rank)
        call = call_taking(access.name)
        callee = callee_name(call) if call else ""
        words = unit.words(callee)
        if access.kind == "size" or callee.startswith("cudaMemcpyFromSymbol"):
            continue
        if call and is_fill(unit, access.name):
            _repeat(patch, unit, call, node, twin)
        elif "cudaGetSymbolAddress" in words:
            raise Unsafe(f"the address of {table.name} is taken at {_where(node)}")
        elif words & set(FILLS):
            hidden = Hidden(f"a macro fills {table.name} at {_where(node)}")
        elif not _in_device_function(unit, node) and not (
            table.is_const and not lets_address_out(table, access)
        ):
            raise Unsafe(f"{table.name} may be filled through its use at {_where(node)}")
        elif may_be_written and lets_address_out(table, access):
            raise Unsafe(f"a kernel may write to {table.name}")
    if hidden:
        raise hidden


def _repeat(patch: Patch, unit: Unit, call: Node, name: Node, twin: str) -> None:
    """With the call that checks its result, if that is all of the statement."""
    checked = call_taking(call)
    copied = checked if checked and checked.parent.type == "expression_statement" else call
    others = [a for each in (call, copied) for a in each.items("arguments") if a != call]
    statement = unbracketed(copied)
    if statement.is_field("right", "assignment_expression") or statement.is_field(
        "value", "init_declarator"
    ):
        statement = unbracketed(statement.parent)
    if statement.parent.code_of("operator") in ("==", "!="):
        statement = statement.parent
    statement = statement.parent
    is_first = statement.type in ("condition_clause", "return_statement")
    if statement.type == "condition_clause" and len(statement.children) == 1:
        statement = statement.parent
    kinds = ("expression_statement", "declaration", "if_statement", "return_statement")
    if (
        statement.type not in kinds
        or statement.is_doubtful
        or statement.text[-1] not in ";}"
        or len(statement.fields("declarator")) > 1
        or not all(is_repeatable(unit, each) for each in others)
    ):
        raise Hidden(f"the fill at {_where(call)} cannot be repeated")
    code = call.file.uncommented
    text = code[copied.start : name.start] + twin + code[name.end : copied.end]
    patch.beside_statement(statement, re.sub(r"\s*\n\s*", " ", text) + ";", after=not is_first)


def first_declaration(kernel: Kernel) -> Declared:
    """The first function of the kernel's file that declares it or launches it."""
    found = [
        d
        for d in kernel.unit.declarations(kernel.name)
        if d.path == kernel.definition.path and not d.scope
    ]
    count = len(parameters_of(kernel.definition))
    bodies = [each for each in found if each.holder.type == "function_definition"]
    if len(bodies) != 1 or any(len(parameters_of(each)) != count for each in found):
        raise Unsafe(f"{kernel.name} is overloaded")
    users = map(function_around, [] if kernel.template else mentions(kernel.name, kernel.file))
    found += [
        f for f in users if f and f.scope is None and path_at(f.holder) == kernel.definition.path
    ]
    first = min((each for each in found if each.name.file is kernel.file), key=lambda f: f.start)
    if kernel.file.has_branch(first.start, kernel.definition.start) and kernel.file.is_conditional(
        first.start
    ):
        raise Hidden(f"the declaration of {kernel.name} depends on #if")
    return first


def launches_of(kernel: Kernel, first: Declared) -> list[Node]:
    """Every launch. Any other way to start it leaves a launch without its copy."""
    unit, definition = kernel.unit, kernel.definition
    if kernel.file.is_header and len(kernel.file.units) > 1 and not unit.is_private(definition):
        raise Unsafe(f"several units share {kernel.name}, but each would have its own copy")
    _check_macros(unit, definition, Unsafe)
    _check_strings(unit, kernel.name)
    launches = []
    for node in unit.uses_of(definition):
        query, call = node.inside("call_expression"), call_of(node)
        if not call and query and re.fullmatch(QUERIES, callee_name(query)):
            continue
        is_launch = call and any(each.type == "kernel_call_syntax" for each in call.children)
        if not call or not is_launch or call.parent.type != "expression_statement":
            raise Unsafe(f"{kernel.name} may be started through its use at {_where(node)}")
        if (
            call.parent.is_doubtful
            or not _in_host_function(unit, node)
            or not precedes(first.name, node)
        ):
            raise Unsafe(f"no copy can be put before the launch at {_where(node)}")
        launches.append(call)
    if not launches:
        raise Unsafe(f"no launch of {kernel.name} was found")
    return launches


def _check_read_at_once(unit: Unit, variable: Declared) -> None:
    """A launch takes its arguments at once. A copy from pinned memory or in a graph comes later."""
    words = ["StreamBeginCapture", "HostRegister"]
    if variable.is_reference or not function_around(variable.name):
        words += ["MallocHost", "HostAlloc", "MallocManaged", "__managed__"]
    for word in words:
        if any(word in file.code for file in unit.project.containing(word)):
            raise Unsafe(f"with {word}, {variable.name.code} may change before it is copied")


def _source(table: Table, launch: Node, position: int) -> str:
    """What the launch gives for the table."""
    unit, arguments = table.unit, launch.items("arguments")
    are_pure = all(
        (is_repeatable if at == position else is_harmless)(unit, each)
        for at, each in enumerate(arguments)
    )
    if position >= len(arguments) or any(map(unit.may_be_list, arguments)) or not are_pure:
        raise Unsafe(f"the arguments at {_where(launch)} cannot be evaluated twice")
    argument = arguments[position]
    if unit.words(argument.code) & {"NULL", "nullptr"} or argument.type in (
        "number_literal",
        "initializer_list",
    ):
        raise Unsafe(f"the launch at {_where(launch)} may have no table")
    if table.parameter and (table.is_member or table.space == "argument"):
        found = unit.lookup(argument.code, argument) if argument.type == "identifier" else []
        if (
            len(found) != 1
            or found[0].pointers
            or found[0].extents
            or found[0].type != table.parameter.type
        ):
            raise Hidden(f"the argument at {_where(launch)} is not a plain variable")
        if table.space == "argument":
            _check_read_at_once(unit, found[0])
        return argument.code + table.spelling[len(table.parameter.name.code) :]
    return argument.code


def precede_launches(
    patch: Patch, kernel: Kernel, table: Table, position: int, template: str, values: dict[str, str]
) -> None:
    """$source and $stream are the launch's own. `values` are names at the kernel's file scope."""
    first = first_declaration(kernel)
    for launch in launches_of(kernel, first):
        configuration = next(c for c in launch.children if c.type == "kernel_call_syntax").children
        streams = configuration[3:]
        is_safe = all(
            (is_repeatable if each in streams else is_harmless)(kernel.unit, each)
            for each in (*configuration, *launch.items("arguments"))
        )
        has_list = any(map(kernel.unit.may_be_list, configuration))
        if not is_safe or has_list or len(configuration) < 2:
            raise Unsafe(f"the launch at {_where(launch)} cannot be evaluated twice")
        path = path_at(first.holder)
        scope = "" if path_at(launch)[: len(path)] == path else "".join(f"{n}::" for n in path)
        code = Template(template).substitute(
            {key: scope + name for key, name in values.items()},
            source=_source(table, launch, position)
            if table.parameter
            else _symbol_at(table, launch),
            stream=streams[0].code if streams else "0",
        )
        patch.beside_statement(launch.parent, code, after=False)


def _symbol_at(table: Table, launch: Node) -> str:
    if not table.declared or not precedes(table.declared.holder, launch):
        raise Hidden(f"{table.name} is not declared before the launch at {_where(launch)}")
    is_plain = (
        table.unit.lookup(table.name, launch) == table.declarations and not table.declared.path
    )
    return table.spelling if is_plain else table.qualified


def check_one_context(unit: Unit) -> None:
    """For an object that is made once and kept."""
    for word in ("cudaSetDevice", "cudaDeviceReset", "cudaThreadExit", "cuCtxSetCurrent"):
        found = [n for file in unit.project.containing(word) for n in mentions(word, file)]
        functions = [function_around(whole_name(node)) for node in found]
        is_once = all(f and f.name.code == "main" for f in functions) and not any(
            n.inside(*LOOPS) for n in found
        )
        is_last = word == "cudaSetDevice" or all(_ends_function(node) for node in found)
        if not is_once or not is_last or (word == "cudaSetDevice" and len(found) > 1):
            raise Unsafe(f"the program calls {word}, and a texture belongs to one context")


def _ends_function(node: Node) -> bool:
    function = node.inside("function_definition") or node
    rest = node.file.code[node.end : function.end]
    return not re.search(r"<<<|\b(?!(?:exit|return|printf|free)\b)\w+\s*\(", rest)
