#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/ranges.h>

#include "programs/ptx/rewrites/passes.hpp"
#include "programs/ptx/rewrites/snippet.hpp"

namespace readpath::ptx {
namespace {

// Writes what stands for one load. The offset is worked out in %rp0, plus `rest_`, which is kept
// apart where it can be, so that neighbouring loads still merge. Words arrive in %rp4 and on.
class LoadWriter {
 public:
  LoadWriter(const Layout& layout, const Load& load, const std::vector<const Part*>& parts,
             InstructionText old)
      : layout_(layout),
        load_(load),
        parts_(parts),
        old_(std::move(old)),
        count_(old_.opcode.vector_length()),
        address_(old_.terms[count_]),
        out_(old_.guard) {}

  std::string write() {
    if (layout_.in_place) {
      read_in_place();
    } else if (layout_.path == Path::shared) {
      read_shared();
    } else if (layout_.path == Path::shared_replicated) {
      read_replicated();
    } else if (layout_.path == Path::texture) {
      read_texture();
    } else {
      read_home();
    }
    return out_.text();
  }

 private:
  bool named() const { return address_.name == parts_[0]->table->name; }

  void load(std::string_view path, std::string_view base, std::int64_t offset) {
    std::vector<std::string_view> results(count_);
    for (int i = 0; i < count_; ++i) results[i] = old_.terms[i].name;
    if (count_ == 1) {
      out_.add("ld.{}.{} {}, [{}+{}]", path, old_.opcode.type(), results[0], base, offset);
    } else {
      out_.add("ld.{}.v{}.{} {{{}}}, [{}+{}]", path, count_, old_.opcode.type(),
               fmt::join(results, ", "), base, offset);
    }
  }

  const char* global_path() const { return layout_.path == Path::ldg ? "global.nc" : "global.ca"; }

  void read_in_place() {
    if (named() || old_.opcode.space() == StateSpace::global) {
      return load(global_path(), address_.name, address_.number);
    }
    out_.add("cvta.to.global.u64 %rpd0, {}", address_.name);
    load(global_path(), "%rpd0", address_.number);
  }

  // Constant memory forgives a read past a table's end. Shared and global memory fault.
  bool needs_clamp() const {
    return std::any_of(parts_.begin(), parts_.end(), [&](const Part* part) {
      const auto& offsets = load_.offsets;
      return !part->in_bounds && !(offsets && offsets->low >= part->first &&
                                   offsets->high + load_.width <= part->first + part->bytes);
    });
  }

  std::int64_t last_offset(std::int64_t bytes) const {
    return std::max<std::int64_t>(bytes / load_.width - 1, 0) * load_.width;
  }

  // From the start of the layout.
  void find_offset() {
    rest_ = address_.number;
    if (named()) {
      return out_.add("mov.b32 %rp0, {}", parts_[0]->start);
    }
    out_.add("{} %rp0, {}", load_.address_bits == 64 ? "cvt.u32.u64" : "mov.b32", address_.name);
    if (layout_.bias != 0) out_.add("sub.s32 %rp0, %rp0, {}", layout_.bias);
  }

  void add_rest() {
    if (rest_ != 0) out_.add("add.s32 %rp0, %rp0, {}", std::exchange(rest_, 0));
  }

  void find_offset_in_copy() {
    find_offset();
    if (!needs_clamp()) return;
    add_rest();
    const Part& last = layout_.parts.back();
    out_.add("min.u32 %rp0, %rp0, {}", last_offset(last.start + last.bytes));
  }

  // Each table keeps a symbol of its own, so a load that has a choice finds which one it is in.
  void read_home() {
    const StateSpace space = parts_[0]->home_space;
    const bool clamp = space == StateSpace::global && needs_clamp();
    if (parts_.size() == 1 && !clamp && !named() && load_.address_bits == 64) {
      out_.add("mov.u64 %rpd0, {}", parts_[0]->home);
      out_.add("add.s64 %rpd0, %rpd0, {}", address_.name);
      if (const std::int64_t handle = layout_.bias + parts_[0]->start; handle != 0) {
        out_.add("sub.s64 %rpd0, %rpd0, {}", handle);
      }
      rest_ = address_.number;
    } else {
      choose_home(clamp);
    }
    if (layout_.path == Path::constant_indexed) out_.add("add.s64 %rpd0, %rpd0, %{}", layout_.name);
    load(space == StateSpace::global  ? global_path()
         : space == StateSpace::param ? "param"
                                      : "const",
         "%rpd0", rest_);
  }

  void choose_home(bool clamp) {
    find_offset();
    add_rest();
    for (const Part* part : parts_) {
      if (part == parts_[0]) {
        out_.add("mov.u64 %rpd0, {}", part->home);
        out_.add("mov.b32 %rp1, {}", part->start);
        if (clamp) out_.add("mov.b32 %rp2, {}", last_offset(part->bytes));
        continue;
      }
      out_.add("setp.ge.s32 %rpp, %rp0, {}", part->start);
      out_.add("mov.u64 %rpd1, {}", part->home);
      out_.add("selp.b64 %rpd0, %rpd1, %rpd0, %rpp");
      out_.add("selp.b32 %rp1, {}, %rp1, %rpp", part->start);
      if (clamp) out_.add("selp.b32 %rp2, {}, %rp2, %rpp", last_offset(part->bytes));
    }
    out_.add("sub.s32 %rp0, %rp0, %rp1");
    if (clamp) out_.add("min.u32 %rp0, %rp0, %rp2");
    out_.add("cvt.s64.s32 %rpd1, %rp0");
    out_.add("add.s64 %rpd0, %rpd0, %rpd1");
  }

