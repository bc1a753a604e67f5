"""Kernels of Numba and Triton, with PTX in the form that they give it."""

import re
import unittest
import zlib

from project import Project, change

ARRAY = "5ArrayIjLi{}E1C7mutable7alignedE"
SCRIPT = """\
import numpy as np
from numba import cuda

STEPS = np.arange(256)  # größer


@cuda.jit(device=True)
def step(x):
    return STEPS[x % len(STEPS)]  # read


@cuda.jit
def scramble(values):
    near = cuda.const.array_like(STEPS)  # read
    values[0] = step(near[values[0]])


@cuda.jit
def other(values):
    values[0] = STEPS[0]


scramble[1, 1](data)
expected = STEPS[data] * 2
"""
TO_GLOBAL = change("scramble", "STEPS", "global")


def module(kernel, parameters, reads, symbols=(), directive=""):
    """`reads` are a line each, and a symbol or the number of a parameter."""
    text = '.version 8.0\n.target sm_90\n.address_size 64\n.file 1 "app.py"\n'
    text += "".join(f".const .align 4 .b8 {each}[1024];\n" for each in symbols)
    listed = ", ".join(f".param .u64 .ptr .global .align 1 p{at}" for at in range(parameters))
    text += f".visible .entry {kernel}({listed}) {directive} {{\n.reg .b32 %i; .reg .b64 %at;\n"
    text += "mov.u32 %i, %tid.x; mul.wide.u32 %at, %i, 4;\n"
    for line, table in reads:
        start, space = f"mov.u64 a, {table}", "const"
        if isinstance(table, int):
            start, space = f"ld.param.u64 a, [p{table}]", "global"
        text += f".loc 1 {line} 0\n{{ .reg .b64 a, b; .reg .b32 v; {start}; add.s64 b, a, %at;"
        text += f" ld.{space}.u32 v, [b]; }}\n"
    return (text + "ret;\n}\n").encode()


def numba_name(*types):
    return "_ZN8__main__8scrambleB2v1B8cw51cXTLE" + "".join(types)


class PythonTest(unittest.TestCase):
    def project_of(self, script, ptx, others=None):
        files = {name: text.encode() for name, text in {"app.py": script, **(others or {})}.items()}
        return Project(self.addCleanup, "app.py", files=files, ptx=ptx)


