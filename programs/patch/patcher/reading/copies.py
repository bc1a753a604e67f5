"""Variables and parameters that hold a copy of something that cannot change, and its way there."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .constants import builtin_layout
from .kernels import Kernel
from .names import (
    PARAMETERS,
    Declared,
    declared_by,
    declared_in,
    function_around,
    is_definition,
    parameters_of,
    shape_of,
)
from .syntax import Node, call_of, callee_name, mentions

LARGEST_IN_REGISTERS = 16
ALIGNING = {"alignas", "__align__", "aligned", "__aligned__"}


@dataclass
class Trail:
    """From a holder back to what it copies. All on it must become const for that to stay true."""

    arguments: set[int] = field(default_factory=set)  # of the kernel
    symbols: set[str] = field(default_factory=set)
    holders: dict[Declared, None] = field(default_factory=dict)
    getters: dict[Declared, None] = field(default_factory=dict)  # they return a symbol by value


def declarations_of(kernel: Kernel, function: Declared) -> list[Declared]:
    """With its prototypes. None if it is overloaded, as a call might then choose another."""
    if not function.name.code.isidentifier():
        return [function] if function.scope else []  # an operator's prototypes are not looked for
    named = [each for each in kernel.unit.declarations(function.name.code) if each.signature]
    found = [each for each in named if each.path == function.path]
    is_alone = sum(map(is_definition, named)) == 1
    return found if is_alone and all(shape_of(each) == shape_of(function) for each in found) else []


def is_free(function: Declared) -> bool:
    """It is no member, nor defined outside its namespace."""
    return not function.scope and function.name.parent == function.signature


def position_of(parameter: Declared) -> int:
    return parameter.holder.parent.children.index(parameter.holder)


class Tracer:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.unit = kernel, kernel.unit

    def holders(self) -> list[Declared]:
        """Of an object by value, in the kernel and in all that it may call."""
        nodes = (n for reached in self.unit.reached_from(self.kernel.body) for n in reached.walk())
        holders = (node for node in nodes if node.type in (*PARAMETERS, "declaration"))
        found = filter(None, (declared_in(node.field("declarator")) for node in holders))
        return [
            each for each in dict.fromkeys(found) if not each.is_reference and self._is_big(each)
        ]

    def trail_of(self, holder: Declared) -> Trail | None:
        trail = Trail()
        return trail if self._follow(holder, trail) else None

    def _is_big(self, declared: Declared) -> bool:
        layout = self.kernel.constants.layout_of(declared)
        is_small = builtin_layout(declared.type) or (layout and layout.size <= LARGEST_IN_REGISTERS)
        return not is_small

    def _follow(self, declared: Declared, trail: Trail) -> bool:
        if declared in trail.holders:
            return True
        words, holder = self.unit.qualifiers(declared), declared.holder
        if declared.pointers or declared.signature or "volatile" in words:
            return False
        if not declared.scope:
            trail.symbols.add(declared.name.code)
            return "__constant__" in words or (declared.is_const and "__device__" in words)
        function = function_around(holder)
        if not function or declared.extents or holder.is_doubtful or "..." in holder.code:
            return False
        if self.unit.words(holder.file.code[declared.start : holder.end]) & ALIGNING:
            return False
        trail.holders[declared] = None
        if holder.type == "declaration":
            is_plain = not words & {"static", "__shared__", "extern", "constexpr"}
            is_plain &= len(holder.fields("declarator")) == 1
            return bool(is_plain and declared.value and self._is_fixed(declared.value, trail))
        if holder not in parameters_of(function):
            return False  # a lambda's
        if function == self.kernel.definition:
            trail.arguments.add(position_of(declared))
            return True
        return self._is_always_given_fixed(function, position_of(declared), trail)

    def _is_always_given_fixed(self, function: Declared, position: int, trail: Trail) -> bool:
        name = function.name.code
        if not name.isidentifier() or not declarations_of(self.kernel, function):
            return False
        uses = self.unit.uses_of(function)
        if not is_free(function):  # `object.name` may be it, whatever the object
            uses = [n for file in self.unit.files_seeing(function) for n in mentions(name, file)]
        calls = [call_of(use) for use in uses if not declared_by(use)]
        if not calls or self.unit.macros_naming(name) or "__global__" in function.head:
            return False
        for call in calls:
            arguments = call.items("arguments") if call and not call.is_doubtful else []
            earlier = " ".join(each.code for each in arguments[:position])
            if any("," in macro.body for macro in self.unit.macros_in(earlier)) or "..." in earlier:
                return False
            if position >= len(arguments) or not self._is_fixed(arguments[position], trail):
                return False
        return True

    def _is_fixed(self, value: Node, trail: Trail, is_indexed: bool = False) -> bool:
        """Whether it is, or lies within, an argument of the kernel or a constant symbol."""
        if value.type == "parenthesized_expression":
            return self._is_fixed(value.children[0], trail, is_indexed)
        if value.type == "subscript_expression":
            return not is_indexed and self._is_fixed(value.fields("argument")[0], trail, True)
        if value.type == "field_expression":
            found = self.unit.declarations(value.code_of("field"))
            found = [each for each in found if each.holder.type == "field_declaration"]
            is_within = bool(found) and value.code_of("operator") == "."
            is_within &= all(self._holds_its_own(each, is_indexed) for each in found)
            return is_within and self._is_fixed(value.fields("argument")[0], trail)
        if value.type == "call_expression":
            return not is_indexed and self._is_from_getter(value, trail)
        if (
            value.type not in ("identifier", "qualified_identifier")
            or value.code in self.unit.macros
        ):
            return False
        meant = self._meaning_of(value.code, value)
        if not meant or (is_indexed and not self._holds_its_own(meant, True)):
            return False
        return self._follow(meant, trail)

    def _meaning_of(self, name: str, at: Node) -> Declared | None:
        """Nothing if a member, or `using`, may give it another."""
        found = [each for each in self.unit.lookup(name, at) if is_definition(each)]
        if len(found) != 1:
            return None
        function = function_around(at)
        sees_members = not function or not is_free(function)
        for other in [] if found[0].scope else self.unit.declarations(found[0].name.code):
            is_member = other.scope and other.scope.type == "field_declaration_list"
            if (is_member and sees_members) or (not other.scope and other.path != found[0].path):
                return None
        return found[0]

    def _holds_its_own(self, declared: Declared, is_indexed: bool) -> bool:
        """Rows are not followed, as a second subscript may go through a pointer or an operator."""
        is_inside = declared.is_simple and not declared.pointers
        is_inside &= not declared.scope or "static" not in self.unit.qualifiers(declared)
        return is_inside and len(declared.extents) == is_indexed

    def _is_from_getter(self, call: Node, trail: Trail) -> bool:
        if call.fields("function")[0].type != "identifier" or callee_name(call) in self.unit.macros:
            return False
        getter = self._meaning_of(callee_name(call), call)
        if not getter or getter.pointers or not declarations_of(self.kernel, getter):
            return False
        body = getter.holder.field("body")
        returned = re.fullmatch(r"\{ ?return (\w+) ?; ?\}", body.code) if body else None
        symbol = self._meaning_of(returned[1], body) if body and returned else None
        # Another type would be a temporary, which a reference outlives.
        if not symbol or symbol.scope or symbol.type != getter.type:
            return False
        if not getter.is_reference:
            trail.getters[getter] = None
        return not symbol.extents and self._follow(symbol, trail)
