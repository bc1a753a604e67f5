"""A patch for one kernel leaves every other kernel right, or is not made."""

import re
import unittest

from project import Project, SourceTest, change

FIRST = "argument 1"
MEMORY = re.compile(r"\b(?:ld|st|bar)\.\S+|\.shared.*|\.local.*")


class SharedCode(SourceTest):
    main = "shared_code.cu"

    def build(self, changes, *options):
        source, built = self.project.build(changes, *options)
        changed = {each["kernel"] for each in changes}
        self.assertEqual(built.keys(), self.project.kernels.keys())
        for name in built.keys() - changed:
            before, after = self.project.kernels[name], built[name]
            self.assertEqual(MEMORY.findall(after), MEMORY.findall(before), name)
            if "<" in name:  # others may work out an address in other steps, after inlining
                self.assertEqual(after, before, name)
        return source, built

    def test_a_copy_reaches_only_the_kernel_that_fills_it(self):
        changes = [
            change("encrypt", "sbox", "shared"),
            change("encrypt", "inverse", "shared"),
            change("unpack", "nibbles", "shared_replicated"),
            change("by_macro", "spans", "shared"),
            change("in_lambda", "spans", "shared"),
            change("either", "lows", "shared"),
            change("by_member", "highs", "shared"),
            change("through_ldg", FIRST, "shared"),
            change("blend<float, 64>", FIRST, "shared"),
            change("decode<(Format)4, false>", "codes", "shared"),
            change("in_header<3>", FIRST, "shared"),
        ]
        source, built = self.build(changes, "-std=c++11")
        for name in {each["kernel"] for each in changes}:
            self.assertEqual(built[name].count("bar.sync"), 1, name)
            self.assertNotIn("ld.global", built[name].split("bar.sync")[1], name)
        self.assertIn("mix(x, turn, sbox_shared, inverse_shared)", source)
        self.assertIn("= std::is_same<T, float>::value && Count == 64;", source)
        self.assertIn("= format == Format::coded && !twice;", source)

    def test_changes_compose(self):
        changes = [
            change("encrypt", "sbox", "shared"),
            change("decrypt", "inverse", "shared"),
            change("blend<float, 64>", FIRST, "shared"),
            change("blend<double, 64>", FIRST, "shared", bytes=512),
            change("scattered", "weights", "global", keeps_both=True),
        ]
        source, built = self.build(changes)
        self.assertIn("mix(threadIdx.x, 1, ::sbox, inverse_shared)", source)
        self.assertEqual(source.count("__shared__ __align__(16) T "), 1)
        self.assertRegex(built["blend<double, 64>"], r"\.shared .*\[512\]")
        self.assertIn("weights_global", built["scattered"])
        self.assertIn("\n__device__ float weights_global[64] = {1, 2, 3};\n", source)
        self.assertIn("\n  CHECK(cudaMemcpyToSymbol(weights_global, host, sizeof(", source)
        self.assertIn(" cudaMemcpyToSymbolAsync(weights_global, host + 64, 4, 8); }\n", source)

    def test_a_count_that_varies_is_tested_at_each_launch(self):
        def varying(table, entries, path="shared"):
            return change("smooth", table, path, entries=entries, count_varies=True)

        source, built = self.build(
            [varying(FIRST, "2 * radius + 1"), varying("argument 2", "count")]
        )
        self.assertIn(
            """
  const auto taps_entries = 2 * radius + 1;
  __shared__ __align__(16) float taps_shared[64];
  if (taps_entries > 0 && taps_entries <= 64) {
    if (taps)
      for (unsigned i = threadIdx.x; i < taps_entries; i += blockDim.x) taps_shared[i] = taps[i];
    __syncthreads();
    taps = taps_shared;
  }
""",
            source,
        )
        self.assertIn("* gains = count > 0 && count <= 64 ? gains_shared : gains_global;", source)
        self.assertRegex(built["smooth"], r"\sld\.[fb]32")
        refused = [varying(FIRST, each) for each in ("threadIdx.x", "sum", "radius++", "out")]
        refused.append(varying(FIRST, "radius", "constant"))
        self.assertEqual({each["kind"] for each in self.project.placements(refused)}, {"withheld"})

    def test_a_count_that_varies_is_found_and_evaluated(self):
        tables = self.project.ask({})["tables"]
        bounds = {(each["kernel"], each["bound"]) for each in tables if each["bound"]}
        self.assertEqual(bounds, {("smooth", "2 * radius + 1"), ("smooth", "count")})

        def question(expression, radius=None):
            asked = {"kernel": "smooth", "table": FIRST, "expression": expression}
            if radius is not None:
                asked["arguments"] = [[0] * 8, [0] * 8, radius, [0, 1, *[0] * 6], [0] * 8]
            return asked

        five, negative = [5, 0, 0, 0], [255] * 4
        asked = [question("2 * radius + count", five), question("radius", negative)]
        asked += [question("radius"), question("taps", five)]
        self.assertEqual(
            self.project.ask({"expressions": asked})["values"], [266, None, None, None]
        )

    def test_two_kernels_share_a_new_declaration_but_cannot_disagree(self):
        first = change("scattered", "weights", "global")
        alone, both, against = self.project.drafts(
            [
                [first],
                [first, change("in_step", "weights", "global")],
                [first, change("in_step", "weights", "constant_indexed")],
            ]
        )
        self.assertEqual(both[0], alone[0])
        self.assertEqual(against[0], alone[0])
        self.assertEqual([each["kind"] for each in against[1]], ["patched", "withheld"])


