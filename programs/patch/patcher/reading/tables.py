"""Finds the declaration of the table that the PTX speaks of, and what that says of it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from ..facts import Hidden, Unsafe, Use
from .accesses import Access, access_at
from .constants import Constants, Layout, agreed, builtin_layout
from .files import WORD, Project
from .kernels import Kernel, function_at, split_name
from .names import (
    Declared,
    Unit,
    declarations_in,
    declared_by,
    declared_in,
    function_around,
    is_definition,
    may_name,
    parameters_of,
    path_at,
)
from .scripts import may_build_declaration
from .syntax import Node, mentions, mentions_in, whole_name

SPACES = {"__constant__", "__device__"}


@dataclass
class Table:
    unit: Unit
    space: str
    name: str  # "weights"
    spelling: str  # "params.weights", "per_type<float>"
    declared: Declared | None  # nothing if a macro declares it
    at: Node  # where its type and its extents mean what they say
    type: str
    extents: list[str]
    entry: Layout | None
    is_const: bool
    qualified: str = ""  # "::ns::table"
    declarations: list[Declared] = field(default_factory=list)
    parameter: Declared | None = None  # that it is, or is a member of
    is_held: bool = False  # see held.py

    @property
    def rank(self) -> int:
        return 1 if self.space == "pointer" else len(self.extents)

    @property
    def is_member(self) -> bool:
        return self.parameter is not None and self.parameter != self.declared

    @property
    def is_in_function(self) -> bool:
        return bool(self.declared and self.declared.scope and not self.parameter)

    def mentions_within(self, node: Node) -> list[Node]:
        found = [each for each in mentions_in(self.name, node) if not declared_by(each)]
        if self.parameter and self.is_member:
            found = [each for each in found if each.parent.code.replace(" ", "") == self.spelling]
            return [n for n in found if self.unit.means(n.parent.children[0], self.parameter)]
        if self.declared:
            found = [each for each in found if self.unit.means(each, self.declared)]
            if found and not self.declared.scope:
                self._check_rivals(found)
            return found
        names = [each for each in found if each.type == "identifier"]
        return [each for each in names if not self.unit.lookup(self.name, each)]

    def _check_rivals(self, found: list[Node]) -> None:
        """`using`, an alias or a base class may give the name another meaning than it seems."""
        others = [d for d in self.unit.declarations(self.name) if d not in self.declarations]
        others = [d for d in others if not d.scope or d.scope.type == "field_declaration_list"]
        others = [d for d in others if self.declared and d.path != self.declared.path]
        is_used = re.compile(rf"\busing\s+(namespace\s+(?!std\b)|[\w:]*::{self.name}\b)")
        for node in found if others else ():
            meanings = self.unit.lookup(whole_name(node).code, node)
            function = function_around(node)
            is_member = function and (function.scope or function.name.parent != function.signature)
            is_bare = "::" not in whole_name(node).code
            may_be_member = is_member and any(each.scope for each in others)
            may_be_used = not all(d.scope for d in others) and any(
                is_used.search(f.code) for f in self.unit.files
            )
            if {each.path for each in meanings} != {self.declarations[0].path} or (
                is_bare and (may_be_member or may_be_used)
            ):
                raise Hidden(f"several things are called {self.name}")

    def accesses_within(self, node: Node) -> list[Access]:
        return [access_at(self.unit, each, self.rank) for each in self.mentions_within(node)]

    def type_at(self, place: Node) -> str:
        """The type of an entry, as it is spelt there."""
        found = self.unit.lookup(self.type, self.at) if re.fullmatch(r"[\w:]+", self.type) else []
        if found and found == self.unit.lookup(self.type, place):
            is_near = path_at(place)[: len(found[0].path)] == found[0].path
            if is_near or self.parameter:
                return self.type
        if found and not function_around(found[0].holder) and not found[0].is_template_parameter:
            return "::".join((*found[0].path, found[0].name.code))
        inner = path_at(self.at)
        is_global = path_at(place)[: len(inner)] == inner or builtin_layout(self.type)
        if found or not is_global or "{" in self.type or self.type == "auto":
            raise Hidden(f"the type of {self.name} has no name that the kernel can use")
        return self.type


def unit_of(project: Project, use: Use) -> Unit:
    """The toolkit's headers hold no tables, and are long."""
    if not use["files"]:  # as NVRTC compiles a string
        project.read_scripts()
    files = filter(None, map(project.open, use["files"]))
    toolkit = re.compile(r"/(targets/[^/]+|cuda[^/]*|nvidia/[^/]+|usr)/include/")
    own = [f for f in files if project.root in f.path.parents or not toolkit.search(str(f.path))]
    return Unit(project, own)


