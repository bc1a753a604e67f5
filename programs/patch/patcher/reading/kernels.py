"""A kernel's definition, and the condition that tells one instantiation from the others."""

from __future__ import annotations

import re

from ..facts import Hidden, Place, Unsafe, Use
from .constants import Constants, builtin_layout
from .files import File, Project, comes_first
from .names import (
    Declared,
    Unit,
    declarations_in,
    declared_in,
    function_around,
    parameters_of,
    precedes,
)
from .syntax import Node, node_at, outermost, plain_code, split_list


def split_name(demangled: str) -> tuple[tuple[str, ...], str, list[str]]:
    """The scopes, the name and the template arguments."""
    *scopes, last = split_list(demangled, "::")
    name, _, arguments = last.partition("<")
    return tuple(scopes), name, split_list(arguments[:-1]) if arguments else []


def nodes_on(project: Project, place: Place) -> list[Node]:
    """One for each word of the line."""
    file = project.open(place["file"]) if place["file"] else None
    if not file or not 0 < place["line"] <= len(file.line_starts):
        return []
    start = file.line_starts[place["line"] - 1]
    words = re.compile(r"\w+|[{}]").finditer(plain_code(file), start, file.line_end(start))
    return [node_at(file, *word.span()) for word in words]


def function_at(project: Project, place: Place) -> Declared | None:
    """Nothing if the line has several."""
    found = set(filter(None, map(function_around, nodes_on(project, place))))
    return found.pop() if len(found) == 1 else None


def body_of(function: Declared) -> Node:
    body = function.holder.field("body")
    if not body or body.type != "compound_statement" or function.declarator.is_doubtful:
        raise Hidden(f"{function.name.code} does not parse, or depends on #if")
    return body


