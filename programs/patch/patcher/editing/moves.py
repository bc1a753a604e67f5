"""Makes one change: gives the table its home, fills any copy, and points the reads at it."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from string import Template

from ..facts import Change, Hidden, Unsafe
from ..reading.addresses import overloads_address
from ..reading.bounds import counted_entries, may_stop_short
from ..reading.builds import reach_varies, varying_extents
from ..reading.held import check_named_plainly, find_any_table
from ..reading.kernels import Kernel, body_of, nodes_on
from ..reading.names import Unit
from ..reading.tables import Table
from . import homes, host, hygiene, reads
from .fills import THREAD, THREADS, Fill
from .helpers import find_steps
from .holding import Holder, check_numbers
from .homes import HOMES
from .patch import Patch, Prologue, counter
from .shapes import (
    PIECE_BYTES,
    WORD_BYTES,
    copies_words,
    entries_of_copy,
    extents_of_copy,
    needs_construction,
    operand,
    size_in_kernel,
    type_of_copy,
)

MEASURE = r"sizeof\([^()]*\)( / (\d+|sizeof\([^()]*\)))?"  # which needs no brackets
PADDED = "__shared__ struct __align__($align) { $type $member$extent; } $room;  // whole 16 bytes"
TEXELS = r"(char|short|int|float)[24]?|int(8|16|32)_t"
LOADABLE = r"char[24]?|short[24]?|int[24]?|long|longlong2|float[24]?|double2?|\w+_t|half2?"


class Move:
    """`changes` are the same move in instantiations of one kernel."""

    def __init__(self, patch: Patch, unit: Unit, changes: list[Change]) -> None:
        self.patch, self.unit, self.changes = patch, unit, changes
        self.change = changes[0]
        self.use, self.edit = self.change["use"], self.change["edit"]
        self.loads = [load for change in changes for load in change["use"]["loads"]]
        for load in self.loads:
            words = nodes_on(unit.project, load["frames"][-1]) if load["frames"] else []
            load["assembly"] |= any(word.code in ("asm", "__asm__") for word in words)
        hygiene.check_macros(unit, self.edit)
        homes.check_by_text(unit, self.change)
        self.table = find_any_table(unit, self.use)
        self.home = self.table  # where the bytes are, once the declarations are changed
        self.align = self.use["align"]
        self.values: dict[str, str] = {}
        self.fits = ""  # a test of the launch's count, if that varies

    @cached_property
    def kernel(self) -> Kernel:
        return Kernel(self.unit, self.use)

    @cached_property
    def tables(self) -> list[Table]:
        """As each instantiation has it: their entries may differ in all but size."""
        others = (find_any_table(self.unit, change["use"]) for change in self.changes[1:])
        return [self.table, *others]

    def make(self) -> None:
        edit, table = self.edit, self.table
        self._check_address_operator()
        self._check_length()
        if table.is_held:
            self._check_held()
        if table.parameter:
            self._check_parameter()
        else:
            self.home, self.align = homes.settle(self.patch, table, self.change)
        reads_other = edit["table"] or edit["entry"] or edit["file_scope"]
        if not reads_other and self.home.spelling == table.spelling:
            return
        self.patch.claim((self.kernel.definition, table.spelling, table.at), id(self))
        self.values = {"home": self._name_in_kernel(self.home)}
        if edit["file_scope"] and self.kernel.file.is_script:
            raise Unsafe("Python launches it")
        if edit["file_scope"] or edit["storage"]:
            self._check_filled_at_start()
        if edit["file_scope"]:
            self._copy_on_host()
        if table.space == "pointer" and not edit["entry"] and not edit["index"]:
            return self._repoint()
        steps = [] if table.parameter else find_steps(self.kernel, table, self.loads)
        if edit["function"]:
            for each, change in zip(self.tables, self.changes):
                check_numbers(each, self.loads)
                type_of_copy(Kernel(self.unit, change["use"]), each, at_file_scope=False)
            # Even if no launch so far had a block of several rows, a lane must find its own entry.
            values = {**self.values, "copy": self._local(self.change["path"]), "thread": THREAD}
            holder = Holder(self.patch, self.kernel, table, self.home, steps, self.loads)
            return holder.hold(self.change, self.prologue, self.guard, values)
        if edit["storage"]:
            self._stage()
        reader = reads.Reader(self.patch, self.kernel, table, self.home, steps, self.loads)
        if edit["entry"]:
            return self._replace_entries(reader)
        first = self.values["home"] if table.rank else "&" + self.values["home"]
        view = self._filled(edit["table"] or "$home", first=first)
        if not table.rank and "$first" in edit["table"]:
            view = f"*({view})"
        index = edit["narrow_index" if self.values.get("per", "1") != "1" else "index"]
        name = self._local(
            self.change["path"].split("_")[-1]
            if edit["index"] or "$first" in edit["table"]
            else "view"
        )
        return reader.redirect(
            self.prologue, self.guard, view, name, self._filled(index, safe=True)
        )

    def _filled(self, template: str, safe: bool = False, **more: str) -> str:
        text = Template(template)
        code = (text.safe_substitute if safe else text.substitute)(self.values, **more)
        return code.removesuffix(" * 1")

    def _local(self, suffix: str) -> str:
        return self.patch.fresh(
            f"{self.table.name}_{suffix}", self.unit.files, id(self), self.kernel.body
        )

    def _name_in_kernel(self, table: Table) -> str:
        if table.parameter:
            return table.spelling
        found = self.unit.lookup(table.name, self.kernel.body)
        scopes = tuple(table.qualified.split("<")[0].split("::")[1:-1])
        is_near = self.kernel.definition.path[: len(scopes)] == scopes
        is_hidden = any(each not in table.declarations for each in found)
        is_shadowed = table.spelling == self.table.spelling and reads.is_shadowed(
            self.kernel, self.table
        )
        return table.spelling if is_near and not is_hidden and not is_shadowed else table.qualified

    @property
    def _is_for_all(self) -> bool:
        """Whether the kernel has no other instantiations, and no other unit can make one."""
        count = len({change["use"]["kernel"] for change in self.changes})
        is_whole = count >= self.use["instantiations"] and not self.kernel.file.is_header
        return not self.kernel.template or is_whole

    @cached_property
    def condition(self) -> str:
        if self._is_for_all:
            return ""
        kernel = self.kernel
        names = {change["use"]["kernel"]: change["use"] for change in self.changes}
        kernels = [Kernel(self.unit, use) for use in names.values()]
        tests = [each.condition() for each in kernels]
        if any(each.needs_include for each in kernels):
            self.patch.include("type_traits", kernel.definition)
        return " || ".join(
            f"({test})" if len(tests) > 1 and "&&" in test else test for test in tests
        )

    @cached_property
    def guard(self) -> str:
        if not self.condition:
            return ""
        body, verb = self.kernel.body, "stage" if self.edit["storage"] else "move"
        known = self.patch.guards.setdefault(body, {})
        if self.condition not in known:
            name = known[self.condition] = self.patch.fresh(
                f"{verb}_{self.table.name}", self.unit.files, id(self), body
            )
            self.patch.prologue(body, name).declarations.append(
                f"constexpr bool {name} = {self.condition};"
            )
        return known[self.condition]

    @property
    def when(self) -> str:
        """The condition for reading the copy."""
        return " && ".join(filter(None, (self.guard, self.fits)))

    def _count_at_launch(self, room: str) -> str:
        """The test is the same for all of a block's threads, so a barrier may depend on it."""
        count = self.change["entries"].strip()
        kernels = [Kernel(self.unit, change["use"]) for change in self.changes]
        if self.table.type == "void" or not all(k.is_known_at_start(count) for k in kernels):
            raise Unsafe(
                f"{count} entries of {self.table.name} cannot be counted first in the kernel"
            )
        if operand(self.unit, count) != count:
            name, expression = self._local("entries"), count
            self.prologue.declarations.append(f"const auto {name} = {expression};")
            count = name
        self.fits = f"{count} > 0 && {count} <= {room}"
        return count

    @property
    def prologue(self) -> Prologue:
        return self.patch.prologue(self.kernel.body, self.when)

    def _check_address_operator(self) -> None:
        edit = self.edit
        takes_address = edit["storage"] or edit["before_launch"] or "$first" in edit["table"]
        if takes_address and not self.table.rank:
            given = self.kernel.constants.arguments.values() if self.table.parameter else ()
            if overloads_address(self.unit, " ".join([self.table.type, *given])):
                raise Unsafe(f"the type of {self.table.name} has its own operator&")

    def _check_length(self) -> None:
        """A length that the added code has as a number is only this build's."""
        table, edit = self.table, self.edit
        if table.space != "pointer":
            varies = "$bytes" in edit["file_scope"] and bool(varying_extents(table))
        else:
            is_copied = edit["storage"] or edit["file_scope"]
            is_staged = edit["storage"] and not edit["function"]
            is_spelt = is_staged and counted_entries(self.kernel, table)[0]
            varies = (
                bool(is_copied)
                and not (self.change["entries"] or is_spelt)
                and reach_varies(self.kernel, table, self.loads, not self._is_for_all)
            )
        if varies:
            raise Unsafe(f"in other builds, {table.name} may have another length")

    def _check_held(self) -> None:
        """A launch that makes no copy must not load the pointer sooner than it did."""
        check_named_plainly(self.kernel, self.table)
        is_behind_argument = "->" in self.table.spelling
        if self.edit["storage"] and (
            self.condition or (self.change["count_varies"] and is_behind_argument)
        ):
            raise Unsafe(f"only some launches would copy {self.table.spelling}")

    def _check_parameter(self) -> None:
        if self.table.space != "pointer" or not (self.edit["storage"] or self.edit["file_scope"]):
            return
        if self.use["compared"]:
            raise Unsafe(f"the kernel compares {self.table.name}, which may be null")
        if not self.use["aligned"]:
            raise Unsafe(f"the reads of {self.table.name} would not be aligned in a copy")
        if not self.change["entries"] and may_stop_short(self.kernel, self.table):
            raise Unsafe(f"{self.table.name} may be shorter than the loop that reads it")

    def _check_filled_at_start(self) -> None:
        """A kernel that waits for the one before it starts while that may still fill the table."""
        if self.table.space in ("argument", "local") or (
            self.table.is_const and not self.table.parameter
        ):
            return
        for node in self.unit.reached_from(self.kernel.body):
            is_assembly = "griddepcontrol" in node.text
            if is_assembly or "cudaGridDependencySynchronize" in self.unit.words(node.code):
                raise Unsafe(f"{self.kernel.name} may start before {self.table.name} is filled")

    def _copy_on_host(self) -> None:
        kernel, table, edit = self.kernel, self.table, self.edit
        if self.use["instantiations"] > 1 or (kernel.template and len(kernel.file.units) > 1):
            raise Unsafe(f"other instantiations of {kernel.name} have the same launches")
        if table.is_in_function:
            raise Hidden(f"the host cannot name {table.name}")
        files = self.unit.files_seeing(kernel.definition)
        suffix = (
            "texture"
            if edit["entry"] and not edit["home"]
            else "constant"
            if edit["home"] == HOMES["constant"]
            else "global"
        )
        name = self.patch.fresh(f"{table.name}_{suffix}", files, id(self))
        names = {"home": name, "buffer": self.patch.fresh(f"{table.name}_texels", files, id(self))}
        first = host.first_declaration(kernel)
        if table.space == "pointer":
            kind, count = entries_of_copy(kernel, table, self.changes, first)
        else:
            kind, count = type_of_copy(kernel, table, at_file_scope=True), ""
        size = str(self.change["bytes"] if count else self.use["bytes"])
        if "$buffer" in edit["file_scope"]:
            host.check_one_context(self.unit)
        code = Template(edit["file_scope"]).substitute(
            names, type=kind, extent=f"[{count}]" * bool(count), bytes=size
        )
        self.patch.declare_before(first, code)
        copy = edit["before_launch"].replace("$bytes", size)
        host.precede_launches(self.patch, kernel, table, self.use["argument"], copy, names)
        self.values.update(home=name, type=kind)
        self.home = replace(table, spelling=name)

    def _needs_padding(self) -> bool:
        """The kernel's own arrays follow the copy, and may be cast to float4 with no __align__."""
        sizes = (
            change["bytes"] if self.table.space == "pointer" else change["use"]["bytes"]
            for change in self.changes
        )
        has_shared = any(change["use"]["has_shared"] for change in self.changes)
        return has_shared and not self.edit["index"] and any(size % PIECE_BYTES for size in sizes)

    def _stage(self) -> None:
        table, home, guard = self.table, self.values["home"], self.guard
        is_raw = table.space != "pointer" and table.rank == 1 and needs_construction(table)
        is_flat = all(change["flat_blocks"] for change in self.changes)
        total = size_in_kernel(self.kernel, table, home)
        if table.space == "pointer":
            kind, count = entries_of_copy(self.kernel, table, self.changes)
            extents = [count]
        elif is_raw:
            is_words = copies_words(table, self.use["bytes"]) and self.align >= WORD_BYTES
            kind = "unsigned" if is_words else "char"
            extents = [total + f" / {WORD_BYTES}" * is_words]
        else:
            kind = type_of_copy(self.kernel, table, at_file_scope=False)
            extents = extents_of_copy(self.kernel, table, home)
        copy, storage = self._local("shared"), self.edit["storage"]
        if self._needs_padding():
            member = counter(["entries"], self.unit, self.kernel.body, f"{kind} {extents}")
            self.values.update(room=copy, member=member)
            copy, storage = f"{copy}.{member}", PADDED
        entries = (
            " * ".join(operand(self.unit, each) for each in extents)
            if len(extents) > 1
            else "".join(extents)
        )
        source = f"((const {kind}*){home})" if table.type == "void" else home
        target, count, per, unit_bytes = copy, entries, 1, f"sizeof({copy}[0])"
        if self.change["count_varies"]:
            count = self._count_at_launch(room=entries)
        is_entry = table.rank == 1 and (
            table.space == "pointer" or (table.entry and table.entry.is_plain)
        )
        by_words = copies_words(table, self.use["bytes"]) and self.align >= WORD_BYTES
        if by_words or not is_entry:
            unit, address = "unsigned" if by_words else "char", "" if table.rank else "&"
            target, source = f"(({unit}*){address}{copy})", f"((const {unit}*){address}{home})"
            count = total + f" / {WORD_BYTES}" * by_words
            unit_bytes = str(WORD_BYTES if by_words else 1)
        if is_raw:
            target = copy
        if self.edit["index"]:
            size = table.entry.size if table.entry else 0
            widths = {load["width"] for load in self.loads}
            fits = (
                size in (4, 8, 16) and widths == {size} or size in (1, 2, 4) and max(widths) <= size
            )
            if (
                not fits
                or is_raw
                or not table.rank
                or not (by_words and size <= WORD_BYTES or is_entry and size >= WORD_BYTES)
            ):
                raise Unsafe(f"an entry of {table.name} is not the word that each lane would copy")
            per = max(WORD_BYTES // size, 1)
            self.values.update(run=str(PIECE_BYTES // (size * per)), value=self._local("entry"))
        if guard and extents:
            extents[0] = f"{guard} ? {extents[0]} : 1"
            entries = f"({guard} ? {entries} : 1)"
        code = f"{home} {count} {kind}"
        self.values.update(
            copy=copy,
            type=kind,
            align=str(max(16, self.align)),
            extent="".join(f"[{extent}]" for extent in extents),
            entries=operand(self.unit, entries),
            count=count if re.fullmatch(MEASURE, count) else operand(self.unit, count),
            to=target,
            per=str(per),
            i=counter("ij", self.unit, self.kernel.body, code),
            k=counter("km", self.unit, self.kernel.body, code),
            n=counter("np", self.unit, self.kernel.body, code),
            thread="threadIdx.x" if is_flat else THREAD,
            threads="blockDim.x" if is_flat else THREADS,
        )
        self.values["from"] = source
        self.prologue.declarations.append(self._filled(storage))
        fill = Fill(self.edit, self.kernel, table, self.values, self._local)
        code = fill.code(self.align, total, unit_bytes)
        self.prologue.fills.append(code.replace(f"= {THREAD};", f"= {THREAD[1:-1]};"))
        if is_raw:
            entry = "const " * table.is_const + table.type_at(self.kernel.body)
            self.values["copy"] = f"({entry}*){copy}"

    def _repoint(self) -> None:
        """The pointer itself is changed, so this reaches every function that is handed it."""
        table, kernel, patch = self.table, self.kernel, self.patch
        declared, parameter = table.declared, table.parameter
        assert declared and parameter
        reader = reads.Reader(patch, kernel, table, table, [], self.loads)
        reader.unwrap_loads(self.guard)
        reader.check_other_builds()
        reader.check_unwritten()
        qualifiers = self.unit.words(
            declared.name.file.code[declared.declarator.start : declared.name.start]
        )
        # Nothing may write to what a restricted pointer reads, so it must not point to the copy.
        is_fixed = bool(qualifiers & {"const", "__restrict__", "__restrict"})
        is_nested = table.spelling.count(".") > 1
        if table.is_held or (table.is_member and (is_fixed or parameter.is_const or is_nested)):
            if self.edit["storage"]:
                self._stage()
            view = self._filled(self.edit["table"] or "$home", first=self.values["home"])
            return reader.redirect(self.prologue, self.when, view, self._local("view"), "")
        outer = table.name
        if is_fixed:
            if len(re.findall(rf"\b{outer}\b", kernel.definition.declarator.code)) > 1:
                raise Hidden(f"other parameters depend on {outer}")
            outer = self._local("global" if self.edit["storage"] else "given")
            patch.replace(declared.name, outer)
            if not self.edit["file_scope"]:
                self.values["home"] = outer
        if self.edit["storage"]:
            self._stage()
        view = self._filled(self.edit["table"] or "$home", first=self.values["home"])
        if not is_fixed:
            return self.prologue.assignments.append(f"{table.spelling} = {view};")
        view = f"{self.when} ? {view} : {outer}" if self.when else view
        return self.prologue.views.append(
            f"{'const ' * table.is_const}{table.type}* {table.name} = {view};"
        )

    def _replace_entries(self, reader: reads.Reader) -> None:
        table, is_texture = self.table, "tex1Dfetch" in self.edit["entry"]
        builtins = [each.entry.builtin if each.entry else "" for each in self.tables]
        readable = TEXELS if is_texture else LOADABLE
        if not all(re.fullmatch(readable, each) for each in builtins) or not table.rank:
            raise Unsafe(f"{self.change['path']} cannot read the type of {table.name}")
        words = {word for step in reader.steps for word in self.unit.qualifiers(step.callee)}
        if "__host__" in words:
            raise Unsafe(f"a function that reads {table.name} also runs on the host")
        if "constexpr" in words and table.is_const:
            raise Unsafe(f"a function that reads {table.name} may run in the compiler")
        was_constant = table.space in ("constant", "local") and self.home.spelling == table.spelling
        is_for_all = was_constant and not is_texture  # as the new declaration is
        guard = "" if is_for_all and reader.steps else self.guard
        if (
            reader.steps
            and not is_for_all
            and (is_texture or guard or self.use["shares_lines"] or self._is_in_header(reader))
        ):
            raise Unsafe(f"other kernels may run the lines that read {table.name}")
        if guard and any(
            each.is_template_parameter for each in self.unit.lookup(table.type, table.at)
        ):
            raise Unsafe(f"{self.change['path']} may not suit the other instantiations' types")
        if is_texture and table.rank > 1:
            raise Unsafe(f"a texture has no rows, as {table.name} has")
        reader.replace_entries(guard, self._filled(self.edit["entry"], safe=True))

    def _is_in_header(self, reader: reads.Reader) -> bool:
        return any(body_of(step.callee).file.is_header for step in reader.steps)
