"""Declarations, and which of them a name means in a translation unit."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, cached_property

from .files import WORD, File, Macro, Project, comes_first
from .syntax import (
    NAMES,
    Node,
    head_of,
    mentions,
    mentions_in,
    node_at,
    outermost,
    plain_code,
    split_list,
    whole_name,
)

PARAMETERS = ("parameter_declaration", "optional_parameter_declaration")
HOLDERS = ("declaration", "field_declaration", "type_definition", "function_definition")
HOLDERS_BY_DECLARATOR = (*HOLDERS, *PARAMETERS, "for_range_loop")
CLASSES = ("struct_specifier", "class_specifier", "union_specifier")
TYPE_PARAMETERS = ("type_parameter_declaration", "optional_type_parameter_declaration")
SCOPES = ("compound_statement", "for_statement", "if_statement", "while_statement")


@dataclass(frozen=True)
class Declared:
    name: Node
    declarator: Node
    holder: Node  # the whole declaration
    layers: tuple[Node, ...] = ()  # of the declarator, from the name outwards

    def _layers(self, kind: str) -> list[Node]:
        return [layer for layer in self.layers if layer.type == f"{kind}_declarator"]

    @property
    def extents(self) -> list[str]:
        return [layer.code_of("size") for layer in self._layers("array")]

    @property
    def pointers(self) -> list[Node]:
        return self._layers("pointer")

    @property
    def signature(self) -> Node | None:
        return next(iter(self._layers("function")), None)

    @property
    def is_simple(self) -> bool:
        """A value, an array or a pointer, with no brackets to read from the inside."""
        return not any(map(self._layers, ("function", "parenthesized", "reference")))

    @property
    def is_reference(self) -> bool:
        return bool(self._layers("reference"))

    @property
    def value(self) -> Node | None:
        return self.declarator.field("value") or self.holder.field("default_value")

    @property
    def type(self) -> str:
        return self.holder.code_of("type")

    @property
    def head(self) -> str:
        start, end = head_of(self.holder)
        return self.holder.file.code[start:end]

    @property
    def start(self) -> int:
        """Of all that belongs to the declaration."""
        return head_of(outermost(self.holder))[0]

    @property
    def is_const(self) -> bool:
        return any(child.code in ("const", "constexpr") for child in self.holder.children)

    @property
    def is_template_parameter(self) -> bool:
        return self.holder.parent.type == "template_parameter_list"

    @cached_property
    def scope(self) -> Node | None:
        """Nothing at the level of a namespace."""
        parent = self.holder.parent
        if self.holder.type == "for_range_loop":
            return self.holder
        if self.is_template_parameter:
            return parent.parent
        if parent.type == "parameter_list":
            owner = parent.inside("function_definition", "lambda_expression", "declaration")
            body = owner.field("body") if owner else None
            return owner if body and body.start >= parent.end else parent
        return self.holder.inside(*SCOPES, "lambda_expression", "field_declaration_list")

    @property
    def path(self) -> tuple[str, ...]:
        return (*path_at(self.holder), *split_list(whole_name(self.name).code, "::")[:-1])


def path_at(node: Node) -> tuple[str, ...]:
    """The named namespaces and classes around a node."""
    around = [a for a in node.ancestors() if a.type in ("namespace_definition", *CLASSES)]
    return tuple(word for a in reversed(around) for word in WORD.findall(a.code_of("name")))


@cache
def declared_by(name: Node) -> Declared | None:
    parent = name.parent
    if name.type not in (*NAMES, "primitive_type"):
        return None
    if name.is_field("name", *CLASSES, "enum_specifier"):
        return Declared(name, name, parent) if parent.field("body") else None
    if name.is_field("name", "enumerator", "alias_declaration", *TYPE_PARAMETERS):
        return Declared(name, name, parent)
    if parent.type in ("type_parameter_declaration", "structured_binding_declarator"):
        return Declared(name, name, parent)
    if name.is_field("left", "lambda_capture_initializer"):
        return Declared(name, name, parent)
    node, layers = whole_name(name), []
    while node.parent.type.endswith("_declarator"):
        if node.parent.field("declarator") not in (node, None):
            return None
        node = node.parent
        layers.append(node)
    if not node.is_field("declarator", *HOLDERS_BY_DECLARATOR):
        return None
    return Declared(name, node, node.parent, tuple(layers))


def declared_in(declarator: Node | None) -> Declared | None:
    names = (node for node in declarator.walk() if node.type in NAMES) if declarator else ()
    return next(filter(None, map(declared_by, names)), None)


def declarations_in(name: str, files: list[File]) -> list[Declared]:
    return list(filter(None, (declared_by(node) for f in files for node in mentions(name, f))))


def function_around(node: Node) -> Declared | None:
    """A lambda counts as part of the function that has it."""
    definition = node.inside("function_definition")
    found = declared_in(definition.field("declarator")) if definition else None
    return found if found and found.holder == definition else None


def parameters_of(function: Declared) -> list[Node]:
    found = function.signature.items("parameters") if function.signature else []
    return [parameter for parameter in found if parameter.code != "void"]


def precedes(first: Node, second: Node) -> bool:
    return comes_first(first.file, first.end, second.file, second.start)


class Unit:
    """The files that the PTX names, and all that they include."""

    def __init__(self, project: Project, files: list[File]) -> None:
        self.project = project
        self.named = files
        self.files = list(dict.fromkeys(each for file in files for each in file.closure))
        self.macros: dict[str, list[Macro]] = {}
        for macro in (macro for file in self.files for macro in file.macros):
            self.macros.setdefault(macro.name, []).append(macro)
        self._declarations: dict[str, list[Declared]] = {}

    def declarations(self, name: str) -> list[Declared]:
        if name not in self._declarations:
            self._declarations[name] = declarations_in(name, self.files)
        return self._declarations[name]

    def lookup(self, spelling: str, at: Node) -> list[Declared]:
        """More than one where #if, a prototype or an overload declares it again."""
        *scopes, name = (part.split("<")[0].strip() for part in split_list(spelling, "::"))
        if scopes:
            wanted = tuple(filter(None, scopes))
            found = [d for d in self.declarations(name) if not function_around(d.holder)]
            if not scopes[0]:
                return [d for d in found if d.path == wanted]
            return [d for d in found if d.path[-len(wanted) :] == wanted]
        if local := _lookup_locally(name, at):
            return local
        found = [d for d in self.declarations(name) if d.scope is None]
        path = path_at(at)
        for depth in range(len(path), -1, -1):
            if nearest := [d for d in found if d.path == path[:depth]]:
                return nearest
        return found  # by `using`

    def words(self, code: str) -> set[str]:
        """All that the code may hold once its macros are expanded."""
        found = set(WORD.findall(code))
        waiting = list(found)
        while waiting:
            for macro in self.macros.get(waiting.pop(), []):
                new = set(WORD.findall(macro.body)) - set(macro.parameters or ()) - found
                found |= new
                waiting += new
        return found

    @cached_property
    def device_functions(self) -> dict[str, list[Node]]:
        """The definitions of each name."""
        found: dict[str, list[Node]] = {}
        words = [name for name in self.macros if "__device__" in self.words(name)]
        for file in self.files:
            for word in re.finditer(rf"\b({'|'.join(['__device__', *words])})\b", file.code):
                after = re.compile(r"\S").search(plain_code(file), word.start())
                function = after and function_around(node_at(file, *after.span()))
                if function:
                    found.setdefault(function.name.code, []).append(function.holder)
        return found

    def reached_from(self, body: Node) -> list[Node]:
        """It, the device functions that it may call by name, and all operators."""
        named = self.device_functions.items()
        reached = [body, *(f for name, each in named if not name.isidentifier() for f in each)]
        seen = set[str]()
        for node in reached:
            new = self.words(node.code) - seen
            seen |= new
            reached += [f for word in sorted(new) for f in self.device_functions.get(word, [])]
        return reached

    def qualifiers(self, declared: Declared) -> set[str]:
        return self.words(declared.head)

    def is_private(self, declared: Declared) -> bool:
        around = [a for a in declared.holder.ancestors() if a.type == "namespace_definition"]
        return "static" in self.qualifiers(declared) or not all(a.field("name") for a in around)

    def macros_in(self, code: str) -> list[Macro]:
        return [macro for word in sorted(self.words(code)) for macro in self.macros.get(word, [])]

    def _unbracketed_bodies(self, code: Node) -> list[str]:
        """Of the macros that it expands to, without anything that stands in brackets."""
        bodies = [_outside_brackets(code.code)]
        names: set[str] = set()
        for body in bodies:
            new = set(WORD.findall(body)) - names
            names |= new
            bodies += [_outside_brackets(m.body) for n in new for m in self.macros.get(n, [])]
        return bodies[1:]

    def may_be_list(self, argument: Node) -> bool:
        """Whether a macro may make several arguments of it."""
        bodies = self._unbracketed_bodies(argument)
        return any("," in body or "__VA_ARGS__" in body for body in bodies)

    def may_come_apart(self, operand: Node) -> bool:
        """Whether a macro may put an operator in it, or leave its own argument bare."""
        bare = [
            name
            for macro in self.macros_in(_outside_brackets(operand.code))
            for name in macro.parameters or ()
            if re.search(rf"\b{name}\b(?!\s*(\.|->))", _outside_brackets(macro.body))
        ]
        bodies = self._unbracketed_bodies(operand)
        return bool(bare) or any(re.search(r"[^\w\s.]", body) for body in bodies)

    def macros_naming(self, name: str, within: Node | None = None) -> list[Macro]:
        """Those that hold the name, or may paste it together."""
        used = self.words(within.code) & self.macros.keys() if within else self.macros.keys()
        return [m for each in sorted(used) for m in self.macros[each] if may_name(m, name)]

    def files_seeing(self, declared: Declared) -> list[File]:
        """The files, of any unit, in which this name may mean this declaration."""
        name, home = declared.name.code, declared.name.file
        units = list(home.units)
        if not self.is_private(declared):
            reach = re.compile(
                rf"\b{name}\b" if declared.signature else rf"\bextern\b[^;]*\b{name}\b"
            )
            files = [f for f in self.project.containing(name) if f not in self.files]
            files = [
                f for f in (*self.files, *files) if reach.search(f.text) and reach.search(f.code)
            ]
            others = dict.fromkeys(unit for file in files for unit in file.units)
            units += [unit for unit in others if not _has_its_own(unit, declared)]
        return list(dict.fromkeys([*self.files, *(f for unit in units for f in unit.closure)]))

    def uses_of(self, declared: Declared) -> list[Node]:
        """Wherever its name may mean it, but for declarations."""
        name = declared.name.code
        if declared.scope and declared.scope.type != "field_declaration_list":
            found = [n for n in mentions_in(name, declared.scope) if self.means(n, declared)]
        else:
            found = [n for file in self.files_seeing(declared) for n in mentions(name, file)]
            found = [n for n in found if declared.scope or self.means(n, declared)]
        return [node for node in found if not declared_by(node)]

    def means(self, name: Node, declared: Declared) -> bool:
        if name.type in ("field_identifier", "namespace_identifier", "statement_identifier"):
            return False
        found = self.lookup(whole_name(name).code, name)
        if not found:
            return declared.scope is None
        return any((d.scope, d.path) == (declared.scope, declared.path) for d in found)


