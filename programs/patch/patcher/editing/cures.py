"""Edits after which no thread copies an object to local memory. See cure.hpp.

These rely on the compiler to refuse a write to what became const, so none is ever offered without
having been compiled.
"""

from __future__ import annotations

import re
from functools import cached_property

from ..facts import Copy, Cure, Hidden, Unsafe
from ..reading.accesses import access_at
from ..reading.addresses import lets_address_out
from ..reading.copies import Tracer, Trail, declarations_of, position_of
from ..reading.files import WORD, File
from ..reading.kernels import Kernel, function_at, split_name
from ..reading.names import PARAMETERS, Declared, Unit, function_around, parameters_of
from ..reading.syntax import Node, call_taking, callee_name, head_of
from ..reading.tables import find_parameter, find_table
from .patch import Patch

INLINING = {"__noinline__", "__forceinline__", "inline", "__inline__"}
# With one of these, a copy is more than its bytes, or const no longer protects it.
SPECIAL_MEMBER = re.compile(
    r"~\w+\s*\(\s*\)\s*(noexcept\s*)?[{;]|\bvirtual\b|"
    r"\b(\w+)\s*\(\s*(const\s+)?\2\b[^,()&]*&[^,()]*\)\s*(noexcept\s*)?[:{;]"
)
WRITABLE_CAST = re.compile(r"\((?![^()]*\bconst\b)[\w:<>\s]+[*&][\s*&]*\)")
WAY_ROUND_CONST = re.compile(r"\bmutable\s+\w|\bconst_cast\b")


