"""Edits that remove a copy in every thread. Each that is offered has been compiled."""

import re
import subprocess
import unittest

from project import NVCC, Project

TYPES = """struct Taps { int count; float weight[64]; };
struct Palette { unsigned colour[128]; };
"""
SUM = """__device__ __noinline__ float sum(const Taps& taps, const float* in) {
  float total = 0;
  for (int i = 0; i < taps.count; ++i) total += taps.weight[i] * in[i];
  return total;
}
"""
BY_VALUE = SUM.replace("const Taps& taps", "Taps taps")
BLUR = "__global__ void blur(Taps taps, float* io) { io[threadIdx.x] = sum(taps, io); }\n"
PAINT = """__constant__ Palette palette;
__device__ Palette current() { return palette; }
__device__ __noinline__ unsigned pick(const Palette& from, int i) { return from.colour[i & 127]; }
__global__ void paint(unsigned* io) {
  Palette mine = current();
  *io = pick(mine, *io);
}
"""
SHUFFLE = """__constant__ int order[4] = {2, 0, 3, 1};
__global__ void shuffle(float* io) {
  float held[4], total = 0;
  for (int i = 0; i < 4; ++i) held[i] = io[threadIdx.x + 32 * i];
  for (int i = 0; i < 4; ++i) total = 2 * total + held[order[i]];
  io[threadIdx.x] = total;
}
"""
MUTED = """__global__ void blur(Taps taps, float* io, bool mute) {
  Taps kept = taps;
  if (mute) %s = 0;
  *io = sum(kept, io) - sum(taps, io);
}"""
NO_REFERENCE = {
    "a member that is also called on an object": (
        "flip",
        """__constant__ Taps defaults;
        struct Filter { __device__ void reverse(Taps, Taps*); __device__ void reset(Taps*); };
        __device__ __noinline__ void Filter::reverse(Taps kept, Taps* to) {
          for (int i = 0; i < kept.count; ++i) to->weight[i] = kept.weight[kept.count - 1 - i];
        }
        __device__ void Filter::reset(Taps* to) { reverse(defaults, to); }
        __global__ void flip(Taps* own, Filter f) { f.reverse(*own, own); f.reset(own + 1); }""",
    ),
    "a member with a symbol's name": (
        "paint",
        PAINT.replace("*io = pick", "Layer{}.rotate(io); *io = pick").replace(
            "__global__",
            """struct Layer { Palette palette; __device__ void rotate(unsigned*); };
            __device__ void Layer::rotate(unsigned* io) {
              Palette kept = palette;
              for (int i = 0; i < 128; ++i) io[i] = palette.colour[i] = pick(kept, i + *io);
            }
            __global__""",
        ),
    ),
    "a cast in a macro": (
        "blur",
        "#define FIRST(x) (*(int*)&(x))\n" + SUM + (MUTED % "FIRST(kept)").replace("(mute)", "(0)"),
    ),
    "a cast to an alias": (
        "blur",
        "using Word = int*;\n" + SUM + (MUTED % "*(Word)&kept").replace("(mute)", "(0)"),
    ),
    "a cast in a callee": (
        "blur",
        "__device__ int& first(const Taps& t) { return *(int*)&t; }\n"
        + SUM
        + MUTED % "first(kept)",
    ),
    "an aligned copy": (
        "blur",
        SUM + (MUTED % "*io").replace("Taps kept", "alignas(16) Taps kept"),
    ),
}


