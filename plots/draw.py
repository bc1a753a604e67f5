"""Draws a report: draw.py DOCUMENT FOLDER. `readpath report` runs it, with every verdict made."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from document import Document

EXIT_CANNOT_WRITE = 2
EXIT_MISSING_PACKAGE = 3


def fail(message: str, exit_code: int) -> int:
    with suppress(OSError):  # standard error may be closed or full
        print(message, file=sys.stderr)
    return exit_code


def main(document_file: Path, folder: Path) -> int:
    os.environ["MPLBACKEND"] = "svg"  # a notebook's backend may not exist in this Python
    try:
        import figures
        import pages
        import style
        import svg_files
    except ImportError as error:
        return fail(f"{sys.executable}: {error}", EXIT_MISSING_PACKAGE)

    document: Document = json.loads(document_file.read_text(encoding="utf-8"))
    style.use_settings()
    style.use_looks(document["looks"])
    drawings, files = {}, {}
    for part in document["parts"]:
        for chart in (chart for section in part["sections"] for chart in section["charts"]):
            name = chart["name"]
            drawings[name] = figures.drawing_of(chart)
            files[f"{name}.svg"] = svg_files.chart_svg(chart, drawings[name], part["title"])
    files["report.md"] = pages.markdown(document)
    files["index.html"] = pages.html(document, drawings)
    try:
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        return fail(str(error), EXIT_CANNOT_WRITE)
    return 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
    except KeyboardInterrupt:
        sys.exit(130)
