"""Changes of declaration: which memory a symbol or a function's own array lives in."""

from __future__ import annotations

import re
from dataclasses import replace

from ..facts import Change, Hidden, Unsafe, Use
from ..reading.accesses import GLOBAL_ONLY, SPACE_HINTS, access_at
from ..reading.addresses import is_plain_read, lets_address_out
from ..reading.constants import Constants, builtin_layout
from ..reading.files import WORD
from ..reading.kernels import split_name
from ..reading.names import Declared, Unit, function_around, is_definition
from ..reading.syntax import Node, call_taking, callee_name, head_of, is_in_capture_list, outermost
from ..reading.tables import SPACES, Table
from .host import is_fill, repeat_fills
from .patch import Patch
from .shapes import PIECE_BYTES, WORD_BYTES, copies_words

HOMES = {"constant": "__constant__", "global": "__device__"}
CONSTANT_ONLY = re.compile(r"__isConstant|__cvta_\w*constant|\b(ld|cvta|cvta\.to|isspacep)\.const")
LEADING_ATTRIBUTES = re.compile(r"(?:(?:alignas\s*\((?:[^()]|\([^()]*\))*\)|\[\[.*?\]\])\s*)+")


def _declared(table: Table) -> Declared:
    if not table.declared:
        raise Hidden(f"a macro declares {table.name}")
    return table.declared


def _takes_alignment(table: Table) -> bool:
    """nvcc ignores that of a variable template."""
    return all(outermost(each.holder) == each.holder for each in table.declarations)


def _shows_alignment(table: Table, use: Use) -> bool:
    """For pieces. The PTX alone does not, as a compiler may align more than it must."""
    is_spelt = table.declared and "align" in table.declared.head.lower()
    is_of_type = table.entry and table.entry.align >= PIECE_BYTES
    return use["align"] >= PIECE_BYTES and bool(is_spelt or is_of_type)


def symbols_in_pieces(changes: list[Change]) -> set[str]:
    moves = (change for change in changes if "cure" not in change)
    return {move["use"]["symbol"] for move in moves if move["edit"]["fill_of_pieces"]}


def _new_head(declared: Declared, home: str, align: int) -> str:
    """The words before the declarator, with only that of the memory changed."""
    file, (start, end) = declared.name.file, head_of(declared.holder)
    words = list(re.finditer(r"\b__(?:constant|device)__(\s*)", file.code[start:end]))
    if file.has_branch(start, end) and (
        len(words) != 1 or len(declared.holder.fields("declarator")) > 1
    ):
        raise Hidden(f"the declaration of {declared.name.code} depends on #if")
    head = file.text[start:end]
    added = home + f" __align__({align})" * (align > 0)
    if not words and declared.scope:
        return re.sub(r"\bstatic\b", f"static {added}", head, count=1)
    if not words:
        raise Hidden(f"a macro declares {declared.name.code}")
    for word in reversed(words[1:]):
        head = head[: word.start()] + head[word.end() :]
    return head[: words[0].start()] + added + head[words[0].start(1) :]


def _put_first(words: str, declaration: str) -> str:
    """But after the standard attributes, which nothing may precede."""
    found = LEADING_ATTRIBUTES.match(declaration)
    at = found.end() if found else 0
    return declaration[:at] + words + declaration[at:]


def redeclare(patch: Patch, table: Table, home: str, align: int) -> None:
    """`align` is 0 to leave it. Each declarator is given its own head, if their homes differ.

    If one declaration is hidden, none is changed.
    """
    _declared(table)
    heads = {}
    for declared in table.declarations:
        if table.unit.words(re.sub(r"\b__\w+__\b", "", declared.head)) & SPACES:
            raise Hidden(f"a macro declares {table.name}")
        if declared.scope and "extern" not in declared.head:
            _check_device_only(table, declared)
        head = heads[declared] = _new_head(declared, home, align)
        if len(declared.holder.fields("declarator")) > 1 and "{" in head:
            raise Hidden(f"{table.name} is declared together with its type")
        declared.name.file.check_editable()
    for declared, head in heads.items():
        patch.set_head(declared, head)