class Cures(unittest.TestCase):
    def ask(self, kernel, source, *options, **files):
        files = {"a.cu": TYPES + source, **files}
        files = {name: text.encode() for name, text in files.items()}
        self.project = Project(self.addCleanup, "a.cu", ["-lineinfo", *options], files)
        return self.project.ask({"cures": [kernel]})["cures"][kernel]

    def added_lines(self, kernel, source):
        """Of each cure, which must apply and leave no stack."""
        added = {}
        for cure in self.ask(kernel, source)["cures"]:
            self.project.patched(cure["diff"].encode())
            self.assertEqual(self.stack_of(cure["ptx"]), 0)
            added["+".join(cure["steps"])] = re.findall(r"(?m)^\+(?!\+)\s*(.*)", cure["diff"])
        return added

    def stack_of(self, ptx):
        file = self.project.folder / "variant.ptx"
        file.write_text(ptx)
        words = [*NVCC, "-cubin", "-arch=sm_75", "-Xptxas=-v", "-o", file.with_suffix(".o"), file]
        said = subprocess.run(words, check=True, capture_output=True, text=True).stderr
        return sum(map(int, re.findall(r"(\d+) bytes stack frame", said)))

    def expect_none(self, cause, kernel, source, *options, **files):
        answer = self.ask(kernel, source, *options, **files)
        self.assertEqual(answer["cures"], [])
        self.assertIn(cause, answer["cause"])

    def test_an_argument_whose_address_is_taken(self):
        added = self.added_lines("blur", "__global__ void blur(Taps, float*);\n" + SUM + BLUR)
        self.assertEqual(added.keys(), {"grid_constant", "inlined"})
        self.assertEqual(
            [line.split(",")[0] for line in added["grid_constant"]],
            [f"__global__ void blur(const __grid_constant__ Taps{name}" for name in ("", " taps")],
        )
        self.assertEqual(added["inlined"], [SUM.split("\n")[0].replace("noinline", "forceinline")])

    def test_of_two_heads_only_the_one_that_was_built_changes(self):
        head, body = BLUR.split("{", 1)
        heads = f"#ifdef OTHER\n{head.replace('io', 'const io')}{{\n#else\n{head}{{\n#endif\n"
        added = self.added_lines("blur", SUM + heads + body)
        self.assertEqual(
            added["grid_constant"], [head.replace("Taps", "const __grid_constant__ Taps") + "{"]
        )
        self.expect_none("not plainly defined", "blur", SUM + heads + body, "-DOTHER")

    def test_a_helper_that_takes_it_by_value(self):
        added = self.added_lines("blur", BY_VALUE + BLUR)
        self.assertEqual(
            added["reference+grid_constant"],
            [SUM.split("\n")[0], BLUR.strip().replace("Taps", "const __grid_constant__ Taps")],
        )

    def test_a_symbol_that_is_returned_by_value(self):
        self.assertEqual(
            self.added_lines("paint", PAINT)["reference"],
            [
                "__device__ const Palette& current() { return palette; }",
                "const Palette& mine = current();",
            ],
        )

    def test_indices_that_the_host_never_writes(self):
        added = self.added_lines("shuffle", SHUFFLE)
        self.assertEqual(added, {"folded": ["__constant__ const int order[4] = {2, 0, 3, 1};"]})
        filled = "void fill(int* from) { cudaMemcpyToSymbol(order, from, 16); }"
        self.expect_none("the host may write to order", "shuffle", SHUFFLE + filled)
        script = {"run.py": "module.get_global('order')"}
        self.expect_none("the host may write to order", "shuffle", SHUFFLE, **script)

    def test_a_kernel_in_a_header_that_one_unit_launches(self):
        main = '#include "blur.cuh"\nint main() { blur<<<1, 1>>>({}, nullptr); }'
        self.assertTrue(self.ask("blur", main, **{"blur.cuh": SUM + BLUR})["cures"])

    def test_what_may_change_or_be_misaligned_gets_no_reference(self):
        for name, (kernel, source) in NO_REFERENCE.items():
            with self.subTest(name):
                added = "".join(each["diff"] for each in self.ask(kernel, source)["cures"])
                self.assertNotRegex(added, r"(?m)^\+.*& ?kept")

    def test_a_namesake_in_a_class_is_not_edited(self):
        other = "struct Image { int sum(Palette area); double sum() const; };\n"
        added = self.added_lines("blur", other + BY_VALUE + BLUR)["reference+grid_constant"]
        self.assertEqual(len(added), 2)

    def test_an_operator_that_other_units_may_link_to_is_not_inlined(self):
        source = """struct Sum { Taps taps; __host__ __device__ float operator()(int) const; };
        __host__ __device__ __noinline__ float Sum::operator()(int i) const {
          return taps.weight[i];
        }
        __global__ void blur(Sum sum, float* io) { *io = sum(threadIdx.x); }"""
        self.assertEqual(self.added_lines("blur", source).keys(), {"grid_constant"})

    def test_a_copy_that_keeps_an_old_value_stays_a_copy(self):
        kernel = """__global__ void blur(Taps taps, float* io) {
          const Taps before = taps;
          taps.count = threadIdx.x;
          io[taps.count] = sum(before, io);
        }"""
        self.assertFalse([name for name in self.added_lines("blur", SUM + kernel) if "ref" in name])

    def test_a_helper_that_is_also_given_what_it_writes_keeps_its_copy(self):
        other = "__device__ float again(Taps* own) { return sum(*own, own->weight); }\n"
        self.assertEqual(self.added_lines("blur", BY_VALUE + other + BLUR).keys(), {"inlined"})

    def test_a_copy_that_is_written_is_left_to_the_author(self):
        kernel = """__global__ void blur(Taps taps, float* io) {
          taps.weight[threadIdx.x] = 1;
          *io = taps.weight[taps.count];
        }"""
        self.expect_none("writes to the copy", "blur", kernel)

    def test_no_other_kernel_or_unit_changes(self):
        twin = BLUR.replace("blur", "sharpen")
        self.expect_none("may change other kernels", "blur", SUM + BLUR + twin)
        include = '#include "blur.h"\n'
        files = {"blur.h": SUM + BLUR, "b.cu": TYPES + include}
        self.expect_none("other units include blur.h", "blur", include, **files)

    def test_what_const_would_change_gets_no_const(self):
        sources = (
            "struct Cache { mutable int hits; };",
            "struct Sum { int* to; __device__ ~Sum() { ++*to; } };",
            "struct Own { __device__ Own(const Own& from) {} };",
            "__device__ float sum(Taps& taps, int) { return taps.count; }",
        )
        elsewhere = BLUR.replace("{", "{\n#if __CUDA_ARCH__ < 700\ntaps.count = 1;\n#endif\n")
        for source in (elsewhere, *(BLUR + each for each in sources)):
            with self.subTest(source):
                cures = self.ask("blur", SUM + source)["cures"]
                self.assertFalse([cure for cure in cures if "const" in cure["steps"][-1]])

    def test_a_build_that_cannot_be_repeated_gets_none(self):
        source = "#ifndef STEP\n#define STEP 1\n#endif\n" + SUM.replace("++i", "i += STEP") + BLUR
        self.expect_none("plain flags", "blur", source, "-DSTEP=2")

    def test_ballast_takes_as_much_local_memory_again(self):
        for helper in (SUM, BY_VALUE):
            ballast = self.ask("blur", helper + BLUR)["ballast"]
            added = self.stack_of(ballast) - self.stack_of(self.project.ptx.read_text())
            self.assertAlmostEqual(added, 260, delta=16)


if __name__ == "__main__":
    unittest.main()
