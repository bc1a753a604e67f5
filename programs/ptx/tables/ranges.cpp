#include "programs/ptx/tables/ranges.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kLargest = 0x7fffffff;

bool is_small(std::int64_t value) { return value >= -kLargest && value <= kLargest; }

std::optional<Range> range_of_type(std::string_view type) {
  if (type == "u8" || type == "b8") return Range{0, 0xff};
  if (type == "u16" || type == "b16") return Range{0, 0xffff};
  return std::nullopt;
}

// Whether all of a range reads the same as that type.
bool fits_type(const Range& range, std::string_view type) {
  const int bits = bits_of_type(type);
  if (bits == 0 || type[0] == 'f' || type.starts_with("bf") || type.ends_with("x2")) return false;
  if (!is_small(range.low) || !is_small(range.high)) return false;
  return bits >= 32 ||
         (range.low >= 0 && range.high < std::int64_t{1} << (bits - (type[0] == 's')));
}

std::optional<Range> sum_of(const std::optional<Range>& a, const std::optional<Range>& b) {
  return a && b ? std::optional(Range{a->low + b->low, a->high + b->high}) : std::nullopt;
}

bool is_signed_clamp(const Instruction& instruction) {
  const bool clamp = instruction.op == Op::min ||
                     (instruction.op == Op::pure && instruction.opcode.name() == "max");
  return clamp && instruction.results == 1 && instruction.operands == 3 &&
         instruction.opcode.type().starts_with('s');
}

}  // namespace

Ranges::Ranges(const Code& code, const Origins& origins)
    : code_(code), origins_(origins), counters_(code), ranges_(code.registers.size()) {
  for (Id i = 0; i < code.instructions.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    const auto results = code.results(instruction);
    for (std::size_t k = 0; k < results.size(); ++k) {
      if (results[k].kind != Operand::reg || !results[k].plain) continue;
      if (code.only_definition(results[k]) == nullptr && counters_.start_of(results[k].id) != i)
        continue;
      std::optional<Range>& range = ranges_[results[k].id];
      if (origins.born(i, k) != kNone) {
        range = Range{};
      } else if (instruction.op == Op::load) {
        range = range_of_type(instruction.opcode.type());
      } else if (results.size() == 1) {
        range = evaluate(i);
        const bool wide = range && instruction.opcode.has("wide");
        if (range && !fits_type(*range, wide ? "s32" : instruction.opcode.type(true)))
          range.reset();
      }
    }
  }
}

std::optional<Range> Ranges::of(const Operand& operand, Id instruction) const {
  if (!operand.plain || !is_small(operand.value)) return std::nullopt;
  const Range added{operand.value, operand.value};
  if (operand.kind != Operand::reg) {
    const bool known = operand.kind == Operand::number || !origins_.of(operand).empty();
    return known ? std::optional(added) : std::nullopt;
  }
  std::optional<Range> range = ranges_[operand.id];
  if (range && counters_.start_of(operand.id) != kNone) {
    const auto steps = counters_.added_to(operand.id, instruction);
    if (!steps) return std::nullopt;
    range = Range{range->low + steps->first, range->high + steps->second};
    if (!is_small(range->low) || !is_small(range->high)) return std::nullopt;
  }
  return sum_of(range, added);
}

// An address's range is only its offset, which tells nothing of a result that is no address.
std::optional<Range> Ranges::carried(Id index, std::size_t source) const {
  const Operand& operand = code_.sources(code_.instructions[index])[source];
  const bool usable = origins_.of(operand).empty() || origins_.carries(index, source);
  return usable ? of(operand, index) : std::nullopt;
}

// The range of an integer that is no address and not negative.
std::optional<Range> Ranges::natural(const Operand& operand, Id index) const {
  const auto range = of(operand, index);
  const bool usable = range && range->low >= 0 && range->high <= kLargest;
  return usable && origins_.of(operand).empty() ? range : std::nullopt;
}

