"""The statements that fill a copy in shared memory: whole pieces of 16 bytes, then the rest."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from string import Template

from ..facts import Edit
from ..reading.constants import Constants, builtin_layout
from ..reading.kernels import Kernel
from ..reading.tables import Table
from .patch import joined
from .shapes import PIECE_BYTES

THREAD = "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))"
THREADS = "blockDim.x * blockDim.y * blockDim.z"


@dataclass
class Fill:
    edit: Edit
    kernel: Kernel
    table: Table
    values: dict[str, str]  # all that the narrow loop names
    local: Callable[[str], str]  # makes a name

    def code(self, align: int, total: str, unit_bytes: str) -> str:
        """`align` and `total`, its size, are a symbol's. The narrow loop copies `unit_bytes`."""
        home, is_pointer = self.values["home"], self.table.space == "pointer"
        if not self.edit["fill_of_pieces"]:
            steps = [self._loop()]
        elif align >= PIECE_BYTES and not is_pointer:
            steps = self._of_aligned(total)
        else:
            steps = self._of_tested(unit_bytes)
        code = "\n".join(steps)
        if code.count(THREADS) > 1:
            code = self._with_threads_named(code)
        if not is_pointer:
            return code
        # A launch that does not read it may give none.
        test = f"{home.split('->')[0]} && {home}" if "->" in home else home
        code = re.sub(r"(?m)^", "\t", code)
        return f"if ({test})\n{code}" if len(steps) == 1 else f"if ({test}) {{\n{code}\n}}"

    def _with_threads_named(self, code: str) -> str:
        thread, threads = self.local("thread"), self.local("threads")
        code = code.replace(THREAD, thread).replace(THREADS, threads)
        return f"const unsigned {thread} = {THREAD};\nconst unsigned {threads} = {THREADS};\n{code}"

    def _loop(self, **more: str) -> str:
        return joined(Template(self.edit["fill"]).substitute(self.values, **more))

    def _address(self, name: str) -> str:
        return "&" * (not self.table.rank) + self.values[name]

    def _pieces(self, count: str, if_any: str = "") -> str:
        kernel = self.kernel
        may_be_hidden = kernel.definition.path or kernel.unit.lookup("uint4", kernel.body)
        code = Template(self.edit["fill_of_pieces"]).substitute(
            self.values,
            pieces=count,
            piece="::uint4" if may_be_hidden else "uint4",
            origin=self._address("home"),
            target=self._address("copy"),
            barrier=self.local("barrier"),
            if_any=if_any,
        )
        return joined(code)

    def _is_whole_pieces(self) -> bool:
        """In every build: a length or a type that has a name may be another in the next."""
        table, constants = self.table, Constants(self.table.unit, {})
        numbers = [each for each in table.extents if not re.search(r"\b[A-Za-z_]", each)]
        entries = math.prod(constants.value(each, table.at) or 1 for each in numbers)
        is_own = table.unit.macros_in(table.type) or table.unit.lookup(table.type, table.at)
        entry = None if is_own else builtin_layout(table.type)
        return entries * (entry.size if entry else 1) % PIECE_BYTES == 0

    def _of_aligned(self, total: str) -> list[str]:
        steps = [self._pieces(f"{total} / {PIECE_BYTES}")]
        if not self._is_whole_pieces():
            bytewise = {
                "thread": f"{total} / {PIECE_BYTES} * {PIECE_BYTES} + {self.values['thread']}",
                "count": total,
                "to": f"((char*){self._address('copy')})",
                "from": f"((const char*){self._address('home')})",
            }
            steps.append(self._loop(**bytewise))
        return steps

    def _of_tested(self, unit_bytes: str) -> list[str]:
        """Sixteen units of any size are whole pieces."""
        count, wide = self.values["count"], self.local("wide")
        if not re.fullmatch(r"[1-9]\d*", count) or int(count) % PIECE_BYTES:
            count += f" / {PIECE_BYTES} * {PIECE_BYTES}"
        is_aligned = f"(size_t){self._address('home')} % {PIECE_BYTES} == 0"
        size = wide if unit_bytes == "1" else f"{wide} * {unit_bytes}"
        return [
            f"const unsigned {wide} = {is_aligned} ? {count} : 0;",
            self._pieces(f"{size} / {PIECE_BYTES}", f" && {wide} > 0"),
            self._loop(thread=f"{wide} + {self.values['thread']}"),
        ]
