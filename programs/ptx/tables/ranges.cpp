#include "programs/ptx/tables/ranges.hpp"

#include <algorithm>
#include <bit>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kLargest = 0x7fffffff;

bool is_small(std::int64_t value) { return value >= -kLargest && value <= kLargest; }

std::optional<Range> range_of_type(std::string_view type) {
  const int bits = bits_of_type(type);
  if (bits == 0 || bits > 16 || (type[0] != 'u' && type[0] != 'b')) return std::nullopt;
  return Range{0, (std::int64_t{1} << bits) - 1};
}

// Whether all of a range reads the same as that type.
bool fits_type(const Range& range, std::string_view type) {
  const int bits = bits_of_type(type);
  if (bits == 0 || type[0] == 'f' || type.starts_with("bf")) return false;
  if (!is_small(range.low) || !is_small(range.high)) return false;
  return bits >= 32 ||
         (range.low >= 0 && range.high < std::int64_t{1} << (bits - (type[0] == 's')));
}

std::optional<Range> sum_of(const std::optional<Range>& a, const std::optional<Range>& b) {
  return a && b ? std::optional(Range{a->low + b->low, a->high + b->high}) : std::nullopt;
}

}  // namespace

Ranges::Ranges(const Code& code, const Origins& origins)
    : code_(code), origins_(origins), ranges_(code.registers.size()) {
  for (Id i = 0; i < code.instructions.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    const auto results = code.results(instruction);
    for (std::size_t k = 0; k < results.size(); ++k) {
      if (code.only_definition(results[k]) == nullptr || !results[k].plain) continue;
      std::optional<Range>& range = ranges_[results[k].id];
      if (origins.born(i, k) != kNone) {
        range = Range{};
      } else if (instruction.op == Op::load) {
        range = range_of_type(instruction.opcode.type());
      } else if (results.size() == 1) {
        range = evaluate(instruction);
        const bool wide = range && instruction.opcode.has("wide");
        if (range && !fits_type(*range, wide ? "s32" : instruction.opcode.type(true)))
          range.reset();
      }
    }
  }
}

std::optional<Range> Ranges::of(const Operand& operand) const {
  if (!operand.plain || !is_small(operand.value)) return std::nullopt;
  const Range added{operand.value, operand.value};
  if (operand.kind == Operand::reg) return sum_of(ranges_[operand.id], added);
  if (operand.kind == Operand::number || !origins_.of(operand).empty()) return added;
  return std::nullopt;
}

// The range of an integer that is no address and not negative.
std::optional<Range> Ranges::natural(const Operand& operand) const {
  const auto range = of(operand);
  const bool usable = range && range->low >= 0 && range->high <= kLargest;
  return usable && origins_.of(operand).empty() ? range : std::nullopt;
}

std::optional<Range> Ranges::evaluate(const Instruction& instruction) const {
  const auto sources = code_.sources(instruction);
  if (sources.size() > 1) return evaluate_pair(instruction);
  if (sources.empty()) return std::nullopt;
  const auto range = of(sources[0]);
  if (instruction.op == Op::mov || instruction.op == Op::cvta) return range;
  if (instruction.op != Op::cvt) return std::nullopt;
  const std::string_view from = instruction.opcode.type();
  return range && range->low >= 0 && fits_type(*range, from) ? range : range_of_type(from);
}

std::optional<Range> Ranges::evaluate_pair(const Instruction& instruction) const {
  if (instruction.op == Op::pure || instruction.op == Op::opaque) return std::nullopt;
  const auto sources = code_.sources(instruction);
  const std::string_view type = instruction.opcode.type();
  const bool is_unsigned = !type.starts_with('s');
  const auto typed = [&](const Operand& source) {
    const auto range = natural(source);
    return range && fits_type(*range, type) ? range : range_of_type(type);
  };
  const auto a = typed(sources[0]);
  const auto b = typed(sources[1]);
  const bool by_number = b && b->low == b->high;
  const auto product = [&]() -> std::optional<Range> {
    if (!a || !b || instruction.opcode.has("hi")) return std::nullopt;
    return Range{a->low * b->low, a->high * b->high};
  };
  switch (instruction.op) {
    case Op::add:
      return sum_of(of(sources[0]), of(sources[1]));
    case Op::sub:
      return b ? sum_of(of(sources[0]), Range{-b->high, -b->low}) : std::nullopt;
    case Op::mul:
      return product();
    case Op::mad:
      return sources.size() == 3 ? sum_of(product(), of(sources[2])) : std::nullopt;
    case Op::shl:
      if (!a || !by_number || b->low > 30) return std::nullopt;
      return Range{a->low << b->low, a->high << b->low};
    case Op::shr:
      if (!by_number || b->low > 31) return std::nullopt;
      if (a) return Range{a->low >> b->low, a->high >> b->low};
      if (!is_unsigned || bits_of_type(type) != 32) return std::nullopt;
      return Range{0, std::int64_t{0xffffffff} >> b->low};
    case Op::bit_and:
      if (!a && !b) return std::nullopt;
      return Range{0, std::min(a ? a->high : kLargest, b ? b->high : kLargest)};
    case Op::bit_or: {
      if (!origins_.of(sources[0]).empty()) return sum_of(of(sources[0]), b);  // into zero bits
      if (!a || !b) return std::nullopt;
      const auto bits = static_cast<std::uint64_t>(a->high | b->high);
      return Range{std::max(a->low, b->low), (std::int64_t{1} << std::bit_width(bits)) - 1};
    }
    case Op::min:
      return b && (a || is_unsigned) ? std::optional(Range{0, b->high}) : std::nullopt;
    case Op::rem:
      if (!b || b->low == 0 || !(a || is_unsigned)) return std::nullopt;
      return Range{0, b->high - 1};
    case Op::bfe: {
      const auto length = sources.size() == 3 ? natural(sources[2]) : std::nullopt;
      if (!length || length->high > 30 || !is_unsigned) return std::nullopt;
      return Range{0, (std::int64_t{1} << length->high) - 1};
    }
    case Op::selp: {
      const auto first = of(sources[0]);
      const auto second = of(sources[1]);
      if (!first || !second) return std::nullopt;
      return Range{std::min(first->low, second->low), std::max(first->high, second->high)};
    }
    default:
      return std::nullopt;
  }
}

}  // namespace readpath::ptx
