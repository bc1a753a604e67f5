"""Makes each GPU library keep its PTX, once the program imports it.

Until then it imports nothing, since a module that is loaded hides the program's own of that name.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# The module of this package, and its function.
ADAPTERS = {
    "numba.cuda.dispatcher": ("for_numba", "keep_lines"),
    "numba.cuda.lowering": ("for_numba", "adapt_lowering"),
    "jax._src.compiler": ("for_jax", "keep_lines"),
    "cuda.core": ("for_cuda_python", "adapt_core"),
    "cuda.core.experimental": ("for_cuda_python", "adapt_core"),
    "cuda.bindings.nvrtc": ("for_cuda_python", "adapt_nvrtc"),
    "cuda.bindings.nvjitlink": ("for_cuda_python", "adapt_nvjitlink"),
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
        if spec and hasattr(spec.loader, "exec_module") and hasattr(spec.loader, "__dict__"):
            _adapt_after(spec.loader, name)
        return spec


def _adapt(module: ModuleType, name: str) -> None:
    file, function = ADAPTERS[name]
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        getattr(__import__(f"{__name__}.{file}", fromlist=[function]), function)(module)
    except Exception:
        pass  # with a release that is built otherwise, the program runs as it would alone
    finally:
        sys.dont_write_bytecode = writes_none


def _adapt_after(loader: Any, name: str) -> None:
    execute = loader.exec_module

    def exec_module(module: ModuleType) -> None:
        is_it = module.__name__ == name  # a loader may serve many
        execute(module)
        if is_it:
            _adapt(module, name)

    loader.exec_module = exec_module


def install() -> None:
    sys.meta_path.insert(0, Watcher())
