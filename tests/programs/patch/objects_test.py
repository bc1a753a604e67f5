"""Where a value cannot stand for an entry, nor a copy for a pointer."""

import unittest

from project import SourceTest, change

CALLS = ["ldg", "registers", "shuffle"]
LUT = "the pointer at byte 0 behind argument 1"


class Objects(SourceTest):
    main = "objects.cu"

    def test_a_reference_that_needs_the_entry_itself(self):
        kernels = ["keeps_result", "reads_neighbour", "returns_reference", "keeps_member"]
        kernels += ["binds_parameter", "binds_choice"]
        changes = [change(kernel, "table", path) for kernel in kernels for path in CALLS]
        self.assert_withheld(changes, "a reference or a pointer")
        self.assert_withheld([change("reads_neighbour", "table", "shared_replicated")], "more than")

    def test_what_only_needs_a_value_is_patched_and_constants_stay(self):
        source, _ = self.project.build(
            [
                change("takes_values", "table", "registers"),
                change("needs_constants", "sizes", "shuffle"),
                change("only_reads", LUT, "shared", bytes=256),
            ]
        )
        self.assertIn("case sizes[1]:", source)

    def test_a_pointer_that_another_function_changes_or_measures_from(self):
        changes = [change("advances", "argument 1", path) for path in CALLS[1:]]
        changes.append(change("measures", LUT, "shared", bytes=256))
        self.assert_withheld(changes, "or use its address")
        by_macro = change("measures_by_macro", "the pointer at byte 0 of gains", "shared")
        self.assert_withheld([{**by_macro, "bytes": 256}], "read outside")

    def test_added_code_that_would_not_compile(self):
        self.assert_withheld([change("of_fixed", "fixed", path) for path in CALLS[1:]], "constant")
        self.assert_withheld([change("repeated", "table", "shuffle")], "included twice")
        kernels = ["of_any<float>", "of_any<Code>"]
        lists = [[change(kernel, "argument 1", path) for kernel in kernels] for path in CALLS]
        self.assertEqual([diff for diff, _ in self.project.drafts(lists)], [b""] * len(CALLS))


if __name__ == "__main__":
    unittest.main()
