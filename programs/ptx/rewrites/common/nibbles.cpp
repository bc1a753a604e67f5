#include "programs/ptx/rewrites/common/nibbles.hpp"

#include <algorithm>

namespace readpath::ptx {
namespace {

constexpr int kLastShift = 28;

// Follows values along straight code, and forgets them all at a label or a scope.
class NibbleFinder {
 public:
  NibbleFinder(const Rewriting& rewriting, const Table& table)
      : rewriting_(rewriting), table_(table) {}

  NibbleReads run() {
    const std::uint32_t function = rewriting_.kernel.function;
    const std::vector<Statement>& body = rewriting_.module.functions[function].body;
    for (std::uint32_t i = 0; i < body.size(); ++i) {
      if (body[i].kind != Statement::instruction) continue;
      for (const Term& term : rewriting_.instruction_at({function, i}).terms) {
        if (is_result(term)) ++writes_[term.name];
      }
    }
    find_starts();
    for (const Load& load : table_.loads) loads_.insert(load.site);
    for (std::uint32_t i = 0; i < body.size(); ++i) {
      if (body[i].kind == Statement::instruction) {
        follow({function, i});
      } else if (body[i].kind != Statement::location) {
        values_.clear();
      }
    }
    return std::move(found_);
  }

 private:
  struct Source : Nibble {
    int version = 0;  // of the word's register
  };
  struct Value {
    enum Kind { other, shifted, code, address };
    Kind kind = other;
    Source source;
    std::array<std::optional<Source>, 4> entries;  // by byte
  };

  static bool is_result(const Term& term) { return term.operand == 0 && !term.address; }

  static std::optional<std::int64_t> number_in(const InstructionText& parts, std::size_t at) {
    if (at >= parts.terms.size() || !parts.terms[at].name.empty()) return std::nullopt;
    return parts.terms[at].number;
  }

  // The registers that never hold anything but the address of the first entry.
  void find_starts() {
    const auto add = [&](std::string_view name) {
      if (writes_[name] == 1) starts_.insert(name);
    };
    for (const AddressStep& step : table_.births) {
      const InstructionText parts = rewriting_.instruction_at(step.site);
      if (table_.space == Space::pointer || parts.terms[1].number == 0) {
        add(parts.terms[step.result].name);
      }
    }
    for (const AddressStep& step : table_.conversions) {
      const InstructionText parts = rewriting_.instruction_at(step.site);
      if (is_start(parts.terms[1])) add(parts.terms[step.result].name);
    }
  }

  bool is_start(const Term& term) const { return term.number == 0 && starts_.contains(term.name); }
  bool is_current(const Source& source) { return versions_[source.word] == source.version; }

  Value value_of(const Term& term) const {
    const auto found = values_.find(term.name);
    return found == values_.end() || term.number != 0 ? Value{} : found->second;
  }

  // Any word is its own codes, shifted by nothing.
  Value shifted_in(const InstructionText& parts) {
    const Term& term = parts.terms[1];
    const int bits = bits_of_type(parts.opcode.type());
    const Value value = value_of(term);
    if (bits >= 32 && value.kind == Value::shifted) return value;
    if (bits != 32 || term.number != 0 || !writes_.contains(term.name)) return {};
    return {Value::shifted, {{term.name}, versions_[term.name]}};
  }

  Value shift(const InstructionText& parts, bool masks) {
    Value value = shifted_in(parts);
    const std::int64_t by = number_in(parts, 2).value_or(-1);
    if (value.kind == Value::other || by < 0 || by % 4 != 0 ||
        by > kLastShift - value.source.shift) {
      return {};
    }
    value.source.shift += static_cast<int>(by);
    if (masks || (by == kLastShift && parts.opcode.text == "shr.u32")) value.kind = Value::code;
    return value;
  }

  Value convert(const InstructionText& parts) {
    const std::string_view opcode = parts.opcode.text;
    const Value from = value_of(parts.terms[1]);
    if (opcode == "cvt.u64.u32" || opcode == "cvt.s64.s32") {
      return from.kind == Value::code ? from : shifted_in(parts);
    }
    const bool widens = opcode == "cvt.u32.u8" || opcode == "cvt.u32.u16" || opcode == "cvt.s32.s8";
    return widens ? Value{.entries = {from.entries[0]}} : Value{};
  }

  Value permute(const InstructionText& parts, Site site) {
    const std::optional<std::int64_t> selector = number_in(parts, 3);
    if (!selector) return {};
    Value value;
    std::array<Nibble, 4> packed;
    bool is_packing = true;
    for (int byte = 0; byte < 4; ++byte) {
      const std::int64_t from = *selector >> 4 * byte & 15;  // from 8 on, only the sign is taken
      std::optional<Source>& entry = value.entries[byte];
      if (from < 8) entry = value_of(parts.terms[1 + from / 4]).entries[from % 4];
      if (entry) packed[byte] = *entry;
      is_packing &= entry && is_current(*entry) && entry->word == packed[0].word &&
                    entry->shift / 16 == packed[0].shift / 16;
    }
    if (is_packing) found_.packings[site] = packed;
    return value;
  }

  Value evaluate(const InstructionText& parts, Site site) {
    const std::string_view name = parts.opcode.name();
    const std::string_view opcode = parts.opcode.text;
    if (loads_.contains(site)) {
      const Value address = value_of(parts.terms[1]);
      if (address.kind != Value::address || !is_current(address.source)) return {};
      found_.loads[site] = address.source;
      return {.entries = {address.source}};
    }
    if (name == "shr") return shift(parts, false);
    if (opcode == "bfe.u32" && number_in(parts, 3) == 4) return shift(parts, true);
    if (name == "cvt") return convert(parts);
    if (opcode == "prmt.b32") return permute(parts, site);
    if (name == "and" && number_in(parts, 2) == 15) {
      const Value value = shifted_in(parts);
      return value.kind == Value::shifted ? Value{Value::code, value.source} : Value{};
    }
    if (opcode == "add.s64" && parts.terms.size() == 3) {
      for (const int side : {1, 2}) {
        const Value index = value_of(parts.terms[3 - side]);
        if (is_start(parts.terms[side]) && index.kind == Value::code) {
          return {Value::address, index.source};
        }
      }
    }
    return {};
  }

  void follow(Site site) {
    const InstructionText parts = rewriting_.instruction_at(site);
    const bool is_plain = parts.guard.empty() && parts.terms.size() > 1 &&
                          parts.terms[1].operand == 1 &&
                          std::ranges::all_of(parts.terms, &Term::plain);
    const Value value = is_plain ? evaluate(parts, site) : Value{};
    for (const Term& term : parts.terms) {
      if (!is_result(term)) continue;
      ++versions_[term.name];
      values_[term.name] = value;
    }
  }

  const Rewriting& rewriting_;
  const Table& table_;
  std::set<Site> loads_;
  std::set<std::string_view> starts_;
  std::map<std::string_view, int> writes_, versions_;  // in all, and so far
  std::map<std::string_view, Value> values_;
  NibbleReads found_;
};

}  // namespace

NibbleReads find_nibble_reads(const Rewriting& rewriting, const Table& table) {
  return NibbleFinder(rewriting, table).run();
}

}  // namespace readpath::ptx
