"""Where should a read-only table live on this GPU?

Each function runs one command of the program, and returns its JSON as plain dicts and lists.
"""

from . import records
from ._commands import advise, check, compare, load, run, scan, try_program
from ._frame import to_frame
from ._program import Error, InputError, UnavailableError, get_include

__all__ = [
    "Error",
    "InputError",
    "UnavailableError",
    "advise",
    "check",
    "compare",
    "get_include",
    "load",
    "records",
    "run",
    "scan",
    "to_frame",
    "try_program",
]
