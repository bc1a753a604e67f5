"""What `try` puts on PYTHONPATH, with stand-ins for the libraries that it adapts."""

import os
import subprocess
import sys
import unittest
import zlib

from program import CHECKOUT, ProgramTest

STARTUP = CHECKOUT / "programs/python/startup"
NUMBA = {
    "numba/cuda/cgutils.py": "def add_global_variable(module, ty, name, addrspace): return name",
    "numba/cuda/dispatcher.py": """
class CUDADispatcher:
    caches = False
    def __init__(self, py_func, targetoptions): self.options = targetoptions
    def enable_caching(self): self.caches = True
""",
    "numba/cuda/lowering.py": """
from types import SimpleNamespace
from . import cgutils
def get_func_def_lineno(function): return None
class Lower:
    library = SimpleNamespace(referenced_objects={})
    def lower_assign(self, ty, inst): return cgutils.add_global_variable(0, 0, "_cudapy_cmem", 4)
""",
    "numpy.py": """
from types import SimpleNamespace
class ndarray(bytearray):
    dtype, flags = SimpleNamespace(kind="u", str="|u1"), SimpleNamespace(forc=True)
    ndim, shape, nbytes = 1, (4,), 4
    def tobytes(self): return bytes(self)
""",
}
CAPTURES = """
from types import SimpleNamespace as Node
import numpy
from numba.cuda import dispatcher, lowering
KEPT, FILLED, REBOUND, PAIR = (*(numpy.ndarray(4) for _ in range(3)), (1, 2))
dispatcher.CUDADispatcher(lambda: (KEPT, FILLED, REBOUND, PAIR), {})
FILLED[0], REBOUND = 1, numpy.ndarray(4)
def lower(name):
    read = Node(value=Node(name=name, value=globals()[name]), loc=Node(filename=__file__, line=6))
    print(lowering.Lower().lower_assign(None, read))
for name in ("KEPT", "FILLED", "REBOUND", "PAIR"): lower(name)
del lowering.Lower.library.referenced_objects
lower("KEPT")
"""
JAX = {
    "jax/__init__.py": "config = {}\nconfig = type('C', (), {'update': config.__setitem__})",
    "jax/_src/compiler.py": "def get_compile_options(**named): return named",
    "jax_plugins/xla_cuda13/__init__.py": "",
}
COMPILES = """
import types, jax_plugins.xla_cuda13
from jax._src.compiler import get_compile_options
for platform in ("gpu", "cpu"):
    backend = types.SimpleNamespace(platform=platform)
    print(*get_compile_options(env_options_overrides={"own": 1}, backend=backend)
          ["env_options_overrides"])
"""
OPTIONS = """
import dataclasses
@dataclasses.dataclass
class LinkerOptions:
    debug: bool = None
    lineinfo: bool = None
    def __post_init__(self): self.flags = ["-lineinfo"] * bool(self.lineinfo)
@dataclasses.dataclass
class ProgramOptions:
    debug: bool = None
    lineinfo: bool = None
class Program:
    def __init__(self, code, code_type, options): self.lines = options.lineinfo
"""


