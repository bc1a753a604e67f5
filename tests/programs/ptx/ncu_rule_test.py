"""The Nsight Compute rule's verdicts on invented counts."""

import sys
import types
import unittest

from program import CHECKOUT

sys.modules["NvRules"] = types.ModuleType("NvRules")
sys.path.insert(0, str(CHECKOUT / "programs/ptx/ncu"))
import constant_memory  # noqa: E402

SECTION = (CHECKOUT / "programs/ptx/ncu/ConstantMemory.section").read_text()


class Rule(unittest.TestCase):
    def faults(self, longest=1e5, **counts):
        def read(name):
            self.assertIn(f'Name: "{name}"', SECTION)
            if name.endswith(".max"):
                return longest
            return {"sm__cycles_active": 1e6, **counts}.get(name.removesuffix(".sum"))

        return dict(constant_memory.find_faults(read))

    def test_replays_matter_by_the_time_they_take(self):
        said = self.faults(
            sm__idc_divergent_instructions=1e4, sm__idc_divergent_instruction_replays=29e4
        )
        self.assertIn("30.0 passes", said["Constant Replays"])
        self.assertIn("readpath scan", said["Constant Replays"])
        self.assertFalse(
            self.faults(
                sm__idc_divergent_instructions=10, sm__idc_divergent_instruction_replays=310
            )
        )

    def test_misses_matter_where_they_are_many(self):
        for cache in ("smsp__imc", "sm__dcc"):
            for requests, misses, matter in ((4e4, 3e4, True), (4e6, 3e5, False), (40, 30, False)):
                counts = {f"{cache}_requests": requests, f"{cache}_requests_lookup_miss": misses}
                self.assertEqual("Loop-Counter Misses" in self.faults(**counts), matter)
                self.assertFalse(self.faults(longest=3000, **counts))

    def test_says_nothing_without_counts(self):
        self.assertFalse(self.faults(sm__cycles_active=None))


if __name__ == "__main__":
    unittest.main()
