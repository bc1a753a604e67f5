"""The section and its rule in Nsight Compute, on a program of our own."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

SECTIONS = Path(__file__).resolve().parents[5] / "programs/ptx/ncu"
PROGRAM = os.environ["CONSTANT_FAULTS"]


class Section(unittest.TestCase):
    def test_blames_only_the_slow_kernels(self):
        if not shutil.which("ncu"):
            self.skipTest("needs ncu")
        if subprocess.run([PROGRAM], check=False).returncode != 0:
            self.skipTest("needs a GPU")
        command = ["ncu", "--section-folder", SECTIONS, "--set", "readpath", PROGRAM]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if "ERR_NVGPUCTRPERM" in done.stdout:
            self.skipTest("needs permission to read counters")
        print(done.stdout)
        self.assertEqual(done.returncode, 0, done.stderr)
        parts = re.split(r"^ +(\w+) \(\d+, 1, 1\)x.*$", done.stdout, flags=re.MULTILINE)
        said = {name: " ".join(text.split()) for name, text in zip(parts[1::2], parts[2::2])}
        faults = {
            name: ("different addresses" in text, "at a loop counter missed" in text)
            for name, text in said.items()
        }
        self.assertEqual(
            faults,
            {
                "scatters": (True, False),
                "counts_far": (False, True),
                "counts_near": (False, False),
                "only_stores": (False, False),
                "fixed_indices": (False, False),
                "one_warp": (False, False),
            },
        )
        self.assertIn("readpath scan", said["scatters"])
        self.assertGreater(float(re.search(r"took (\S+) passes", said["scatters"])[1]), 20)


if __name__ == "__main__":
    unittest.main()
