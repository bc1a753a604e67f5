"""NVRTC and nvJitLink, as cuda.core and cuda.bindings call them."""

from __future__ import annotations

import dataclasses
import functools
import sys
from typing import Any

HAS_LINES = {"-lineinfo", "--generate-line-info", "-G", "--device-debug", "-g"}


def _lacks_lines(count: int, options: Any) -> bool:
    if not isinstance(options, (list, tuple)) or len(options) != count:
        return False  # such as the address of an array
    words = [each.decode("latin-1") if isinstance(each, bytes) else each for each in options]
    return all(isinstance(each, str) and each not in HAS_LINES for each in words)


def adapt_nvrtc(nvrtc: Any) -> None:
    compile_program = nvrtc.nvrtcCompileProgram

    @functools.wraps(compile_program)
    def with_lines(prog: Any, numOptions: int, options: Any) -> Any:
        if _lacks_lines(numOptions, [] if options is None else options):
            numOptions, options = numOptions + 1, [*(options or []), b"-lineinfo"]
        return compile_program(prog, numOptions, options)

    nvrtc.nvrtcCompileProgram = with_lines


def adapt_nvjitlink(nvjitlink: Any) -> None:
    create = nvjitlink.create

    @functools.wraps(create)
    def with_lines(num_options: int, options: Any) -> Any:
        if _lacks_lines(num_options, options) and options:
            flag = b"-lineinfo" if isinstance(options[0], bytes) else "-lineinfo"
            num_options, options = num_options + 1, [*options, flag]
        return create(num_options, options)

    nvjitlink.create = with_lines


def _with_lines(core: Any, options: Any) -> Any:
    options = core.ProgramOptions() if options is None else options
    given = vars(options) if isinstance(options, core.ProgramOptions) else options
    # ptxas cannot parse a file's name that has a quotation mark.
    if not isinstance(given, dict) or given.get("debug") or '"' in str(given.get("name")):
        return options
    if given is options:
        return {**options, "lineinfo": True}
    return dataclasses.replace(options, lineinfo=True)


def adapt_core(core: Any) -> None:
    original, finish = core.Program, core.LinkerOptions.__post_init__
    if hasattr(original, "_keeps_lines"):
        return  # it has two names, or was reloaded

    @functools.wraps(finish)
    def with_lines(options: Any) -> None:
        options.lineinfo = options.lineinfo or not options.debug or None
        finish(options)

    # Its options cannot say so themselves, as they are refused for NVVM's code. The class is
    # compiled and cannot be changed, so another takes its name and its place.
    class Program(original):  # type: ignore[misc, valid-type]
        __slots__ = ()
        __module__, __qualname__ = original.__module__, original.__qualname__
        __doc__ = original.__doc__
        _keeps_lines = True

        def __init__(self, code: Any, code_type: Any, options: Any = None) -> None:
            if str(code_type).lower() in ("c++", "ptx"):
                options = _with_lines(core, options)
            super().__init__(code, code_type, options)

    core.LinkerOptions.__post_init__ = with_lines
    core.Program = Program
    if original.__module__ in sys.modules:
        vars(sys.modules[original.__module__])["Program"] = Program
