"""Writes the document as HTML and as Markdown. Both escape every value that a template prints."""

from __future__ import annotations

import base64
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from document import Document

MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~#$]     # inline markup, table cells, entities, headings, mathematics
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore, unless inside a word
    | :(?=//) | (?<=www)\.     # bare links
    | ^[-+](?=[-\ ]|$)         # what starts a list or a rule
    """,
    re.VERBOSE | re.IGNORECASE,
)


def markdown_text(value: object) -> str:
    text = MARKUP.sub(r"\\\g<0>", str(value).strip())
    text = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
    # GitHub finds mentions and addresses after it has removed backslashes.
    return text.replace("@", "@&#8203;")


def environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def html(document: Document, svgs: dict[str, str]) -> str:
    images = {name: base64.b64encode(svg.encode()).decode() for name, svg in svgs.items()}
    template = environment().overlay(autoescape=True).get_template("index.html")
    return template.render(parts=document["parts"], images=images)


def markdown(document: Document) -> str:
    template = environment().overlay(finalize=markdown_text).get_template("report.md")
    return re.sub(r"\n{3,}", "\n\n", template.render(parts=document["parts"]))
