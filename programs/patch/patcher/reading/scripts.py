"""CUDA C++ in the strings of a Python file, as CuPy's RawKernel and RawModule take it."""

from __future__ import annotations

import io
import itertools
import re
import tokenize

OPENING = re.compile(r"(?i)(r?)('''|\"\"\")")
CUDA_WORD = re.compile(r"\b__(global|device|constant)__\b")


def only_cuda_strings(text: str) -> str:
    """All else is blanked. So is a string that differs from its text, by escapes or formatting."""
    kept = list(re.sub(r"[^\n]", " ", text))
    plain = re.sub(r"[^\0-\x7f]", "_", text).replace("\r", " ")
    starts = [0, *itertools.accumulate(len(line) + 1 for line in plain.split("\n"))]
    # A CR would come between a backslash and the end of its line.
    lines = io.StringIO(plain.replace("\\ \n", " \\\n"))
    try:
        tokens = list(tokenize.generate_tokens(lines.readline))
    except (tokenize.TokenError, SyntaxError):
        return "".join(kept)
    for token in tokens:
        opening = OPENING.match(token.string) if token.type == tokenize.STRING else None
        if opening and CUDA_WORD.search(token.string) and (opening[1] or "\\" not in token.string):
            start = starts[token.start[0] - 1] + token.start[1]
            inside = slice(start + opening.end(), start + len(token.string) - 3)
            kept[inside] = text[inside]
    return "".join(kept)
