"""Every kind of table takes every path that it can, and the compiled kernel shows it."""

import re
import unittest

from project import Project, change, compile_to_ptx, kernels_in

POINTERS = ["of_void", "of_pointer", "of_restricted", "of_job"]
NUMBERS = ["of_rows", "of_narrowed", "of_unsized", "of_second", "of_template", "of_local"]
SMALL = ["of_unsized", "of_static", "of_local"]
HOLDING = ["shuffle", "registers"]
AT_AN_INDEX = r"ld\.(const|local|global\.nc)\.\w+\s+%\w+, \[%"


class Kinds(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.project = Project(cls.addClassCleanup, "kinds.cu")
        cls.tables = {table["kernel"]: table for table in cls.project.ask({})["tables"]}
        del cls.tables["of_neighbours"]

    def changes(self, path, kernels, **more):
        return [change(name, self.tables[name]["table"], path, **more) for name in kernels]

    def in_spaces(self, *spaces):
        return [name for name, table in self.tables.items() if table["space"] in spaces]

    def move(self, path, kernels, reads, never, **more):
        """After any barrier, each kernel has the one load and not the other."""
        source, built = self.project.build(self.changes(path, kernels, **more))
        for name, code in built.items():
            with self.subTest(name):
                if name not in kernels:
                    self.assertEqual(code, self.project.kernels[name])
                    continue
                self.assertRegex(code.split("bar.sync")[-1], reads)
                self.assertNotRegex(code.split("bar.sync")[-1], never)
                self.assertNotIn("st.local", code)
        return source, built

    def test_the_source_says_what_a_table_is(self):
        def said(kernel):
            keys = ("name", "entry_bytes", "read_only", "entries")
            return tuple(self.tables[kernel][key] for key in keys)

        self.assertEqual(said("of_struct"), ("bodies", 16, False, 0))
        self.assertEqual(said("of_namespace"), ("pixels", 3, False, 0))
        self.assertEqual(said("of_static"), ("primes", 4, True, 0))
        self.assertEqual(said("of_local"), ("steps", 4, False, 0))
        self.assertEqual(said("of_void"), ("bytes", 0, False, 0))
        self.assertEqual(said("of_pointer"), ("levels", 4, False, 0))
        self.assertEqual(said("of_restricted"), ("weights", 4, True, 64))
        self.assertEqual(said("of_job"), ("job.costs", 4, False, 0))

    def test_global(self):
        kernels = self.in_spaces("constant", "local", "argument")
        source, _ = self.move("global", kernels, r"ld\.global", r"ld\.(const|local)")
        self.assertIn("\n__device__ Body bodies[COLORS];\n", source)
        self.assertIn("\n__device__ uint32_t rounds[256];\n", source)
        self.assertIn("first[64];\n__device__ short second[64];\n__constant__ short third", source)
        self.assertIn("  static const int steps[8]", source)

    def test_ldg(self):
        kernels = [*NUMBERS, "of_float4", "of_device", "of_pointer", "of_job"]
        source, _ = self.move("ldg", kernels, r"ld\.global\.nc", r"ld\.(const|local)")
        self.assertIn("__ldg(&heights[i + 1][threadIdx.x])", source)

    def test_constant(self):
        kernels = self.in_spaces("global", "local", "argument", "pointer")
        source, _ = self.move("constant", kernels, r"ld\.const", r"ld\.(global|local)")
        copy = "cudaMemcpyToSymbolAsync(levels_constant, {}, sizeof(levels_constant), 0, {});"
        self.assertIn(
            f"""  if (job.count > 0) {{
    {copy.format("table + 64", "cudaMemcpyDefault, stream")}
    of_pointer<<<1, 64, 0, stream>>>(table + 64, out);
  }}
  else {{
    {copy.format("table", "cudaMemcpyDefault, 0")}
    of_pointer<<<1, 64>>>(table, out);
  }}""",
            source,
        )
        self.assertRegex(source, r"\+\+i\) \{ cudaMemcpyToSymbolAsync\(weights_constant.* \}\n")
        self.assertIn("float weights_constant[COLORS];", source)

    def test_constant_indexed(self):
        reads = r"(?s)%ntid\.x.*ld\.(const|param)"
        self.move("constant_indexed", list(self.tables), reads, r"ld\.(global|local)")

    def test_shared(self):
        never = r"ld\.(global|const|local)"
        source, built = self.move("shared", list(self.tables), r"ld\.shared", never)
        self.assertIn(
            """float* out) {
  __shared__ __align__(16) float levels_shared[64];
  if (levels)
    for (unsigned i = threadIdx.x; i < 64; i += blockDim.x) levels_shared[i] = levels[i];
  __syncthreads();
  levels = levels_shared;
  *out = levels[threadIdx.x];
}
""",
            source,
        )
        self.assertIn("__syncthreads();\n  if (threadIdx.x >= n) return;", source)
        self.assertNotIn("decltype", source)
        self.assertRegex(built["of_bool"], r"st\.shared\.[ub]32")
        sizes = {"of_struct": 1024, "of_member": 516, "of_namespace": 99, "of_void": 256}
        for name, size in sizes.items():
            self.assertRegex(built[name], rf"\.shared \.align 16 \.b8 \w+\[{size}\]")

    def test_shared_replicated(self):
        kernels = [*NUMBERS, "of_bool", "of_enum", "of_static", *POINTERS[1:]]
        never = r"ld\.(global|const|local)"
        source, built = self.move(
            "shared_replicated", kernels, r"ld\.shared", never, flat_blocks=False
        )
        self.assertIn("heights_replicated[((i + 1) * kRows + threadIdx.x) * 32]", source)
        self.assertIn("%tid.z", built["of_rows"])
        self.assertRegex(built["of_bool"], r"\.shared \.align 16 \.b8 \w+\[8192\]")

    def test_texture(self):
        kernels = ["of_narrowed", "of_device", *POINTERS[1:]]
        self.move("texture", kernels, r"tex\.1d", r"ld\.global")

    def test_shuffle(self):
        self.move("shuffle", SMALL, r"(?s)activemask.*shfl\.sync", r"ld\.(const|local)")

    def test_registers(self):
        self.move("registers", SMALL, r"prmt|selp", AT_AN_INDEX)

    def test_a_path_that_cannot_read_the_type_is_withheld(self):
        changes = self.changes("ldg", ["of_struct", "of_bool", "of_float3"])
        changes += self.changes("shared_replicated", ["of_struct", "of_merged"])
        self.assertEqual({p["kind"] for p in self.project.placements(changes)}, {"withheld"})

    def test_a_missing_parser_is_named(self):
        absent = {"READPATH_PYTHON": "/absent/python"}
        self.assertIn("tree-sitter-cuda", self.project.ask({}, **absent)["missing"])

    def test_outside_the_folder_the_words_compile_and_take_the_path(self):
        kernels = [*self.in_spaces("constant", "argument"), *POINTERS]
        paths = dict(zip(kernels, ["shared", "shared", "constant_indexed"] * len(kernels)))
        paths.update(dict.fromkeys(POINTERS, "shared"))
        changes = [self.changes(path, [name])[0] for name, path in paths.items()]
        elsewhere = self.project.folder / "elsewhere"
        elsewhere.mkdir()
        source = (self.project.root / "kinds.cu").read_text()
        for name, placed in zip(paths, self.project.placements(changes, root=elsewhere)):
            self.assertEqual(placed["kind"], "described", name)
            self.assertNotIn(str(self.project.root), placed["words"])
            source = follow(placed["words"], source, name, self.tables[name]["name"])
        (self.project.folder / "by_hand.cu").write_text(source)
        built = kernels_in(compile_to_ptx(self.project.folder / "by_hand.cu"))
        for name, path in paths.items():
            self.assertIn("ld.shared" if path == "shared" else "%ntid.x", built[name], name)


class SmallTables(unittest.TestCase):
    TABLES = (
        ("unpacks", "levels"),
        ("codec::decodes<3>", "codebook"),
        ("nests", "steps"),
        ("of_halves", "halves"),
    )

    @classmethod
    def setUpClass(cls):
        cls.project = Project(cls.addClassCleanup, "small.cu")

    def move(self, path, **more):
        """The source, and the kernels that were changed. No other may be."""
        changes = [change(kernel, table, path, **more) for kernel, table in self.TABLES]
        changes.append(change("of_pointer", "argument 1", path, bytes=16))
        source, built = self.project.build(changes)
        moved = {each["kernel"]: built.pop(each["kernel"]) for each in changes}
        for name, code in built.items():
            self.assertCountEqual(opcodes(code), opcodes(self.project.kernels[name]), name)
        self.assertNotIn(".local", "".join(moved.values()))
        return source, moved

    def test_four_codes_share_three_permutes(self):
        source, moved = self.move("registers")
        self.assertEqual(moved["unpacks"].count("prmt"), 3)
        self.assertIn("(levels_held, codes, 4 * k) : levels[codes >> 4 * k & 15])", source)
        self.assertIn("__constant__ float codebook[8];", source)
        self.assertIn("if (scales) memcpy(scales_registers, scales, 16);", source)
        for name, code in moved.items():
            self.assertTrue(name == "of_pointer" or not re.search(AT_AN_INDEX, code), name)

    def test_every_shuffle_is_behind_a_test_of_the_lanes(self):
        source, moved = self.move("shuffle", keeps_both=True)
        for name, code in moved.items():
            self.assertEqual(code.count("activemask"), code.count("shfl.sync"), name)
            self.assertRegex(code, r"(?s)%tid\.z.*activemask", name)
        self.assertLess(source.index("codebook_shuffle = codebook"), source.index(">= n) return"))

    def test_what_is_not_a_plain_read_of_a_number_is_withheld(self):
        tables = {"by_reference": "codebook", "by_address": "codebook"}
        tables |= {"of_rows": "rows", "of_enum": "shapes"}
        changes = [change(*each, path) for each in tables.items() for path in HOLDING]
        self.assertEqual({p["kind"] for p in self.project.placements(changes)}, {"withheld"})


def opcodes(code):
    return re.findall(r"(?m)^\s*([a-z][\w.]*)\s", code)


def follow(words, source, kernel, table):
    """Does to the kernel what the words say. Where the table is declared does not matter here."""
    steps = dict(re.findall(r"// (\w+).*\n((?:[^/].*\n)*)", words))
    first = re.sub(r"\btable\b", table, steps["First"])
    start = source.index("{", source.index(f"void {kernel}(")) + 1
    end = source.index("}", start)
    body = re.sub(rf"(image::)?\b{table}", steps["Where"].strip(), source[start:end])
    return f"{source[:start]}\n{first}{body}{source[end:]}"


if __name__ == "__main__":
    unittest.main()