class Startup(ProgramTest):
    def printed(self, script, files, startup=STARTUP):
        for name, text in {**{f"lib/{n}": t for n, t in files.items()}, "app.py": script}.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        path = {"PYTHONPATH": f"{startup}:{self.folder / 'lib'}"}
        words = [sys.executable, "-B", self.folder / "app.py"]
        done = subprocess.run(words, env={**os.environ, **path}, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def test_it_leaves_the_path_and_imports_no_library(self):
        script = f"import sys; print({str(STARTUP)!r} in sys.path, 'numba' in sys.modules)"
        self.assertEqual(self.printed(script, NUMBA), ["False False"])

    def test_the_program_finds_its_own_modules_and_no_sitecustomize_but_its_own(self):
        script = "import sys, mmap; print('sitecustomize' in sys.modules, mmap.OWN)"
        (self.folder / "mmap.py").write_text("OWN = 1")
        (alone,) = self.printed(script, {}, startup=self.folder / "none")
        self.assertEqual(self.printed(script, {}), [alone])
        self.assertEqual(self.printed(script, {"sitecustomize.py": "print(0)"}), ["0", "True 1"])

    def test_numba_misses_a_functions_source_only_if_the_program_wants_lines(self):
        script = """
from numba.cuda import dispatcher, lowering
quoted = eval(compile("lambda: 2", 'a"b.py', "eval"))
for function, lines in ((lambda: 0, False), (lambda: 1, True), (quoted, False)):
    kernel = dispatcher.CUDADispatcher(function, {"lineinfo": lines})
    print(kernel.options["lineinfo"], lowering.get_func_def_lineno(function))
"""
        self.assertEqual(self.printed(script, NUMBA), ["True 4", "True None", "False 1"])

    def test_what_is_wrapped_keeps_its_name_and_can_be_pickled(self):
        files = {
            "cuda/core/_program.py": OPTIONS,
            "cuda/core/__init__.py": "from ._program import *",
            "cuda/core/experimental.py": "from . import *",
            "cuda/bindings/nvrtc.py": "def nvrtcCompileProgram(): pass",
            "cuda/bindings/nvjitlink.py": "def create(): pass",
        }
        script = """
import pickle
from cuda.core import Program, experimental
from cuda.bindings import nvrtc, nvjitlink
for each in (Program, experimental.Program, nvrtc.nvrtcCompileProgram, nvjitlink.create):
    assert pickle.loads(pickle.dumps(each)) is each
print(Program, experimental.Program is Program)
"""
        self.assertEqual(self.printed(script, files), ["<class 'cuda.core._program.Program'> True"])

    def test_numba_gets_lines_unless_it_debugs_and_leaves_its_cache_alone(self):
        script = """
from numba.cuda.dispatcher import CUDADispatcher
for debug in (False, True):
    kernel = CUDADispatcher(lambda: 0, targetoptions={"debug": debug, "lineinfo": False})
    kernel.enable_caching()
    print(kernel.options["lineinfo"], kernel.caches)
"""
        self.assertEqual(self.printed(script, NUMBA), ["True False", "False False"])

    def test_a_captured_arrays_symbol_says_whether_it_changed_since_the_decorator(self):
        states = ["KEPT same", "FILLED changed", "REBOUND changed", "PAIR odd", "KEPT old"]
        place = f"$6${zlib.crc32(CAPTURES.encode())}$"
        symbols = [f"_cudapy_cmem${each.replace(' ', place)}$" for each in states]
        self.assertEqual(self.printed(CAPTURES, NUMBA), symbols)

    def test_a_release_that_is_built_otherwise_runs_as_it_is(self):
        script = "from numba.cuda import dispatcher; print(dispatcher.OTHER)"
        self.assertEqual(self.printed(script, {"numba/cuda/dispatcher.py": "OTHER = 1"}), ["1"])

    def test_xla_gets_the_option_only_for_a_gpu_whose_plugin_knows_it(self):
        option, plugin = "xla_gpu_generate_line_info", "jax_plugins/xla_cuda13/xla_cuda_plugin.so"
        self.assertEqual(self.printed(COMPILES, {**JAX, plugin: "others"}), ["own", "own"])
        self.assertEqual(self.printed(COMPILES, {**JAX, plugin: option}), [f"{option} own", "own"])

    def test_nvrtc_and_nvjitlink_get_lineinfo_once(self):
        files = {
            "cuda/core.py": OPTIONS,
            "cuda/bindings/nvrtc.py": "def nvrtcCompileProgram(_, n, options): print(n, *options)",
            "cuda/bindings/nvjitlink.py": "def create(n, options): print(n, *options)",
        }
        script = """
from cuda import core
from cuda.bindings import nvrtc, nvjitlink
print(core.LinkerOptions().flags, core.LinkerOptions(debug=True).flags)
options = core.ProgramOptions()
print(*(core.Program("", kind, options).lines for kind in ("c++", "nvvm")))
nvrtc.nvrtcCompileProgram(0, 0, [])
nvrtc.nvrtcCompileProgram(0, 1, [b"-G"])
nvjitlink.create(1, ["-lto"])
nvjitlink.create(1, ["-lineinfo"])
"""
        core = ["['-lineinfo'] []", "True None"]
        lines = [*core, "1 b'-lineinfo'", "1 b'-G'", "2 -lto -lineinfo", "1 -lineinfo"]
        self.assertEqual(self.printed(script, files), lines)


if __name__ == "__main__":
    unittest.main()