class Refusals(unittest.TestCase):
    def expect(self, kind, cases):
        drafts = self.project.drafts([[each] for each, _ in cases])
        for (each, cause), (diff, (placed,)) in zip(cases, drafts):
            with self.subTest(each):
                self.assertEqual((placed["kind"], diff), (kind, b""))
                self.assertIn(cause, placed["cause"])
                self.assertEqual(bool(placed["words"]), kind == "described")
        return [placed["words"] for _, (placed,) in drafts]


class Traps(Refusals):
    @classmethod
    def setUpClass(cls):
        cls.project = Project(cls.addClassCleanup, "traps.cu")

    def test_what_could_be_wrong_is_withheld(self):
        self.expect(
            "withheld",
            [
                (change("first_sharer", "by_macro_twice", "shared"), "other kernels"),
                (change("reads_two_instances", "limits<int>", "global"), "instantiations"),
                (change("reads_loaded", "loaded", "constant"), "__ldg"),
                (change("loads_in_helper", "loaded", "shared"), "__ldg"),
                (change("loads_in_helper", FIRST, "shared"), "__ldg"),
                (change("loads_in_macro", FIRST, "shared"), "__ldg"),
                (change("loads_elsewhere", FIRST, "shared"), "other builds"),
                (change("assumes_global", FIRST, "shared"), "__isGlobal"),
                (change("prefetches", FIRST, "shared"), "no edit"),
                (change("reads_exposed", "exposed", "constant"), "may write"),
                (change("reads_exposed", "exposed", "constant", keeps_both=True), "address"),
                (change("may_be_null", FIRST, "shared"), "null"),
                (change("calls_far", "far_table", "shared"), "not inlined"),
                (change("in_macro", FIRST, "constant"), "macro RUN "),
                (change("pasted_16", FIRST, "constant"), "macro RUN_SIZED"),
                (change("by_address", FIRST, "constant"), "may be started"),
                (change("with_effect", FIRST, "constant"), "twice"),
                (change("in_other_unit", FIRST, "constant"), "other_unit.cu:4"),
                (change("of_any<float>", FIRST, "constant"), "instantiations"),
                (change("reads_filled", "filled", "global", keeps_both=True), "macro fills"),
                (change("reads_drawn", "drawn", "global", keeps_both=True), "repeated"),
            ],
        )

    def test_what_a_person_can_do_is_described(self):
        words = self.expect(
            "described",
            [
                (change("first_sharer", "by_macro_twice", "global"), "macro"),
                (change("reads_macro_table", "by_macro", "shared"), "macro"),
                (change("reads_namesakes", "left::ranks", "shared"), "several things"),
            ],
        )
        self.assertEqual(words[0].splitlines()[1:], ["__device__"])
        self.assertIn("sizeof(::left::ranks)", words[2])

    def test_prototypes_and_branches(self):
        source, built = self.project.build(
            [
                change("calls_late", "late_table", "shared"),
                change("defined_late", FIRST, "constant"),
                change("in_branches", FIRST, "constant", entries="kWide * 2"),
            ]
        )
        self.assertIn("ld.shared", built["calls_late"])
        self.assertIn("ld.const", built["defined_late"])
        self.assertEqual(built["calls_late_too"], self.project.kernels["calls_late_too"])
        self.assertIn("w_constant2[kWide * 2];", source)
        self.assertEqual(source.count("    { cudaMemcpyToSymbolAsync(w_constant2, w, "), 2)

    def test_constants_are_evaluated_only_where_they_are_certain(self):
        values = {"kWide": 32, "2 * HALF": 24, "kSecond << 010": 1024, "sizeof(uint16_t)": 2}
        values |= dict.fromkeys(["TAPS", "w", "1 / 0", "1 - 2", "1.5", "exit(1)", ""])
        asked = [{"kernel": "skips", "table": FIRST, "expression": each} for each in values]
        self.assertEqual(self.project.ask({"expressions": asked})["values"], list(values.values()))
        tables = self.project.ask({})["tables"]
        self.assertEqual({t["entries"] for t in tables if t["name"] == "w"}, {0})


