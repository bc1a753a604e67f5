"""One function for each command. Keywords are the command's options, with `from_` for --from."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from ._arrays import npy_bytes, table_options
from ._program import File, Option, call
from .records import Advice, Check, Comparison, Run, Scan, Tryout


def advise(table: Any, indices: Any = None, **options: Option) -> Advice:
    """Says where `table` should live, if a kernel reads `table[indices]` in thread order.

    Only the table's shape and type are used. Without indices, name a `pattern`. It measures if
    there is a GPU; otherwise, or with `from_`, it predicts, and `source` says which.
    """
    options = {**table_options(table), **options, "json": True}
    if indices is None:
        return cast(Advice, call("advise", options).json())
    if options.get("trace") is not None:
        raise TypeError("give indices or trace, not both")
    return cast(Advice, call("advise", {**options, "trace": "-"}, given=npy_bytes(indices)).json())


def run(out: File | None = None, **options: Option) -> Run:
    """Measures, and saves the run as `out` or in ./runs. A failed case shows in its `status`."""
    answer = call("run", {**options, "out": out})
    if out is None:
        # A default name ends in the process id.
        files = list(Path("runs").glob(f"*_{answer.process_id}.json"))
        if not files:
            raise TypeError("with these options no run is saved; name a file in `out`")
        out = max(files, key=os.path.getmtime)
    return load(out)


def load(file: File | None = None, **options: Option) -> Run:
    """A saved run, "h100" or "h200", ranked as by `show`. By default, the newest in ./runs."""
    loaded = call("show", {**options, "json": True}, [] if file is None else [file]).json()
    loaded["file"] = os.path.abspath(loaded["file"])  # so that it outlasts a change of folder
    return cast(Run, loaded)


def compare(old: File | Run, new: File | Run, **options: Option) -> Comparison:
    """What changed between two runs' files. A regression shows in `passed`, and raises nothing."""
    files = [one["file"] if isinstance(one, dict) else one for one in (old, new)]
    return cast(Comparison, call("compare", {**options, "json": True}, files).json())


def scan(*files: File, **options: Option) -> Scan:
    """The tables of compiled CUDA programs, libraries or PTX. It needs no GPU.

    With `baseline`, a finding that the file lacks has `new` set, and raises nothing.
    """
    return cast(Scan, call("scan", {**options, "json": True}, files).json())


def try_program(command: File | Sequence[File] = (), **options: Option) -> Tryout:
    """Runs a program, or a list of it and its arguments, and times its kernels on every path.

    What the program prints goes to standard error afterwards. `replay` needs no command.
    """
    words = [command] if isinstance(command, (str, os.PathLike)) else command
    return cast(Tryout, call("try", {**options, "json": True}, words).json())


def check(before: File | None, command: File | Sequence[File], **options: Option) -> Check:
    """Runs a changed program, and compares its output and GPU time with the baseline `before`.

    Only the `verdict` "same" is a pass; none raises. With None and `out`, it records a baseline.
    """
    words = [command] if isinstance(command, (str, os.PathLike)) else command
    # A name that starts with a dash would be taken for an option.
    baseline = [] if before is None else [os.path.abspath(before)]
    return cast(Check, call("check", {**options, "json": True}, words, first=baseline).json())
