// Each block copies the table to shared memory, and reads it there.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared {
namespace {

void lay_out(Layout& layout, const Planning& planning) {
  pack_for_staging(layout, planning);
  require_no_earlier_writer(layout, planning);
  layout.shared_bytes = round_up(layout.used_bytes(), 16);
}

void store_unit(Snippet& out, const Layout& layout, const Part& part, int unit) {
  out.add("add.s32 %rp5, %rp5, %rp2");
  out.add("st.shared.b{} [%rp5+{}], %rp4", 8 * unit, layout.shared_offset + part.start);
}

void prepare(Rewriting& rewriting, const Layout& layout) { stage(rewriting, layout, store_unit); }

void read(LoadWriter& load) {
  load.find_offset_in_copy();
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
