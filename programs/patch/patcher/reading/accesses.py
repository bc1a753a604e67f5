"""What the code does with a table at one place where it names it."""

from __future__ import annotations

from dataclasses import dataclass

from .names import Unit, declared_in, parameters_of
from .syntax import Node, call_taking, callee_name, whole_name

LOADS = ("__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv")


@dataclass(frozen=True)
class Access:
    # "read", "write", "address" (or reference), "size", "pointer" (it decays) or "other"
    kind: str
    name: Node
    indices: tuple[Node, ...]
    whole: Node  # with its subscripts and members
    load: Node | None = None  # the __ldg around it


def last_name(name: Node) -> Node:
    """A member stands with its object."""
    return name.parent if name.is_field("field", "field_expression") else whole_name(name)


def _binds_reference(unit: Unit, value: Node, allow_const: bool) -> bool:
    parent = value.parent
    if value.is_field("value", "cast_expression"):
        return "&" in parent.code_of("type")
    if value.is_field("value", "init_declarator"):
        declared = declared_in(parent)
        return not declared or (declared.is_reference and not (allow_const and declared.is_const))
    call = call_taking(value)
    if not call:
        return False
    if callee_name(call).endswith("_cast"):
        return "&" in call.code_of("function")
    position = parent.children.index(value)
    found = [
        p.code
        for f in unit.declarations(callee_name(call) or "?")
        for p in parameters_of(f)[position:][:1]
    ]
    return any("&" in code and not (allow_const and "const" in code) for code in found)


def _is_for_compiler(mention: Node) -> bool:
    """Only its type or its constant value counts, and a copy has neither."""
    holder = mention.inside("declaration", "compound_statement")
    words = (
        {child.code for child in holder.children}
        if holder and holder.type == "declaration"
        else set()
    )
    is_local = holder and holder.inside("compound_statement")
    kinds = ("sizeof_expression", "decltype", "static_assert_declaration")
    return bool(mention.inside(*kinds) or (is_local and "constexpr" in words))


def access_at(unit: Unit, mention: Node, rank: int) -> Access:
    """`rank` subscripts reach an entry."""
    name = whole = last_name(mention)
    indices: list[Node] = []
    while whole.is_field("argument", "subscript_expression") and len(indices) < rank:
        whole = whole.parent
        indices += whole.items("indices")
    has_entry = len(indices) == rank
    while has_entry and whole.is_field("argument", "subscript_expression", "field_expression"):
        whole = whole.parent
    outer = whole
    while outer.parent.type == "parenthesized_expression":
        outer = outer.parent
    parent = outer.parent

    def access(kind: str, load: Node | None = None) -> Access:
        return Access(kind, name, tuple(indices), whole, load)

    def load_taking(argument: Node) -> Node | None:
        call = call_taking(argument)
        return call if call and callee_name(call) in LOADS else None

    if _is_for_compiler(mention):
        return access("size")
    if parent.is_doubtful and parent.type not in ("compound_statement", "for_statement"):
        return access("other")
    if outer.is_field("left", "assignment_expression") or parent.type == "update_expression":
        return access("write")
    if parent.type == "pointer_expression" and parent.code_of("operator") == "&":
        load = load_taking(parent)
        return (
            access("read", load)
            if load and has_entry
            else access("address" if indices or not rank else "other")
        )
    if has_entry:
        is_called = outer.is_field("function", "call_expression")
        return access("address" if is_called or _binds_reference(unit, outer, True) else "read")
    if rank == 1 and outer.is_field("left", "binary_expression"):
        load, offset = load_taking(parent), parent.field("right")
        if load and offset and parent.code_of("operator") == "+":
            return Access("read", name, (offset,), parent, load)
    needs_array = outer.is_field("right", "for_range_loop") or _binds_reference(unit, outer, False)
    return access("other" if needs_array else "pointer")
