#include "programs/ptx/survey/scout.hpp"

#include <bit>

#include "programs/ptx/rewrites/common/passes.hpp"
#include "programs/ptx/survey/accesses.hpp"

namespace readpath::ptx {
namespace {

// Returns the address, or one as well aligned in the stand-in. It has no branch, so the lanes stay
// together.
constexpr const char* kFind = R"(
.func (.reg .b64 %found) readpath_find(.reg .b64 %address, .reg .b64 %bytes, .reg .b64 %stand_in)
{{
	.reg .pred %absent, %p;
	.reg .b16 %state, %wanted;
	.reg .b64 %at;
	mov.b16 %wanted, {wanted};
	bfe.u64 %at, %address, {log2_page}, {page_bits};
	add.u64 %at, %at, {pages};
	ld.global.u8 %state, [%at];
	setp.eq.u16 %p, %state, {absent};
	@%p st.global.u8 [%at], %wanted;
	setp.ne.u16 %absent, %state, {present};
	add.u64 %at, %address, %bytes;
	sub.u64 %at, %at, 1;
	bfe.u64 %at, %at, {log2_page}, {page_bits};
	add.u64 %at, %at, {pages};
	ld.global.u8 %state, [%at];
	setp.eq.u16 %p, %state, {absent};
	@%p st.global.u8 [%at], %wanted;
	setp.ne.or.u16 %absent, %state, {present}, %absent;
	and.b64 %at, %address, 255;
	add.u64 %at, %at, %stand_in;
	selp.b64 %found, %at, %address, %absent;
	ret;
}}
)";

std::string redirected(std::string_view statement, const InstructionText& instruction,
                       const Reach& reach, const ScoutBuffers& buffers) {
  Snippet out;
  out.add("mov.u64 %rpd0, {}", reach.address.name);
  out.add("add.s64 %rpd0, %rpd0, {}", reach.address.number);
  out.add("mov.b32 %rp0, {}", reach.line_bytes());
  out.add("cvt.u64.u32 %rpd1, %rp0");
  out.add("mov.b32 %rp0, {}", reach.stride);
  out.add("mad.wide.u32 %rpd1, %rp0, {}, %rpd1", (reach.lines - 1) * reach.element_bytes);
  out.add("mov.u64 %rpd2, {:#x}", reach.writes ? buffers.waste : buffers.zeros);
  out.add("{} call (%rpd3), readpath_find, (%rpd0, %rpd1, %rpd2)", instruction.guard);
  const std::size_t name = reach.address.name.data() - statement.data();
  const std::size_t close = statement.find(']', name);
  out.add("{}%rpd3{}", statement.substr(0, statement.rfind('[', name) + 1),
          statement.substr(close, statement.rfind(';') - close));
  return out.text();
}

}  // namespace

std::string scout_code(const Module& module, const Kernel& kernel, const ScoutBuffers& buffers) {
  Rewriting rewriting{module, kernel};
  keep_only_kernel(rewriting);
  for (const std::uint32_t function : kernel.functions) {
    const std::vector<Statement>& body = module.functions[function].body;
    for (Site site{function}; site.statement < body.size(); ++site.statement) {
      if (body[site.statement].kind != Statement::instruction) continue;
      const InstructionText instruction = rewriting.instruction_at(site);
      const std::optional<Reach> reach = reach_of(instruction);
      if (!reach || module.symbols.contains(reach->address.name)) continue;
      rewriting.edits.statements[site] =
          redirected(body[site.statement].text(), instruction, *reach, buffers);
    }
  }
  using fmt::arg;
  rewriting.edits.declarations +=
      fmt::format(kFind, arg("pages", buffers.pages), arg("log2_page", kLog2PageBytes),
                  arg("page_bits", std::countr_zero(kPages)), arg("present", int{kPagePresent}),
                  arg("absent", int{kPageAbsent}), arg("wanted", int{kPageWanted}));
  return print(module, rewriting.edits);
}

}  // namespace readpath::ptx
