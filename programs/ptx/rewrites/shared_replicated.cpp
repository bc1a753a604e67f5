// A copy in shared memory for each lane, in a bank of its own, so that no reads conflict.
#include <algorithm>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared_replicated {
namespace {

// Lane L's copy of word W is word 32 * W + L.
void lay_out(Layout& layout, const Planning& planning) {
  pack_for_staging(layout, planning);
  require_no_earlier_writer(layout, planning);
  layout.word = std::max(layout.narrowest, 4);
  layout.shared_bytes = round_up(layout.used_bytes(), layout.word) * kWarpSize;
}

// All 32 copies of a word, 16 bytes at a time. Eight lanes are served together, and have eight
// words in a row, so each starts at another 16 bytes of the banks.
void store_word(Snippet& out, const Layout& layout, const Part& part) {
  const int word = layout.word;
  const int pieces = word * kWarpSize / 16;
  out.add("mad.lo.s32 %rp5, %rp2, {}, %rp5", kWarpSize);
  out.add("mul.lo.s32 %rp7, %rp2, {}", 16 / word);
  for (int piece = 0; piece < pieces; ++piece) {
    out.add("add.s32 %rp6, %rp7, {}", 16 * piece);
    out.add("and.b32 %rp6, %rp6, {}", 16 * (pieces - 1));
    out.add("add.s32 %rp6, %rp5, %rp6");
    out.add("st.shared.v4.b32 [%rp6+{}], {{%rp8, %rp{}, %rp{}, %rp{}}}",
            layout.shared_offset + part.start * kWarpSize, 8 + 4 % word / 4, 8 + 8 % word / 4,
            8 + 12 % word / 4);
  }
}

void store_unit(Snippet& out, const Layout& layout, const Part& part, int unit) {
  if (unit == layout.word) return store_word(out, layout, part);
  out.add("and.b32 %rp6, %rp2, {}", layout.word - 1);
  out.add("add.s32 %rp5, %rp5, %rp6");
  out.add("sub.s32 %rp6, %rp2, %rp6");
  out.add("mad.lo.s32 %rp5, %rp6, {}, %rp5", kWarpSize);
  out.add("mov.u32 %rp7, %laneid");
  for (int turn = 0; turn < kWarpSize; ++turn) {  // each lane starts on its own copy and bank
    out.add("xor.b32 %rp6, %rp7, {}", turn);
    out.add("mad.lo.s32 %rp6, %rp6, {}, %rp5", layout.word);
    out.add("st.shared.b{} [%rp6+{}], %rp8", 8 * unit,
            layout.shared_offset + part.start * kWarpSize);
  }
}

void prepare(Rewriting& rewriting, const Layout& layout) { stage(rewriting, layout, store_unit); }

void read(LoadWriter& load) {
  Snippet& out = load.out;
  const int word = load.layout.word;
  const int width = load.facts.width;
  load.find_offset_in_copy();
  if (load.rest % word != 0) load.add_rest();
  out.add("mov.u32 %rp1, {}", load.layout.shared);
  out.add("mov.u32 %rp2, %laneid");
  out.add("mad.lo.s32 %rp1, %rp2, {}, %rp1", word);
  if (width < word) {
    out.add("and.b32 %rp2, %rp0, {}", word - 1);
    out.add("add.s32 %rp1, %rp1, %rp2");
    out.add("sub.s32 %rp0, %rp0, %rp2");
  }
  out.add("mad.lo.s32 %rp1, %rp0, {}, %rp1", kWarpSize);
  const std::int64_t offset = load.layout.shared_offset + load.rest * kWarpSize;
  if (width <= word) return load.read("shared", "%rp1", offset);
  for (int byte = 0; byte < width; byte += 4) {
    out.add("ld.shared.b32 %rp{}, [%rp1+{}]", 4 + byte / 4,
            offset + byte / word * word * kWarpSize + byte % word);
  }
  load.unpack();
}

std::optional<Edit> edit(const Table& table) {
  Edit edit = edit_of_global_home(table);
  edit.storage = "__shared__ __align__($align) $type $copy[$entries * 32];";
  // Stores of the entry's own type need no cast, and the compiler merges the $run that are
  // adjacent.
  edit.fill =
      "for (unsigned $i = $thread; $i < $count; $i += $threads) {\n"
      "\tconst auto $value = $from[$i];\n"
      "\tfor (unsigned $k = 0; $k < 32; $k += $run)  // 16 bytes, in other banks than the next "
      "thread's\n"
      "\t\tfor (unsigned $n = 0; $n < $run; ++$n)\n"
      "\t\t\t($to + $i * 32 + ($i * $run + $k) % 32)[$n] = $value;\n"
      "}";
  edit.table = "$copy + $thread % 32 * $per";
  edit.index = "$index * $spread";
  edit.narrow_index = "unsigned($index) / $per * $per * $spread + unsigned($index) % $per";
  return edit;
}

}  // namespace
}  // namespace to_shared_replicated

const Rewrite kToSharedReplicated = {never_already, to_shared_replicated::lay_out,
                                     to_shared_replicated::prepare, to_shared_replicated::read,
                                     to_shared_replicated::edit};

}  // namespace readpath::ptx
