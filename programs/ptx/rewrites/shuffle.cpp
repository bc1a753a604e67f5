// Each lane holds one entry, and a read is a shuffle from that lane.
//
// A shuffle needs all 32 lanes, which no reading of the code can prove: a launch chooses the size
// of its blocks, and the compiler lifts a load out of the divergent branch that the source has it
// in. So every read tests the active mask, and a warp that is not whole reads the table itself.
#include <bit>

#include "programs/ptx/rewrites/common/holding.hpp"
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shuffle {
namespace {

constexpr int kFirstVersionWithActiveMask = 62;

void lay_out(Layout& layout, const Planning& planning) {
  if (planning.module.version < kFirstVersionWithActiveMask) {
    throw Refusal{Refusal::unsuited, "PTX before 6.2 cannot tell which lanes are active"};
  }
  pack_for_holding(layout, planning);
}

// First in the kernel, so that a lane has its entry wherever it goes.
void prepare(Rewriting& rewriting, const Layout& layout) {
  const Held held = held_of(*layout.parts[0].table).value();
  Snippet out;
  find_first_entry(out, rewriting, layout.parts[0], "%" + layout.name + "_table");
  out.add("mov.u32 %rp0, %laneid");
  out.add("min.u32 %rp0, %rp0, {}", held.entries - 1);
  out.add("mad.wide.u32 %rpd0, %rp0, {}, %{}_table", held.width, layout.name);
  out.add("ld.global.nc.u{} %{}_own, [%rpd0]", 8 * held.width, layout.name);
  rewriting.edits.prologues[rewriting.kernel.function] += fmt::format(
      "\t.reg .b64 %{0}_table;\n\t.reg .b32 %{0}_own;\n\t{1}\n", layout.name, out.text());
}

// A lane whose guard is false is not in the mask, and does nothing on either side of the branch.
void read(LoadWriter& load) {
  Snippet& out = load.out;
  const std::string& name = load.layout.name;
  const Held held = held_of(*load.layout.parts[0].table).value();
  find_offset_in_held(load);
  out.add("activemask.b32 %rp1");
  out.add("setp.eq.u32 %rpp, %rp1, 0xffffffff");
  out.branch("@%rpp ", name + "_whole");
  if (load.needs_clamp()) out.add("min.u32 %rp0, %rp0, {}", held.bytes() - held.width);
  out.add("cvt.u64.u32 %rpd0, %rp0");
  out.add("add.s64 %rpd0, %{}_table, %rpd0", name);
  out.add("ld.global.u{} %rp4, [%rpd0]", 8 * held.width);
  out.branch("", name + "_done");
  out.label(name + "_whole");
  out.add("shr.u32 %rp0, %rp0, {}", std::countr_zero(static_cast<unsigned>(held.width)));
  out.add("shfl.sync.idx.b32 %rp4, %{}_own, %rp0, 31, 0xffffffff", name);
  out.label(name + "_done");
  load.unpack();
}

std::optional<Edit> edit(const Table& table) {
  const std::optional<Held> held = held_of(table);
  if (!held) return std::nullopt;
  Edit edit = edit_of_global_home(table);
  edit.storage = storage_of_held(table, *held, "$type $copy = {};");
  edit.fill = "$copy = $home[$thread % 32" +
              (held->entries < kWarpSize ? fmt::format(" % {}];", held->entries) : "];");
  edit.table = "&$copy";
  edit.function =
      "// Lane i holds table[i]. A shuffle needs all 32 lanes, so fewer read the table itself.\n"
      "template <class Entry>\n"
      "static __device__ __forceinline__ Entry "
      "$function(const Entry* table, const Entry* held, int i) {\n"
      "\tif (__activemask() != 0xffffffff) return table[i];\n"
      "\treturn __shfl_sync(0xffffffff, *held, i);\n"
      "}";
  edit.entry = "$function($table, $held, $index)";
  return edit;
}

}  // namespace
}  // namespace to_shuffle

const Rewrite kToShuffle = {never_already, to_shuffle::lay_out, to_shuffle::prepare,
                            to_shuffle::read, to_shuffle::edit};

}  // namespace readpath::ptx