// Of a signed min or max. It takes one of each to close both ends.
Range Ranges::clamped(Id index, int depth) const {
  const Instruction& instruction = code_.instructions[index];
  const std::string_view type = instruction.opcode.type();
  const auto bounds = [&](const Operand& source) {
    const auto range = origins_.of(source).empty() ? of(source, index) : std::nullopt;
    if (range && fits_type(*range, type)) return *range;
    const Instruction* set = code_.only_definition(source);
    if (set != nullptr && source.plain && source.value == 0 && depth < 3 && is_signed_clamp(*set) &&
        set->opcode.type() == type) {
      return clamped(code_.registers[source.id].definition, depth + 1);
    }
    using Limits = std::numeric_limits<std::int64_t>;
    return Range{Limits::min(), Limits::max()};
  };
  const Range a = bounds(code_.sources(instruction)[0]);
  const Range b = bounds(code_.sources(instruction)[1]);
  const auto pick = [&](std::int64_t x, std::int64_t y) {
    const std::int64_t picked = instruction.op == Op::min ? std::min(x, y) : std::max(x, y);
    return instruction.opcode.has("relu") ? std::max<std::int64_t>(picked, 0) : picked;
  };
  return {pick(a.low, b.low), pick(a.high, b.high)};
}

std::optional<Range> Ranges::evaluate(Id index) const {
  const Instruction& instruction = code_.instructions[index];
  const auto sources = code_.sources(instruction);
  if (is_signed_clamp(instruction)) return clamped(index);
  if (sources.size() > 1) return evaluate_pair(index);
  if (sources.empty()) return std::nullopt;
  const auto range = carried(index, 0);
  if (instruction.op == Op::mov || instruction.op == Op::cvta) return range;
  if (instruction.op != Op::cvt) return std::nullopt;
  const std::string_view from = instruction.opcode.type();
  return range && range->low >= 0 && fits_type(*range, from) ? range : range_of_type(from);
}

std::optional<Range> Ranges::evaluate_pair(Id index) const {
  const Instruction& instruction = code_.instructions[index];
  if (instruction.op == Op::pure || instruction.op == Op::opaque) return std::nullopt;
  const auto sources = code_.sources(instruction);
  const std::string_view type = instruction.opcode.type();
  const bool is_unsigned = !type.starts_with('s');
  const auto typed = [&](const Operand& source) {
    const auto range = natural(source, index);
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
      return sum_of(carried(index, 0), carried(index, 1));
    case Op::sub:
      return b ? sum_of(carried(index, 0), Range{-b->high, -b->low}) : std::nullopt;
    case Op::mul:
      return product();
    case Op::mad:
      return sources.size() == 3 ? sum_of(product(), carried(index, 2)) : std::nullopt;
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
      if (!origins_.of(sources[0]).empty()) return sum_of(carried(index, 0), b);  // into zero bits
      if (!a || !b) return std::nullopt;
      const auto bits = static_cast<std::uint64_t>(a->high | b->high);
      return Range{std::max(a->low, b->low), (std::int64_t{1} << std::bit_width(bits)) - 1};
    }
    case Op::min:
      return b && is_unsigned ? std::optional(Range{0, b->high}) : std::nullopt;
    case Op::rem:
      if (!b || b->low == 0 || !(a || is_unsigned)) return std::nullopt;
      return Range{0, b->high - 1};
    case Op::bfe: {
      const auto length = sources.size() == 3 ? natural(sources[2], index) : std::nullopt;
      if (!length || length->high > 30 || !is_unsigned) return std::nullopt;
      return Range{0, (std::int64_t{1} << length->high) - 1};
    }
    case Op::selp: {
      const auto first = carried(index, 0);
      const auto second = carried(index, 1);
      if (!first || !second) return std::nullopt;
      return Range{std::min(first->low, second->low), std::max(first->high, second->high)};
    }
    default:
      return std::nullopt;
  }
}

}  // namespace readpath::ptx