def _outside_brackets(code: str) -> str:
    while (flat := re.sub(r"\([^()]*\)|\[[^][]*\]", " ", code)) != code:
        code = flat
    return code


def is_definition(declared: Declared) -> bool:
    if declared.signature:
        return declared.holder.type == "function_definition"
    return declared.value is not None or "extern" not in WORD.findall(declared.head)


def shape_of(function: Declared) -> list[str]:
    return [parameter.code_of("type") for parameter in parameters_of(function)]


def _has_its_own(unit: File, declared: Declared) -> bool:
    """Whether the name means something else throughout, as in another program."""
    found = declarations_in(declared.name.code, unit.closure)
    found = [each for each in found if each.scope is None and each.path == declared.path]
    defined = [shape_of(each) for each in found if is_definition(each)]
    return bool(defined) and all(shape_of(each) in defined for each in found)


def may_name(macro: Macro, name: str) -> bool:
    parameters = macro.parameters or ()
    for pasted in re.findall(r"\w+(?:\s*##\s*\w+)*", macro.body):
        pieces = re.findall(r"\w+", pasted)
        pattern = "".join(r"\w*" if piece in parameters else piece for piece in pieces)
        spells = any(piece not in parameters for piece in pieces)
        if (spells or (len(pieces) > 1 and "<<<" in macro.body)) and re.fullmatch(pattern, name):
            return True
    return False


@cache
def _declared_within(name: str, node: Node) -> list[Declared]:
    return list(filter(None, map(declared_by, mentions_in(name, node))))


def _lookup_locally(name: str, at: Node) -> list[Declared]:
    owners = ("function_definition", "template_declaration", "lambda_expression", *CLASSES)
    around = [node for node in (at, *at.ancestors()) if node.type in owners]
    found = [
        d
        for d in (_declared_within(name, around[-1]) if around else [])
        if d.scope
        and d.scope.holds(at)
        and (d.name.start <= at.start or d.scope.type == "field_declaration_list")
    ]
    innermost = max((d.scope.start for d in found if d.scope), default=0)
    return [d for d in found if d.scope and d.scope.start == innermost]
