"""The lines that a cubin gives are coarser than those of its PTX, but must not change a patch."""

import subprocess
import unittest

from project import NVCC, Project, change

PATHS = ("global", "constant", "ldg", "shared")


class Cubins(unittest.TestCase):
    def drafts_of_both(self, main):
        project = Project(self.addCleanup, main)
        tables = [table for table in project.ask({})["tables"] if not table["obstacle"]]
        lists = [[change(t["kernel"], t["table"], path)] for t in tables for path in PATHS]
        from_ptx = project.drafts(lists)
        cubin = project.ptx.with_suffix(".cubin")
        options = ["-cubin", "-lineinfo", "-arch=sm_90", project.ptx, "-o", cubin]
        subprocess.run([*NVCC, *options], check=True)
        project.ptx = cubin
        return zip(lists, from_ptx, project.drafts(lists))

    def test_a_patch_is_the_same_or_is_not_made(self):
        made = kept = 0
        for main in ("kinds.cu", "meanings.cu", "shared_code.cu", "traps.cu"):
            for changes, (diff, (placed,)), (new_diff, (new,)) in self.drafts_of_both(main):
                made += placed["kind"] == "patched"
                kept += new["kind"] == "patched"
                with self.subTest(main=main, change=changes[0]):
                    if new["kind"] == "patched":
                        self.assertEqual(new_diff, diff)
                    elif placed["kind"] == "withheld":
                        self.assertEqual(new["kind"], "withheld")
        self.assertGreater(made, 100)
        self.assertGreater(kept, 0.9 * made)

    def test_cuda_is_not_offered_to_python(self):
        project = Project(self.addCleanup, "kinds.cu")
        project.ptx.write_bytes(project.ptx.read_bytes().replace(b'kinds.cu"', b'kinds.py"'))
        (placed,) = project.placements([change("of_struct", "bodies", "global")])
        self.assertEqual((placed["kind"], placed["cause"]), ("withheld", "it is written in Python"))


if __name__ == "__main__":
    unittest.main()
