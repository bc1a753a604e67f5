"""A patch stays right in builds that take other branches of an #if, or is not made."""

import unittest

from project import SourceTest, change

FIRST = "argument 1"


class Builds(SourceTest):
    main = "builds.cu"

    def test_a_pointer_that_they_read_further_gets_no_copy_of_this_builds_length(self):
        kernels = ["by_loop", "by_type", "by_branch", "by_helper"]
        kernels += ["by_argument<16>", "by_instance<64>"]
        changes = [change(k, FIRST, path) for k in kernels for path in ("shared", "constant")]
        self.assert_withheld([*changes, change("of_levels", "levels", "texture")], "another length")

    def test_a_length_that_the_code_fixes_or_the_user_gives_is_copied(self):
        changes = [change(kernel, FIRST, "shared") for kernel in ("masked", "in_one_branch")]
        source, _ = self.project.build([*changes, change("by_loop", FIRST, "shared", entries="64")])
        self.assertEqual(source.count("float w_shared[64];"), 3)

    def test_words_are_copied_only_if_no_length_leaves_a_rest(self):
        changes = [change(f"of_{table}", table, "shared") for table in ("levels", "quads")]
        source, _ = self.project.build(changes, "-DTAPS=15")
        self.assertIn("i < sizeof(levels) / sizeof(levels[0]);", source)
        self.assertIn("levels_shared[i] = levels[i];", source)
        self.assertIn("i < sizeof(quads) / 4;", source)

    def test_their_ldg_never_gets_an_address_in_a_copy(self):
        tables = {"loads_by_gpu": "curve", "loads_by_option": "curve", "loads_pointer": FIRST}
        self.assert_withheld([change(*each, "shared") for each in tables.items()], "__ldg may read")

    def test_a_table_that_they_write_stays(self):
        symbols = ["added", "halved", "cleared"]
        changes = [change("learns", each, "constant") for each in symbols]
        changes += [change("learns", each, "shared") for each in symbols]
        self.assert_withheld([*changes, change("learns", FIRST, "shared", entries="64")], "write")


if __name__ == "__main__":
    unittest.main()
