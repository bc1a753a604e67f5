// Every thread holds the whole table, and picks an entry by byte-permutes and selects.
#include <algorithm>

#include <fmt/ranges.h>

#include "programs/ptx/rewrites/common/holding.hpp"
#include "programs/ptx/rewrites/common/nibbles.hpp"
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_registers {
namespace {

// The selects choose between leaves: a word, or for narrow entries a permute of two.
int leaf_bytes(const Held& held) { return held.width == 4 ? 4 : 8; }
int leaves_of(const Held& held) { return (held.bytes() + leaf_bytes(held) - 1) / leaf_bytes(held); }
int words_of(const Held& held) { return leaves_of(held) * leaf_bytes(held) / 4; }
bool has_nibbles(const Held& held) { return held.width == 1 && held.entries == 16; }
bool fits(const Held& held) { return held.bytes() <= static_cast<int>(kRegisterBytes); }

void lay_out(Layout& layout, const Planning& planning) {
  const std::optional<Held> held = held_of(*layout.parts[0].table);
  if (held && !fits(*held)) {
    throw Refusal{Refusal::unsuited, fmt::format("registers hold {} bytes", kRegisterBytes)};
  }
  pack_for_holding(layout, planning);
  Part& part = layout.parts[0];
  if (part.table->space == Space::constant) part.home_space = StateSpace::constant;
  layout.aligns_home = part.table->align < 4 && part.bytes % 4 == 0;
}

// Leaves in %rp4 the entries for the four codes in the low half of %rp0. A selector has three bits
// for a byte, so the fourth bit of each code chooses between the table's halves.
void look_up_four(Snippet& out, const Layout& layout) {
  out.add("and.b32 %rp1, %rp0, 0x7777");
  out.add("prmt.b32 %rp4, %{0}_0, %{0}_1, %rp1", layout.name);
  out.add("prmt.b32 %rp5, %{0}_2, %{0}_3, %rp1", layout.name);
  out.add("and.b32 %rp1, %rp0, 0x8888");
  out.add("shr.u32 %rp1, %rp1, 1");
  out.add("or.b32 %rp1, %rp1, 0x3210");
  out.add("prmt.b32 %rp4, %rp4, %rp5, %rp1");
}

void look_up_around(Snippet& out, const Layout& layout, const Nibble& code) {
  out.add("cvt.u32.u32 %rp0, {}", code.word);
  if (code.shift >= 16) out.add("shr.u32 %rp0, %rp0, 16");
  look_up_four(out, layout);
}

// This is where the path gains: alone, a read takes three times as long as a load from the cache.
// ptxas merges the equal look-ups, but would take their bytes apart only to pack them again.
void share_look_ups(Rewriting& rewriting, const Layout& layout) {
  const Part& part = layout.parts[0];
  const NibbleReads reads = find_nibble_reads(rewriting, *part.table);
  for (const Load& load : part.table->loads) {
    const auto code = reads.loads.find(load.site);
    if (code == reads.loads.end()) continue;
    LoadWriter writer(layout, load, {&part}, rewriting.instruction_at(load.site));
    look_up_around(writer.out, layout, code->second);
    writer.out.add("shr.u32 %rp4, %rp4, {}", code->second.shift % 16 * 2);
    writer.unpack();
    rewriting.edits.statements[load.site] = writer.out.text();
  }
  for (const auto& [site, codes] : reads.packings) {
    int selector = 0;
    for (int byte = 0; byte < 4; ++byte) selector |= codes[byte].shift % 16 / 4 << 4 * byte;
    Snippet out;
    look_up_around(out, layout, codes[0]);
    if (selector != 0x3210) out.add("prmt.b32 %rp4, %rp4, 0, {:#x}", selector);
    out.add("mov.b32 {}, %rp4", rewriting.instruction_at(site).terms[0].name);
    rewriting.edits.statements[site] = out.text();
  }
}

void prepare(Rewriting& rewriting, const Layout& layout) {
  const Part& part = layout.parts[0];
  const Table& table = *part.table;
  const Held held = held_of(table).value();
  const bool in_bank = part.home_space == StateSpace::constant;
  const bool is_aligned = table.space != Space::pointer && (table.align >= 4 || layout.aligns_home);
  Snippet out;
  find_first_entry(out, rewriting, part, "%rpd0");
  for (int word = 0; word < words_of(held); ++word) out.add("mov.b32 %{}_{}, 0", layout.name, word);
  for (int byte = 0; byte < held.bytes();) {
    const int unit = is_aligned && byte + 4 <= held.bytes() ? 4 : held.width;
    out.add("ld.{}.u{} %rp0, [%rpd0+{}]", in_bank ? "const" : "global.nc", 8 * unit, byte);
    if (byte % 4 != 0) out.add("shl.b32 %rp0, %rp0, {}", byte % 4 * 8);
    out.add("or.b32 %{0}_{1}, %{0}_{1}, %rp0", layout.name, byte / 4);
    byte += unit;
  }
  rewriting.edits.prologues[rewriting.kernel.function] +=
      fmt::format("\t.reg .b32 %{}_<{}>;\n\t{}\n", layout.name, words_of(held), out.text());
  if (has_nibbles(held)) share_look_ups(rewriting, layout);
}

// Whatever the offset, no memory is read, so none past the table's end can fault.
void read(LoadWriter& load) {
  Snippet& out = load.out;
  const std::string& name = load.layout.name;
  const Held held = held_of(*load.layout.parts[0].table).value();
  find_offset_in_held(load);
  if (has_nibbles(held)) {
    look_up_four(out, load.layout);
    return load.unpack();
  }
  if (held.width < 4) out.add("and.b32 %rp1, %rp0, {}", 8 - held.width);
  if (held.width == 2) out.add("mad.lo.s32 %rp1, %rp1, 0x11, 0x10");
  const int leaves = leaves_of(held);
  for (int i = 0; i < leaves; ++i) {
    if (held.width == 4) {
      out.add("mov.b32 %rp{}, %{}_{}", 4 + i, name, i);
    } else {
      out.add("prmt.b32 %rp{0}, %{1}_{2}, %{1}_{3}, %rp1", 4 + i, name, 2 * i, 2 * i + 1);
    }
  }
  for (int step = 1; step < leaves; step *= 2) {
    out.add("and.b32 %rp1, %rp0, {}", step * leaf_bytes(held));
    out.add("setp.ne.u32 %rpp, %rp1, 0");
    for (int i = 0; i + step < leaves; i += 2 * step) {
      out.add("selp.b32 %rp{0}, %rp{1}, %rp{0}, %rpp", 4 + i, 4 + i + step);
    }
  }
  load.unpack();
}

constexpr const char* kNibbleFunction =
    "// Entry codes >> shift & 15 of 16 bytes. Four neighbouring codes share the permutes.\n"
    "template <class Entry, class Codes>\n"
    "static __device__ __forceinline__ Entry "
    "$function(const unsigned* held, Codes codes, int shift) {\n"
    "\tconst unsigned four = codes >> (shift & ~12);\n"
    "\tconst unsigned low = __byte_perm(held[0], held[1], four);\n"
    "\tconst unsigned high = __byte_perm(held[2], held[3], four);\n"
    "\tconst unsigned entries = __byte_perm(low, high, 0x3210 | (four & 0x8888) >> 1);\n"
    "\treturn Entry(entries >> 2 * (shift & 12) & 255);\n"
    "}";

std::string selecting_function(const Held& held) {
  const int leaves = leaves_of(held);
  std::string code = fmt::format(
      "// One of {} entries. Indexing the words that hold them would put those in local memory.\n"
      "template <class Entry>\n"
      "static __device__ __forceinline__ Entry "
      "$function(const unsigned* held, unsigned index) {{\n",
      held.entries);
  for (int i = 0; i < leaves; ++i) {
    code +=
        held.width == 4
            ? fmt::format("\tunsigned word{0} = held[{0}];\n", i)
            : fmt::format("\tunsigned word{} = __byte_perm(held[{}], held[{}], {});\n", i, 2 * i,
                          2 * i + 1, held.width == 1 ? "index" : "index % 4 * 0x22 + 0x10");
  }
  for (int step = 1; step < leaves; step *= 2) {
    std::vector<std::string> choices;
    for (int i = 0; i + step < leaves; i += 2 * step) {
      choices.push_back(fmt::format("word{} = word{}", i, i + step));
    }
    code += fmt::format("\tif (index & {}) {};\n", step * leaf_bytes(held) / held.width,
                        fmt::join(choices, ", "));
  }
  return code + "\tEntry entry;\n\tmemcpy(&entry, &word0, sizeof(entry));\n\treturn entry;\n}";
}

std::optional<Edit> edit(const Table& table) {
  const std::optional<Held> held = held_of(table);
  if (!held || !fits(*held)) return std::nullopt;
  Edit edit = table.space == Space::local ? edit_of_global_home(table) : Edit{};
  edit.storage =
      storage_of_held(table, *held, fmt::format("unsigned $copy[{}] = {{}};", words_of(*held)));
  edit.fill = fmt::format("memcpy($copy, $home, {});", held->bytes());
  edit.table = "$copy";
  edit.function = has_nibbles(*held) ? kNibbleFunction : selecting_function(*held);
  edit.entry = has_nibbles(*held) ? "$function<$type>($held, $codes, $shift)"
                                  : "$function<$type>($held, $index)";
  return edit;
}

}  // namespace
}  // namespace to_registers

const Rewrite kToRegisters = {never_already, to_registers::lay_out, to_registers::prepare,
                              to_registers::read, to_registers::edit};

}  // namespace readpath::ptx
