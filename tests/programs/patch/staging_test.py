"""Copies that are filled 16 bytes at a time or in bulk: how they compile, and what they hold."""

import os
import re
import subprocess
import unittest

from project import NVCC, SOURCES, Project, SourceTest, change, compile_to_ptx, kernels_in

SYMBOLS = {"of_words": "words", "of_key": "key", "of_odd": "odd", "of_named": "named"}
SYMBOLS |= {"of_scaled<1>": "other"}
UNALIGNABLE = {"of_grid": "grid", "of_typed": "typed<float>"}
POINTERS = {
    "of_bytes": {"bytes": 8207},
    "of_points": {"bytes": 701 * 12},
    "of_some": {"bytes": 8192, "entries": "n", "count_varies": True},
}
OPTIONS = ("-lineinfo", "-rdc=true")
# The threads take turns. All run twice, so that the second time they find the copy full.
ON_THE_HOST = """
#include <cstdlib>
#include <cstring>
#include <vector>
#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __align__(n) __attribute__((aligned(n)))
#define __syncthreads()
struct alignas(16) uint4 { unsigned x, y, z, w; };
struct { unsigned x; } threadIdx, blockDim;
#include "large.cu"

template <class Out, class Entry, class Kernel, class Read>
void check(void* table, size_t bytes, int count, Kernel kernel, Read read) {
  for (unsigned threads : {1, 45, 256}) {
    for (size_t i = 0; i < bytes; ++i) ((char*)table)[i] = rand() % 64;
    std::vector<Out> out(count);
    blockDim.x = threads;
    for (unsigned turn = 0; turn < 2 * threads; ++turn) {
      threadIdx.x = turn % threads;
      kernel(out.data());
    }
    for (int i = 0; i < count; ++i) if (out[i] != read((Entry*)table, i)) abort();
  }
}
#define SYMBOL(kernel, Out, table, count, read) \\
  check<Out, char>(&table, sizeof table, count, kernel, [](char*, int i) { return read; })
#define POINTER(Out, Entry, count, call, read) \\
  for (size_t skip = 0; skip <= 16; skip += alignof(Entry)) { \\
    std::vector<char> room(skip + count * sizeof(Entry)); \\
    Entry* p = (Entry*)&room[skip]; \\
    check<Out, Entry>(p, count * sizeof(Entry), count, [&](Out* out) { call; }, \\
                      [](Entry* p, int i) { return read; }); \\
  }
int main() {
  SYMBOL(of_words, unsigned, words, 8192, words[i]);
  SYMBOL(of_key, unsigned, key, 2048, key.boxes[i]);
  SYMBOL(of_odd, unsigned char, odd, 8207, odd[i]);
  SYMBOL(of_named, float, named, ENTRIES, named[i]);
  SYMBOL(of_scaled<1>, float, other, ENTRIES, other[i]);
  SYMBOL(of_doubles, double, doubles, 130, doubles[i]);
  SYMBOL(of_grid, unsigned long long, grid, 1030, grid[i]);
  SYMBOL(of_typed, float, typed<float>, 2051, typed<float>[i]);
  POINTER(unsigned char, unsigned char, 8207, of_bytes(p, out), p[i]);
  POINTER(float, Point, 701, of_points(p, out), p[i].z);
  for (int n : {3, 16, 2047, 2048, 2049}) POINTER(float, float, n, of_some(p, n, out), p[i]);
}
"""


def staged(**more):
    changes = [change(*each, "shared", **more) for each in (SYMBOLS | UNALIGNABLE).items()]
    return changes + [change(k, "argument 1", "shared", **v, **more) for k, v in POINTERS.items()]


