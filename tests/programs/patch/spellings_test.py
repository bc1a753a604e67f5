"""Macros, initializers, captures and operators that give an edit another meaning."""

import unittest

from project import SourceTest, change

FIRST = "argument 1"


class Spellings(SourceTest):
    main = "spellings.cu"

    def assert_unpatched(self, changes, cause):
        for each, placed in zip(changes, self.project.placements(changes)):
            self.assertNotEqual(placed["kind"], "patched", each)
            self.assertIn(cause, placed["cause"], each)

    def test_an_index_that_a_macro_leaves_open_is_multiplied_whole(self):
        source, _ = self.project.build([change("indexes", "grid", "shared_replicated")])
        for index in ("(CELL(threadIdx.x, 1))", "(SAME(threadIdx.y + 2))", "(next)"):
            self.assertIn(f"[{index} * 32]", source)
        self.assertIn("[WHOLE(threadIdx.z, 3) * 32]", source)

    def test_a_macro_that_gives_several_arguments_hides_the_stream_and_the_table(self):
        tables = {"in_stream": FIRST, "third": "argument 3"}
        self.assert_unpatched([change(*each, "constant") for each in tables.items()], "twice")

    def test_a_constructors_initializers_see_a_new_parameter(self):
        paths = {"of_cell": "shared", "of_pair": "shared_replicated"}
        self.assert_unpatched([change(k, "grid", v) for k, v in paths.items()], "initializers")
        _, built = self.project.build([change("of_pair", "grid", "shared")])
        self.assertNotIn("ld.global", built["of_pair"].split("bar.sync")[1])

    def test_nothing_static_is_captured(self):
        changes = [change("captures_local", "a local array", p) for p in ("global", "constant")]
        self.assert_unpatched([*changes, change("captures_argument", FIRST, "shared")], "captures")

    def test_constants_stay_constant(self):
        source, _ = self.project.build([change("of_fixed", "fixed", "shared")])
        self.assertIn("constexpr int count = ::fixed.count;", source)
        self.assert_unpatched([change("of_squares", "squares", "ldg")], "in the compiler")

    def test_a_struct_with_its_own_address_operator_only_changes_its_declaration(self):
        tables = {"of_pinned": "pinned", "takes<Derived>": FIRST}
        paths = ("shared", "constant_indexed")
        changes = [change(*each, path) for each in tables.items() for path in paths]
        changes.append(change("takes<Derived>", FIRST, "constant"))
        placed = {(each["kind"], each["cause"][-9:]) for each in self.project.placements(changes)}
        self.assertEqual(placed, {("withheld", "operator&")})
        self.project.build(
            [change("of_pinned", "pinned", "global"), change("of_masked", "masked", "shared")]
        )


if __name__ == "__main__":
    unittest.main()