def _check_device_only(table: Table, declared: Declared) -> Declared:
    function = function_around(declared.holder)
    if not function or table.unit.qualifiers(function) & {"__host__", "constexpr"}:
        raise Hidden(f"the function that declares {table.name} may also run on the host")
    return function


def check_by_text(unit: Unit, change: Change) -> None:
    """So that it also holds where the declaration is hidden."""
    use, home = change["use"], change["edit"]["home"]
    moves = use["symbol"] and home not in ("", HOMES.get(use["space"]))
    if not moves:
        return
    name = split_name(use["symbol"])[1]
    if not change["keeps_both"] and home != HOMES["constant"]:
        users = [f for file in unit.project.containing(name) for f in file.closure]
        for file in dict.fromkeys([*unit.files, *users]):
            if CONSTANT_ONLY.search(file.text) and (tie := CONSTANT_ONLY.search(file.uncommented)):
                raise Unsafe(f"{tie[0]} in {file.name} may tie {name} to constant memory")
        return
    taken = re.compile(rf"cudaGetSymbolAddress\s*\([^;]*\b{re.escape(name)}\b")
    for file in unit.files:
        if taken.search(file.code):
            raise Unsafe(f"{file.name} takes the address of {name}, so a kernel may write to it")


def _needs_global_memory(unit: Unit, function: Declared) -> bool:
    """In any build, where the PTX shows one."""
    reached = unit.reached_from(function.holder)
    words = unit.words(" ".join(node.code for node in reached))
    is_conditional = any(
        GLOBAL_ONLY.search(node.file.uncommented, node.start, node.end)
        and (node.file.has_branch(node.start, node.end) or node.file.is_conditional(node.start))
        for node in reached
    )
    in_macro = any(GLOBAL_ONLY.search(m.body) for word in words for m in unit.macros.get(word, []))
    return bool(words & SPACE_HINTS) or is_conditional or in_macro


def check_for_constant_memory(table: Table, use: Use) -> None:
    """Device code cannot write there, nor use __ldg. Only this unit's PTX shows that none does."""
    declared, name = _declared(table), table.name
    if "__managed__" in table.unit.qualifiers(declared):
        raise Unsafe(f"{name} is in managed memory")
    if use["assembly_anywhere"]:
        raise Unsafe(f"{name} is read by __ldg or assembly, which need global memory")
    if use["written_elsewhere"]:
        raise Unsafe(f"a kernel may write to {name}, or hand its address on")
    unit = Unit(table.unit.project, table.unit.files_seeing(declared))
    foreign = set(unit.files) - set(table.unit.files)
    table = replace(table, unit=unit)
    units = {each for other in table.declarations for each in other.name.file.units}
    is_shared = len(units) > 1
    if is_shared and any("__constant__" in f.code for f in foreign):
        raise Unsafe(f"other units have {name} too, and their constant memory may be full")
    may_look_up = any("GetSymbolAddress" in file.code for file in unit.files)
    for macro in unit.macros_naming(name):
        words = unit.words(macro.body)
        if GLOBAL_ONLY.search(" ".join(words)) or "cudaGetSymbolAddress" in words:
            raise Unsafe(f"the macro {macro.name} needs {name} in global memory")
        if is_shared or (may_look_up and not is_plain_read(table, macro)):
            raise Unsafe(f"the macro {macro.name} may hand on the address of {name}")
    for node in unit.uses_of(declared):
        access = access_at(unit, node, table.rank)
        call = call_taking(access.name)
        if is_fill(unit, access.name) or (call and callee_name(call).startswith("cudaMemcpyFrom")):
            continue
        if access.load:
            raise Unsafe(f"{name} is read by __ldg, which needs global memory")
        if not lets_address_out(table, access):
            continue
        function = function_around(node)
        if not function or access.kind == "write":
            raise Unsafe(f"a kernel may write to {name}")
        if not unit.words(function.head + function.holder.code) & {"__device__", "__global__"}:
            if may_look_up:
                raise Unsafe(f"{function.name.code} may take the address of {name}")
        elif is_shared:
            raise Unsafe(f"other units have {name} too, and its address is used")
        elif _needs_global_memory(unit, function):
            raise Unsafe(f"{function.name.code} may need {name} in global memory")


