"""Points one kernel's reads of a table at something else. A read that stays is still right."""

from __future__ import annotations

import re
from dataclasses import replace
from string import Template

from ..facts import Hidden, Load, Unsafe
from ..reading.accesses import (
    GLOBAL_ONLY,
    LOADS,
    SPACE_HINTS,
    Access,
    access_at,
    is_for_compiler,
    unbracketed,
)
from ..reading.addresses import addresses_of, decays, is_compared, lets_address_out, may_run
from ..reading.builds import is_unbuilt
from ..reading.constants import Constants
from ..reading.effects import CHANGES, changes_variables, is_repeatable
from ..reading.kernels import Kernel, body_of
from ..reading.names import Unit, declared_by, function_around
from ..reading.references import ADDRESS, uses_as_object
from ..reading.syntax import (
    Node,
    bracketed,
    call_taking,
    callee_name,
    is_in_capture_list,
    mentions_in,
)
from ..reading.tables import Table
from .helpers import Handed, Step, check_captured, hand_down
from .patch import Patch, Prologue
from .replacements import Piece
from .shapes import operand

MOST_RENAMED_LINES = 4


def is_shadowed(kernel: Kernel, table: Table) -> bool:
    """One local name that hides the table is shorter than many edits, and reaches macros."""
    if table.parameter or table.is_in_function or table.spelling != table.name:
        return False
    rows = {node.lines[0] for node in table.mentions_within(kernel.body)}
    return len(rows) > MOST_RENAMED_LINES or bool(table.unit.macros_naming(table.name, kernel.body))


def pieces(template: str, **values: list[Piece]) -> list[Piece]:
    parts = re.split(rf"\$({'|'.join(values)})\b", template)
    return [
        piece for at, part in enumerate(parts) for piece in (values[part] if at % 2 else [part])
    ]


def _operand(unit: Unit, node: Node) -> list[Piece]:
    is_tight = bracketed(node) and not node.code.isupper() and not unit.may_come_apart(node)
    return [node] if is_tight else ["(", node, ")"]


