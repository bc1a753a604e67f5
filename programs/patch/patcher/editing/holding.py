"""Has a kernel hold a small table in registers, and read it through an added function."""

from __future__ import annotations

import re
from string import Template

from ..facts import Change, Hidden, Load, Unsafe
from ..reading.accesses import Access
from ..reading.builds import is_unbuilt
from ..reading.kernels import body_of
from ..reading.names import Declared, Unit, precedes
from ..reading.syntax import Node, outermost
from ..reading.tables import Table
from .helpers import Handed, check_captured, hand_down
from .patch import Prologue, joined
from .reads import Reader, pieces
from .replacements import Piece

NUMBERS = r"bool|char|short|int|float|int(8|16|32)_t|half2?|nv_bfloat162?"


def _bare(node: Node) -> Node:
    while node.type == "parenthesized_expression" and len(node.children) == 1:
        node = node.children[0]
    return node


def _operands(node: Node, operator: str) -> tuple[Node, Node] | None:
    node = _bare(node)
    if node.type != "binary_expression" or node.code_of("operator") != operator:
        return None
    return node.fields("left")[0], node.fields("right")[0]


def codes_and_shift(unit: Unit, index: Node) -> tuple[Piece, Piece]:
    """For which `codes >> shift & 15` is the index, if that is under 16."""
    if unit.macros_in(index.code):  # which may bind otherwise than it seems
        return index, "0"
    masked = _operands(index, "&")
    if masked and re.fullmatch(r"(15|0x0*f)u?", masked[1].code.lower()):
        index = masked[0]
    return _operands(index, ">>") or (index, "0")


def check_numbers(table: Table, loads: list[Load]) -> None:
    entry, widths = table.entry, {load["width"] for load in loads}
    is_number = entry and re.fullmatch(NUMBERS, entry.builtin) and widths == {entry.size}
    if table.rank != 1 or not is_number:
        raise Unsafe(f"{table.name} is not a row of numbers that are read whole")


class Holder(Reader):
    def hold(self, change: Change, prologue: Prologue, guard: str, values: dict[str, str]) -> None:
        """`values` has the kernel's names for the home, the copy and the thread."""
        table, body, edit = self.table, self.kernel.body, change["edit"]
        self._check_entries(guard)
        self._check_other_names()
        values = {**values, "type": table.type_at(body)}
        storage, fill, held = (
            Template(code).substitute(values)
            for code in (edit["storage"], edit["fill"], edit["table"])
        )
        if table.space == "pointer":  # a launch that does not read it may give none
            fill = joined(f"if ({values['home']})\n\t{fill}")
        prologue.declarations.append(storage)
        prologue.assignments.append(fill)

        function = self._declare(edit["function"], change["path"])
        entry = Template(edit["entry"]).safe_substitute(function=function)
        self._replace_reads(body, entry, held, guard)
        name = self.patch.fresh(f"{table.name}_held", self.unit.files, (table.at, change["path"]))
        for step in self.steps:
            kind = edit["storage"].split()[0].replace("$type", table.type_at(step.callee.holder))
            given = f"{guard} ? {held} : nullptr" if guard else held
            handed = Handed(name, f"const {kind}* {name}", "nullptr", given)
            hand_down(self.patch, self.kernel, table, self.steps, step, [handed], guard)
            self._replace_reads(body_of(step.callee), entry, name, name)

    def _check_entries(self, guard: str) -> None:
        table = self.table
        is_dependent = "<" in table.spelling or any(
            each.is_template_parameter
            for word in self.unit.words(" ".join([table.type, *table.extents]))
            for each in self.unit.lookup(word, table.at)
        )
        if is_dependent and (guard or self.steps or table.is_in_function):
            raise Unsafe(f"{table.name} may be another table in other instantiations")
        for step in self.steps:
            callee = step.callee
            head = callee.name.file.code[callee.start : callee.name.start]
            if re.search(r"&|decltype", head) or "->" in callee.declarator.code:
                raise Hidden(f"{callee.name.code} may return a reference")

    def _readers(self) -> list[Declared]:
        functions = dict.fromkeys([self.kernel.definition, *(step.callee for step in self.steps)])
        return [
            each
            for each in functions
            if any(access.kind == "read" for access in self.accesses[body_of(each)])
        ]

    def _declare(self, code: str, path: str) -> str:
        """Above the first function that calls it, where the others must see it too."""
        readers = self._readers()
        firsts = [
            one
            for one in readers
            if all(other == one or precedes(one.name, other.name) for other in readers)
        ]
        if not firsts:
            raise Hidden(f"no place comes before all reads of {self.table.name}")
        first, file = firsts[0], firsts[0].name.file
        branches = [range(a, b) for a, b, _ in file.branches if a <= first.start < b]

        def sees_it(other: Declared) -> bool:
            if other.name.file != file and file.is_conditional(first.start):
                return False
            in_branch = other.name.file != file or all(other.start in each for each in branches)
            return in_branch and other.path[: len(first.path)] == first.path

        is_free = not first.scope and first.name.parent == first.signature
        if (
            not is_free
            or outermost(first.holder).inside("linkage_specification")
            or not all(map(sees_it, readers))
        ):
            raise Hidden(f"no function can be declared above {first.name.code}")
        if file.is_included_twice:
            raise Hidden(f"{file.name} is included twice, so it can define no function")
        owner = (code, file, first.path, tuple(branches))
        name = self.patch.fresh(f"read_by_{path}", self.unit.files_seeing(first), owner)
        self.patch.add_function(Template(code).substitute(function=name), first)
        return name

    def _replace_reads(self, body: Node, template: str, held: str, when: str) -> None:
        """Unless `when` holds, a read stays as it was."""
        table = self.table
        others = [each for each in self.accesses[body] if each.kind not in ("read", "size")]
        if (
            not all(map(self._may_stay, others))
            or self._macros(body)
            or self._is_passed_whole(body)
        ):
            raise Hidden(f"{table.name} is not only read by subscripts")
        for access in self.accesses[body]:
            if table.is_in_function and (when or access.kind != "read"):
                self.patch.replace(access.name, self.home.qualified)
            if access.kind != "read":
                continue
            self._check_read(access)
            index, target = access.indices[0], access.load or access.whole
            is_twin = self.home.spelling != table.spelling
            codes, shift = codes_and_shift(self.unit, index)
            call = pieces(
                template,
                type=[table.type_at(access.name)],
                table=[self.home.qualified if is_twin else access.name],
                held=[held],
                index=[index],
                codes=[codes],
                shift=[shift],
            )
            self.patch.replace(
                target, *([f"({when} ? ", *call, " : ", target, ")"] if when else call)
            )

    def _may_stay(self, access: Access) -> bool:
        """Whether it cannot write, and is under an #if that has none of this build's reads."""
        table = self.table
        if table.parameter or not (table.is_const or table.space == "constant"):
            return False
        return not table.is_in_function and is_unbuilt(access.name, self.loads)

    def _check_read(self, access: Access) -> None:
        self._check_value_serves(access)
        check_captured(access.name)
        index = access.indices[0]
        is_entry = access.whole.type == "binary_expression" or access.whole == index.parent.parent
        if not is_entry or len(access.indices) > 1 or index.type == "comma_expression":
            raise Hidden(f"{self.table.name} is used as more than a table")
