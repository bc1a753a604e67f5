"""JAX. The option goes with each compilation, since an XLA aborts at an unknown one of XLA_FLAGS,
and that variable also reaches any other XLA in the program."""

from __future__ import annotations

import functools
import mmap
import sys
from pathlib import Path
from typing import Any

OPTION = "xla_gpu_generate_line_info"
PLUGIN = "jax_plugins.xla_cuda"


@functools.cache
def _knows_option(plugin_file: str) -> bool:
    try:
        library = Path(plugin_file).with_name("xla_cuda_plugin.so")
        with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as code:
            return code.find(OPTION.encode()) >= 0
    except (OSError, ValueError):
        return False


def _takes_option(backend: Any) -> bool:
    names = [name for name in list(sys.modules) if name.rstrip("0123456789") == PLUGIN]
    files = [getattr(sys.modules[name], "__file__", None) or "" for name in names]
    is_gpu = getattr(backend, "platform", "") in ("gpu", "cuda")
    return is_gpu and bool(files) and all(map(_knows_option, files))


def keep_lines(compiler: Any) -> None:
    get_options = compiler.get_compile_options

    @functools.wraps(get_options)
    def with_lines(*arguments: Any, **named: Any) -> Any:
        if "env_options_overrides" in named and _takes_option(named.get("backend")):
            named["env_options_overrides"] = {
                OPTION: True,
                **(named["env_options_overrides"] or {}),
            }
            # The option is part of the key, so the cache would only gain entries of no later use.
            sys.modules["jax"].config.update("jax_enable_compilation_cache", False)
        return get_options(*arguments, **named)

    compiler.get_compile_options = with_lines
