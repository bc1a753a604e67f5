#include "programs/ptx/survey/ballast.hpp"

#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {
namespace {

std::string fill_ballast(std::int64_t bytes) {
  Snippet out;
  out.add(".local .align 8 .b8 readpath_ballast[{}]", bytes);
  out.add("mov.u64 %rpd0, readpath_ballast");
  out.add("add.s64 %rpd1, %rpd0, {}", bytes);
  out.add("mov.u64 %rpd2, %gridid");
  out.label("readpath_fill");
  out.add(".pragma \"nounroll\"");
  out.add("add.s64 %rpd1, %rpd1, -8");
  out.add("st.local.b64 [%rpd1], %rpd2");
  out.add("setp.ne.s64 %rpp, %rpd1, %rpd0");
  out.add("@%rpp bra readpath_fill");
  // A read that never runs, as no grid has that number, keeps ptxas from dropping the stores.
  out.add("setp.ne.s64 %rpp, %rpd2, -1");
  out.add("@%rpp bra readpath_filled");
  out.add("mov.u32 %rp0, %tid.x");
  out.add("cvt.u64.u32 %rpd1, %rp0");
  out.add("add.s64 %rpd1, %rpd0, %rpd1");
  out.add("ld.local.u8 %rp0, [%rpd1]");
  out.add("setp.eq.u32 %rpp, %rp0, 0");
  out.add("@%rpp trap");
  out.label("readpath_filled");
  return fmt::format("\t{}\n", out.text());
}

}  // namespace

std::string with_ballast(const Module& module, const Kernel& kernel,
                         const std::vector<LocalObject>& objects) {
  std::map<std::uint32_t, std::int64_t> bytes;
  for (const LocalObject& object : objects) bytes[object.maker] += round_up(object.bytes, 8);
  Rewriting rewriting{module, kernel};
  keep_only_kernel(rewriting);
  for (const auto& [function, size] : bytes) {
    rewriting.edits.prologues[function] += fill_ballast(size);
  }
  return print(module, rewriting.edits);
}

}  // namespace readpath::ptx