class Reader:
    def __init__(
        self,
        patch: Patch,
        kernel: Kernel,
        table: Table,
        home: Table,
        steps: list[Step],
        loads: list[Load],
    ) -> None:
        self.patch, self.kernel, self.table, self.home = patch, kernel, table, home
        self.unit, self.steps, self.loads = kernel.unit, steps, loads
        helpers = dict.fromkeys(body_of(step.callee) for step in steps)
        self.accesses = {body: self._accesses(body) for body in (kernel.body, *helpers)}

    def _accesses(self, body: Node) -> list[Access]:
        """Of a variable template, only those of this instantiation."""
        found = self.table.accesses_within(body)
        if "<" in self.table.spelling:
            wanted = self.table.spelling.replace(" ", "")
            if not all(access.name.code.replace(" ", "").endswith(wanted) for access in found):
                raise Hidden(f"{self.table.name} is read with other template arguments")
        return found

    def _macros(self, body: Node) -> list[str]:
        name = self.table.parameter.name.code if self.table.parameter else self.table.name
        return [macro.body for macro in self.unit.macros_naming(name, body)]

    def _only_reads(self, body: Node) -> bool:
        kinds = {access.kind for access in self.accesses[body]}
        return (
            kinds <= {"read", "size"} and not self._macros(body) and not self._is_passed_whole(body)
        )

    def _is_passed_whole(self, body: Node) -> bool:
        parameter = self.table.parameter
        if not parameter or not self.table.is_member:
            return False
        uses = mentions_in(parameter.name.code, body)
        return not all(node.is_field("argument", "field_expression") for node in uses)

    def _check_macro_arguments(self, access: Access, needs_value: bool) -> None:
        """A macro may paste what it is given, or take its address."""
        signs = r"##|[(,=]\s*&|&\s*[>)]" if needs_value else "##"
        for call in (node for node in access.name.ancestors() if node.type == "call_expression"):
            if any(re.search(signs, m.body) for m in self.unit.macros_in(callee_name(call))):
                raise Hidden(f"the macro {callee_name(call)} is given {self.table.name}")

    def _check_value_serves(self, access: Access) -> None:
        """The read becomes a call, whose result is a temporary."""
        self._check_macro_arguments(access, needs_value=True)
        if not access.load and uses_as_object(self.unit, access.whole):
            raise Unsafe(f"a reference or a pointer is made to an entry of {self.table.name}")

    def _check_other_names(self) -> None:
        """A function that has the struct may change the pointer, or measure from it."""
        table = self.table
        if table.space != "pointer" or not table.parameter or not table.is_member:
            return
        root = table.parameter
        body, *helpers = self.unit.reached_from(self.kernel.body)
        members = [node.parent for node in mentions_in(root.name.code, body)]
        has_struct = any(each.is_field("function", "call_expression") for each in members) or (
            not root.scope and any(root.name.code in self.unit.words(h.code) for h in helpers)
        )
        for helper in helpers if has_struct else ():
            for node in mentions_in(table.name, helper):
                is_field = node.is_field("field", "field_expression")
                found = [] if is_field else self.unit.lookup(table.name, node)
                if (
                    (is_field or node.type == "identifier")
                    and not any(function_around(each.name) for each in found)
                    and access_at(self.unit, node, 1).kind not in ("read", "size")
                ):
                    where = f"{node.file.name}:{node.lines[0]}"
                    raise Unsafe(f"{where} may change {table.spelling}, or use its address")

    def unwrap_loads(self, guard: str) -> None:
        """__ldg and its like fault on anything but global memory."""
        reached = self.unit.reached_from(self.kernel.body)
        if hints := sorted(SPACE_HINTS & self.unit.words(" ".join(node.code for node in reached))):
            raise Unsafe(f"{hints[0]} may tie {self.table.name} to its memory")
        wrapped = [access for found in self.accesses.values() for access in found if access.load]
        if not wrapped and not any(load["assembly"] for load in self.loads):
            return
        in_kernel = all(self.kernel.body.holds(access.name) for access in wrapped)
        if guard or not wrapped or not in_kernel or not self._shows_every_load():
            name = self.table.name
            raise Unsafe(f"{name} is read by __ldg or assembly, which need global memory")
        for access in wrapped:
            self.patch.replace(access.load or access.whole, *self._read(access, [access.name]))

    def check_other_builds(self) -> None:
        """The PTX shows one branch of an #if. An address in the table may reach any other."""
        is_lent = bool(self._lending())
        if self.table.space != "pointer" and not is_lent:
            return
        body = self.kernel.body
        reached = self.unit.reached_from(body)
        macros = [macro for node in reached for macro in self.unit.macros_in(node.code)]
        places = [(node.file, node.start, node.end) for node in reached]
        places += [
            (m.file, d.start(), d.end())
            for m in macros
            for d in m.file.directives
            if d.start() == m.start
        ]
        for file, start, end in places:
            for load in GLOBAL_ONLY.finditer(file.uncommented, start, end):
                for first, last, test in file.branches:
                    is_option = is_lent and not (file is body.file and first <= body.start < last)
                    is_by_gpu = not test or "__CUDA_ARCH__" in self.unit.words(test)
                    if first <= load.start() < last and (is_option or is_by_gpu):
                        raise Unsafe(f"in other builds, {load[0]} may read {self.table.name}")

    def check_unwritten(self) -> None:
        """Through a pointer, by a line that this build lacks."""
        for access in self.accesses[self.kernel.body]:
            is_moved = not access.indices and unbracketed(access.name).parent.type in CHANGES
            if access.kind == "write" and not is_moved and is_unbuilt(access.name, self.loads):
                raise Unsafe(f"the source writes to {self.table.name}")

    def _shows_every_load(self) -> bool:
        """Whether each such load of the table is a call in the kernel that names it."""
        unit, body = self.unit, self.kernel.body
        for frames in (load["frames"] for load in self.loads if load["assembly"]):
            if len(frames) != 2 or unit.project.open(frames[1]["file"]) in unit.files:
                return False
        for call in (n for n in body.walk() if n.type == "call_expression"):
            names = [n for n in call.fields("arguments")[0].walk() if n.type == "identifier"]
            found = unit.lookup(names[0].code, call) if names and callee_name(call) in LOADS else []
            if any(each.scope and each.holder.type == "declaration" for each in found):
                return False  # a local pointer may point into the table
        in_macros = unit.words(" ".join(macro.body for macro in unit.macros_in(body.code)))
        is_plain = not in_macros & set(LOADS) and "asm" not in unit.words(body.code)
        return is_plain and self._only_reads(body)

    def _read(self, access: Access, name: list[Piece]) -> list[Piece]:
        """The access as a plain read of that name."""
        if access.whole.type == "binary_expression":
            return [*name, "[", access.indices[0], "]"]
        if name == [access.name]:
            return [access.whole]
        return [*name, *(piece for index in access.indices for piece in ("[", index, "]"))]

    def _declaration(self, name: str, at: Node, is_flat: bool, is_const: bool) -> str:
        """Of a pointer to its entries or its rows, or a reference to a struct."""
        table = self.table
        kind = "const " * is_const + table.type_at(at)
        if is_flat or table.rank < 2:
            return f"{kind}{'*' if table.rank else '&'} {name}"
        return f"{kind} (*{name})" + "".join(f"[{width}]" for width in self._row_widths(at))

    def _row_widths(self, at: Node) -> list[str]:
        constants, widths = Constants(self.unit, {}), []
        for depth, extent in enumerate(self.table.extents[1:], 1):
            value = constants.value(extent, self.table.at)
            row = self.table.qualified + "[0]" * depth
            is_same = (
                value
                and value == constants.value(extent, at)
                and not self.table.declarations[0].path
            )
            widths.append(extent if is_same else str(value or f"sizeof({row}) / sizeof({row}[0])"))
        return widths

    def redirect(self, prologue: Prologue, guard: str, view: str, name: str, index: str) -> None:
        """Reads `view` where it read the table, and at `index` if that is not empty."""
        table, body = self.table, self.kernel.body
        if index and any(load["assembly"] for load in self.loads):
            raise Unsafe(f"{table.name} is read by __ldg or assembly, which need global memory")
        if table.space != "pointer" or index:
            self.unwrap_loads(guard)
        is_whole = not guard and bool(re.fullmatch(r"[\w.]+", view.split("::")[-1]))
        self._check(index, is_whole)
        self._check_addresses()
        self._check_other_names()
        if table.space == "global":
            self.check_other_builds()
        old = self.home.qualified if table.is_in_function else table.qualified or table.spelling
        old += "[0]" * (table.rank - 1) if index else ""
        is_builtin = bool(table.entry and table.entry.builtin)
        is_const = table.is_const or (is_builtin and all(map(self._only_reads, self.accesses)))
        hides = is_shadowed(self.kernel, table)
        if hides:
            if any(
                d.scope == body or d.scope == body.parent
                for d in self.unit.lookup(table.name, body.children[-1])
            ):
                raise Hidden(f"{self.kernel.name} has its own {table.name}")
            name = table.name
        if hides or not is_whole or self._needs_local(is_const):
            value = f"{guard} ? {view} : {old}" if guard else view
            is_array = any(map(self._needs_array, self.accesses[body]))
            sign = "*" if table.rank and not is_array else "&"
            prologue.views.append(f"{'const ' * is_const}auto{sign} {name} = {value};")
        else:
            name = view
        spread = f"({guard} ? 32 : 1)" if guard else "32"
        self._rewrite(body, name, Template(index).safe_substitute(spread=spread), name != view)
        handed = []
        for step in self.steps:
            inner, at = table.name, step.callee.holder
            if table.spelling != table.name:
                inner = self.patch.fresh(f"{table.name}_table", self.unit.files, table.at)
            handed = [Handed(inner, self._declaration(inner, at, bool(index), is_const), old, name)]
            if index:
                stride = self.patch.fresh(f"{table.name}_copies", self.unit.files, table.at)
                handed.append(Handed(stride, f"int {stride}", "1", spread.strip("()")))
            hand_down(self.patch, self.kernel, table, self.steps, step, handed, guard)
            self._rewrite(
                body_of(step.callee),
                inner,
                Template(index).safe_substitute(spread=handed[-1].name),
                True,
            )

    def _needs_local(self, is_const: bool) -> bool:
        """A pointer that is moved along, or whose constness matters."""
        kinds = {access.kind for access in self.accesses[self.kernel.body]}
        return bool(kinds - {"read", "size"}) and (is_const or self.table.space == "pointer")

    def _needs_array(self, access: Access) -> bool:
        """Whether a pointer in its place could change a size, or choose another overload."""
        is_whole = access.kind == "pointer" and not access.indices
        return is_whole and self.table.space != "pointer" and not decays(self.unit, access.name)

    def _lending(self) -> list[Node]:
        """The bodies that may hand on an address in the table."""
        return [
            body
            for body, found in self.accesses.items()
            if any(lets_address_out(self.table, access) for access in found) or self._macros(body)
        ]

    def _check_addresses(self) -> None:
        """A pointer into the copy must never meet one into the table."""
        table, unit, kernel = self.table, self.unit, self.kernel.definition
        accesses = [access for found in self.accesses.values() for access in found]
        if any(map(is_compared, accesses)):
            raise Unsafe(f"the address of {table.name} is compared or subtracted")
        lending = self._lending()
        if not lending or table.parameter:
            return
        helpers = {s.callee.name.code for s in self.steps if body_of(s.callee) in lending}
        places = addresses_of(table, helpers)
        for node in places:
            is_edited = any(body.holds(node) for body in self.accesses)
            if not is_edited and may_run(unit, function_around(node), kernel):
                where = f"{node.file.name}:{node.lines[0]}"
                raise Unsafe(f"{where} would use the address of the old {table.name}")

    def _check(self, index: str, is_whole: bool) -> None:
        """`is_whole` if the kernel's name for the copy can be an array like the table."""
        table = self.table
        for body, accesses in self.accesses.items():
            hides = body != self.kernel.body or is_shadowed(self.kernel, table)
            macros = self._macros(body)
            subscripted = all(
                len(re.findall(rf"\b{table.name}\b", code))
                == len(re.findall(rf"(?<![:\w]){table.name}\s*\[", code))
                > 0
                and "sizeof" not in code
                for code in macros
            )
            if macros and (index or not hides or not subscripted or table.spelling != table.name):
                raise Hidden(f"a macro reads {table.name}")
            for node in body.walk() if macros else ():
                if node.type == "lambda_expression":
                    check_captured(node.children[-1])
            if index and (body.raw.has_error or self._has_namesake(body)):
                raise Hidden(f"not every read of {table.name} can be found")
            self._check_initializers(body, index)
            if self._is_passed_whole(body):
                raise Hidden(f"the struct that holds {table.name} is handed on")
            for access in accesses:
                self._check_macro_arguments(access, needs_value=bool(index))
                if access.kind == "other" or (index and access.kind not in ("read", "size")):
                    raise Hidden(f"{table.name} is used as more than a table")
                stays_array = is_whole and body == self.kernel.body
                if self._needs_array(access) and not (
                    stays_array and call_taking(unbracketed(access.name))
                ):
                    raise Hidden(f"{table.name} is used as an array, which a pointer is not")
                if access.kind == "write":
                    raise Unsafe(f"the source writes to {table.name}")
                if index and ADDRESS in uses_as_object(self.unit, access.whole):
                    raise Hidden(f"{table.name} is used as more than a table")
                if index and access.kind == "read" and (access.load or self._is_nested(access)):
                    raise Hidden(f"{table.name} is used as more than a table")

    def _check_initializers(self, body: Node, index: str) -> None:
        """A constructor's see its new parameter too, and are not edited."""
        for head in (n for n in body.parent.children if n.type == "field_initializer_list"):
            kinds = {access.kind for access in self.table.accesses_within(head)}
            if kinds - {"read"} or (kinds and index) or self._macros(head):
                raise Hidden(f"a constructor's initializers use {self.table.name}")

    def _has_namesake(self, body: Node) -> bool:
        found = map(declared_by, mentions_in(self.table.name, body))
        return any(each and each != self.table.declared for each in found)

    def _is_nested(self, access: Access) -> bool:
        return any(changes_variables(self.unit, index) for index in access.indices)

    def _is_served_by_reference(self, access: Access) -> bool:
        """One has a struct's size, but neither its type nor its constant value."""
        is_asked = access.name.parent.type == "decltype"
        is_constant = not access.name.inside("sizeof_expression") and is_for_compiler(
            self.unit, access.name
        )
        return not (self.table.rank or is_asked or is_constant)

    def _rewrite(self, body: Node, name: str, index: str, is_local: bool) -> None:
        for access in self.accesses[body]:
            if access.kind == "size":
                is_hidden = name == self.table.name and not self._is_served_by_reference(access)
                if self.table.is_in_function or is_hidden:
                    self.patch.replace(
                        access.name,
                        self.home.qualified if self.table.is_in_function else self.table.qualified,
                    )
                continue
            if is_local:
                check_captured(access.name)
            elif is_in_capture_list(access.name):
                raise Hidden(f"a lambda captures {self.table.name} by name")
            if any(
                d.scope and d != self.table.declared for d in self.unit.lookup(name, access.name)
            ):
                raise Hidden(f"several things are called {name}")
            if index:
                self._reindex(access, name, index)
            elif access.name.text != name:
                self.patch.replace(access.name, name)

    def _reindex(self, access: Access, name: str, template: str) -> None:
        if template.count("$index") > 1 and not all(
            is_repeatable(self.unit, i) for i in access.indices
        ):
            raise Hidden(f"an index of {self.table.name} cannot be evaluated twice")
        flat = _operand(self.unit, access.indices[0])
        for index, width in zip(access.indices[1:], self._row_widths(access.name)):
            flat = [
                "(",
                *flat,
                f" * {operand(self.unit, width)} + ",
                *_operand(self.unit, index),
                ")",
            ]
        entry = access.indices[-1].parent.parent
        if "unsigned($index)" in template and len(flat) == 3:
            flat = flat[1:2]
        self.patch.replace(entry, name, "[", *pieces(template, index=flat), "]")

    def replace_entries(self, guard: str, template: str) -> None:
        """$read is the read as it was, from the table's home."""
        table = self.table
        if table.parameter and not all(load["inlined"] for load in self.loads):
            raise Hidden(f"{table.name} is read in a function that is not inlined")
        for body, accesses in self.accesses.items():
            if not self._only_reads(body):
                raise Hidden(f"{table.name} is not only read by subscripts")
            for access in (each for each in accesses if each.kind == "read"):
                self._check_value_serves(access)
                is_twin = self.home.spelling != table.spelling
                name: list[Piece] = (
                    [self.home.qualified or self.home.spelling] if is_twin else [access.name]
                )
                is_entry = (
                    access.whole.type == "binary_expression"
                    or access.whole == access.indices[-1].parent.parent
                )
                target = access.load or (
                    access.whole if is_entry else access.indices[-1].parent.parent
                )
                if access.load and not is_entry:
                    raise Hidden(f"{table.name} is not only read by subscripts")
                read = self._read(access if is_entry else replace(access, whole=target), name)
                new = pieces(template, read=read, index=[access.indices[0]])
                self.patch.replace(
                    target, *([f"({guard} ? ", *new, " : ", target, ")"] if guard else new)
                )
