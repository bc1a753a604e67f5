"""CUDA C++ in the strings of a Python file, as CuPy's RawKernel and RawModule take it."""

from __future__ import annotations

import functools
import io
import itertools
import re
import tokenize

OPENING = re.compile(r"(?i)(r?)('''|\"\"\")")
BEFORE_STATEMENT = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)
CUDA_WORD = re.compile(r"\b__(global|device|constant)__\b")


@functools.cache
def cut_up(text: str) -> tuple[list[slice], str, str]:
    """The insides of its plain CUDA strings, all its other strings, and the text with strings and
    comments blanked.

    A string is not plain if it differs from its text, by escapes or formatting, or is a statement.
    """
    python = list(re.sub(r"[^\n]", " ", text))
    plain = re.sub(r"[^\0-\x7f]", "_", text).replace("\r", " ")
    starts = [0, *itertools.accumulate(len(line) + 1 for line in plain.split("\n"))]
    # A CR would come between a backslash and the end of its line.
    lines = io.StringIO(plain.replace("\\ \n", " \\\n"))
    try:
        tokens = list(tokenize.generate_tokens(lines.readline))
    except (tokenize.TokenError, SyntaxError):
        return [], text, text
    tokens = [token for token in tokens if token.type not in (tokenize.COMMENT, tokenize.NL)]
    strings, others = [], []
    for before, token in zip([tokenize.NEWLINE, *(each.type for each in tokens)], tokens):
        is_value = token.type == tokenize.STRING and before not in BEFORE_STATEMENT
        opening = OPENING.match(token.string) if is_value else None
        row, column = token.start
        start = starts[min(row, len(starts)) - 1] + column
        if opening and CUDA_WORD.search(token.string) and (opening[1] or "\\" not in token.string):
            strings.append(slice(start + opening.end(), start + len(token.string) - 3))
        elif "STRING" in tokenize.tok_name[token.type]:
            others.append(token.string)
        else:
            python[start : start + len(token.string)] = token.string
    return strings, "\n".join(others), "".join(python)


def split_strings(text: str) -> tuple[str, str]:
    """The text with all but its plain CUDA strings blanked, and all its other strings."""
    strings, others, _ = cut_up(text)
    kept = list(re.sub(r"[^\n]", " ", text))
    for inside in strings:
        kept[inside] = text[inside]
    return "".join(kept), others


def may_build_declaration(script: str, name: str) -> bool:
    """Whether a string that is not read may declare the table, or rewrite one that does."""
    return name in script and bool(
        re.search(rf"__constant__|\b{name}\s*\[", split_strings(script)[1])
    )
