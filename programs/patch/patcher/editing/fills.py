"""The statements that fill a copy in shared memory: whole pieces of 16 bytes, then the rest."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from string import Template

from ..facts import Edit
from ..reading.kernels import Kernel
from ..reading.tables import Table
from .patch import joined
from .shapes import PIECE_BYTES


@dataclass
class Fill:
    edit: Edit
    kernel: Kernel
    table: Table
    values: dict[str, str]  # all that the narrow loop names
    local: Callable[[str], str]  # makes a name

    def code(self, align: int, size: int, unit_bytes: str) -> str:
        """`align` and `size` are a symbol's. The narrow loop copies `unit_bytes` at a time."""
        home, is_pointer = self.values["home"], self.table.space == "pointer"
        if not self.edit["fill_of_pieces"]:
            steps = [self._loop()]
        elif align >= PIECE_BYTES and not is_pointer:
            steps = self._of_aligned(size)
        else:
            steps = self._of_tested(unit_bytes)
        code = "\n".join(steps)
        if not is_pointer:
            return code
        # A launch that does not read it may give none.
        test = f"{home.split('->')[0]} && {home}" if "->" in home else home
        code = re.sub(r"(?m)^", "\t", code)
        return f"if ({test})\n{code}" if len(steps) == 1 else f"if ({test}) {{\n{code}\n}}"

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

    def _of_aligned(self, size: int) -> list[str]:
        """A length that is not spelt in digits may be another in the next build."""
        total = f"sizeof({self.values['home']})"
        steps = [self._pieces(f"{total} / {PIECE_BYTES}")]
        entries = math.prod(int(each) for each in self.table.extents if _is_decimal(each))
        if size % PIECE_BYTES or entries % PIECE_BYTES:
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
        if not _is_decimal(count) or int(count) % PIECE_BYTES:
            count += f" / {PIECE_BYTES} * {PIECE_BYTES}"
        is_aligned = f"(size_t){self._address('home')} % {PIECE_BYTES} == 0"
        size = wide if unit_bytes == "1" else f"{wide} * {unit_bytes}"
        return [
            f"const unsigned {wide} = {is_aligned} ? {count} : 0;",
            self._pieces(f"{size} / {PIECE_BYTES}", f" && {wide} > 0"),
            self._loop(thread=f"{wide} + {self.values['thread']}"),
        ]


def _is_decimal(code: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d*", code))
