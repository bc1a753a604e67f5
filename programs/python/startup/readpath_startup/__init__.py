"""Makes each GPU library keep its PTX, once the program imports it. It imports none itself."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import for_cuda_python, for_jax, for_numba

ADAPTERS: dict[str, Callable[[Any], None]] = {
    "numba.cuda.dispatcher": for_numba.keep_lines,
    "numba.cuda.lowering": for_numba.name_captured_arrays,
    "jax._src.compiler": for_jax.keep_lines,
    "cuda.core": for_cuda_python.adapt_core,
    "cuda.core.experimental": for_cuda_python.adapt_core,
    "cuda.bindings.nvrtc": for_cuda_python.adapt_nvrtc,
    "cuda.bindings.nvjitlink": for_cuda_python.adapt_nvjitlink,
}


class Watcher:
    """Lets the other finders find a module, and adapts it after it has run."""

    def __init__(self) -> None:
        self._sought: set[str] = set()  # Numba's finder asks all the others in its turn

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in ADAPTERS or name in self._sought:
            return None
        self._sought.add(name)
        try:
            finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
            spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        finally:
            self._sought.remove(name)
        if spec:
            with contextlib.suppress(AttributeError):
                _adapt_after(spec.loader, name)
        return spec


def _adapt_after(loader: Any, name: str) -> None:
    execute = loader.exec_module

    def exec_module(module: ModuleType) -> None:
        is_it = module.__name__ == name  # a loader may serve many
        execute(module)
        if is_it:
            # With a release that is built otherwise, the program runs as it would alone.
            with contextlib.suppress(Exception):
                ADAPTERS[name](module)

    loader.exec_module = exec_module


def install() -> None:
    sys.meta_path.insert(0, Watcher())