def table_of(constants: Constants, space: str, declared: Declared, kind: str = "") -> Table:
    name, unit = declared.name.code, constants.unit
    if not declared.is_simple or declared.holder.raw.has_error:
        raise Hidden(f"the declaration of {name} is not a plain one")
    kind = kind or re.sub(r"^(struct|enum|class) (?=[\w:]+$)", "", declared.type)
    entry = constants.layout(kind, declared.holder)
    if len(declared.pointers) > (space == "pointer"):
        kind, entry = "auto", Layout(8, 8)
    is_const = declared.is_const or "const" in unit.words(kind)
    return Table(
        unit,
        space,
        name,
        name,
        declared,
        declared.holder,
        kind,
        declared.extents,
        entry,
        is_const,
        declarations=[declared],
    )


def member_at(layout: Layout | None, offset: int, spelling: str) -> tuple[Declared, int]:
    """With the offset in that member."""
    members = [each for each in (layout.members if layout else []) if each[0] <= offset]
    if not members or [start for start, _ in members].count(members[-1][0]) > 1:
        raise Hidden(f"the type of {spelling} hides the pointer")
    return members[-1][1], offset - members[-1][0]


def find_parameter(kernel: Kernel, use: Use) -> Table:
    parameters = parameters_of(kernel.definition)[: use["argument"] + 1]
    names = {word for each in parameters for word in WORD.findall(each.code)}
    is_list = any("," in macro.body for name in names for macro in kernel.unit.macros.get(name, []))
    if len(parameters) <= use["argument"] or is_list or any("..." in p.code for p in parameters):
        raise Hidden("its parameter is not plainly declared")
    parameter = declared = declared_in(parameters[-1].field("declarator"))
    if not parameter or not declared:
        raise Hidden("its parameter is not plainly declared")
    spelling, offset = declared.name.code, use["offset"]
    while use["space"] == "pointer" and not declared.pointers:
        if declared == parameter and len(declared.extents) == 1:
            break  # `const float w[]`
        declared, offset = member_at(kernel.constants.layout_of(declared), offset, spelling)
        spelling += f".{declared.name.code}"
    if offset != 0 or (declared.pointers and (declared.extents or use["space"] != "pointer")):
        raise Hidden(f"{spelling} is not what the PTX says")
    table = table_of(kernel.constants, use["space"], declared)
    table.spelling, table.parameter = spelling, parameter
    return table


def _find_local(unit: Unit, use: Use) -> Table:
    """Its stores are on the line of its declaration."""
    function = function_at(unit.project, use["place"])
    if not function:
        raise Hidden("the PTX does not show where it is declared")
    function.name.file.check_fresh()

    holders = [node for node in function.holder.walk() if node.type == "declaration"]
    holders = [h for h in holders if use["place"]["line"] in h.lines]
    found = [declared_in(each) for holder in holders for each in holder.fields("declarator")]
    arrays = [each for each in found if each and each.extents and each.value]
    if len(arrays) != 1:
        raise Hidden("the PTX does not show where it is declared")
    table = table_of(Constants(unit, {}), "local", arrays[0])
    _check_size(table, use)
    return table


def _find_in_macro(unit: Unit, use: Use, name: str) -> Table:
    """Expands each macro that is given the name, and reads the type from that."""
    shapes = []
    for file in unit.files:
        for call in re.finditer(rf"(?m)^[ \t]*(\w+)\(([^()]*\b{name}\b[^()]*)\)", file.code):
            for macro in unit.macros.get(call[1], []):
                values = dict(zip(macro.parameters or (), map(str.strip, call[2].split(","))))
                body = "".join(values.get(part, part) for part in re.split(r"(\w+)", macro.body))
                shape = re.match(rf"([\w\s]+)\b{name}\s*\[(\d+)\]\s*[=;]", body)
                words = shape[1].split() if shape else []
                if shape and SPACES & set(words):
                    kind = " ".join(w for w in words if w not in {*SPACES, "static", "const"})
                    shapes.append((kind, shape[2], "const" in words, file, call.start(1)))
    found = agreed(list(shapes))
    entry = builtin_layout(found[0]) if found else None
    if not found or not entry or entry.size * int(found[1]) != use["bytes"]:
        raise Hidden(f"no plain declaration of {name} was found")
    kind, extent, is_const, file, _ = found
    file.check_fresh()
    at = mentions(name, file)[0]
    return Table(unit, use["space"], name, name, None, at, kind, [extent], entry, is_const)


