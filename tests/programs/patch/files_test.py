"""Files as people save them, and files that are not what the program was built from."""

import os
import unittest

from project import Project, change

MAIN = "my src/caf\u00e9.cu"
HEADER = b"\xef\xbb\xbf#pragma once\r\nextern __constant__ int steps[64];\r\n"
SOURCE = (
    b'#include "../linked/steps.h"\r\n'
    b"// Gr\xf6\xdfe\x0c\r\n"
    b"__global__ void climb(int* out)\r\n"
    b"{\r\n"
    b"\t*out = steps[threadIdx.x]; // \xb5s\r\n"
    b"}\r\n"
    b"__constant__ int steps[64];"
)
TO_GLOBAL = change("climb", "steps", "global")
TO_SHARED = change("climb", "steps", "shared")


def project_of(test, options):
    files = {
        MAIN: SOURCE,
        "linked/steps.h": HEADER,
        "other.cu": b"extern __constant__ int steps[];",
    }
    project = Project(test.addCleanup, MAIN, ["-rdc=true", *options], files)
    (project.root / "linked").rename(project.root / "real")
    (project.root / "linked").symlink_to("real")
    return project


class Files(unittest.TestCase):
    def test_with_line_records(self):
        project = project_of(self, ["-lineinfo"])
        ((diff, _),) = project.drafts([[TO_SHARED]])
        self.assertEqual((project.root / MAIN).read_bytes(), SOURCE)
        patched = project.patched(diff)
        staged = (
            b"{\r\n\t__shared__ __align__(16) int steps_shared[64];\r\n"
            b"\tfor (unsigned i = threadIdx.x; i < 64; i += blockDim.x) "
            b"steps_shared[i] = steps[i];\r\n\t__syncthreads();\r\n\t*out = steps_shared["
        )
        expected = SOURCE.replace(b"{\r\n\t*out = steps[", staged).replace(b"constant", b"device")
        self.assertEqual((patched / MAIN).read_bytes(), expected)
        header = (patched / "real/steps.h").read_bytes()
        self.assertEqual(header, HEADER.replace(b"constant", b"device"))
        self.assertEqual((patched / "other.cu").read_bytes(), b"extern __device__ int steps[];")

        def expect_words(cause, **options):
            for diff, (placed,) in project.drafts([[TO_GLOBAL], [TO_SHARED]], **options):
                self.assertEqual((diff, placed["kind"]), (b"", "described"))
                self.assertIn(cause, placed["cause"])

        expect_words("outside the working folder", root=project.root / "real")
        os.utime(project.root / MAIN, (project.ptx.stat().st_mtime + 1,) * 2)
        expect_words("changed after")
        (project.root / MAIN).unlink()
        expect_words("steps")

    def test_without_them_only_a_declaration_is_patched(self):
        project = project_of(self, [])
        (diff, _), (no_diff, (placed,)) = project.drafts([[TO_GLOBAL], [TO_SHARED]])
        patched = (project.patched(diff) / MAIN).read_bytes()
        self.assertEqual(patched, SOURCE.replace(b"constant", b"device"))
        self.assertEqual((no_diff, placed["kind"]), (b"", "described"))
        self.assertIn("-lineinfo", placed["cause"])

        (project.root / "rival.cu").write_text("__constant__ int steps[64];")
        self.assertEqual(project.placements([TO_GLOBAL])[0]["kind"], "described")


if __name__ == "__main__":
    unittest.main()