class Kernel:
    def __init__(self, unit: Unit, use: Use, may_have_twin_head: bool = False) -> None:
        """Most edits of a body rely on the types in its head, which another build may change."""
        self.unit = unit
        _, self.name, spelt = split_name(use["kernel"])
        self.definition = self._find(use["kernel_place"], may_have_twin_head)
        self.file: File = self.definition.name.file
        self.body = body_of(self.definition)
        template = self.definition.holder.parent
        is_template = template.type == "template_declaration"
        self.template = template.items("parameters") if is_template else []
        self.arguments = list(zip(self.template, spelt))
        self._all_spelt = len(spelt) == len(self.template)
        named = [(_template_parameter(each), value) for each, value in self.arguments]
        self.constants = Constants(unit, {each: value for each, value in named if each})
        self.needs_include = False
        if spelt and not is_template:
            raise Unsafe("no condition tells its instantiations apart")

    def _find(self, place: Place, may_have_twin_head: bool) -> Declared:
        if not place["file"]:
            raise Hidden("its source lines are unknown: it lacks -lineinfo, or is made at run time")
        file = self.unit.project.open(place["file"])
        if not file:
            raise Hidden("its source file is missing")
        file.check_fresh()
        found = [
            each
            for each in declarations_in(self.name, [file])
            if each.holder.type == "function_definition"
            and "__global__" in self.unit.qualifiers(each)
            and place["line"] in outermost(each.holder).lines
        ]
        for head, other in file.twin_heads:
            if found and found[0].name.start in head:
                is_other = file.line_starts[place["line"] - 1] in other
                found = found if may_have_twin_head and not is_other else []
        if len(found) != 1:
            raise Hidden(f"{self.name} is not plainly defined at {file.name}:{place['line']}")
        return found[0]

    def integer_parameters(self) -> dict[Declared, int]:
        """With the position of each among a launch's arguments."""
        found = {}
        for position, parameter in enumerate(parameters_of(self.definition)):
            if "..." in parameter.code or any(
                "," in m.body for m in self.unit.macros_in(parameter.code)
            ):
                break
            declared = declared_in(parameter.field("declarator"))
            layout = self.constants.layout_of(declared) if declared else None
            if declared and layout and layout.is_integer:
                found[declared] = position
        return found

    def at_launch(self, arguments: list[list[int]]) -> Constants:
        """A value with its top bit set may be negative, and is left unknown."""
        known = dict(self.constants.arguments)
        for declared, position in self.integer_parameters().items():
            data = bytes(arguments[position]) if position < len(arguments) else b""
            if data and (data[-1] < 0x80 or re.match(r"unsigned|(std::)?uint", declared.type)):
                known[declared] = str(int.from_bytes(data, "little"))
        return Constants(self.unit, known)

    def is_known_at_start(self, expression: str) -> bool:
        """Whether it is made of constants and integer parameters, and so alike in all threads."""
        expanded = self.constants.expand(expression) or "?"
        if not re.fullmatch(r"[\w\s:()+\-*/%<>&|^]+", expanded) or re.search(
            r"\+\+|--|\w\s*\(", expanded
        ):
            return False
        if not all(
            comes_first(m.file, m.start, self.file, self.body.start)
            for m in self.unit.macros_in(expression)
        ):
            return False
        parameters = self.integer_parameters()

        def is_known(declared: Declared) -> bool:
            is_constant = self.constants.value_of(declared) is not None
            return (declared in parameters or is_constant) and precedes(declared.name, self.body)

        names = [self.unit.lookup(n, self.body) for n in re.findall(r"\b[A-Za-z_][\w:]*", expanded)]
        return all(found and all(map(is_known, found)) for found in names)

    def condition(self) -> str:
        """True in this instantiation alone. It is C++11."""
        if not self._all_spelt or any("variadic" in each.type for each in self.template):
            raise Unsafe("no condition tells its instantiations apart")
        tests = [self._test(each, value) for each, value in self.arguments]
        if not any(tests):
            raise Unsafe("no condition tells its instantiations apart")
        return " && ".join(filter(None, tests))

    def _test(self, parameter: Node, value: str) -> str:
        declared = _template_parameter(parameter)
        if not declared:
            if "enable_if" in parameter.code:
                return ""
            raise Unsafe("no condition tells its instantiations apart")
        name = declared.name.code
        if "type_parameter" in parameter.type:
            self.needs_include = True
            return f"std::is_same<{name}, {self.visible_type(value)}>::value"
        if value in ("true", "false"):
            return name if value == "true" else f"!{name}"
        number = re.fullmatch(r"(?:\((.*)\))?(-?\d+)([ul]*)", value)
        if not number or declared.layers:
            raise Unsafe("no condition tells its instantiations apart")
        if not number[1] or builtin_layout(number[1]):
            return f"{name} == {number[2]}{number[3] if len(number[2]) > 9 else ''}"
        if enumerator := self._enumerator(declared.type, int(number[2])):
            return f"{name} == {enumerator}"
        return f"static_cast<long long>({name}) == {number[2]}"

    def _enumerator(self, kind: str, value: int) -> str | None:
        found = self.unit.lookup(kind, self.body)
        if len(found) != 1 or found[0].holder.type != "enum_specifier":
            return None
        is_scoped = re.match(r"enum (class|struct)", found[0].holder.code)
        for each in filter(None, map(declared_in, found[0].holder.items("body"))):
            if self.constants.value_of(each) == value:
                name = each.name.code
                is_plain = not is_scoped and self.unit.lookup(name, self.body) == [each]
                return name if is_plain else f"{kind}::{name}"
        return None

    def visible_type(self, spelling: str) -> str:
        """A type of the demangled name, if the kernel's own text can name it."""
        core = re.sub(r"\bconst\b|\*", "", spelling).strip()
        if core.startswith("__"):
            header = {"half": "cuda_fp16.h", "nv_b": "cuda_bf16.h"}.get(core[2:6])
            names = [name for file in self.file.closure for _, name in file.included_names]
            if header in names:
                return spelling
        elif builtin_layout(core):
            return spelling
        elif re.fullmatch(r"[\w:]+", core):
            found = self.unit.lookup(core, self.body)
            is_global = found == self.unit.lookup("::" + core, self.body)
            if found and is_global and precedes(found[0].holder, self.definition.holder):
                return spelling
        raise Unsafe(f"{self.name} cannot name its template argument {spelling}")


def _template_parameter(parameter: Node) -> Declared | None:
    if parameter.type == "template_template_parameter_declaration":
        return None
    if "type_parameter" in parameter.type:
        return declared_in(parameter.field("name") or next(iter(parameter.children), None))
    return declared_in(parameter.field("declarator"))