def _check_initializer(table: Table, declared: Declared, at: Node) -> None:
    """It must mean the same at `at`, and be constant."""
    constants = Constants(table.unit, {})
    nodes = [node for node in declared.declarator.walk() if node != declared.name]
    for node in nodes:
        if node.type in ("call_expression", "lambda_expression", "pointer_expression", "this"):
            raise Unsafe(f"the initializer of {table.name} may not be constant")
        if node.type == "identifier":
            found = table.unit.lookup(node.code, node)
            is_macro = not found and not WORD.search(
                re.sub(r"\d[\w.]*", "", constants.expand(node.code) or "?x")
            )
            is_same = constants.value(node.code, node) is not None and (
                at == declared.holder or found == table.unit.lookup(node.code, at)
            )
            if not is_macro and not is_same:
                raise Unsafe(f"the initializer of {table.name} may not be constant")
    if len(declared.holder.fields("declarator")) > 1 or declared.holder.is_doubtful:
        raise Hidden(f"{table.name} is not declared by itself")
    if any(map(is_in_capture_list, table.unit.uses_of(declared))):
        raise Hidden(f"a lambda captures {table.name} by name")
    if (
        declared.holder.parent.type != "compound_statement"
        or not table.entry
        or not table.entry.is_plain
    ):
        raise Hidden(f"the declaration of {table.name} is not a plain one")


def _const_if_lacking(table: Table, declared: Declared) -> str:
    """Threads will share it, so no instantiation may write to it."""
    if table.is_const:
        return ""
    kinds = {access.kind for access in table.accesses_within(declared.scope or declared.holder)}
    if kinds - {"read", "size"} or table.unit.macros_naming(table.name, declared.scope):
        raise Unsafe(f"{table.name} is not const, and may be written")
    return "const "


def make_static(patch: Patch, table: Table, home: str) -> None:
    declared = _declared(table)
    _check_device_only(table, declared)
    _check_initializer(table, declared, declared.holder)
    words = "static " + f"{home} " * (home == "__constant__") + _const_if_lacking(table, declared)
    start, end = head_of(declared.holder)
    patch.set_head(declared, _put_first(words, declared.name.file.text[start:end]))


def hoist(patch: Patch, table: Table, home: str) -> Table:
    """Moves a function's table above it, where a kernel's first lines can name it."""
    declared = _declared(table)
    function = _check_device_only(table, declared)
    file, holder, unit = declared.name.file, declared.holder, table.unit
    outside = outermost(function.holder).parent
    _check_initializer(table, declared, outside)

    is_free = function.scope is None and not file.has_branch(function.start, holder.start)
    if (
        not is_free
        or not builtin_layout(table.type)
        and unit.lookup(table.type, holder) != unit.lookup(table.type, outside)
    ):
        raise Hidden(f"{table.name} cannot be declared outside {function.name.code}")
    patch.claim(declared, home)
    name = patch.fresh(f"{function.name.code}_{table.name}", unit.files_seeing(function), declared)
    text = (
        file.text[declared.start : declared.name.start]
        + name
        + file.text[declared.name.end : holder.end]
    )
    head = re.sub(r"\b(static|__device__|__constant__)\s+", "", text)
    head = re.sub(rf"\r?\n(?:{file.indent_at(holder.start)})?", "\n", head)
    words = f"static {home} __align__(16) {_const_if_lacking(table, declared)}"
    patch.declare_before(function, _put_first(words, head))
    start, end = declared.start, holder.end
    if not (
        file.text[file.line_start(start) : start] + file.text[end : file.line_end(end)]
    ).strip():
        start, end = file.line_start(start), file.text.find("\n", end) + 1
    patch.add(file, start, end)
    return replace(table, spelling=name, qualified="::".join(("", *function.path, name)))


