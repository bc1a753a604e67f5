"""NVRTC and nvJitLink, as cuda.core and cuda.bindings call them."""

from __future__ import annotations

from typing import Any

HAS_LINES = {"-lineinfo", "--generate-line-info", "-G", "--device-debug", "-g"}


def _lacks_lines(count: int, options: Any) -> bool:
    if not isinstance(options, (list, tuple)) or len(options) != count:
        return False  # such as the address of an array
    words = {each.decode("latin-1") if isinstance(each, bytes) else each for each in options}
    return not words & HAS_LINES


def adapt_nvrtc(nvrtc: Any) -> None:
    compile_program = nvrtc.nvrtcCompileProgram

    def with_lines(prog: Any, numOptions: int, options: Any) -> Any:
        if _lacks_lines(numOptions, options or []):
            numOptions, options = numOptions + 1, [*(options or []), b"-lineinfo"]
        return compile_program(prog, numOptions, options)

    nvrtc.nvrtcCompileProgram = with_lines


def adapt_nvjitlink(nvjitlink: Any) -> None:
    create = nvjitlink.create

    def with_lines(num_options: int, options: Any) -> Any:
        if _lacks_lines(num_options, options) and options:
            flag = b"-lineinfo" if isinstance(options[0], bytes) else "-lineinfo"
            num_options, options = num_options + 1, [*options, flag]
        return create(num_options, options)

    nvjitlink.create = with_lines


def adapt_core(core: Any) -> None:
    import dataclasses  # which is slow to import, and few programs need

    finish = core.LinkerOptions.__post_init__

    def with_lines(options: Any) -> None:
        options.lineinfo = options.lineinfo or not options.debug or None
        finish(options)

    # Its options cannot say so themselves, as they are refused for NVVM's code.
    class Program(core.Program):  # type: ignore[misc]
        def __init__(self, code: Any, code_type: Any, options: Any = None) -> None:
            if str(code_type).lower() in ("c++", "ptx"):
                options = core.ProgramOptions() if options is None else options
                if isinstance(options, core.ProgramOptions) and not options.debug:
                    options = dataclasses.replace(options, lineinfo=True)
            super().__init__(code, code_type, options)

    core.LinkerOptions.__post_init__ = with_lines
    core.Program = Program
