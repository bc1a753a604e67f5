"""Kernels in the strings of a Python file, which NVRTC compiles with no source lines."""

import ast
import unittest

from project import Project, change, compile_to_ptx

KERNEL = b"""
__constant__ float curve[256];  // not __constant__ memory's best use
extern "C" __global__ void tone(const unsigned char* in, float* out) {
    out[threadIdx.x] = curve[in[threadIdx.x]];
}
"""
SCRIPT = (
    b"\xef\xbb\xbf# Gr\xc3\xb6\xc3\x9fe: __constant__ float curve[256];\n"
    b"import cupy\n"
    b"total = 1 + \\\n    2\n"
    b"CODE = r'''" + KERNEL + b"'''\n"
    b'curve = cupy.RawModule(code=CODE).get_global("curve")  # it\'s filled here\n'
)
TO_GLOBAL = change("tone", "curve", "global")


class Scripts(unittest.TestCase):
    def project_with(self, files, kernel=KERNEL):
        project = Project(self.addCleanup, "built.cu", [], {"built.cu": kernel, **files})
        (project.root / "built.cu").unlink()
        return project

    def test_a_declaration_in_a_string_is_patched(self):
        for newline in (b"\n", b"\r\n"):
            script = SCRIPT.replace(b"\n", newline)
            project = self.project_with({"app/tone.py": script})
            ((diff, (placed,)),) = project.drafts([[TO_GLOBAL]])
            self.assertEqual(placed["kind"], "patched")
            patched = (project.patched(diff) / "app/tone.py").read_bytes()
            self.assertEqual(patched, script.replace(b"\n__constant__", b"\n__device__"))
        source = project.folder / "patched.cu"
        source.write_text(ast.parse(patched).body[2].value.value)
        self.assertNotIn(b"ld.const", compile_to_ptx(source))

    def test_a_string_that_may_not_be_the_kernels_is_left(self):
        scripts = {
            "two strings": {"a.py": SCRIPT + b"OTHER = '''__constant__ float curve[256];'''"},
            "two files": {"a.py": SCRIPT, "b.cu": KERNEL},
            "another kernel": {"a.py": SCRIPT.replace(b"void tone", b"void other")},
            "another size": {"a.py": SCRIPT.replace(b"[256]", b"[16]")},
            "formatted": {"a.py": SCRIPT.replace(b"r'''", b"f'''").replace(b"{\n", b"{{\n")},
            "an old version": {"old.py": SCRIPT, "a.py": b"n = f'{space} float curve[{n}];'"},
            "a statement": {"a.py": SCRIPT.replace(b"CODE = ", b"")},
            "rewritten": {"a.py": SCRIPT + b"CODE = CODE.replace('__constant__ float', new)"},
            "not Python": {"a.py": SCRIPT + b"'''"},
        }
        for name, files in scripts.items():
            with self.subTest(name):
                ((diff, (placed,)),) = self.project_with(files).drafts([[TO_GLOBAL]])
                self.assertEqual((diff, placed["kind"]), (b"", "described"))

    def test_what_python_fills_by_name_gets_no_second_home(self):
        project = self.project_with({"a.py": SCRIPT})
        (placed,) = project.placements([{**TO_GLOBAL, "keeps_both": True}])
        self.assertEqual(placed["kind"], "withheld")
        in_global = [text.replace(b"\n__constant__", b"\n__device__") for text in (SCRIPT, KERNEL)]
        project = self.project_with({"a.py": in_global[0]}, in_global[1])
        (placed,) = project.placements([change("tone", "curve", "constant")])
        self.assertEqual(placed["kind"], "withheld")


if __name__ == "__main__":
    unittest.main()
