"""What the code does with a table at one place where it names it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .files import Macro
from .names import Declared, Unit, declared_in, parameters_of
from .syntax import Node, call_taking, callee_name, whole_name

LOADS = ("__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv")
ASSIGNING = r"(([-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
ATOMIC = re.compile(r"atomic[A-Z]")
GLOBAL_ONLY = re.compile("|".join([*LOADS, "memcpy_async", r"cp\.async", r"ld\.global"]))
# These tell the compiler where a pointer points, and leave no trace in the PTX.
SPACE_HINTS = {"__isGlobal", "__isConstant", "__cvta_generic_to_global", "annotated_ptr"}
SPACE_HINTS |= {"__cvta_generic_to_constant", "associate_access_property"}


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


def unbracketed(value: Node) -> Node:
    """What stands as an operand for it."""
    while value.parent.type == "parenthesized_expression":
        value = value.parent
    return value


def without_sizes(macro: Macro) -> str:
    return re.sub(r"\bsizeof\s*(\((?:[^()]|\([^()]*\))*\)|\*?\w+)", "size", macro.body)


def macro_uses(unit: Unit, argument: Node) -> set[str]:
    """What a macro does with it, sizeof aside: "subscript" or "other". So does any function."""
    call = call_taking(argument)
    macros = unit.macros.get(call.code_of("function"), []) if call else []
    uses = set() if macros else {"other"}
    for macro in macros:
        names = (macro.parameters or ())[argument.parent.children.index(argument) :]
        if not names or "__VA_ARGS__" in macro.body or "#" in macro.body:
            return {"other"}
        body = without_sizes(macro)
        if "sizeof" in macro.body and re.search(rf"\b{names[0]}\b", body):
            return {"other"}
        body = re.sub(rf"(?<![\w\s])\s*\(\s*{names[0]}\s*\)", f" {names[0]}", body)
        for use in re.finditer(rf"\b{names[0]}\b(\s*\[)?", body):
            uses.add("subscript" if use[1] else "other")
    return uses


def _is_measured(unit: Unit, value: Node) -> bool:
    call = call_taking(value)
    is_size = call and re.fullmatch(r"(::)?(cuda::)?std::s?size", call.code_of("function"))
    return bool(is_size) or not macro_uses(unit, value)


def binds_reference(unit: Unit, value: Node, allow_const: bool) -> bool:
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


def _must_be_constant(unit: Unit, value: Node, seen: set[Declared]) -> bool:
    """As a label, an extent or a template's argument must, and a `const` that one of them names."""
    for node in (value, *value.ancestors()):
        parent = node.parent
        if node.type in ("compound_statement", "lambda_expression"):
            break
        is_tested = node.is_field("condition", "if_statement")
        if (
            node.type in ("template_argument_list", "enumerator", "static_assert_declaration")
            or node.is_field("value", "case_statement")
            or node.is_field("size", "array_declarator")
            or (is_tested and re.match(r"if\s+constexpr\b", parent.code))
        ):
            return True
        declared = declared_in(parent) if node.is_field("value", "init_declarator") else None
        if declared and declared.is_const and declared.scope and declared not in seen:
            seen.add(declared)
            is_asked = "constexpr" in unit.qualifiers(declared)
            return is_asked or any(_must_be_constant(unit, n, seen) for n in unit.uses_of(declared))
    return False


def is_for_compiler(unit: Unit, mention: Node) -> bool:
    """Only its constant value or address counts, and a copy has neither."""
    found = unit.lookup(whole_name(mention).code, mention) if mention.type == "identifier" else []
    is_constant = any("constexpr" in unit.qualifiers(each) for each in found)
    if is_constant and _must_be_constant(unit, mention, set()):
        return True
    holder = mention.inside("declaration", "compound_statement")
    words = (
        {child.code for child in holder.children}
        if holder and holder.type == "declaration"
        else set()
    )
    is_local = holder and holder.inside("compound_statement")
    return bool(
        mention.inside("static_assert_declaration")
        or (is_local and words & {"constexpr", "static"})
    )


def _is_assigned(value: Node) -> bool:
    is_stepped = value.parent.type == "update_expression"
    return is_stepped or value.is_field("left", "assignment_expression")


def _is_assigned_by_macro(unit: Unit, value: Node) -> bool:
    call = call_taking(value)
    for macro in unit.macros.get(call.code_of("function"), []) if call else []:
        for name in (macro.parameters or ())[value.parent.children.index(value) :][:1]:
            if re.search(rf"(^|[;{{(,])[\s(]*{name}[\s)]*{ASSIGNING}", macro.body):
                return True
    return False


def _is_atomic_target(value: Node) -> bool:
    while value.parent.code_of("operator") in ("&", "+") or value.parent.type == "cast_expression":
        value = unbracketed(value.parent)
    call = call_taking(value)
    return bool(call and value == value.parent.children[0] and ATOMIC.match(callee_name(call)))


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
    outer = unbracketed(whole)
    parent = outer.parent

    def access(kind: str, load: Node | None = None) -> Access:
        return Access(kind, name, tuple(indices), whole, load)

    def load_taking(argument: Node) -> Node | None:
        call = call_taking(argument)
        return call if call and callee_name(call) in LOADS else None

    if _is_measured(unit, outer) or mention.inside("sizeof_expression", "decltype"):
        return access("size")
    if is_for_compiler(unit, mention):
        is_value = has_entry and parent.type != "pointer_expression"
        return access("size" if is_value and not binds_reference(unit, outer, False) else "other")
    if parent.is_doubtful and parent.type not in ("compound_statement", "for_statement"):
        return access("other")
    sign = parent.code_of("operator") if parent.type == "pointer_expression" else ""
    if (
        _is_assigned(outer)
        or (has_entry and rank and _is_assigned_by_macro(unit, outer))
        or (not has_entry and sign == "*" and _is_assigned(unbracketed(parent)))
        or ((not has_entry or sign == "&") and _is_atomic_target(outer))
    ):
        return access("write")
    if sign == "&":
        load = load_taking(parent)
        return (
            access("read", load)
            if load and has_entry
            else access("address" if indices or not rank else "other")
        )
    if has_entry:
        is_called = outer.is_field("function", "call_expression")
        return access("address" if is_called or binds_reference(unit, outer, True) else "read")
    if rank == 1 and outer.is_field("left", "binary_expression"):
        load, offset = load_taking(parent), parent.field("right")
        if load and offset and parent.code_of("operator") == "+":
            return Access("read", name, (offset,), parent, load)
    needs_array = outer.is_field("right", "for_range_loop") or binds_reference(unit, outer, False)
    return access("other" if needs_array else "pointer")