class Staging(SourceTest):
    main = "large.cu"

    def patched(self, changes):
        ((diff, placements),) = self.project.drafts([changes])
        self.assertEqual({each["kind"] for each in placements}, {"patched"}, placements)
        return self.project.patched(diff) / "large.cu"

    def compiled(self, source, architecture):
        """Through ptxas too, which alone reads the assembly."""
        ptx = compile_to_ptx(source, "-Werror=all-warnings", architecture=architecture)
        file = source.with_suffix(".ptx")
        file.write_bytes(ptx)
        words = [*NVCC, f"-arch=sm_{architecture}", "-cubin", "-o", "/dev/null", file]
        subprocess.run(words, check=True)
        return ptx.decode()

    def test_every_entry_arrives_by_aligned_reads_within_the_table(self):
        replicated = change("of_doubles", "doubles", "shared_replicated")
        source = self.patched([*staged(bulk=True), replicated])
        # Another build has another length.
        source.write_text(source.read_text().replace("ENTRIES 2304", "ENTRIES 2303"))
        (source.parent / "host.cpp").write_text(ON_THE_HOST)
        checks = ["-fsanitize=address,alignment", "-fno-sanitize-recover=all"]
        subprocess.run(["c++", "-w", *checks, "host.cpp"], cwd=source.parent, check=True)
        subprocess.run([source.parent / "a.out"], check=True)

    def test_a_symbol_is_aligned_or_else_its_address_is_tested(self):
        source = self.patched(staged())
        ptx, text = self.compiled(source, 75), source.read_text()
        for name, table in SYMBOLS.items():
            self.assertRegex(ptx, rf"\.global \.align 16 \.b8 {table}\[")
            self.assertIn("st.shared.v4", kernels_in(ptx.encode())[name])
        tested = set(re.findall(r"\(size_t\)(\S+) % 16 == 0", text))
        self.assertEqual(tested, {*UNALIGNABLE.values(), "bytes", "points", "taps_global"})
        self.assertIn(
            """ words_shared[8192];
  for (unsigned i = threadIdx.x; i < sizeof(words) / 16; i += blockDim.x)
    ((uint4*)words_shared)[i] = ((const uint4*)words)[i];
  __syncthreads();
""",
            text,
        )

    def test_a_namesake_in_another_unit_is_not_aligned_in_a_tables_place(self):
        namesake = self.project.root / "namesake.cu"
        namesake.write_text("__device__ unsigned long long grid[1030];\n")
        self.addCleanup(namesake.unlink)
        os.utime(namesake, (0, 0))
        ((diff, _),) = self.project.drafts([[change("of_grid", "grid", "shared")]])
        self.assertNotIn(b"namesake", diff)
        self.assertIn(b"(size_t)grid % 16 == 0", diff)

    def test_no_alignment_follows_a_struct_whose_size_it_would_change(self):
        (placed,) = self.project.placements([change("of_spans", "spans", "shared")])
        self.assertEqual(placed["kind"], "described")
        self.assertNotIn("declaration", placed["words"])

    def test_a_bulk_copy_is_a_loop_on_older_gpus(self):
        source = self.patched(staged(bulk=True))
        self.assertIn("\n#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900\n", source.read_text())
        old, new = (kernels_in(self.compiled(source, each).encode()) for each in (75, 90))
        for name in [*SYMBOLS, *UNALIGNABLE, *POINTERS]:
            self.assertIn("st.shared.v4", old[name], name)
            self.assertRegex(new[name], r"(?s)%tid\.z.*cp\.async\.bulk.*bar\.sync", name)
        self.assertNotIn("shared", new["of_scaled<2>"])

    def test_one_load_fills_the_copies_of_all_lanes_16_bytes_at_a_time(self):
        source = self.patched([change("of_doubles", "doubles", "shared_replicated")])
        for architecture in (75, 90):
            code = kernels_in(self.compiled(source, architecture).encode())["of_doubles"]
            accesses = re.findall(r"ld\.global|st\.shared\.\w+", code)
            self.assertEqual(accesses, ["ld.global", *["st.shared.v2"] * 16])

    def test_kernels_that_take_other_paths_share_the_aligned_declaration(self):
        for keeps_both in (False, True):
            paths = {"of_words_too": "global", "of_words": "shared"}
            changes = [change(k, "words", v, keeps_both=keeps_both) for k, v in paths.items()]
            source = self.patched(changes).read_text()
            self.assertEqual(source.count("__device__ __align__(16) unsigned words"), 1)

    def test_of_instantiations_that_disagree_the_bulk_copy_gives_way(self):
        changes = [change(f"of_scaled<{n}>", "other", "shared", bulk=n == 1) for n in (1, 2)]
        ((_, placements),) = self.project.drafts([changes])
        self.assertEqual([each["kind"] for each in placements], ["withheld", "patched"])

    def test_the_words_have_the_same_copy(self):
        elsewhere = self.project.folder / "elsewhere"
        elsewhere.mkdir()
        changes = [change("of_bytes", "argument 1", "shared", bytes=8207, bulk=True)]
        (placed,) = self.project.placements(changes, root=elsewhere)
        first = re.search(r"// First.*\n((?:[^/].*\n)*)", placed["words"])[1]
        source = elsewhere / "words.cu"
        source.write_text(
            f"__global__ void k(char* bytes) {{\n{first}*bytes = bytes_shared[threadIdx.x];\n}}"
        )
        self.assertIn("st.shared.v4", self.compiled(source, 75))
        self.assertIn("cp.async.bulk", self.compiled(source, 90))


