"""Replacements in files, and the diff that they come to."""

from __future__ import annotations

import difflib
import os
import re
from dataclasses import dataclass
from typing import Union

from ..facts import Hidden, Unsafe
from ..reading.files import File
from ..reading.syntax import Node

# A node stands for its own text, with the replacements that lie within it.
Piece = Union[str, Node]


@dataclass(frozen=True)
class Replacement:
    file: File
    start: int
    end: int
    pieces: tuple[Piece, ...]

    def keeps(self, other: Replacement) -> bool:
        nodes = [piece for piece in self.pieces if isinstance(piece, Node)]
        return any(node.start <= other.start and other.end <= node.end for node in nodes)

    def clashes(self, other: Replacement) -> bool:
        overlap = self.start < other.end and other.start < self.end
        return overlap and not self.keeps(other) and not other.keeps(self)


def indent_step(file: File) -> str:
    steps = re.findall(r"(?m)^(?:\S.*)?\{[ \t\r]*\n(?:[ \t\r]*\n)*([ \t]+)\S", file.code)
    steps = steps or re.findall(r"(?m)^([ \t]+)\S", file.code)
    return str(max(steps, key=steps.count)) if steps else "  "


def lay_out(code: str, file: File, at: int, indent: str) -> str:
    """Code whose levels are tabs, in the manner of that place. The first line is not indented."""
    step = indent_step(file)
    code = re.sub(r"(?m)^\t+", lambda tabs: step * len(tabs[0]), code)
    return code.replace("\n", file.newline_at(at) + indent)


class Replacements:
    def __init__(self) -> None:
        self._by_file: dict[File, list[Replacement]] = {}
        self._braced: dict[Node, dict[str, bool]] = {}

    def add(self, file: File, start: int, end: int, *pieces: Piece) -> None:
        new = Replacement(file, start, end, pieces)
        if file not in self._by_file:
            file.check_editable()
        others = self._by_file.setdefault(file, [])
        if new in others:
            return
        if any(map(new.clashes, others)):
            raise Unsafe("another change edits the same place")
        others.append(new)

    def replace(self, node: Node, *pieces: Piece) -> None:
        self.add(node.file, node.start, node.end, *pieces)

    def insert(self, file: File, at: int, text: str) -> None:
        self.add(file, at, at, text)

    def insert_before(self, file: File, at: int, code: str) -> None:
        """On a line of its own, if what is there starts one."""
        indent = file.indent_at(at)
        starts_line = at == file.line_start(at) + len(indent)
        self.insert(file, at, lay_out(code + ("\n" if starts_line else " "), file, at, indent))

    def insert_after(self, node: Node, code: str) -> None:
        file, end = node.file, node.file.line_end(node.end)
        rest = file.text[node.end : end].strip()
        if rest and (not rest.startswith("//") or rest.endswith("\\")):
            end, code = node.end, " " + code
        else:
            code = "\n" + code
        self.insert(file, end, lay_out(code, file, end, file.indent_at(node.start)))

    def beside_statement(self, statement: Node, code: str, after: bool) -> None:
        """So that the code runs whenever the statement does."""
        file, around = statement.file, statement.parent
        file.check_editable()
        if around.raw.has_error and any(c.type == "ERROR" for c in around.children):
            raise Hidden(f"the code around it in {file.name} does not parse")
        # A directive, or a macro with no semicolon, may stand for the head of an `if` or a loop.
        earlier = [child for child in around.children if child.end <= statement.start][-1:]
        gap = file.code[earlier[0].end if earlier else around.start + 1 : statement.start]
        may_be_body = (bool(gap.strip()) and around.type != "case_statement") or "#" in gap
        may_be_body |= any(child.raw.has_error for child in earlier)
        in_list = around.type in ("compound_statement", "case_statement")
        if statement.type == "declaration" and not in_list:
            raise Hidden(f"no statement can be added there in {file.name}")
        if in_list and (statement.type == "declaration" or not may_be_body):
            if after:
                return self.insert_after(statement, code)
            return self.insert_before(file, statement.start, code)
        return self._braced.setdefault(statement, {}).update({code: after})

    def _brace(self, statement: Node, added: dict[str, bool]) -> None:
        """`added` says of each line whether it goes after the statement."""
        file, start = statement.file, statement.start
        before = [code for code, after in added.items() if not after]
        behind = [code for code, after in added.items() if after]
        head_end = len(file.text[:start].rstrip())
        has_own_lines = (
            file.line_start(start) > head_end and file.line_end(statement.end) == statement.end
        )
        follows_head = statement.parent.type.endswith(
            ("_clause", "if_statement", "for_statement", "_loop", "while_statement")
        )
        if not (
            has_own_lines
            and follows_head
            and file.code[head_end - 1] in ")e"
            and "#" not in file.code[file.line_start(head_end) : start]
        ):
            self.insert(file, start, " ".join(["{", *before, ""]))
            return self.insert(file, statement.end, " ".join(["", *behind, "}"]))
        line, indent = file.newline_at(start), file.indent_at(start)
        self.insert(file, head_end, " {")
        self.insert(file, start, "".join(code + line + indent for code in before))
        closing = "".join(line + indent + code for code in behind)
        return self.insert(file, statement.end, closing + line + file.indent_at(head_end) + "}")

    def diff(self) -> str:
        for statement, added in self._braced.items():
            self._brace(statement, added)
        return "".join(_diff(file, text) for file, text in self.edited_files().items())

    def edited_files(self) -> dict[File, str]:
        files = sorted(self._by_file, key=lambda file: file.path)
        return {file: _apply(file, self._by_file[file], 0, len(file.text)) for file in files}


def _apply(file: File, replacements: list[Replacement], start: int, end: int) -> str:
    text = ""
    waiting = [r for r in replacements if start <= r.start and r.end <= end]
    waiting.sort(key=lambda r: (r.start, r.start != r.end, -r.end))
    for at, each in enumerate(waiting):
        if each.start < start:
            continue  # within the last one
        text += file.text[start : each.start]
        inner = [r for r in waiting[at + 1 :] if r.start < each.end]
        for piece in each.pieces:
            text += piece if isinstance(piece, str) else _apply(file, inner, piece.start, piece.end)
        start = each.end
    return text + file.text[start:end]


def name_in_root(file: File) -> str:
    return os.fsencode(file.path.relative_to(file.project.root)).decode("latin-1")


def _header(side: str, file: File) -> str:
    name = f"{side}/{name_in_root(file)}"
    escaped = re.sub(r'[\0-\x1f"\\\x7f]', lambda letter: f"\\{ord(letter[0]):03o}", name)
    return f'"{escaped}"' if escaped != name else name + "\t" * (" " in name)


def _diff(file: File, new: str) -> str:
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (file.text, new))
    lines = difflib.unified_diff(before, after, _header("a", file), _header("b", file))
    ending = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + ending for line in lines)
