"""Which Python files may run together. A module goes by the last word of its name."""

from __future__ import annotations

import functools
import re

from .files import WORD, File

IMPORT = re.compile(
    r"""(?:^(?:\xef\xbb\xbf)?|[:;])[ \t]*(?:from|import)\b((?:\\\r?\n|\([^)]*\)|[^\n#])*)|"""
    r"""\b(?:import_module|__import__|run_module)\(([^)]*)""",
    re.MULTILINE,
)


@functools.cache
def _imported_words(file: File) -> set[str]:
    return {word for each in IMPORT.findall(file.text) for word in WORD.findall(" ".join(each))}


def _imports(user: File, file: File) -> bool:
    module = file.path.parent.name if file.path.stem == "__init__" else file.path.stem
    return module in _imported_words(user) or (not module.isascii() and "import" in user.text)


def with_importers(file: File) -> list[File]:
    """It comes first."""
    found = [file]
    for each in found:
        found += [f for f in file.project.scripts if _imports(f, each) and f not in found]
    return found


def with_imported(files: list[File]) -> list[File]:
    found = list(files)
    for each in found:
        found += [f for f in each.project.scripts if _imports(each, f) and f not in found]
    return found
