"""The parse tree of a file, with no preprocessing: every branch of an #if is in it."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import tree_sitter
import tree_sitter_cuda

from .files import WORD, File, blank

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cuda.language()))
ATTRIBUTE = re.compile(
    r"\b(?:__align__|alignas|__attribute__|__declspec|__launch_bounds__|__cluster_dims__|"
    r"__maxnreg__|_Pragma)\s*\("
)
QUALIFIERS = {"static", "inline", "extern", "__inline__", "__forceinline__", "__noinline__"}
QUALIFIERS |= {"__host__", "__device__", "__global__", "__constant__", "__restrict__", "__restrict"}
TYPE_WORDS = re.compile(r"(\b(const|unsigned|signed|bool|char|short|int|long|float|double)\b *)+")
NAMES = (
    "identifier",
    "type_identifier",
    "field_identifier",
    "namespace_identifier",
    "operator_name",
)


def _closing(code: str, opening: int) -> int:
    depth = 0
    for bracket in re.compile(r"[()]").finditer(code, opening):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return opening


def without_attributes(code: str) -> str:
    for found in ATTRIBUTE.finditer(code):
        start, end = found.start(), _closing(code, found.end() - 1)
        code = code[:start] + blank(code[start:end]) + code[end:]
    return code


def split_list(text: str, separator: str = ",") -> list[str]:
    """Splits outside brackets of any kind."""
    parts, depth, start = [], 0, 0
    for at, letter in enumerate(text):
        depth += (letter in "(<[{") - (letter in ")>]}")
        if depth == 0 and at >= start and text.startswith(separator, at):
            parts.append(text[start:at].strip())
            start = at + len(separator)
    return [*parts, text[start:].strip()]


def _with_semicolons(code: str, file: File) -> str:
    """After each macro that brings its own, or all that follows might not parse."""
    macros = [macro for each in file.closure for macro in each.macros if macro.parameters]
    whole = {macro.name for macro in macros if macro.body.endswith((";", "}"))}
    for call in re.finditer(r"(?m)^[ \t]*(\w+)\(", code):
        end = _closing(code, call.end() - 1) if call[1] in whole else 0
        if end > call.end() and re.compile(r"\s+[^\s;,)]|\s+\Z").match(code, end):
            arguments = TYPE_WORDS.sub(lambda words: "_" * len(words[0]), code[call.end() : end])
            code = f"{code[: call.end()]}{arguments};{code[end + 1 :]}"
    return code


@cache
def plain_code(file: File) -> str:
    """What the parser gets: no directives, attributes or macros that stand for qualifiers."""
    code = list(re.sub(r"[^\0-\x7f]", "_", file.code))
    dead = [(start, end) for start, end, condition in file.branches if condition == "0"]
    dead += [(other.start, other.stop) for _, other in file.twin_heads]
    for start, end in [*(directive.span() for directive in file.directives), *dead]:
        code[start:end] = blank(file.code[start:end])
    qualifies: dict[str, bool] = {}
    for macro in (macro for each in file.closure for macro in each.macros):
        words = without_attributes(macro.body).split()
        is_one = macro.parameters is None and all(
            w in QUALIFIERS or qualifies.get(w) for w in words
        )
        qualifies[macro.name] = is_one and qualifies.get(macro.name, True)
    text = _with_semicolons(without_attributes("".join(code)), file)
    return WORD.sub(lambda word: blank(word[0]) if qualifies.get(word[0]) else word[0], text)


@cache
def _tree(file: File) -> tree_sitter.Tree:
    return PARSER.parse(plain_code(file).encode("ascii"))


@dataclass(frozen=True)
class Node:
    file: File
    raw: tree_sitter.Node

    @property
    def type(self) -> str:
        return self.raw.type

    @property
    def start(self) -> int:
        return self.raw.start_byte

    @property
    def end(self) -> int:
        return self.raw.end_byte

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def code(self) -> str:
        """On one line, and without comments."""
        code = self.file.code[self.start : self.end]
        if "'" in code or '"' in code:
            return re.sub(r"\s*\n\s*", " ", self.file.uncommented[self.start : self.end]).strip()
        return " ".join(code.split())

    @property
    def lines(self) -> range:
        """From 1. The parser's own count misses those of long comments."""
        starts = self.file.line_starts
        return range(bisect(starts, self.start), bisect(starts, self.end - 1) + 1)

    @property
    def parent(self) -> Node:
        """The root is its own."""
        return Node(self.file, self.raw.parent or self.raw)

    @property
    def children(self) -> list[Node]:
        return [Node(self.file, child) for child in self.raw.named_children]

    def field(self, name: str) -> Node | None:
        child = self.raw.child_by_field_name(name)
        return Node(self.file, child) if child else None

    def fields(self, name: str) -> list[Node]:
        return [Node(self.file, child) for child in self.raw.children_by_field_name(name)]

    def code_of(self, name: str) -> str:
        child = self.field(name)
        return child.code if child else ""

    def items(self, name: str) -> list[Node]:
        child = self.field(name)
        return child.children if child else []

    def is_field(self, name: str, *parents: str) -> bool:
        parent = self.parent
        return parent.type in parents and self in parent.fields(name)

    def ancestors(self) -> Iterator[Node]:
        raw = self.raw.parent
        while raw:
            yield Node(self.file, raw)
            raw = raw.parent

    def inside(self, *types: str) -> Node | None:
        return next((node for node in self.ancestors() if node.type in types), None)

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def holds(self, other: Node) -> bool:
        return self.file is other.file and self.start <= other.start and other.end <= self.end

    @property
    def is_doubtful(self) -> bool:
        """It did not parse, or it is not the same in every build."""
        broken = self.raw.has_error or self.parent.type == "ERROR"
        return broken or self.file.has_branch(self.start, self.end)


