"""Source files as text: their macros, their includes, and the search under the root."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..facts import Hidden
from .scripts import split_strings

KERNEL_HEAD = re.compile(r"[^;{}=]*\b__global__\b[^;{}=]*\)\s*\{?\s*")
SUFFIXES = {".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".c", ".cc", ".cpp", ".cxx", ".inc", ".inl"}
SUFFIXES |= {".tpp", ".tcc", ".ipp", ".icc", ".def"}
MOST_FILES = 200_000
DEEPEST_INCLUDE = 4
WORD = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)
NOT_CODE = re.compile(
    r"""//(?:\\\r?\n|[^\n])*|/\*.*?\*/|R"([^\s()\\]{0,16})\(.*?\)\1"|"(?:\\\r\n|\\.|[^"\\\n])*"|"""
    r"""\b\d\w*(?:'\w+)+|'(?:\\.|[^'\\\n])+'|\A\xef\xbb\xbf""",
    re.DOTALL,
)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|[^\n])*)", re.MULTILINE)


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without_prose(match: re.Match[str]) -> str:
    text = match[0]
    if text[0].isdigit():
        return text
    if text[0] == "'":
        return "'" + "_" * (len(text) - 2) + "'"
    if text[0] in 'R"':
        return '"' + " " * (len(text) - 2) + '"'
    return " " * len(text)


@dataclass(frozen=True)
class Macro:
    name: str
    parameters: tuple[str, ...] | None
    body: str
    file: File
    start: int


