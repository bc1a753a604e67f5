// Each block copies the table to shared memory, and reads it there.
#include <algorithm>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared {
namespace {

void lay_out(Layout& layout, const Planning& planning) {
  pack_for_staging(layout, planning);
  require_no_earlier_writer(layout, planning);
  std::int64_t spare = 0;
  for (const Part& part : layout.parts) spare += std::max<std::int64_t>(part.room - part.bytes, 0);
  layout.shared_bytes = round_up(layout.used_bytes() + spare, 16);
}

bool is_generic(const Layout& layout) {
  return std::ranges::any_of(layout.parts, [](const Part& part) { return part.room > 0; });
}

// The copy's generic address, chosen by a test that ptxas cannot settle, as the source's is.
std::string generic_base(const Layout& layout) {
  Snippet out;
  out.add("mov.u64 %rpd0, {}", layout.shared);
  out.add("cvta.shared.u64 %rpd0, %rpd0");
  out.add("mov.u64 %rpd1, %gridid");
  out.add("setp.eq.s64 %rpp, %rpd1, -1");
  out.add("selp.b64 %{}, %rpd1, %rpd0, %rpp", layout.name);
  return fmt::format("\t.reg .b64 %{};\n\t{}\n", layout.name, out.text());
}

void store_unit(Snippet& out, const Layout& layout, const Part& part, int unit) {
  out.add("add.s32 %rp5, %rp5, %rp2");
  out.add("st.shared.b{} [%rp5+{}], %rp4", 8 * unit, layout.shared_offset + part.start);
}

void prepare(Rewriting& rewriting, const Layout& layout) {
  stage(rewriting, layout, store_unit);
  if (!is_generic(layout)) return;
  std::set<std::uint32_t> readers;
  for (const Part& part : layout.parts) {
    for (const Load& load : part.table->loads) readers.insert(load.site.function);
  }
  for (const std::uint32_t reader : readers)
    rewriting.edits.prologues[reader] += generic_base(layout);
}

void read(LoadWriter& load) {
  load.find_offset_in_copy();
  if (is_generic(load.layout)) {
    load.out.add("cvt.s64.s32 %rpd0, %rp0");
    load.out.add("add.s64 %rpd0, %{}, %rpd0", load.layout.name);
    return load.read("weak", "%rpd0", load.layout.shared_offset + load.rest);  // of no one space
  }
  load.out.add("mov.u32 %rp1, {}", load.layout.shared);
  load.out.add("add.s32 %rp1, %rp1, %rp0");
  load.read("shared", "%rp1", load.layout.shared_offset + load.rest);
}

std::optional<Edit> edit(const Table& table) {
  Edit edit = edit_of_global_home(table);
  edit.storage = "__shared__ __align__($align) $type $copy$extent;";
  edit.fill = "for (unsigned $i = $thread; $i < $count; $i += $threads)\n\t$to[$i] = $from[$i];";
  edit.table = "$copy";
  return edit;
}

}  // namespace
}  // namespace to_shared

const Rewrite kToShared = {never_already, to_shared::lay_out, to_shared::prepare, to_shared::read,
                           to_shared::edit};

}  // namespace readpath::ptx