def _declarations(unit: Unit, scopes: tuple[str, ...], name: str) -> list[Declared]:
    def matches(declared: Declared) -> bool:
        if declared.holder.type != "declaration" or declared.signature:
            return False
        if function := function_around(declared.holder):
            owner = re.split(r"[<(]", scopes[-1])[0] if scopes else ""
            words = unit.qualifiers(declared)
            if "extern" not in words:
                return "static" in words and function.name.code == owner.split(" ")[-1]
        return declared.path == scopes and bool(unit.qualifiers(declared) & SPACES)

    found = list(filter(matches, unit.declarations(name)))
    is_closed = found and all(each.scope or unit.is_private(each) for each in found)
    if is_closed:
        if len({frozenset(each.name.file.units) for each in found if is_definition(each)}) > 1:
            raise Hidden(f"several files define {name}")  # units that -rdc has linked
        return found
    may_hold = re.compile(rf"\b(__constant__|__device__|extern)\b[^;]*\b{name}\b")
    files = [file for file in unit.project.containing(name) if file not in unit.files]
    files = [file for file in files if not found or may_hold.search(file.text)]
    others = list(filter(matches, declarations_in(name, files)))
    if found:
        others = [each for each in others if not unit.is_private(each)]
    elif any(
        _may_declare(each, name) for each in (unit, *(Unit(unit.project, [f]) for f in files))
    ):
        return []
    externs = [each for each in others if not is_definition(each)]
    defined = [each for each in others if is_definition(each)]
    is_shared = any(not is_definition(each) for each in found)
    if any(map(is_definition, found)):
        if defined and (is_shared or externs):
            raise Hidden(f"several files define {name}")
        return found + externs
    if len(defined) > 1:
        raise Hidden(f"several files define {name}")
    return found + others


def _may_declare(unit: Unit, name: str) -> bool:
    """Whether a macro, or code that does not parse, may."""
    for macro in (macro for each in unit.macros.values() for macro in each):
        if may_name(macro, name) and unit.words(macro.body) & SPACES:
            return True
    for node in (node for file in unit.files for node in mentions(name, file)):
        is_expression = node.inside("compound_statement", "init_declarator", "sizeof_expression")
        if not declared_by(node) and not is_expression and node.type != "field_identifier":
            holder = node.inside("declaration", "function_definition", "expression_statement")
            if not holder or holder.raw.has_error or unit.words(holder.code) & SPACES:
                return True
    return False


def _check_script(declared: Declared, use: Use) -> None:
    """No source line says which string was compiled, so only one may fit."""
    name, file = declared.name.code, declared.name.file
    if not mentions(split_name(use["kernel"])[1], file):
        raise Hidden(f"the definition of {name} was not found")
    if any(may_build_declaration(script.text, name) for script in file.project.scripts):
        raise Hidden(f"Python may put the declaration of {name} together")


def _find_symbol(unit: Unit, use: Use) -> Table:
    scopes, name, arguments = split_name(use["symbol"])
    if not WORD.fullmatch(name):
        raise Unsafe("the compiler made it up")
    found = _declarations(unit, scopes, name)
    wanted = "__constant__" if use["space"] == "constant" else "__device__"
    found = [
        d for d in found if ("__constant__" in unit.qualifiers(d)) == (wanted == "__constant__")
    ]
    definitions = [each for each in found if is_definition(each)]
    is_missing = not all(map(unit.project.open, use["files"]))
    if found and (not definitions or (is_missing and definitions[0].name.file not in unit.files)):
        raise Hidden(f"the definition of {name} was not found")
    if not found:
        table = _find_in_macro(unit, use, name)
    else:
        declared = definitions[0]
        declared.name.file.check_fresh()
        if declared.name.file.is_script:
            _check_script(declared, use)
        if declared.name.file.is_conditional(declared.name.start) and _may_declare(unit, name):
            raise Hidden(f"a macro may declare {name}")
        if declared.scope and len(found) > 1:
            raise Hidden(f"several functions declare a {name}")
        template = declared.holder.parent.items("parameters")
        given = dict(zip((WORD.findall(each.code)[-1] for each in template), arguments))
        table = table_of(Constants(unit, {}), use["space"], declared, given.get(declared.type, ""))
        table.extents = [given.get(extent, extent) for extent in table.extents]
        table.declarations = found
        if len({(each.type, *each.extents) for each in definitions}) > 1:
            table.type, table.entry = "auto", None
        _check_size(table, use)
    if arguments:
        table.spelling = f"{name}<{', '.join(arguments)}>"
    table.qualified = "::".join(("", *scopes, table.spelling))
    return table


def _check_size(table: Table, use: Use) -> None:
    counts = [Constants(table.unit, {}).value(extent, table.at) or 0 for extent in table.extents]
    size = math.prod(counts) * (table.entry.size if table.entry else 0)
    if size and use["bytes"] and size != use["bytes"]:
        raise Hidden(f"{table.name} has another size in the source than in the program")


def find_table(unit: Unit, use: Use) -> Table:
    if use["space"] in ("constant", "global"):
        return _find_symbol(unit, use)
    if use["space"] == "local":
        return _find_local(unit, use)
    return find_parameter(Kernel(unit, use), use)


def is_read_only(table: Table) -> bool:
    declared = table.declared
    if table.space != "pointer" or not declared:
        return table.is_const
    if table.is_held:
        return False  # __restrict__ speaks of the function that it is declared in
    code = declared.name.file.code[declared.declarator.start : declared.name.start]
    for word in WORD.findall(code):
        bodies = [macro.body for macro in table.unit.macros.get(word, [])] or [word]
        if all("__restrict" in body for body in bodies):
            return table.is_const
    return False
