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

// The block's threads share out the bytes from `begin` to `end`.
void copy_units(Snippet& out, const Layout& layout, const Part& part, int unit, std::int64_t begin,
                std::int64_t end, StoreUnit store_unit) {
  if (begin == end) return;
  const std::string loop = fmt::format("{}_copy_{}_{}", layout.name, part.index, begin);
  out.add("mad.lo.s32 %rp2, %rp0, {}, {}", unit, begin);
  out.label(loop);
  out.add(".pragma \"nounroll\"");
  out.add("setp.ge.u32 %rpp, %rp2, {}", end);
  out.add("@%rpp bra {}_done", loop);
  out.add("cvt.u64.u32 %rpd1, %rp2");
  out.add("add.s64 %rpd1, %rpd0, %rpd1");
  out.add("ld.{}.u{} %rp4, [%rpd1]", part.home_space == StateSpace::param ? "param" : "global.nc",
          8 * unit);
  out.add("mov.u32 %rp5, {}", layout.shared);
  store_unit(out, layout, part, unit);
  out.add("mad.lo.s32 %rp2, %rp1, {}, %rp2", unit);
  out.add("bra {}", loop);
  out.label(loop + "_done");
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
    const Table& table = *part.table;
    if (part.home.empty()) {
      load_pointer(out, rewriting, table, "%rpd0");
      out.add("add.s64 %rpd0, %rpd0, {}", part.first);
    } else {
      out.add("mov.u64 %rpd0, {}", part.home);
    }
    const bool in_argument = part.home_space == StateSpace::param;
    const int unit = in_argument ? static_cast<int>(std::min<std::int64_t>(table.align, 4)) : 4;
    const std::int64_t whole = part.bytes / unit * unit;
    copy_units(out, layout, part, unit, 0, whole, store_unit);
    copy_units(out, layout, part, 1, whole, part.bytes, store_unit);
  }
  rewriting.edits.prologues[rewriting.kernel.function] += fmt::format("\t{}\n", out.text());
}

}  // namespace readpath::ptx
