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

    def test_edits_that_need_no_host_code_are_made_in_the_string(self):
        project = self.project_with({"a.py": SCRIPT})
        self.assertEqual({each["name"] for each in project.ask({})["tables"]}, {"curve", "in"})
        loads = {
            ("curve", "ldg"): b"ld.global.nc.f32",
            ("curve", "shared"): b"ld.shared.f32",
            ("curve", "shared_replicated"): b"ld.shared.f32",
            ("argument 1", "shared"): b"ld.shared.u8",
        }
        for (table, path), load in loads.items():
            with self.subTest(table=table, path=path):
                ((diff, _),) = project.drafts([[change("tone", table, path)]])
                patched = (project.patched(diff) / "a.py").read_bytes()
                source = project.folder / "patched.cu"
                source.write_text(ast.parse(patched).body[2].value.value)
                self.assertIn(load, compile_to_ptx(source))
        (placed,) = project.placements([change("tone", "argument 1", "constant")])
        self.assertEqual((placed["kind"], placed["cause"]), ("withheld", "Python launches it"))

    def test_a_bulk_copy_survives_a_string_that_is_not_raw(self):
        script = SCRIPT.replace(b"= r'''", b'= """').replace(b"'''", b'"""')
        project = self.project_with({"a.py": script})
        ((diff, _),) = project.drafts(
            [[change("tone", "argument 1", "shared", bytes=8192, bulk=True)]]
        )
        source = project.folder / "patched.cu"
        source.write_text(
            ast.parse((project.patched(diff) / "a.py").read_bytes()).body[2].value.value
        )
        self.assertIn(b"cp.async.bulk", compile_to_ptx(source, architecture=90))

    def test_the_strings_own_macros_are_heeded(self):
        project = self.project_with(
            {"a.py": SCRIPT.replace(b"\nextern", b"\n#define shared 1\nextern")}
        )
        (placed,) = project.placements([change("tone", "argument 1", "shared")])
        self.assertIn("the macro shared", placed["cause"])

    def test_strings_that_hold_only_kernels_may_be_many(self):
        kernel = b"__global__ void tone(const char* in, char* out) { *out = in[threadIdx.x]; }"
        script = b"A = '''" + kernel + b"'''\nB = '''__global__ void other() {}'''\n"
        (table,) = self.project_with({"a.py": script}, kernel).ask({})["tables"]
        self.assertEqual(table["name"], "in")
        parts = script.replace(b"}'''\nB = '''", b"''' + more + '''}")
        (table,) = self.project_with({"a.py": parts}, kernel).ask({})["tables"]
        self.assertNotEqual(table["name"], "in")

    def test_a_kernel_that_python_may_put_together_gets_no_code(self):
        scripts = {
            "joined": {"a.py": SCRIPT + b"CODE = '#define in other' + CODE"},
            "formatted": {"a.py": SCRIPT.replace(b"out[threadIdx.x]", b"out[%d]")},
            "another string": {"a.py": SCRIPT, "b.py": b"CODE = f'void tone({arguments})'"},
            "another's macro": {
                "a.py": SCRIPT + b"B = '''\n#define N 4\n__global__ void b() {}'''"
            },
            "a field with a suffix": {
                "a.py": SCRIPT.replace(b"]];", b"]] * 1%df;") + b"for c in [CODE]: build(c % 2)"
            },
            "formatted, with no field": {"a.py": SCRIPT, "b.py": b"import a\nf(a.CODE % values)"},
            "rewritten elsewhere": {"a.py": SCRIPT, "b.py": b"import a\na.CODE.replace(x, y)"},
            "a comment at its end": {"a.py": SCRIPT.replace(b"}\n'''", b"} // tone'''")},
            "a file too": {"a.py": SCRIPT, "b.cu": KERNEL},
        }
        for name, files in scripts.items():
            with self.subTest(name):
                ((diff, _),) = self.project_with(files).drafts(
                    [[change("tone", "argument 1", "shared")]]
                )
                self.assertEqual(diff, b"")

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