class File:
    def __init__(self, project: Project, path: Path, text: str) -> None:
        self.project = project
        self.path = path
        self.text = text

    @property
    def name(self) -> str:
        return os.fsencode(self.path.name).decode("latin-1")

    @property
    def is_script(self) -> bool:
        return self.path.suffix == ".py"

    @cached_property
    def _cuda(self) -> str:
        return split_strings(self.text)[0] if self.is_script else self.text

    @cached_property
    def code(self) -> str:
        """The text with comments and strings blanked."""
        return NOT_CODE.sub(_without_prose, self._cuda)

    @cached_property
    def uncommented(self) -> str:
        return NOT_CODE.sub(lambda m: " " * len(m[0]) if m[0][0] == "/" else m[0], self._cuda)

    @cached_property
    def directives(self) -> list[re.Match[str]]:
        return list(DIRECTIVE.finditer(self.code))

    @cached_property
    def branches(self) -> list[tuple[int, int, str]]:
        """The range and the condition of each branch of an #if, but for the include guard."""
        found: list[tuple[int, int, str]] = []
        opened: list[re.Match[str]] = []
        for directive in self.directives:
            if directive[1].startswith(("el", "endif")) and opened:
                first = opened.pop()
                guard = re.match(r"\s*#\s*define\s+(\w+)\s*?\n", self.code[first.end() :][:200])
                is_guard = guard and guard[1] in WORD.findall(first[2]) and not opened
                if not (is_guard and directive is self.directives[-1]):
                    found.append((first.end(), directive.start(), first[2].strip()))
            if directive[1].startswith(("if", "el")):
                opened.append(directive)
        return found

    @cached_property
    def twin_heads(self) -> list[tuple[range, range]]:
        """Where an #if and its #else each start one kernel: the head of a build that defines
        nothing, and the other."""
        found = []
        for opening, middle, closing in zip(*(self.directives[skip:] for skip in range(3))):
            if opening[1].startswith("if") and (middle[1], closing[1]) == ("else", "endif"):
                first = range(opening.end(), middle.start())
                second = range(middle.end(), closing.start())
                if all(KERNEL_HEAD.fullmatch(self.code, h.start, h.stop) for h in (first, second)):
                    is_negated = opening[1] == "ifndef" or opening[2].lstrip().startswith("!")
                    found.append((first, second) if is_negated else (second, first))
        return found

    def is_conditional(self, at: int) -> bool:
        return any(start <= at < end for start, end, _ in self.branches)

    def has_branch(self, start: int, end: int) -> bool:
        return any(start <= d.start() < end and d[1] != "pragma" for d in self.directives)

    @cached_property
    def macros(self) -> list[Macro]:
        found = []
        for directive in self.directives:
            parts = re.match(r"\s+(\w+)(?:\(([^)]*)\))?(.*)", directive[2], re.DOTALL)
            if parts and directive[1] in ("define", "undef"):
                names = None if parts[2] is None else tuple(WORD.findall(parts[2]))
                body = re.sub(r"\\\r?\n", " ", parts[3]).strip()
                found.append(Macro(parts[1], names, body, self, directive.start()))
        return found

    @cached_property
    def included_names(self) -> list[tuple[int, str]]:
        lines = [d for d in self.directives if d[1] == "include"]
        names = [re.search(r'["<](.+?)[">]', self.text[d.start() : d.end()]) for d in lines]
        return [(d.start(), name[1]) for d, name in zip(lines, names) if name]

    @cached_property
    def includes(self) -> list[tuple[int, File]]:
        """The include path is not known, so a name stands for every file that it could be."""
        return [(at, f) for at, name in self.included_names for f in self.project.find(name, self)]

    @cached_property
    def closure(self) -> list[File]:
        """This file, and all that it includes."""
        found = {self: None}
        waiting = [self]
        while waiting:
            for _, file in waiting.pop().includes:
                if file not in found:
                    found[file] = None
                    waiting.append(file)
        return list(found)

    @cached_property
    def includers(self) -> list[File]:
        files = self.project.containing(self.name)
        return [file for file in files if any(self is each for _, each in file.includes)]

    @cached_property
    def units(self) -> list[File]:
        """The files that nothing includes, and that are or include this one."""
        found = [self]
        for file in found:
            found += [each for each in file.includers if each not in found]
        return [file for file in found if not file.includers] or [self]

    @cached_property
    def is_included_twice(self) -> bool:
        """By one unit, with no guard to stop that."""
        return any(self._inclusions(unit.closure, DEEPEST_INCLUDE) > 1 for unit in self.units)

    def _inclusions(self, files: list[File], depth: int) -> int:
        starts = {start for start, _, _ in self.branches}
        is_guarded = any(
            (d[1], d[2].strip()) == ("pragma", "once")
            or (d[1].startswith("if") and d.end() not in starts)
            for d in self.directives
        )
        if is_guarded or not depth:
            return 1
        includers = [file for file in files for _, each in file.includes if each is self]
        return sum(file._inclusions(files, depth - 1) for file in includers) or 1

    @property
    def is_header(self) -> bool:
        return self.path.suffix not in (".cu", ".cpp", ".cc", ".cxx") or bool(self.includers)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_start(self, at: int) -> int:
        start = self.text.rfind("\n", 0, at) + 1
        return 3 if start == 0 and self.text.startswith("\xef\xbb\xbf") else start

    def line_end(self, at: int) -> int:
        """Before the line's CR or LF."""
        end = re.compile(r"\r?\n|\Z").search(self.text, at)
        return end.start() if end else at

    def indent_at(self, at: int) -> str:
        line = self.text[self.line_start(at) : self.line_end(at)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def newline_at(self, at: int) -> str:
        end = self.text.find("\n", at)
        end = self.text.rfind("\n") if end < 0 else end
        return "\r\n" if end > 0 and self.text[end - 1] == "\r" else "\n"

    def check_fresh(self) -> None:
        built = self.project.built
        if built is not None and self.path.stat().st_mtime_ns > built:
            raise Hidden(f"{self.name} was changed after the program was built")
        if any(d[1] == "line" or d[1].isdigit() for d in self.directives):
            raise Hidden(f"{self.name} is generated")

    def check_editable(self) -> None:
        self.check_fresh()
        if self.project.root not in self.path.parents:
            raise Hidden(f"{self.name} is outside the working folder")
        if re.search(r"(?i)do not edit|(auto(matically)?[- ]?|@)generated", self.text[:600]):
            raise Hidden(f"{self.name} is generated")


def comes_first(first: File, at: int, second: File, before: int, depth: int = 0) -> bool:
    """Whether the compiler has always seen the one place when it comes to the other."""
    if first is second:
        return at <= before
    if any(start < before and first in file.closure for start, file in second.includes):
        return True
    places = [(f, start) for f in second.includers for start, each in f.includes if each is second]
    return (
        bool(places)
        and depth < DEEPEST_INCLUDE
        and all(comes_first(first, at, file, start, depth + 1) for file, start in places)
    )


class Project:
    def __init__(self, root: str, built: int | None) -> None:
        self.root = Path(os.path.realpath(os.fsdecode(root.encode("latin-1"))))
        self.built = built
        self._files: dict[Path, File | None] = {}
        self._containing: dict[str, list[File]] = {}
        self._found_all = True
        self._reads_scripts = False

    def read_scripts(self) -> None:
        """From now on, a search also finds CUDA C++ in the strings of Python files."""
        if not self._reads_scripts:
            self._containing.clear()
        self._reads_scripts = True

    def open(self, name: str) -> File | None:
        return self._read(self.root / os.fsdecode(name.encode("latin-1")))

    def _read(self, path: Path) -> File | None:
        # git refuses a path through a link, so a file goes by its real one.
        path = Path(os.path.realpath(path))
        if path not in self._files:
            try:
                text = path.read_bytes().decode("latin-1") if path.is_file() else None
            except OSError:
                text = None
            self._files[path] = None if text is None else File(self, path, text)
        return self._files[path]

    @cached_property
    def _paths(self) -> dict[str, list[Path]]:
        """The sources under the root, by their base names."""
        found: dict[str, list[Path]] = {}
        count = 0
        for folder, folders, names in os.walk(self.root):
            folders[:] = sorted(f for f in folders if f[0] != "." and f != "site-packages")
            count += len(names) + 1
            if count > MOST_FILES:
                self._found_all = False
                break
            for name in sorted(names):
                if (
                    os.path.splitext(name)[1].lower() in {*SUFFIXES, ".py"}
                    and ".cudafe1." not in name
                ):
                    found.setdefault(name, []).append(Path(folder, name))
        return found

    def find(self, included: str, by: File) -> list[File]:
        name = Path(os.fsdecode(included.encode("latin-1")))
        if beside := self._read(by.path.parent / name):
            return [beside]
        tail = tuple(part for part in name.parts if part != "..")
        paths = [p for p in self._paths.get(name.name, []) if p.parts[-len(tail) :] == tail]
        return [file for file in map(self._read, paths) if file]

    def _read_all(self, scripts: bool) -> list[File]:
        named = (paths for name, paths in self._paths.items() if name.endswith(".py") == scripts)
        files = (self._read(path) for paths in named for path in paths)
        return list(dict.fromkeys(file for file in files if file))

    @cached_property
    def _sources(self) -> list[File]:
        return self._read_all(scripts=False)

    @cached_property
    def scripts(self) -> list[File]:
        return self._read_all(scripts=True)

    def containing(self, text: str) -> list[File]:
        if text not in self._containing:
            if self._paths and not self._found_all:
                raise Hidden("the working folder has too many files to search")
            scripts = self.scripts if self._reads_scripts else []
            files = [*self._sources, *(file for file in scripts if "__global__" in file.text)]
            self._containing[text] = [file for file in files if text in file.text]
        return self._containing[text]
