"""The patch that a list of changes builds up, and what they share in it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ..facts import Unsafe
from ..reading.files import File
from ..reading.names import Declared, Unit, declared_in, parameters_of
from ..reading.syntax import Node, head_of, outermost, plain_code
from .replacements import Replacements, indent_step, lay_out

WIDEST_LINE = 100


@dataclass
class Prologue:
    """What goes first in a kernel, under one condition."""

    declarations: list[str] = field(default_factory=list)
    fills: list[str] = field(default_factory=list)
    assignments: list[str] = field(default_factory=list)
    views: list[str] = field(default_factory=list)

    def lines(self, guard: str) -> list[str]:
        steps = [*self.fills, *["__syncthreads();"] * bool(self.fills), *self.assignments]
        steps = [joined(step) for step in steps]
        if guard and len(steps) == 1:
            steps = [f"if ({guard}) {steps[0]}"]
        elif guard and steps:
            steps = [f"if ({guard}) {{", *(re.sub(r"(?m)^", "\t", step) for step in steps), "}"]
        return [*self.declarations, *steps, *self.views]


def joined(step: str) -> str:
    line = re.sub(r"\n\t+", " ", step)
    return line if step.count("\n") == 1 and len(line) < WIDEST_LINE - 8 else step


@dataclass
class Helper:
    """The parameters that a function gains, and what some calls give for them."""

    prototypes: list[Declared]
    parameters: dict[str, tuple[str, str]] = field(default_factory=dict)  # declaration, default
    calls: dict[Node, dict[str, str]] = field(default_factory=dict)
    omitted: dict[Node, list[str]] = field(default_factory=dict)  # defaults that calls relied on
    early_calls: list[Node] | None = None  # if only its definition can have the defaults
    new_name: str = ""  # if a function of the old name and type has to stay
    bypasses: dict[Node, dict[str, None]] = field(default_factory=dict)  # calls through a pointer


class Patch(Replacements):
    def __init__(self, symbols_in_pieces: set[str]) -> None:
        super().__init__()
        self.symbols_in_pieces = symbols_in_pieces  # so that all changes declare them alike
        self.prologues: dict[Node, dict[str, Prologue]] = {}  # by body and guard
        self.guards: dict[Node, dict[str, str]] = {}  # their names, by body and condition
        self.helpers: dict[Declared, Helper] = {}
        self._functions: dict[str, list[Declared]] = {}  # their callers, by their code
        self._heads: dict[Node, dict[Node, str]] = {}  # by declaration and declarator
        self._names: dict[tuple[str, Hashable, Node | None], str] = {}
        self._claims: dict[Hashable, Hashable] = {}

    def fresh(
        self, wanted: str, files: list[File], owner: Hashable, scope: Node | None = None
    ) -> str:
        """A name that those files do not have, and the same one each time that `owner` asks."""
        key = (wanted, owner, scope)
        taken = {name for k, name in self._names.items() if k[2] in (scope, None) or not scope}
        name, number = wanted, 1
        while key not in self._names:
            word = re.compile(rf"\b{name}\b")
            if name not in taken and not any(name in f.text and word.search(f.code) for f in files):
                self._names[key] = name
            number += 1
            name = f"{wanted}{number}"
        return self._names[key]

    def claim(self, thing: Hashable, state: Hashable) -> None:
        if self._claims.setdefault(thing, state) != state:
            raise Unsafe("another change needs the same table elsewhere")

    def set_head(self, declared: Declared, head: str) -> None:
        """The words before its declarator."""
        declared.name.file.check_editable()
        self.claim(declared, head)
        self._heads.setdefault(declared.holder, {})[declared.declarator] = head

    def prologue(self, body: Node, guard: str) -> Prologue:
        body.file.check_editable()
        return self.prologues.setdefault(body, {}).setdefault(guard, Prologue())

    def declare_before(self, function: Declared, code: str) -> None:
        """At file scope, above the function and its comment."""
        file, start = function.name.file, function.start
        line = file.line_start(start)
        if file.text[line:start].strip():
            return self.insert_before(file, start, code)
        comment = re.search(
            r"(?m)(^[ \t]*//.*\n)+\Z|^[ \t]*/\*(?:(?!\*/)[\s\S])*\*/\s*?\n\Z", file.text[:line]
        )
        if comment and comment.start() > 0 and not file.code[comment.start() : line].strip():
            line = comment.start()
        indent = file.indent_at(start)
        return self.insert(
            file, line, indent + lay_out(code, file, start, indent) + file.newline_at(start)
        )

    def add_function(self, code: str, caller: Declared) -> None:
        """Once, above the first of its callers, which are all in one file."""
        caller.name.file.check_editable()
        self._functions.setdefault(code, []).append(caller)

    def include(self, header: str, before: Declared) -> None:
        """With the file's other includes, or else above its first code."""
        file = before.name.file
        lines = [(at, name) for at, name in file.included_names if at < before.start]
        lines = [(at, name) for at, name in lines if not file.is_conditional(at)]
        if header not in [name for _, name in lines]:
            code = len(plain_code(file)) - len(plain_code(file).lstrip())
            first = min([code, *(start - 1 for start, _, _ in file.branches)])
            at = file.line_start(lines[-1][0] if lines else first)
            at = at if file.text[at : at + 1] == file.code[at : at + 1] else file.line_start(0)
            self.insert(file, at, f"#include <{header}>{file.newline_at(at)}")

    def finish(self) -> str:
        for code, callers in self._functions.items():
            self.declare_before(min(callers, key=lambda each: each.start), code)
        for holder, heads in self._heads.items():
            self._split(holder, heads)
        for body, prologues in self.prologues.items():
            lines = [line for guard, each in prologues.items() for line in each.lines(guard)]
            if lines:
                self._start_body(body, "\n".join(lines))
        for function, helper in self.helpers.items():
            self._extend(function, helper)
        return self.diff()

    def _split(self, holder: Node, heads: dict[Node, str]) -> None:
        """Starts a new declaration at each declarator whose head differs from the last one's."""
        file, (start, end) = holder.file, head_of(holder)
        old = file.text[start:end]
        declarators = holder.fields("declarator")
        self.add(file, start, end, heads.get(declarators[0], old))
        for last, each in zip(declarators, declarators[1:]):
            if heads.get(each) != heads.get(last):
                comma = file.code.index(",", last.end)
                head = heads.get(each, old).rstrip() + " "
                self.add(file, comma, comma + 1, ";")
                if file.text[comma + 1 : each.start].strip(" \t"):
                    self.insert(file, each.start, head)
                else:
                    line = file.newline_at(comma) + file.indent_at(start)
                    self.add(file, comma + 1, each.start, line + head)

    def _start_body(self, body: Node, code: str) -> None:
        file, at = body.file, body.start + 1
        end = file.line_end(at)
        rows = [
            n
            for n in body.children
            if n.start > end and not file.text[file.line_start(n.start) : n.start].strip()
        ]
        indent = file.indent_at(rows[0].start) if rows else file.indent_at(at) + indent_step(file)
        rest = file.text[at:end]

        def laid_out(lines: str) -> str:
            return re.sub(r"(?m)^[ \t]+#", "#", lay_out(lines, file, at, indent))

        if not rest.strip() or (rest.strip().startswith("//") and not rest.endswith("\\")):
            return self.insert(file, end, laid_out("\n" + code))
        if body.end <= end and body.children:
            last = body.children[-1].end
            if not file.text[last : body.end - 1].strip():
                self.add(file, last, body.end - 1, file.newline_at(at) + file.indent_at(at))
        blanks = len(rest) - len(rest.lstrip())
        return self.add(file, at, at + blanks, laid_out(f"\n{code}\n"))

    def _append(self, brackets: Node, items: list[str]) -> None:
        last = [each for each in brackets.children if each.code != "void"][-1:]
        if last:
            self.insert(brackets.file, last[0].end, "".join(f", {item}" for item in items))
        else:
            self.add(brackets.file, brackets.start + 1, brackets.end - 1, ", ".join(items))

    def _extend(self, function: Declared, helper: Helper) -> None:
        declarations = [*helper.prototypes, function]
        has_defaults = declarations[0] if helper.early_calls is None else function
        for each in declarations:
            pairs = helper.parameters.values()
            items = [code + f" = {default}" * (each == has_defaults) for code, default in pairs]
            self._append(each.layers[0].fields("parameters")[0], items)
        if helper.new_name:
            self._forward(function, helper.new_name)
        early = helper.early_calls or []
        for call in dict.fromkeys([*helper.calls, *early]):
            given, names = helper.calls.get(call, {}), list(helper.parameters)
            names = names if call in early else names[: max(map(names.index, given)) + 1]
            values = [given.get(name, helper.parameters[name][1]) for name in names]
            values = [*helper.omitted.get(call, []), *values]
            if call in helper.bypasses:
                name = "::".join((*function.path, helper.new_name))
                self._bypass(call, list(helper.bypasses[call]), name, values)
                continue
            if helper.new_name:
                end = call.fields("function")[0].end
                self.add(call.file, end - len(function.name.code), end, helper.new_name)
            self._append(call.fields("arguments")[0], values)

    def _bypass(self, call: Node, guards: list[str], name: str, values: list[str]) -> None:
        """Calls by name what the instantiations with those guards call through a pointer."""
        arguments = [piece for each in call.items("arguments") for piece in (each, ", ")]
        direct = [f"{name}(", *arguments, ", ".join(values) + ")"]
        if all(guards):
            direct = [f"({' || '.join(guards)} ? ", *direct, " : ", call, ")"]
        self.replace(call, *direct)

    def _forward(self, function: Declared, name: str) -> None:
        file, body = function.name.file, function.holder.fields("body")[0]
        names = [declared_in(each.field("declarator")) for each in parameters_of(function)]
        arguments = ", ".join(each.name.code for each in names if each)
        head = file.text[function.start : body.start].replace("\r", "")
        self.replace(function.name, name)
        self.insert_after(function.holder, f"\n{head}{{\n\treturn {name}({arguments});\n}}")


def counter(wanted: Sequence[str], unit: Unit, body: Node, code: str) -> str:
    """One of the letters or words that hides nothing: no parameter, no macro, nothing in `code`."""
    head = body.file.code[outermost(body.parent).start : body.start]
    taken = {*unit.words(f"{head} {code}"), *unit.macros}
    names = (letter + "_" * count for count in itertools.count() for letter in wanted)
    return next(name for name in names if name not in taken)
