"""Finds a kernel that NVRTC compiled, with no source lines, in the strings of a Python file."""

from __future__ import annotations

import os
import re

from ..facts import Use
from .files import File, Project
from .imports import with_importers
from .kernels import split_name
from .names import declarations_in
from .scripts import CUDA_WORD, cut_up, split_strings

FORMAT_FIELD = re.compile(r"\{\{|\$|%[(%]|%[.\d]*[dfgisu]\b")
ANY_FIELD = re.compile(r"%[-+ #.*\d]*[hlL]?[diouxXeEfFgGcrsa]")


def _has_only_kernels(code: str) -> bool:
    outside, count = code, 1
    while count:
        outside, count = re.subn(r"\{[^{}]*\}", "", outside)
    return not re.search(r"[;#]|\b__device__\b", outside) and not re.search(r'#|"\s*\{', code)


def _may_format(script: File, string: slice, users: list[str]) -> bool:
    """Whether % may be applied to it. Even with no field, it would trip over one in a patch."""
    before, after = users[0][: string.start].rstrip(), users[0][string.stop :]
    name = re.search(r"(\w+)\s*(:[^=\n]*)?=[\s(\\]*\Z", before[-200:])
    if name and any(re.search(rf"\b{name[1]}\s*%", each) for each in users):
        return True
    has_field = "%" in script.code[string]
    return bool(re.match(r"[\s)\\]*%", after)) or (has_field and "%" in "".join(users))


def _stands_alone(script: File) -> bool:
    """Whether each kernel is compiled as its string has it, and the strings can be read as one."""
    strings, others, python = cut_up(script.text)
    plain = split_strings(script.text)[0]
    users = [python, *(cut_up(each.text)[2] for each in with_importers(script)[1:])]
    if FORMAT_FIELD.search(plain) or any(re.search(r"\.(replace|subn?)\(", u) for u in users):
        return False
    for each in strings:
        text, code = plain[each], script.code[each]
        # What follows such a string goes on with its function, or its comment.
        if code.count("{") != code.count("}") or "//" in text.rpartition("\n")[2]:
            return False
        if "%" not in ANY_FIELD.sub("", text) and _may_format(script, each, users):
            return False
    if re.search(r"#\s*(define|include)", others) or CUDA_WORD.search(others):
        return False
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    return script.text[start:end] == plain[start:end] or _has_only_kernels(script.code)


def place_in_string(project: Project, use: Use) -> None:
    """Gives the use its file and its kernel's place, if only one string can be the kernel's."""
    project.read_scripts()
    name = split_name(use["kernel"])[1]
    files = project.containing(name)
    found = declarations_in(name, files) if any(file.is_script for file in files) else []
    if len(found) != 1 or found[0].holder.type != "function_definition":
        return
    file = found[0].name.file
    # NVRTC lacks the header that a template's condition needs.
    if not file.is_script or found[0].holder.parent.type == "template_declaration":
        return
    defines = re.compile(rf"\b{name}\s*\(")
    unread = (split_strings(each.text)[1] for each in project.scripts if name in each.text)
    if _stands_alone(file) and not any(map(defines.search, unread)):
        path = os.fsencode(file.path).decode("latin-1")
        use["files"] = [path]
        use["kernel_place"] = {
            "file": path,
            "line": file.text.count("\n", 0, found[0].name.start) + 1,
        }
