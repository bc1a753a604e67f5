#include <algorithm>

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {
namespace {

// %rp0 is the thread's number in its block, %rp1 the block's size, and %rpd0 the table's address.
void find_thread(Snippet& out) {
  out.add("mov.u32 %rp0, %tid.z");
  out.add("mov.u32 %rp1, %ntid.z");
  for (const char axis : {'y', 'x'}) {
    out.add("mov.u32 %rp2, %ntid.{}", axis);
    out.add("mov.u32 %rp3, %tid.{}", axis);
    out.add("mad.lo.s32 %rp0, %rp0, %rp2, %rp3");
    out.add("mul.lo.s32 %rp1, %rp1, %rp2");
  }
}

// The block's threads share out the bytes from `begin` to `end`, each a number or a register.
template <class Begin, class End>
void copy_units(Snippet& out, const Layout& layout, const Part& part, int unit, Begin begin,
                End end, StoreUnit store_unit) {
  const std::string loop = fmt::format("{}_copy_{}_by_{}", layout.name, part.index, unit);
  out.add("mad.lo.s32 %rp2, %rp0, {}, {}", unit, begin);
  out.label(loop);
  out.add(".pragma \"nounroll\"");
  out.add("setp.ge.u32 %rpp, %rp2, {}", end);
  out.add("@%rpp bra {}_done", loop);
  out.add("cvt.u64.u32 %rpd1, %rp2");
  out.add("add.s64 %rpd1, %rpd0, %rpd1");
  out.add("ld.{}.{}, [%rpd1]", part.home_space == StateSpace::param ? "param" : "global.nc",
          unit == 16  ? "v4.u32 {%rp8, %rp9, %rp10, %rp11}"
          : unit == 8 ? "v2.u32 {%rp8, %rp9}"
                      : fmt::format("u{} %rp8", 8 * unit));
  out.add("mov.u32 %rp5, {}", layout.shared);
  store_unit(out, layout, part, unit);
  out.add("mad.lo.s32 %rp2, %rp1, {}, %rp2", unit);
  out.add("bra {}", loop);
  out.label(loop + "_done");
}

// One thread copies the first %rp4 bytes, and waits for them. The others wait at the block's
// barrier.
void copy_in_bulk(Snippet& out, const Layout& layout, const Part& part) {
  const std::string wait = fmt::format("{}_wait_{}", layout.name, part.index);
  out.add("setp.ne.u32 %rpp, %rp0, 0");
  out.add("setp.eq.or.u32 %rpp, %rp4, 0, %rpp");
  out.branch("@%rpp ", wait + "_done");
  out.add("mov.u32 %rp5, {}", layout.shared);
  out.add("add.s32 %rp6, %rp5, {}", layout.shared_offset + part.barrier);
  out.add("add.s32 %rp5, %rp5, {}", layout.shared_offset + part.start);
  out.add("mbarrier.init.shared.b64 [%rp6], 1");
  out.add("fence.proxy.async.shared::cta");
  out.add("mbarrier.arrive.expect_tx.shared.b64 _, [%rp6], %rp4");
  out.add(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%rp5], [%rpd0], %rp4, [%rp6]");
  out.label(wait);
  out.add("mbarrier.try_wait.parity.shared.b64 %rpp, [%rp6], 0");
  out.branch("@!%rpp ", wait);
  out.label(wait + "_done");
}

// Copies whole pieces of 16 bytes, and leaves in %rp4 how many bytes that was. As in the source, a
// pointer is tested, and none are copied if it is not aligned.
void copy_pieces(Snippet& out, const Layout& layout, const Part& part, StoreUnit store_unit) {
  out.add("mov.u32 %rp4, {}", part.bytes / 16 * 16);
  if (part.home.empty()) {
    out.add("and.b64 %rpd1, %rpd0, 15");
    out.add("setp.eq.s64 %rpp, %rpd1, 0");
    out.add("selp.b32 %rp4, %rp4, 0, %rpp");
  }
  if (part.staging == Staging::bulk) return copy_in_bulk(out, layout, part);
  copy_units(out, layout, part, 16, 0, "%rp4", store_unit);
}

void copy_part(Snippet& out, const Layout& layout, const Part& part, StoreUnit store_unit) {
  const std::int64_t align = part.table->align;
  const bool is_packed = part.home_space == StateSpace::param && align < layout.word;
  const int unit = is_packed ? static_cast<int>(std::min<std::int64_t>(align, 4)) : layout.word;
  const std::int64_t whole = part.bytes / unit * unit;
  // `first` makes up for a pointer that is not aligned, which the source would copy narrowly.
  if (part.staging != Staging::narrow && part.first % 16 == 0) {
    copy_pieces(out, layout, part, store_unit);
    if (part.home.empty() || whole % 16 != 0) {
      copy_units(out, layout, part, unit, "%rp4", whole, store_unit);
    }
  } else if (whole > 0) {
    copy_units(out, layout, part, unit, 0, whole, store_unit);
  }
  if (whole < part.bytes) copy_units(out, layout, part, 1, whole, part.bytes, store_unit);
}

}  // namespace

void load_pointer(Snippet& out, const Rewriting& rewriting, const Table& table,
                  std::string_view result) {
  const Function& kernel = rewriting.module.functions[rewriting.kernel.function];
  const std::optional<Holder>& holder = table.holder;
  if (holder && holder->space != Space::pointer) {
    out.add("ld.{}.u64 {}, [{}+{}]", holder->space == Space::constant ? "const" : "global", result,
            holder->name, holder->offset);
  } else {
    out.add("ld.param.u64 {}, [{}+{}]", result, kernel.parameters[table.argument].name,
            table.offset);
  }
  out.add("cvta.to.global.u64 {0}, {0}", result);
  if (!holder || holder->space != Space::pointer) return;
  out.add("ld.global.u64 {0}, [{0}+{1}]", result, holder->offset);
  out.add("cvta.to.global.u64 {0}, {0}", result);
}

void stage(Rewriting& rewriting, const Layout& layout, StoreUnit store_unit) {
  if (!layout.dynamic) {
    rewriting.edits.declarations +=
        fmt::format(".shared .align 16 .b8 {}[{}];\n", layout.shared, layout.shared_bytes);
  } else {
    rewriting.result.dynamic_shared_bytes = layout.shared_offset + layout.shared_bytes;
    if (layout.shared == layout.name) {
      rewriting.edits.declarations +=
          fmt::format(".extern .shared .align 16 .b8 {}[];\n", layout.shared);
    }
  }
  rewriting.result.shared_bytes += layout.shared_bytes;

  Snippet out;
  find_thread(out);
  for (const Part& part : layout.parts) {
    if (part.home.empty()) {
      load_pointer(out, rewriting, *part.table, "%rpd0");
      out.add("add.s64 %rpd0, %rpd0, {}", part.first);
    } else {
      out.add("mov.u64 %rpd0, {}", part.home);
    }
    copy_part(out, layout, part, store_unit);
  }
  rewriting.edits.prologues[rewriting.kernel.function] += fmt::format("\t{}\n", out.text());
}

}  // namespace readpath::ptx