class Surroundings(unittest.TestCase):
    """What else the program declares. The file's lines end in CRLF."""

    @classmethod
    def setUpClass(cls):
        text = (SOURCES / "surroundings.cu").read_bytes().replace(b"\n", b"\r\n")
        cls.project = Project(cls.addClassCleanup, "a.cu", OPTIONS, {"a.cu": text})

    def patched(self, *changes):
        ((diff, placements),) = self.project.drafts([changes])
        self.assertEqual({each["kind"] for each in placements}, {"patched"}, placements)
        source = self.project.patched(diff) / "a.cu"
        self.assertNotRegex(source.read_bytes(), b"[^\r]\n")
        return source.read_text(), self.compiled(source)

    def compiled(self, source):
        return compile_to_ptx(source, "-Werror=all-warnings", *OPTIONS, architecture=90).decode()

    def assert_tile_stays_aligned(self, ptx, arrays):
        sizes = re.findall(r"\.shared \.align 16 \.b8 \w+\[(\d+)\]", ptx)
        self.assertEqual([int(size) % 16 for size in sizes], [0] * arrays)

    def test_what_precedes_the_kernels_own_shared_array_is_padded_to_16_bytes(self):
        tables = {"odd": {"bulk": True}, "small": {}, "rows": {}, "argument 1": {"bytes": 1028}}
        _, ptx = self.patched(*(change("tiled", k, "shared", **v) for k, v in tables.items()))
        self.assert_tile_stays_aligned(ptx, len(tables) + 1)

    def test_the_words_pad_it_too(self):
        elsewhere = self.project.folder / "elsewhere"
        elsewhere.mkdir()
        changes = [change("tiled", "argument 1", "shared", bytes=1028)]
        (placed,) = self.project.placements(changes, root=elsewhere)
        self.assertIn("_copy[(1028 + 15) / 16 * 4];", placed["words"])

    def test_a_count_that_is_a_sum_is_rounded_as_a_whole(self):
        more = {"bytes": 4068, "entries": "sizeof(Header) + 1001", "flat_blocks": False}
        text, _ = self.patched(change("summed", "argument 1", "shared", **more))
        self.assertIn("(sizeof(Header) + 1001) / 16 * 16", text)
        self.assertEqual(text.count("threadIdx.z"), 1)

    def test_a_table_whose_length_is_declared_after_the_kernel(self):
        for path in ("shared", "shared_replicated"):
            self.patched(change("early", "later", path))
        (placed,) = self.project.placements([change("early", "latest", "shared")])
        self.assertEqual(placed["kind"], "withheld")

    def test_a_local_tables_attributes_stay_first(self):
        for path in ("shared", "global", "constant"):
            self.patched(change("local", self.local_table(), path))

    def local_table(self):
        tables = self.project.ask({})["tables"]
        return next(each["table"] for each in tables if each["space"] == "local")

    def test_no_loop_copies_a_rest_that_no_build_can_have(self):
        for table, has_rest in {"plain": False, "shifted": False, "typed": True}.items():
            text, _ = self.patched(change("whole", table, "shared"))
            self.assertEqual("(char*)" in text, has_rest, table)


if __name__ == "__main__":
    unittest.main()