class Curer:
    def __init__(self, patch: Patch, unit: Unit, cure: Cure) -> None:
        self.patch, self.unit, self.cure = patch, unit, cure
        self.kernel = Kernel(unit, cure["use"], may_have_twin_head=True)
        self.copies = [each for each in cure["copies"] if each["cause"] != "written-argument"]
        self.written = {c["use"]["argument"] for c in cure["copies"] if c not in self.copies}
        self.is_edited = False
        self._made_const: set[Node] = set()

    def make(self) -> None:
        if not self.copies:
            raise Unsafe("the kernel writes to the copy")
        for step in self.cure["cure"]:
            self.is_edited = False
            getattr(self, f"_{step}")()
            if not self.is_edited:
                raise Hidden("")  # other cures may apply, and say more

    def _edit(self, file: File, start: int, end: int, text: str) -> None:
        if len(file.units) > 1:
            raise Unsafe(f"other units include {file.name}")
        self.patch.add(file, start, end, text)
        self.is_edited = True

    def _declarations(self, function: Declared) -> list[Declared]:
        name = function.name.code
        is_free = name.isidentifier() and not function.scope and function != self.kernel.definition
        if is_free and set(self.unit.files_seeing(function)) - set(self.unit.files):
            raise Unsafe(f"other units may call {name}")
        found = declarations_of(self.kernel, function)
        if not found:
            raise Hidden(f"{name} is overloaded, or is an operator outside its class")
        return found

    def _is_wanted(self, holder: Declared, trail: Trail, copy: Copy) -> bool:
        use = copy["use"]
        if copy["cause"] == "passed-by-value":
            callee = function_at(self.unit.project, copy["readers"][0])
            return callee is not None and holder.holder in parameters_of(callee)
        if use["symbol"]:
            return copy["cause"] == "copied-table" and split_name(use["symbol"])[1] in trail.symbols
        return copy["cause"] != "copied-table" and use["argument"] in trail.arguments

    @cached_property
    def _trails(self) -> list[Trail]:
        tracer = Tracer(self.kernel)
        return [
            trail
            for holder in tracer.holders()
            if (trail := tracer.trail_of(holder))
            and not trail.arguments & self.written
            and any(self._is_wanted(holder, trail, copy) for copy in self.copies)
        ]

    def _check_plain_data(self) -> None:
        for file in self.unit.files:
            if found := WAY_ROUND_CONST.search(file.code):
                raise Unsafe(f"{file.name} has `{found[0].split()[0]}`, so const protects nothing")
            for found in SPECIAL_MEMBER.finditer(file.code):
                start = max(file.code.rfind(mark, 0, found.start()) for mark in ";{}")
                end = file.code.find("(", found.start())
                if "__device__" in self.unit.words(file.code[start + 1 : end]):
                    raise Unsafe(
                        f"copying an object of {file.name} may do more than copy its bytes"
                    )

    def _check_uses(self, declared: Declared) -> None:
        """That const, and a reference, change what none of them means."""
        name = declared.name.code
        if declared.scope and self.unit.macros_naming(name, declared.scope):
            raise Hidden(f"a macro uses {name}")
        for use in self.unit.uses_of(declared):
            if use.inside("decltype") or any(map(self._may_drop_const, use.ancestors())):
                raise Unsafe(f"{name} is cast, or its type is asked for")
            if declared.is_const:
                continue
            branches = [range(start, end) for start, end, _ in use.file.branches]
            if any(use.start in each and declared.name.start not in each for each in branches):
                raise Unsafe(f"{name} is used under an #if, where another build may write to it")
            if callee := self._overloaded_callee(use):
                raise Unsafe(f"{callee} is overloaded, and may treat a const {name} differently")

    def _may_drop_const(self, node: Node) -> bool:
        if node.type == "ERROR":
            return True
        if node.type not in ("cast_expression", "call_expression"):
            return False
        kind = node.code_of("type") or node.code_of("function")
        words = self.unit.words(kind)
        named = [each.holder for word in words for each in self.unit.declarations(word)]
        aliases = [
            each.code for each in named if each.type in ("type_definition", "alias_declaration")
        ]
        macros = [macro for word in words for macro in self.unit.macros.get(word, [])]
        types = [*aliases, node.code_of("type"), *(m.body for m in macros if not m.parameters)]
        return any(WRITABLE_CAST.search(macro.body) for macro in macros) or any(
            re.search(r"[*&]", each) and "const" not in each for each in types
        )

    def _overloaded_callee(self, value: Node) -> str:
        while value.is_field("argument", "field_expression", "pointer_expression") or (
            value.is_field("argument", "subscript_expression")
            or value.parent.type == "parenthesized_expression"
        ):
            value = value.parent
            if value.type == "subscript_expression" and self._definitions("operator[]") > 1:
                return "operator[]"
        names = [callee_name(call)] if (call := call_taking(value)) else []
        if value.is_field("function", "call_expression"):
            names += [callee_name(value.parent), "operator()"]
        return next((name for name in names if self._definitions(name) > 1), "")

    def _definitions(self, name: str) -> int:
        """The most that one class, or all namespaces together, have of that name."""
        named = self.unit.device_functions.items()
        found = {f for each, all_named in named if each.replace(" ", "") == name for f in all_named}
        owners = [function.inside("field_declaration_list") for function in found]
        return max(map(owners.count, owners), default=0)

    def _make_const(self, holder: Node) -> None:
        kind = holder.fields("type")[0]
        if self.unit.macros_in(kind.code):
            raise Hidden(f"a macro stands for the type {kind.code}")
        if not any(child.code == "const" for child in holder.children):
            if holder not in self._made_const:
                self._edit(kind.file, kind.start, kind.start, "const ")
            self._made_const.add(holder)

    def _make_reference(self, holder: Node) -> None:
        """In the file's own manner: `T& x` or `T &x`."""
        self._make_const(holder)
        file, declarator = holder.file, holder.field("declarator")
        if declarator and declarator.code.startswith("&"):
            return
        start = declarator.start if declarator else holder.end
        leans_right = len(re.findall(r"\w [&*]\w", file.code)) > len(
            re.findall(r"\w[&*] \w", file.code)
        )
        at = start if leans_right else len(file.code[:start].rstrip())
        self._edit(file, at, at, "&")

    def _reference(self) -> None:
        trails = self._trails
        if trails:
            self._check_plain_data()
        for holder in dict.fromkeys(each for trail in trails for each in trail.holders):
            function = function_around(holder.holder)
            assert function
            self._check_uses(holder)
            if holder.holder.type not in PARAMETERS:
                self._make_reference(holder.holder)
            elif function == self.kernel.definition:
                self._make_const(holder.holder)
            else:
                for each in self._declarations(function):
                    self._make_reference(parameters_of(each)[position_of(holder)])
        for getter in dict.fromkeys(each for trail in trails for each in trail.getters):
            for each in self._declarations(getter):
                self._make_reference(each.holder)

    def _grid_constant(self) -> None:
        direct = [each["use"] for each in self.copies if each["cause"].endswith("-argument")]
        positions = {use["argument"] for use in direct}
        if "reference" in self.cure["cure"]:
            positions |= {position for trail in self._trails for position in trail.arguments}
        for position in sorted(positions - self.written):
            self._check_plain_data()
            parameter = find_parameter(
                self.kernel, {**self.cure["use"], "space": "argument", "argument": position}
            ).parameter
            assert parameter
            if "__grid_constant__" in self.unit.qualifiers(parameter):
                continue
            self._check_uses(parameter)
            for each in self._declarations(self.kernel.definition):
                holder = parameters_of(each)[position]
                self._make_const(holder)
                kind = holder.fields("type")[0]
                self._edit(kind.file, kind.start, kind.start, "__grid_constant__ ")

    def _inlined(self) -> None:
        places = [place for copy in self.copies for place in copy["readers"]]
        for function in dict.fromkeys(function_at(self.unit.project, place) for place in places):
            if not function or function == self.kernel.definition:
                raise Hidden("the PTX does not show which function reads the copy")
            for each in self._declarations(function):
                self._force_inline(each)

    def _force_inline(self, function: Declared) -> None:
        file, (start, end) = function.name.file, head_of(function.holder)
        words = list(WORD.finditer(file.code, start, end))
        # A macro may stand for one of them in each build.
        hints = [w for w in words if self.unit.words(w[0]) - self.unit.macros.keys() <= INLINING]
        hints = [w for w in hints if self.unit.words(w[0]) & INLINING]
        places = [w for w in words if w[0] == "__device__"]
        others = self.unit.words(" ".join(w[0] for w in words if w not in hints))
        if len(hints) > 1 or not (hints or places) or others & {*INLINING, "noinline"}:
            raise Hidden(f"a macro or an attribute says how {function.name.code} is inlined")
        if hints:
            return self._edit(file, *hints[0].span(), "__forceinline__")
        return self._edit(file, places[0].end(), places[0].end(), " __forceinline__")

    def _folded(self) -> None:
        for copy in (each for each in self.copies if each["cause"] == "unfolded-table"):
            table = find_table(self.unit, copy["use"])
            declared, name = table.declared, table.name
            if not declared or not declared.value or len(table.declarations) > 1:
                raise Hidden(f"the declaration of {name} is not a plain one")
            if len(declared.holder.fields("declarator")) > 1:
                raise Hidden(f"{name} is not declared by itself")
            accesses = [
                access_at(self.unit, use, table.rank) for use in self.unit.uses_of(declared)
            ]
            project = self.unit.project
            is_named = project.containing(f'"{name}"') or any(
                re.search(rf"['\"]{name}['\"]", script.text) for script in project.scripts
            )
            if (
                is_named
                or self.unit.macros_naming(name)
                or any(lets_address_out(table, access) for access in accesses)
            ):
                raise Unsafe(f"the host may write to {name}")
            self._make_const(declared.holder)