def node_at(file: File, start: int, end: int) -> Node:
    root = _tree(file).root_node
    return Node(file, root.descendant_for_byte_range(start, end) or root)


def mentions(name: str, file: File, start: int = 0, end: int | None = None) -> list[Node]:
    """Each place where the word stands, but for comments, strings and directives."""
    if name not in file.text:
        return []
    code = plain_code(file)
    found = re.compile(rf"\b{re.escape(name)}\b").finditer(code, start, end or len(code))
    return [node_at(file, *word.span()) for word in found]


def mentions_in(name: str, node: Node) -> list[Node]:
    return mentions(name, node.file, node.start, node.end)


def whole_name(name: Node) -> Node:
    """With its scopes and template arguments."""
    while name.is_field("name", "qualified_identifier", "template_function", "template_method"):
        name = name.parent
    return name


def call_of(name: Node) -> Node | None:
    """The call or launch in which this is the function's name."""
    callee = whole_name(name)
    if callee.is_field("field", "field_expression"):
        callee = callee.parent
    return callee.parent if callee.is_field("function", "call_expression") else None


def callee_name(call: Node) -> str:
    words = WORD.findall(call.code_of("function").split("<")[0])
    return words[-1] if words else ""


def call_taking(argument: Node) -> Node | None:
    call = argument.parent.parent
    return call if argument.parent.is_field("arguments", "call_expression") else None


def is_in_capture_list(name: Node) -> bool:
    """Where nothing static may stand."""
    return name.parent.type == "lambda_capture_specifier"


def head_of(holder: Node) -> tuple[int, int]:
    """The range before a declaration's first declarator, with what the parser was not shown."""
    code = plain_code(holder.file)
    start = holder.start
    while start > 0 and code[start - 1].isspace():
        start -= 1
    for directive in holder.file.directives:
        if start <= directive.end() <= holder.start:
            start = directive.end()
    gap = holder.file.code[start : holder.start]
    declarator = holder.field("declarator") or holder
    return holder.start - len(gap.lstrip()), declarator.start


def outermost(holder: Node) -> Node:
    """A declaration with its `template <...>` and its `extern "C"`."""
    while holder.parent.type in ("template_declaration", "linkage_specification"):
        holder = holder.parent
    return holder


def bracketed(expression: Node) -> bool:
    """Whether it can be an operand as it is."""
    tight = ("number_literal", "parenthesized_expression", "subscript_expression")
    return expression.type in (*tight, "call_expression", "field_expression", "identifier")
