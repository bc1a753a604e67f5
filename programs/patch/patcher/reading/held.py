"""A table whose pointer the kernel loads: `model->lut`, `params.lut`, or a symbol `lut`."""

from __future__ import annotations

from ..facts import Hidden, Holder, Unsafe, Use
from .constants import POINTER, Constants
from .kernels import Kernel
from .names import Declared, Unit
from .tables import Table, find_table, member_at, table_of


def find_any_table(unit: Unit, use: Use) -> Table:
    return _find_held(unit, use, use["holder"]) if use["holder"] else find_table(unit, use)


def _find_held(unit: Unit, use: Use, holder: Holder) -> Table:
    """Its `parameter` is the parameter or the symbol that its spelling starts with."""
    root = find_table(
        unit, {**use, "space": holder["space"], "symbol": holder["symbol"], "bytes": 0}
    )
    constants = Kernel(unit, use).constants if root.parameter else Constants(unit, {})
    if not root.declared:
        raise Hidden(f"a macro declares {root.name}")
    declared: Declared = root.declared
    spelling, offset = root.spelling, holder["offset"]
    if root.parameter:
        declared, offset = member_at(root.entry, offset, spelling)
        spelling += f"->{declared.name.code}"
    while not declared.pointers:
        declared, offset = member_at(constants.layout_of(declared), offset, spelling)
        spelling += f".{declared.name.code}"
    if len(declared.extents) == 1:
        index, offset = divmod(offset, POINTER.size)
        spelling += f"[{index}]"
    if offset != 0 or len(declared.extents) > 1:
        raise Hidden(f"{spelling} is not what the PTX says")
    table = table_of(constants, "pointer", declared)
    table.spelling, table.parameter = spelling, root.parameter or root.declared
    table.is_held = True
    return table


def check_named_plainly(kernel: Kernel, table: Table) -> None:
    """Its spelling must mean one pointer throughout the kernel, and only the kernel may use it."""
    root, unit = table.parameter, kernel.unit
    assert root
    outer = root.name.code
    if table.spelling not in (outer, f"{outer}.{table.name}", f"{outer}->{table.name}"):
        raise Unsafe(f"{table.spelling} is more than one step from {outer}")
    is_near = kernel.definition.path[: len(root.path)] == root.path
    found = unit.lookup(outer, kernel.body)
    if not is_near or {(each.scope, each.path) for each in found} != {(root.scope, root.path)}:
        raise Unsafe(f"{outer} means something else at the start of {kernel.name}")
    helpers = unit.reached_from(kernel.body)[1:]
    is_shared = any(map(table.mentions_within, helpers)) or (
        not root.scope and any(unit.macros_naming(outer, each) for each in helpers)
    )
    if is_shared or not table.mentions_within(kernel.body):
        raise Unsafe(f"{table.spelling} is read outside {kernel.name}, or by another name")