  void read_shared() {
    find_offset_in_copy();
    out_.add("mov.u32 %rp1, {}", layout_.shared);
    out_.add("add.s32 %rp1, %rp1, %rp0");
    load("shared", "%rp1", layout_.shared_offset + rest_);
  }

  // Lane L's copy of word W is word 32 * W + L.
  void read_replicated() {
    const int word = layout_.word;
    find_offset_in_copy();
    if (rest_ % word != 0) add_rest();
    out_.add("mov.u32 %rp1, {}", layout_.shared);
    out_.add("mov.u32 %rp2, %laneid");
    out_.add("mad.lo.s32 %rp1, %rp2, {}, %rp1", word);
    if (load_.width < word) {
      out_.add("and.b32 %rp2, %rp0, {}", word - 1);
      out_.add("add.s32 %rp1, %rp1, %rp2");
      out_.add("sub.s32 %rp0, %rp0, %rp2");
    }
    out_.add("mad.lo.s32 %rp1, %rp0, {}, %rp1", kWarpSize);
    const std::int64_t offset = layout_.shared_offset + rest_ * kWarpSize;
    if (load_.width <= word) return load("shared", "%rp1", offset);
    for (int byte = 0; byte < load_.width; byte += 4) {
      out_.add("ld.shared.b32 %rp{}, [%rp1+{}]", 4 + byte / 4,
               offset + byte / word * word * kWarpSize + byte % word);
    }
    unpack();
  }

  void read_texture() {
    const int texel = layout_.word;
    find_offset();
    add_rest();
    out_.add("ld.const.u64 %rpd0, [{}]", layout_.name);
    out_.add("shr.u32 %rp1, %rp0, {}", std::countr_zero(static_cast<unsigned>(texel)));
    for (int byte = 0; byte < load_.width; byte += texel) {
      if (byte > 0) out_.add("add.s32 %rp1, %rp1, 1");
      out_.add("tex.1d.v4.u32.s32 {{%rp8, %rp9, %rp10, %rp11}}, [%rpd0, {{%rp1}}]");
      for (int i = 0; i * 4 < texel; ++i) out_.add("mov.b32 %rp{}, %rp{}", 4 + byte / 4 + i, 8 + i);
    }
    if (load_.width < texel) {
      out_.add("and.b32 %rp0, %rp0, 3");
      out_.add("shl.b32 %rp0, %rp0, 3");
      out_.add("shr.u32 %rp4, %rp4, %rp0");
    }
    unpack();
  }

  // Deals the words out to the load's results, which may be wider than its type.
  void unpack() {
    const int bits = bits_of_type(old_.opcode.type());
    const char sign = old_.opcode.type()[0] == 's' ? 's' : 'u';
    for (int i = 0; i < count_; ++i) {
      const std::string_view result = old_.terms[i].name;
      const int word = 4 + i * bits / 32;
      if (result == "_") continue;
      if (bits == 64) {
        out_.add("mov.b64 {}, {{%rp{}, %rp{}}}", result, word, word + 1);
        continue;
      }
      const int from = bits < 32 ? 3 : word;
      if (bits < 32) out_.add("bfe.{}32 %rp3, %rp{}, {}, {}", sign, word, i * bits % 32, bits);
      if (load_.result_bits == 32) {
        out_.add("mov.b32 {}, %rp{}", result, from);
      } else if (load_.result_bits == 16) {
        out_.add("cvt.u16.u32 %rph, %rp{}", from);
        out_.add("mov.b16 {}, %rph", result);
      } else {
        out_.add("cvt.{0}{1}.{0}32 {2}, %rp{3}", sign, load_.result_bits, result, from);
      }
    }
  }

  const Layout& layout_;
  const Load& load_;
  const std::vector<const Part*>& parts_;  // that it chooses between, in the layout's order
  const InstructionText old_;
  const int count_;
  const Term& address_;
  Snippet out_;
  std::int64_t rest_ = 0;
};

// A zero that the compiler takes to differ between lanes. Its 16 keeps loads aligned. It is made
// once, since ptxas would work it out again for each load, and then not merge them.
std::string lane_zero(const std::string& name) {
  Snippet out;
  out.add("mov.u32 %rp1, %tid.x");
  out.add("mov.u32 %rp2, %ntid.x");
  out.add("setp.ge.u32 %rpp, %rp1, %rp2");
  out.add("selp.b64 %{}, 16, 0, %rpp", name);
  return fmt::format("\t.reg .b64 %{};\n\t{}\n", name, out.text());
}

}  // namespace

std::size_t replace_loads(Rewriting& rewriting, const Layout& layout) {
  std::map<Site, std::pair<const Load*, std::vector<const Part*>>> loads;
  for (const Part& part : layout.parts) {
    for (const Load& load : part.table->loads) {
      if (layout.in_place && load.read_only == (layout.path == Path::ldg)) continue;
      loads[load.site].first = &load;
      loads[load.site].second.push_back(&part);
    }
  }
  std::set<std::uint32_t> functions;
  for (const auto& [site, choice] : loads) {
    if (layout.path == Path::constant_indexed && functions.insert(site.function).second) {
      rewriting.edits.prologues[site.function] += lane_zero(layout.name);
    }
    rewriting.edits.statements[site] =
        LoadWriter(layout, *choice.first, choice.second, rewriting.instruction_at(site)).write();
  }
  return loads.size();
}

}  // namespace readpath::ptx
