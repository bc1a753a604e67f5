"""Starts the compiled program, as the `readpath` command and for the package's functions."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Union

File = Union[str, "os.PathLike[str]"]
Value = Union[bool, int, float, File]
Option = Union[Value, Sequence[Value], None]

PREFIX = Path(__file__).resolve().parent / "prefix"
PROGRAM = PREFIX / "bin/readpath"


class Error(Exception):
    """The program gave no answer. The text is its message."""


class InputError(Error, ValueError):
    """Bad input: the program's exit code 2."""


class UnavailableError(Error):
    """No usable GPU, or something else is missing: the program's exit code 3."""


class Answer(NamedTuple):
    output: bytes
    process_id: int

    def json(self) -> Any:
        return json.loads(self.output)


def get_include() -> str:
    """The folder for nvcc's -I that holds <readpath/table.cuh>."""
    return str(PREFIX / "include")


def environment() -> dict[str, str]:
    """Tells the program where its companions are, unless the user has.

    LD_LIBRARY_PATH would also change the libraries of the program that `try` runs.
    """
    places = {"READPATH_PYTHON": sys.executable}
    for folder in sys.path:
        toolkit = Path(folder, "nvidia/cu13").absolute()
        if os.path.exists(toolkit / "lib/libcupti.so.13"):
            places.setdefault("READPATH_CUPTI_DIR", str(toolkit / "lib"))
        if os.path.exists(toolkit / "bin/cuobjdump"):
            places.setdefault("READPATH_CUOBJDUMP", str(toolkit / "bin/cuobjdump"))
    chosen = {name: os.environ.get(name) or place for name, place in places.items()}
    return {**os.environ, **chosen}


def flags(options: Mapping[str, Option]) -> list[str]:
    """reads_per_thread=8 is --reads-per-thread=8; a list repeats its flag, and None drops it."""
    words = []
    for key, option in options.items():
        flag = "--" + (key if key.startswith("benchmark_") else key.rstrip("_").replace("_", "-"))
        for value in option if isinstance(option, (list, tuple, range)) else [option]:
            if value is None:
                continue
            text = str(value).lower() if isinstance(value, bool) else str(value)
            # The parser would take the word after a bare `--flag=` for its value.
            words += [f"{flag}={text}"] if text else [flag, ""]
    return words


def call(
    command: str,
    options: Mapping[str, Option],
    arguments: Sequence[File] = (),
    given: bytes | None = None,
    first: Sequence[File] = (),
) -> Answer:
    """Runs a command with `given` as its input. A finding, exit code 1, is an answer."""
    program = Path(os.environ.get("READPATH_PROGRAM") or PROGRAM)
    words = [program, command, *first, *flags(options), *(["--", *arguments] if arguments else [])]
    try:
        process = subprocess.Popen(
            words,
            stdin=None if given is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment(),
        )
    except OSError as error:
        raise UnavailableError(f"cannot run {program}: {error.strerror}") from None
    try:
        output, errors = process.communicate(given)
    except BaseException:
        # Asked, and not killed, it saves what it has measured and removes its captures.
        process.terminate()
        process.communicate()
        raise

    said = errors.decode(errors="replace")
    code = process.returncode
    # These print what was missing for an answer.
    if code in (0, 1) or ((command, code) in (("check", 2), ("try", 3)) and output):
        sys.stderr.write(said)
        return Answer(output, process.pid)
    if code not in (2, 3):
        sys.stderr.write(said)
        raise Error(f"{program.name} {command} was stopped by signal {abs(code) % 128}")
    # Notes may come before the message, which then starts with the program's name.
    notes, _, message = f"\n{said}".rpartition(f"\n{program.name}: ")
    sys.stderr.write(notes and notes[1:] + "\n")
    raise (InputError if code == 2 else UnavailableError)(message.strip())


def main() -> NoReturn:
    """The `readpath` command: this process becomes the program."""
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    name = sys.argv[0] if Path(sys.argv[0]).name == PROGRAM.name else str(PROGRAM)
    os.execve(PROGRAM, [name, *sys.argv[1:]], environment())