def add_twin(patch: Patch, table: Table, home: str, align: int) -> Table:
    """A second symbol with the same initializer, filled wherever the first is."""
    declared = _declared(table)
    if len(table.declarations) > 1 or not is_definition(declared) or "extern" in declared.head:
        raise Unsafe(f"other units may fill {table.name}")
    if (
        outermost(declared.holder) != declared.holder
        or declared.holder.is_doubtful
        or "{" in declared.head
    ):
        raise Hidden(f"the declaration of {table.name} is not a plain one")
    file, declarator = declared.name.file, declared.declarator
    suffix = "constant" if home == "__constant__" else "global"
    name = patch.fresh(f"{table.name}_{suffix}", table.unit.files_seeing(declared), declared)
    repeat_fills(patch, table, declared, name)
    code = (
        _new_head(declared, home, max(align, 16) if align else 0)
        + file.text[declarator.start : declared.name.start]
    )
    code += name + file.text[declared.name.end : declarator.end] + ";"
    patch.insert_after(
        declared.holder, re.sub(rf"\r?\n(?:{file.indent_at(declared.start)})?", "\n", code)
    )
    return replace(table, spelling=name, qualified=table.qualified[: -len(table.spelling)] + name)


def settle(patch: Patch, table: Table, change: Change) -> tuple[Table, int]:
    """Declares a symbol or a local table as the change needs. Returns it, and its alignment."""
    use, edit = change["use"], change["edit"]
    old = HOMES.get(table.space)
    new = edit["home"] or old or HOMES["global"]
    copies_all = bool(edit["storage"]) and change["path"] != "shuffle"
    needs_words = copies_all and copies_words(table, use["bytes"])
    wanted = max(use["widest_anywhere"], WORD_BYTES * needs_words, use["align"])
    align = wanted if wanted > use["align"] else 0
    in_pieces = use["symbol"] in patch.symbols_in_pieces
    is_sure = not in_pieces or _shows_alignment(table, use)
    kept = use["align"] if is_sure else min(use["align"], PIECE_BYTES // 2)
    if not _takes_alignment(table):
        wanted = kept
        align *= use["widest_anywhere"] > use["align"]
    elif not is_sure and SPACES & table.unit.macros.keys():  # for a compiler that lacks __align__
        wanted = min(wanted, PIECE_BYTES // 2)
    elif not is_sure:
        align = wanted = max(wanted, PIECE_BYTES)
    is_twinned = new != old and change["keeps_both"] and table.space != "local"
    # Python may fill a symbol or hand on its address by name, where no search would find it.
    if table.at.file.is_script and (is_twinned or new == HOMES["constant"] != old):
        raise Unsafe(f"Python code may write to {table.name}")
    if new == HOMES["constant"] != old and not is_twinned:
        check_for_constant_memory(table, use)
    if table.is_in_function and is_twinned:
        raise Unsafe(f"{table.name} is declared inside a function, where it can have no second")
    if table.is_in_function and (edit["table"] or edit["file_scope"]):
        home = hoist(patch, table, new)
        table.is_const = True
        return home, 16
    if table.space == "local":
        make_static(patch, table, new)
        return table, use["align"]
    patch.claim((table.at, table.name), old if is_twinned else new)
    if is_twinned and use["written_elsewhere"]:
        raise Unsafe(f"a kernel may write to {table.name}")
    if is_twinned:
        return add_twin(patch, table, new, align), wanted
    if new != old and use["symbol_instantiations"] > 1:
        raise Unsafe(f"other instantiations share the declaration of {table.name}")
    if new != old and use["assembly_anywhere"]:
        raise Unsafe(f"assembly reads {table.name} from constant memory")
    if new == old and not (copies_all and align and (needs_words or edit["fill_of_pieces"])):
        return table, kept
    try:
        redeclare(patch, table, new, align)
    except Hidden:
        if new != old:
            raise
        return table, kept  # the fill makes do with that
    return table, wanted
