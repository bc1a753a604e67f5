"""`readpath try` on the scenes of replay_subject.cu. Skipped without a GPU."""

import json
import subprocess
import sys

from builds_test import CompiledTest
from try_test import LDG, TryTest, statuses

from program import PROGRAM

JOINED_AT_RUN_TIME = r"""
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
const char* kSource = R"(
__constant__ unsigned steps[256] = {3, 1, 4};
extern "C" __global__ void made(unsigned* out) { out[threadIdx.x] = steps[threadIdx.x]; })";
int main() {
  unsigned* out = nullptr;
  cudaMalloc(&out, 1024);
  const char* options[] = {"-arch=sm_ARCH", "-dlto"};
  const char* link_options[] = {"-arch=sm_ARCH", "-lto"};
  nvrtcProgram program;
  nvJitLinkHandle link;
  std::size_t bytes;
  nvrtcCreateProgram(&program, kSource, "made.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 2, options);
  nvrtcGetLTOIRSize(program, &bytes);
  std::string code(bytes, 0);
  nvrtcGetLTOIR(program, code.data());
  nvJitLinkCreate(&link, 2, link_options);
  nvJitLinkAddData(link, NVJITLINK_INPUT_LTOIR, code.data(), bytes, "made");
  nvJitLinkComplete(link);
  nvJitLinkGetLinkedCubinSize(link, &bytes);
  code.resize(bytes);
  nvJitLinkGetLinkedCubin(link, code.data());
  cudaLibrary_t library;
  cudaKernel_t kernel;
  void* arguments[] = {&out};
  cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, "made");
  cudaLaunchKernel(kernel, 1, 256, arguments);
  return cudaDeviceSynchronize();
}
"""


class ReplayTest(TryTest):
    subject = PROGRAM.parent / "replay_subject"

    def assert_output_stayed(self, scenes):
        alone = subprocess.check_output([self.subject, *scenes.split()], text=True)
        self.assertEqual(self.said, alone)


class LargePrograms(ReplayTest):
    def test_only_the_pages_that_a_launch_touches_are_copied(self):
        kernel = self.played("far_tile", "--keep", "kept", *LDG)["far_tile"]
        self.assertEqual(statuses(kernel)["ldg"], "ok")
        self.assert_output_stayed("far_tile")
        (memory,) = self.folder.glob("kept/*.memory")
        self.assertLess(memory.stat().st_size, 16 << 20)

    def test_a_refusal_says_what_is_needed(self):
        kernel = self.played("sweep", "--max-bytes", "512MiB", code=3)["sweeps"]
        self.assertRegex(kernel["reason"], r"--max-bytes to at least 102[56]MiB")


class AsLaunched(ReplayTest):
    def test_stores_of_every_kind_are_seen(self):
        kernels = self.played("stores", *LDG)
        for name in ("stores_matrix", "stores_in_bulk", "half_sums"):
            self.assertEqual(statuses(kernels[name])["ldg"], "ok", name)
        self.assertGreater(kernels["half_sums"]["tolerance"], 0)

    def test_attributes_are_kept(self):
        kernel = self.played("attributes", "--keep", "kept", *LDG)["plain"]
        self.assertEqual(statuses(kernel)["ldg"], "ok")
        (launch,) = json.loads((self.folder / "kept/capture.json").read_text())["kernels"][0][
            "launches"
        ]
        prefers_l1 = 2
        self.assertEqual(launch["cache_preference"], prefers_l1)
        (carveout,) = launch["attributes"]
        self.assertEqual(int.from_bytes(carveout[8:12], sys.byteorder), 75)

    def test_the_heap_is_refused_by_name_and_a_streams_context_is_followed(self):
        kernels = self.played("heap other_context", *LDG)
        self.assertIn("malloc", kernels["reads_heap"]["reason"])
        self.assertEqual(statuses(kernels["plain"])["ldg"], "ok")
        self.assert_output_stayed("heap other_context")


class Linked(ReplayTest, CompiledTest):
    def test_by_the_driver(self):
        self.assertEqual(statuses(self.played("linked", *LDG)["linked"])["ldg"], "ok")
        self.assert_output_stayed("linked")

    def test_by_nvjitlink(self):
        query = ["nvidia-smi", "--id=0", "--query-gpu=compute_cap", "--format=csv,noheader"]
        architecture = subprocess.check_output(query, text=True).strip().replace(".", "")
        (self.folder / "app.cu").write_text(JOINED_AT_RUN_TIME.replace("ARCH", architecture))
        self.build("-lnvrtc", "-lnvJitLink", "-Xlinker=-z,now")
        self.assertEqual(statuses(self.tried(*LDG, "--", "./app")["made"])["ldg"], "ok")
