// Constant memory, read past the small cache that uniform loads go through.
#include <algorithm>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_constant_indexed {
namespace {

// An argument is in the constant bank too, but only the kernel's own code can name it.
void lay_out(Layout& layout, const Planning& planning) {
  pack_in_constant(layout, planning);
  Part& part = layout.parts[0];
  const auto in_kernel = [&](const Load& load) {
    return load.site.function == planning.kernel.function;
  };
  if (layout.parts.size() == 1 && part.table->space == Space::argument &&
      std::ranges::all_of(part.table->loads, in_kernel)) {
    part.stay_in_argument();
  }
  require_contents(layout, planning);
}

// A zero that the compiler takes to differ between lanes. Its 16 keeps loads aligned. It is made
// once in a function, since ptxas would work it out again for each load, and then not merge them.
void prepare(Rewriting& rewriting, const Layout& layout) {
  Snippet out;
  out.add("mov.u32 %rp1, %tid.x");
  out.add("mov.u32 %rp2, %ntid.x");
  out.add("setp.ge.u32 %rpp, %rp1, %rp2");
  out.add("selp.b64 %{}, 16, 0, %rpp", layout.name);
  std::set<std::uint32_t> functions;
  for (const Part& part : layout.parts) {
    for (const Load& load : part.table->loads) functions.insert(load.site.function);
  }
  for (const std::uint32_t function : functions) {
    rewriting.edits.prologues[function] +=
        fmt::format("\t.reg .b64 %{};\n\t{}\n", layout.name, out.text());
  }
}

void read(LoadWriter& load) {
  const bool in_argument = load.layout.parts[0].home_space == StateSpace::param;
  load.find_in_home();
  load.out.add("add.s64 %rpd0, %rpd0, %{}", load.layout.name);
  load.read(in_argument ? "param" : "const", "%rpd0", load.rest);
}

std::optional<Edit> edit(const Table& table) {
  Edit edit = table.space == Space::argument ? Edit{} : edit_of_home(table, StateSpace::constant);
  edit.table = "$first + (threadIdx.x >= blockDim.x) * 16";
  return edit;
}

}  // namespace
}  // namespace to_constant_indexed

const Rewrite kToConstantIndexed = {never_already, to_constant_indexed::lay_out,
                                    to_constant_indexed::prepare, to_constant_indexed::read,
                                    to_constant_indexed::edit};

}  // namespace readpath::ptx