class Meanings(Refusals):
    @classmethod
    def setUpClass(cls):
        cls.project = Project(cls.addClassCleanup, "meanings.cu")

    def test_what_is_understood_is_patched(self):
        staged = dict.fromkeys(["measures", "deduces", "omits", "applies<Substitute>"], "box")
        staged |= {"asks_member": "outer::inner::ranks", "reads_points": "points"}
        staged["reads_cast"] = "pairs"
        source, built = self.project.build(
            [
                *(change(kernel, table, "shared") for kernel, table in staged.items()),
                change("from_getter", FIRST, "constant"),
                change("reads_header", "kept", "constant"),
                change("reads_gains", "gains", "global", keeps_both=True),
            ]
        )
        for name in staged:
            self.assertNotRegex(built[name].split("bar.sync")[1], r"ld\.(global|const)", name)
        self.assertIn("masked(threadIdx.x, 1023, box_shared) + masked(threadIdx.y, 7, box_", source)
        self.assertIn("  UPLOAD(gains_global, host.data());\n", source)
        self.assertIn("(gains_global, out, 4);\n  if (cudaMemcpyToSymbol(gains, out, 4)", source)
        self.assertIn("(gains_global, out, 8);\n  return cudaMemcpyToSymbol(gains, out, 8)", source)

    def test_the_rest_is_not(self):
        self.expect(
            "described",
            [
                (change("wraps_in_helper", "box", "shared"), "as an array"),
                (change("deduces_in_helper", "box", "shared"), "as an array"),
            ],
        )
        self.expect(
            "withheld",
            [
                (change("keeps_cursor", "sorted", "shared"), "address of the old"),
                (change("points_by_macro", "sorted", "shared"), "address of the old"),
                (change("reads_curve", "curve", "global", keeps_both=True), "may be filled"),
                (change("subtracts", "sorted", "shared"), "subtracted"),
                (change("reads_header", "lent", "constant"), "other units"),
                (change("reads_looked_up", "looked_up", "constant"), "may take the address"),
                (change("stops_short", FIRST, "shared"), "shorter"),
                (change("from_ring", FIRST, "constant"), "twice"),
                (change("in_next_stream", FIRST, "constant"), "twice"),
                (change("from_subscript", FIRST, "constant"), "twice"),
            ],
        )
        self.assertEqual({t["entries"] for t in self.project.ask({})["tables"]}, {0})

    def test_another_file_can_make_an_edit_wrong(self):
        other = self.project.root / "another.h"
        self.addCleanup(other.unlink)
        staged = [change(kernel, "box", "shared") for kernel in ("measures", "wraps_in_helper")]
        other.write_text("#ifndef shared\n#define shared\n#endif\n")
        self.expect("withheld", [(each, "macro shared of another.h") for each in staged])
        other.write_text("#define __syncthreads()\nvoid f(void** to) { cudaMallocHost(to, 8); }\n")
        self.assertEqual(self.project.placements(staged)[0]["kind"], "patched")
        self.expect("withheld", [(change("takes_curve", FIRST, "constant"), "before it is copied")])

    def test_unseen_code_may_need_a_table_where_it_is(self):
        moves = [
            change("reads_gains", "gains", "global"),
            change("reads_gains", "gains", "global", keeps_both=True),
            change("reads_header", "kept", "constant"),
            change("measures", "box", "shared"),
        ]
        absent = {"READPATH_PYTHON": "/absent/python"}
        kinds = [each["kind"] for each in self.project.placements(moves, **absent)]
        self.assertEqual(kinds, ["described", "withheld", "withheld", "withheld"])
        text = b"""__constant__ int steps[64];
            __global__ void climb(int* out) {
              __builtin_assume(__isConstant(steps));
              *out = steps[threadIdx.x];
            }"""
        hinted = Project(self.addCleanup, "hint.cu", files={"hint.cu": text})
        for options in ({}, absent):
            (placed,) = hinted.placements([change("climb", "steps", "global")], **options)
            self.assertEqual(placed["kind"], "withheld")


if __name__ == "__main__":
    unittest.main()
