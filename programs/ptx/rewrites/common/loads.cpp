#include "programs/ptx/rewrites/common/loads.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {

LoadWriter::LoadWriter(const Layout& moved, const Load& load, std::vector<const Part*> parts,
                       InstructionText old)
    : layout(moved),
      facts(load),
      out(old.guard),
      parts_(std::move(parts)),
      old_(std::move(old)),
      count_(old_.opcode.vector_length()) {}

void LoadWriter::read(std::string_view kind, std::string_view base, std::int64_t offset) {
  std::vector<std::string_view> results(count_);
  for (int i = 0; i < count_; ++i) results[i] = old_.terms[i].name;
  const std::string opcode = fmt::format("ld{}{}", kind.empty() ? "" : ".", kind);
  if (count_ == 1) {
    out.add("{}.{} {}, [{}+{}]", opcode, old_.opcode.type(), results[0], base, offset);
  } else {
    out.add("{}.v{}.{} {{{}}}, [{}+{}]", opcode, count_, old_.opcode.type(),
            fmt::join(results, ", "), base, offset);
  }
}

void LoadWriter::read_global(std::string_view kind) {
  if (!layout.in_place) {
    find_in_home();
    return read(kind, "%rpd0", rest);
  }
  if (named() || old_.opcode.space() == StateSpace::global) {
    return read(kind, address().name, address().number);
  }
  out.add("cvta.to.global.u64 %rpd0, {}", address().name);
  read(kind, "%rpd0", address().number);
}

// Constant memory forgives a read past a table's end. Shared and global memory fault.
bool LoadWriter::needs_clamp() const {
  return std::any_of(parts_.begin(), parts_.end(), [&](const Part* part) {
    const auto& offsets = facts.offsets;
    return !part->in_bounds && !(offsets && offsets->low >= part->first &&
                                 offsets->high + facts.width <= part->first + part->bytes);
  });
}

std::int64_t LoadWriter::last_offset(std::int64_t bytes) const {
  return std::max<std::int64_t>(bytes / facts.width - 1, 0) * facts.width;
}

void LoadWriter::find_offset() {
  rest = address().number;
  if (named()) {
    return out.add("mov.b32 %rp0, {}", parts_[0]->start);
  }
  out.add("{} %rp0, {}", facts.address_bits == 64 ? "cvt.u32.u64" : "mov.b32", address().name);
  if (layout.bias != 0) out.add("sub.s32 %rp0, %rp0, {}", layout.bias);
}

void LoadWriter::add_rest() {
  if (rest != 0) out.add("add.s32 %rp0, %rp0, {}", std::exchange(rest, 0));
}

void LoadWriter::find_offset_in_copy() {
  find_offset();
  if (!needs_clamp()) return;
  add_rest();
  out.add("min.u32 %rp0, %rp0, {}", last_offset(layout.used_bytes()));
}

// Each table keeps a symbol of its own, so a load that has a choice finds which one it is in.
void LoadWriter::find_in_home() {
  const bool clamp = parts_[0]->home_space == StateSpace::global && needs_clamp();
  if (parts_.size() == 1 && !clamp && !named() && facts.address_bits == 64) {
    out.add("mov.u64 %rpd0, {}", parts_[0]->home);
    out.add("add.s64 %rpd0, %rpd0, {}", address().name);
    if (const std::int64_t handle = layout.bias + parts_[0]->start; handle != 0) {
      out.add("sub.s64 %rpd0, %rpd0, {}", handle);
    }
    rest = address().number;
  } else {
    choose_home(clamp);
  }
}

void LoadWriter::choose_home(bool clamp) {
  find_offset();
  add_rest();
  for (const Part* part : parts_) {
    if (part == parts_[0]) {
      out.add("mov.u64 %rpd0, {}", part->home);
      out.add("mov.b32 %rp1, {}", part->start);
      if (clamp) out.add("mov.b32 %rp2, {}", last_offset(part->bytes));
      continue;
    }
    out.add("setp.ge.s32 %rpp, %rp0, {}", part->start);
    out.add("mov.u64 %rpd1, {}", part->home);
    out.add("selp.b64 %rpd0, %rpd1, %rpd0, %rpp");
    out.add("selp.b32 %rp1, {}, %rp1, %rpp", part->start);
    if (clamp) out.add("selp.b32 %rp2, {}, %rp2, %rpp", last_offset(part->bytes));
  }
  out.add("sub.s32 %rp0, %rp0, %rp1");
  if (clamp) out.add("min.u32 %rp0, %rp0, %rp2");
  out.add("cvt.s64.s32 %rpd1, %rp0");
  out.add("add.s64 %rpd0, %rpd0, %rpd1");
}

// The results may be wider than the load's type.
void LoadWriter::unpack() {
  const int bits = bits_of_type(old_.opcode.type());
  const char sign = old_.opcode.type()[0] == 's' ? 's' : 'u';
  for (int i = 0; i < count_; ++i) {
    const std::string_view result = old_.terms[i].name;
    const int word = 4 + i * bits / 32;
    if (result == "_") continue;
    if (bits == 64) {
      out.add("mov.b64 {}, {{%rp{}, %rp{}}}", result, word, word + 1);
      continue;
    }
    const int from = bits < 32 ? 3 : word;
    if (bits < 32) out.add("bfe.{}32 %rp3, %rp{}, {}, {}", sign, word, i * bits % 32, bits);
    if (facts.result_bits == 32) {
      out.add("mov.b32 {}, %rp{}", result, from);
    } else if (facts.result_bits == 16) {
      out.add("cvt.u16.u32 %rph, %rp{}", from);
      out.add("mov.b16 {}, %rph", result);
    } else {
      out.add("cvt.{0}{1}.{0}32 {2}, %rp{3}", sign, facts.result_bits, result, from);
    }
  }
}

std::size_t replace_loads(Rewriting& rewriting, const Layout& layout) {
  const Rewrite& rewrite = *rewrite_to(layout.path);
  std::map<Site, std::pair<const Load*, std::vector<const Part*>>> loads;
  for (const Part& part : layout.parts) {
    for (const Load& load : part.table->loads) {
      if (layout.in_place && rewrite.is_already(*part.table, load)) continue;
      loads[load.site].first = &load;
      loads[load.site].second.push_back(&part);
    }
  }
  for (const auto& [site, choice] : loads) {
    LoadWriter writer(layout, *choice.first, choice.second, rewriting.instruction_at(site));
    rewrite.read(writer);
    rewriting.edits.statements[site] = writer.out.text();
  }
  return loads.size();
}

}  // namespace readpath::ptx
