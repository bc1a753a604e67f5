"""The values of constant expressions and the layouts of types. None where there is any doubt."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from .files import WORD
from .names import CLASSES, Declared, Unit, declared_in
from .syntax import Node

DEEPEST = 24
OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
SIZES = {"bool": 1, "char": 1, "short": 2, "int": 4, "long": 8, "longlong": 8, "float": 4}
SIZES |= {"double": 8, "size_t": 8, "half": 2, "half2": 4, "nv_bfloat16": 2, "nv_bfloat162": 4}
SIZES |= {"int8_t": 1, "int16_t": 2, "int32_t": 4, "int64_t": 8}
TERM = re.compile(r"sizeof\s*\(([^()]*)\)|\b(\d[\w']*)|((?:::)?[A-Za-z_]\w*(?:::\w+)*)")
T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    size: int
    align: int
    builtin: str = ""  # "int", "float4": without its sign
    members: list[tuple[int, Declared]] = field(default_factory=list, compare=False)
    is_plain: bool = True  # it can be declared __shared__ and assigned

    @property
    def is_integer(self) -> bool:
        return bool(re.fullmatch(r"char|short|long|int|\w+_t", self.builtin))


POINTER = Layout(8, 8)


def agreed(values: list[T | None]) -> T | None:
    return values[0] if values and all(value == values[0] for value in values) else None


def builtin_layout(spelling: str) -> Layout | None:
    words = spelling.replace("std::", "").split()
    if words and set(words) <= {"signed", "unsigned", "char", "short", "int", "long"}:
        words = [next((word for word in ("char", "short", "long") if word in words), "int")]
    name = re.sub(r"^(__|u)", "", " ".join(words))
    if name in SIZES:
        return Layout(SIZES[name], SIZES[name], name)
    vector = re.fullmatch(r"(char|short|int|long|longlong|float|double)([1-4])", name)
    if not vector:
        return None
    size = SIZES[vector[1]] * int(vector[2])
    return Layout(size, SIZES[vector[1]] if vector[2] == "3" else min(size, 16), name)


def _calculate(node: ast.expr) -> int:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if not isinstance(node, ast.BinOp):
        raise ValueError
    left, right = _calculate(node.left), _calculate(node.right)
    if isinstance(node.op, (ast.LShift, ast.RShift)) and right > 31:
        raise ValueError
    value = OPERATORS[type(node.op)](left, right)
    if not 0 <= value < 1 << 31:  # beyond that, C++'s types would matter
        raise ValueError
    return value


class Constants:
    """`arguments` are those of one instantiation or launch, by their parameters."""

    def __init__(self, unit: Unit, arguments: dict[Declared, str]) -> None:
        self.unit = unit
        self.arguments = arguments

    def expand(self, code: str) -> str | None:
        """A macro under #if may have come from the command line instead."""
        for _ in range(DEEPEST):
            macros = {w: self.unit.macros[w] for w in WORD.findall(code) if w in self.unit.macros}
            if not macros:
                return code
            for name, found in macros.items():
                sure = [m.parameters is None and not m.file.is_conditional(m.start) for m in found]
                body = agreed([m.body for m in found]) if all(sure) else None
                if body is None or "\\" in body or len(code) > 10_000:
                    return None
                code = re.sub(rf"\b{name}\b", body, code)
        return None

    def value(self, code: str, at: Node, depth: int = 0) -> int | None:
        def term(match: re.Match[str]) -> str:
            if match[1] is not None:
                layout = self.layout(match[1], at, depth + 1)
                return str(layout.size if layout else None)
            if match[2]:
                digits = match[2].replace("'", "").rstrip("uUlL")
                return str(int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0))
            found = self.unit.lookup(match[3], at)
            return str(agreed([self.value_of(each, depth + 1) for each in found]))

        expanded = self.expand(code) if depth < DEEPEST else None
        try:
            return _calculate(ast.parse(TERM.sub(term, expanded or "").strip(), mode="eval").body)
        except (ValueError, SyntaxError, KeyError, ZeroDivisionError):
            return None

    def value_of(self, declared: Declared, depth: int = 0) -> int | None:
        holder = declared.holder
        if declared in self.arguments:
            number = re.fullmatch(r"(?:\(.*\))?(\d+)[ul]*", self.arguments[declared])
            return int(number[1]) if number else None
        if holder.type == "enumerator":
            return self._enumerator(holder, depth)
        is_variable = holder.type in ("declaration", "field_declaration") and declared.is_simple
        if not (is_variable and declared.is_const and declared.value) or holder.is_doubtful:
            return None
        if holder.type == "field_declaration" and "static" not in self.unit.qualifiers(declared):
            return None
        if self.unit.qualifiers(declared) & {"__constant__", "__device__", "volatile"}:
            return None
        value = self.value(declared.value.code.strip("{}"), holder, depth)
        layout = Layout(4, 4, "int") if declared.type == "auto" else self.layout_of(declared, depth)
        if value is None or not layout or not layout.is_integer:
            return None
        return value if value < 1 << (8 * layout.size - 1) else None

    def _enumerator(self, enumerator: Node, depth: int) -> int | None:
        earlier = [each for each in enumerator.parent.children if each.start <= enumerator.start]
        for steps, each in enumerate(reversed(earlier)):
            if enumerator.file.has_branch(each.start, enumerator.end):
                return None
            if each.field("value"):
                first = self.value(each.code_of("value"), each, depth)
                return None if first is None else first + steps
        is_sure = not enumerator.parent.is_doubtful
        return (
            len(earlier) - 1
            if is_sure and not self.unit.words(enumerator.parent.code) & self.unit.macros.keys()
            else None
        )

    def layout(self, spelling: str, at: Node, depth: int = 0) -> Layout | None:
        expanded = self.expand(spelling) if depth < DEEPEST else None
        name = re.sub(r"\b(const|struct|class|enum|typename)\b", "", expanded or "").strip()
        if name.endswith("*"):
            return POINTER
        builtin = builtin_layout(name)
        may_be_own = re.fullmatch(r"u(char|short|int|long)|half2?", name)
        if builtin and not (may_be_own and self.unit.lookup(name, at)):
            return builtin
        if not re.fullmatch(r"[\w:]+", name):
            return None
        found = self.unit.lookup(name, at)
        found = [each for each in found if each.holder.type in CLASSES] or found
        return agreed([self._type_layout(each, depth + 1) for each in found])

    def layout_of(self, declared: Declared, depth: int = 0) -> Layout | None:
        """Of a variable, a member or a typedef, with its extents."""
        kind = declared.holder.field("type")
        if not declared.is_simple or not kind:
            return None
        if declared.pointers:
            layout: Layout | None = POINTER
        elif kind.field("body"):
            layout = self._body_layout(kind, depth + 1)
        else:
            layout = self.layout(kind.code, declared.holder, depth)
        for extent in declared.extents:
            count = self.value(extent, declared.holder, depth)
            if not layout or not count:
                return None
            is_plain = layout.is_plain and declared.holder.type != "type_definition"
            layout = Layout(layout.size * count, layout.align, is_plain=is_plain)
        return layout

    def _type_layout(self, declared: Declared, depth: int) -> Layout | None:
        holder = declared.holder
        if declared.is_template_parameter:
            return self.layout(self.arguments.get(declared, ""), holder.parent.parent.parent, depth)
        if holder.type == "alias_declaration":
            layout = self.layout(declared.type, holder, depth)
        elif holder.type == "type_definition":
            layout = self.layout_of(declared, depth)
        else:
            return self._body_layout(holder, depth)
        words = self.unit.words(holder.code.split("{")[0] + holder.code.split("}")[-1])
        if not layout or words & {"__attribute__", "__align__", "alignas", "volatile"}:
            return None
        return replace(layout, is_plain=False) if "const" in words else layout

    def _body_layout(self, kind: Node, depth: int) -> Layout | None:
        if kind.type == "enum_specifier":
            base = self.layout(kind.code_of("base") or "int", kind, depth)
            return Layout(base.size, base.align) if base else None
        body = kind.field("body")
        if kind.type not in CLASSES or not body or kind.is_doubtful or depth > DEEPEST:
            return None
        opening = re.fullmatch(
            r"\w+ (?:(?:__align__|alignas) ?\((\d+)\) ?)?\w* ?", kind.code.split("{")[0]
        )
        words = self.unit.words(body.code + kind.file.code[kind.end :][:400].split(";")[0])
        packs = any(d[1] == "pragma" and "pack" in d[2] for d in kind.file.directives)
        if not opening or packs or words & {"virtual", "__attribute__", "__align__", "alignas"}:
            return None
        size, align, members = 0, int(opening[1] or 1), []
        is_plain = not re.search(r"operator ?=(?!=)", body.code)
        for holder in body.children:
            declarators = holder.fields("declarator")
            if any(child.type == "bitfield_clause" for child in holder.children):
                return None
            if holder.type == "field_declaration" and not declarators:
                return None
            for member in map(declared_in, declarators):
                if not member or (member.signature and member.layers[0] == member.signature):
                    is_plain &= bool(member and holder.field("type"))  # a constructor, an operator
                    continue
                if holder.type != "field_declaration" or "static" in self.unit.qualifiers(member):
                    continue
                layout = self.layout_of(member, depth + 1)
                if not layout:
                    return None
                start = 0 if kind.type == "union_specifier" else size + -size % layout.align
                members.append((start, member))
                size, align = max(size, start + layout.size), max(align, layout.align)
                is_fixed = member.is_const and not member.pointers
                is_plain &= layout.is_plain and not member.value and not is_fixed
        return Layout(size + -size % align, align, "", members, is_plain) if size else None