class CapturedArrays(PythonTest):
    def project(self, script=SCRIPT, state="same", others=None):
        lines = [at for at, line in enumerate(script.split("\n"), 1) if "# read" in line]
        checksum = zlib.crc32(script.encode())
        symbols = [f"_cudapy_cmem$STEPS${line}${checksum}${state}$_$_1" for line in lines]
        ptx = module(numba_name(ARRAY.format(1)), 7, zip(lines, symbols), symbols)
        return self.project_of(script, ptx, others)

    def patched(self, script):
        project = self.project(script)
        ((diff, (placed,)),) = project.drafts([[TO_GLOBAL]])
        self.assertEqual(placed["kind"], "patched", placed)
        return (project.patched(diff) / "app.py").read_bytes().decode()

    def test_only_the_mentions_that_the_kernel_runs_read_the_device_array(self):
        expected = (
            SCRIPT.replace("größer\n", "größer\nSTEPS_device = cuda.to_device(STEPS)\n")
            .replace("return STEPS[", "return STEPS_device[")
            .replace("cuda.const.array_like(STEPS)", "STEPS_device")
        )
        self.assertEqual(self.patched(SCRIPT), expected)
        self.assertEqual(self.patched(SCRIPT.replace("\n", "\r\n")), expected.replace("\n", "\r\n"))

    def test_the_copy_follows_the_filling_in_its_scope_under_a_free_name(self):
        script = """\
import numba.cuda as gpu
def main(STEPS_device):
    STEPS = zeros(256)
    for i in range(256):
        STEPS[i] = i
    @gpu.jit
    def scramble(values):
        values[0] = "é" and STEPS[values[0]]  # read
"""
        copy = "= i\n\n    STEPS_device2 = gpu.to_device(STEPS)\n"
        expected = script.replace("= i\n", copy).replace("STEPS[v", "STEPS_device2[v")
        self.assertEqual(self.patched(script), expected)
        self.assertTrue(self.project(script).ask({})["tables"][0]["read_only"])

    def test_an_array_that_host_code_may_change_later_is_not_taken_for_constant(self):
        shared = SCRIPT.replace("STEPS = np.arange(256)", "ALL = np.arange(512); STEPS = ALL[:256]")
        scripts = {
            SCRIPT + "print(len(STEPS), STEPS.sum(), cuda.to_device(STEPS)); expected += 1": True,
            SCRIPT + "STEPS[3] += 1": False,
            SCRIPT + "STEPS = STEPS * 2": False,
            SCRIPT + "STEPS.sort()": False,
            SCRIPT + "fill(STEPS)": False,
            SCRIPT + "np.add(a, b, out=STEPS)": False,
            SCRIPT + "half = STEPS.reshape(2, -1)[0]; half[1] = 0": False,
            SCRIPT.replace("\n\n\n", "\ndef seed(): STEPS[:] = 0\n", 1): False,
            SCRIPT.replace("STEPS = np.arange(256)", "from tables import STEPS"): False,
            shared: True,
            shared + "ALL[0] = 1": False,
            SCRIPT.replace("STEPS = ", "ALL = STEPS = ") + "ALL[0] = 1": False,
            SCRIPT.replace("STEPS = np.arange(256)", "import t; STEPS = t.ALL"): False,
            SCRIPT + "same = STEPS.astype(int, copy=False); same += 1": False,
            SCRIPT + "fill(STEPS[...])": False,
            SCRIPT + "def copy(to, a): to[:] = a\ncopy(STEPS, data)": False,
            SCRIPT + "globals()['STEPS'][0] = 1": False,
        }
        for script, stays in scripts.items():
            with self.subTest(script):
                self.assertEqual(self.project(script).ask({})["tables"][0]["read_only"], stays)
        for line in ("from app import STEPS as S", "if a: from . import (\napp)\nS = app.STEPS"):
            user = {"main.py": line + "\nS[0] = 1"}
            self.assertFalse(self.project(others=user).ask({})["tables"][0]["read_only"])

    def test_a_row_shares_its_arrays_memory(self):
        for use, stays in {"f(STEPS[0])": False, "f(STEPS[0, 1], STEPS[0][1])": True}.items():
            project = self.project(SCRIPT.replace("STEPS[data]", use), state="same2")
            self.assertEqual(project.ask({})["tables"][0]["read_only"], stays)

    def test_what_could_go_wrong_is_withheld(self):
        def jit(function, decorator):
            return re.sub(rf"@.*(?=\ndef {function})", decorator, SCRIPT)

        def under(head, rest=""):
            kernel = " @cuda.jit\n def scramble(v): v[0] = STEPS[v[0]]  # read"
            return self.project(f"from numba import cuda\nSTEPS = f()\n{head}:\n{kernel}\n{rest}")

        helper = {"main.py": "import app, helper", "helper.py": "import multiprocessing"}
        changed = self.project()
        (changed.root / "app.py").write_text(SCRIPT + "\n")
        cases = [
            ("changed after the run", changed),
            ("after the kernel was defined", self.project(state="changed")),
            ("this release", self.project(state="old")),
            ("cache=True", self.project(jit("scramble", "@cuda.jit(cache=True)"))),
            ("cache=True", self.project(jit("other", "@cuda.jit(**options)"))),
            ("no plain @cuda.jit", self.project(jit("step", "@numba.jit"))),
            ("select_device", self.project(others={"b.py": "import app\ncuda.select_device(1)"})),
            ("multiprocessing", self.project(SCRIPT + "from multiprocessing import Pool")),
            ("helper.py uses multiprocessing", self.project(others=helper)),
            ("cuda.close", self.project(SCRIPT + "import numba.cuda as gpu; gpu.close()")),
            ("cuda.reset", self.project(SCRIPT + "d = cuda.get_current_device(); d.reset()")),
            ("VISIBLE", self.project(SCRIPT + "environ.update(CUDA_VISIBLE_DEVICES='1')")),
            ("under a condition", under("if on_gpu")),
            ("after the place", under("def make()", "STEPS[:] = 1; make()")),
            ("not assigned above", self.project(SCRIPT.replace("STEPS = ", "if a: STEPS = "))),
            ("more than read", self.project(SCRIPT.replace("near[", "(near[0], B)[1]["), "same2")),
            ("more than read", self.project(SCRIPT.replace("near[", "(near, FAR)[1]["))),
        ]
        for cause, project in cases:
            with self.subTest(cause):
                ((diff, (placed,)),) = project.drafts([[TO_GLOBAL]])
                self.assertEqual((diff, placed["kind"]), (b"", "withheld"))
                self.assertIn(cause, placed["cause"])
        for head in ("def make()", "class Kernels", "if __name__ == '__main__'"):
            self.assertEqual(under(head).placements([TO_GLOBAL])[0]["kind"], "patched")
        others = [{**TO_GLOBAL, "keeps_both": True}, {**TO_GLOBAL, "path": "shared"}]
        self.assertEqual([p["kind"] for p in self.project().placements(others)], ["withheld"] * 2)


class Arguments(PythonTest):
    def names(self, script, ptx):
        return [table["name"] for table in self.project_of(script, ptx).ask({})["tables"]]

    def test_numba_passes_each_array_as_many_parameters(self):
        script = "def scramble(image, n, z, pair): pass"
        kernel = numba_name(ARRAY.format(2), "i9complex64", f"8UniTupleI{ARRAY.format(1)}Li2EE")
        reads = [(1, 4), (1, 23)]
        self.assertEqual(self.names(script, module(kernel, 26, reads)), ["image", "pair[1]"])
        self.assertEqual(self.names(script, module(kernel, 27, reads)), ["", ""])

    def test_triton_leaves_out_an_argument_that_is_one(self):
        script = """\
def tone(B: tl.constexpr, stride, pixels, curve):
    at = tl.load(pixels + stride)
    places = curve + at
    tl.load(places)
    tl.load(curve + tl.load(pixels))
"""

        def names(parameters, *reads):
            return self.names(script, module("tone", parameters, reads, directive=".reqntid 128"))

        self.assertEqual(names(5, (5, 1), (5, 2)), ["pixels", "curve"])
        self.assertEqual(names(4, (4, 1)), ["curve"])
        self.assertEqual(names(4, (5, 1)), [""])


if __name__ == "__main__":
    unittest.main()
