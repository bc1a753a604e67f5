// Each block copies the table to shared memory, and reads it there.
#include <algorithm>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_shared {
namespace {

void lay_out(Layout& layout, const Planning& planning) {
  if (layout.bulk && !has_bulk_copy(planning.module)) {
    throw Refusal{Refusal::unsuited, "a bulk copy needs code for sm_90, from CUDA 12"};
  }
  pack_for_staging(layout, planning);
  require_no_earlier_writer(layout, planning);
  std::int64_t spare = 0;
  for (const Part& part : layout.parts) spare += std::max<std::int64_t>(part.room - part.bytes, 0);
  layout.shared_bytes = round_up(layout.used_bytes() + spare, 16);
  for (Part& part : layout.parts) {
    part.staging = staging_of(*part.table, std::max(part.bytes, part.room), layout.bulk);
    if (part.staging != Staging::bulk) continue;
    part.barrier = layout.shared_bytes;
    layout.shared_bytes += 16;  // with the padding before another copy
  }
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
  const std::int64_t offset = layout.shared_offset + part.start;
  if (unit == 16)
    return out.add("st.shared.v4.b32 [%rp5+{}], {{%rp8, %rp9, %rp10, %rp11}}", offset);
  out.add("st.shared.b{} [%rp5+{}], %rp8", 8 * unit, offset);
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

// It tests all three axes, as a second thread must never set the barrier up again. It has no
// backslash, which a Python string would take for its own. The barrier is padded, as the kernel's
// own arrays may follow it and be read 16 bytes at a time.
constexpr const char* kBulkFill =
    "if (threadIdx.x + threadIdx.y + threadIdx.z == 0$if_any) {  // one thread copies, and waits\n"
    "\t__shared__ __align__(16) char $barrier[16];\n"
    "\tasm volatile(\n"
    "\t\t\"{ .reg .pred done; mbarrier.init.shared.b64 [%0], 1; fence.proxy.async.shared::cta;\"\n"
    "\t\t\"  mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;\"\n"
    "\t\t\"  cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, "
    "[%0];\"\n"
    "\t\t\"  again: mbarrier.try_wait.parity.shared.b64 done, [%0], 0; @!done bra again; }\"\n"
    "\t\t:: \"r\"((unsigned)__cvta_generic_to_shared($barrier)),\n"
    "\t\t   \"r\"((unsigned)__cvta_generic_to_shared($target)),\n"
    "\t\t   \"l\"(__cvta_generic_to_global((const void*)$origin)),\n"
    "\t\t   \"r\"((unsigned)($pieces * 16)) : \"memory\");\n"
    "}";

std::optional<Edit> edit(const Table& table) {
  Edit edit = edit_of_global_home(table);
  edit.storage = "__shared__ __align__($align) $type $copy$extent;";
  edit.fill = "for (unsigned $i = $thread; $i < $count; $i += $threads)\n\t$to[$i] = $from[$i];";
  edit.wide_fill =
      "for (unsigned $i = $thread; $i < $pieces; $i += $threads)\n"
      "\t(($piece*)$target)[$i] = ((const $piece*)$origin)[$i];";
  edit.bulk_fill =
      fmt::format("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900\n{}\n#else\n{}\n#endif",
                  kBulkFill, edit.wide_fill);
  edit.table = "$copy";
  return edit;
}

}  // namespace
}  // namespace to_shared

const Rewrite kToShared = {never_already, to_shared::lay_out, to_shared::prepare, to_shared::read,
                           to_shared::edit};

}  // namespace readpath::ptx
