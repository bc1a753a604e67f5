#include "programs/ptx/flow/counters.hpp"

#include <algorithm>
#include <array>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kMostCounted = 0x7fffffff;  // so that nothing wraps, in 32 bits or in 64
constexpr int kLongestTrail = 8;                   // of definitions, or of blocks before a loop
constexpr std::size_t kMostExits = 8;  // that are noted, as each read of a counter looks at all

bool is_countable(std::int64_t value) { return value >= -kMostCounted && value <= kMostCounted; }

bool is_plain_count(const Instruction& instruction) {
  constexpr std::array<std::string_view, 6> kTypes = {"s32", "u32", "b32", "s64", "u64", "b64"};
  return instruction.guard == kNone && instruction.results == 1 &&
         std::ranges::count(kTypes, instruction.opcode.type()) > 0;
}

std::optional<std::int64_t> number_in(const Code& code, const Operand& operand, int depth = 0);

std::optional<std::int64_t> number_set_by(const Code& code, const Instruction* set, int depth = 0) {
  if (set == nullptr || set->op != Op::mov || set->operands != 2 || !is_plain_count(*set) ||
      depth > kLongestTrail) {
    return std::nullopt;
  }
  return number_in(code, code.sources(*set)[0], depth + 1);
}

std::optional<std::int64_t> number_in(const Code& code, const Operand& operand, int depth) {
  if (!operand.plain || !is_countable(operand.value)) return std::nullopt;
  if (operand.kind == Operand::number) return operand.value;
  if (operand.value != 0) return std::nullopt;
  return number_set_by(code, code.only_definition(operand), depth);
}

// How a counter may stand to its bound for the loop to go on.
struct Relation {
  bool below, equal, above;
};

std::optional<Relation> relation_of(const Opcode& setp, bool truth, bool counter_first) {
  Relation holds{setp.has("lt") || setp.has("le") || setp.has("ne"),
                 setp.has("eq") || setp.has("le") || setp.has("ge"),
                 setp.has("gt") || setp.has("ge") || setp.has("ne")};
  if (!holds.below && !holds.equal && !holds.above) return std::nullopt;
  if (!truth) holds = {!holds.below, !holds.equal, !holds.above};
  if (!counter_first) std::swap(holds.below, holds.above);
  return holds;
}

// How many of first, first + stride, ... stand in that relation before one does not.
std::optional<std::int64_t> count_passes(std::int64_t first, std::int64_t stride,
                                         std::int64_t bound, Relation holds) {
  if (stride < 0)
    return count_passes(-first, -stride, -bound, {holds.above, holds.equal, holds.below});
  if (!holds.below) return std::nullopt;
  const std::int64_t distance = bound - first;
  if (holds.above) {  // only meeting the bound ends it
    return distance >= 0 && distance % stride == 0 ? std::optional(distance / stride)
                                                   : std::nullopt;
  }
  return std::max<std::int64_t>((distance + stride - (holds.equal ? 0 : 1)) / stride, 0);
}

}  // namespace

Counters::Counters(const Code& code) : code_(code) {
  const auto defined_twice = [](const Register& reg) { return reg.definitions == 2; };
  if (std::ranges::none_of(code.registers, defined_twice)) return;
  Budget budget(code);
  blocks_ = find_blocks(code, budget);
  if (!blocks_.understood) return;
  for (Id block = 0; block < blocks_.loop.size(); ++block) {
    if (blocks_.loop[block] == block) find_loop(block);
  }
  if (loops_.empty()) return;
  for (Id i = 0; i < code.instructions.size(); ++i) {
    const Id reg = code.result(code.instructions[i]);
    if (reg == kNone || !defined_twice(code.registers[reg])) continue;
    if (const Id last = code.registers[reg].definition; last != i) find_counter(reg, i, last);
  }
  for (Id i = 0; i < code.instructions.size(); ++i) {
    if (code.instructions[i].op == Op::branch && code.instructions[i].guard != kNone) find_exit(i);
  }
}

// Takes a loop with one way in and one jump back.
void Counters::find_loop(Id header) {
  const auto ways = blocks_.predecessors[header];
  if (ways.size() != 2) return;
  const bool first_is_latch = blocks_.holds(header, ways[0]);
  if (first_is_latch == blocks_.holds(header, ways[1])) return;
  const auto only_way_to = [&](Id block) {
    const auto before = blocks_.predecessors[block];
    const bool one = before.size() == 1 && blocks_.order[before[0]] < blocks_.order[block];
    return one ? before[0] : kNone;
  };
  const Id entry = ways[first_is_latch ? 1 : 0];
  if (blocks_.order[entry] == kNone) return;  // so the function starts with the loop
  Loop& loop = loops_[header];
  Id stage = kNone;
  for (Id block = ways[first_is_latch ? 0 : 1]; block != kNone && blocks_.loop[block] == header;
       block = only_way_to(block)) {
    loop.stages[block] = stage--;
  }
  loop.stages[header] = 0;
  for (Id block = entry; block != kNone && loop.approach.size() < kLongestTrail;
       block = only_way_to(block)) {
    loop.approach.insert(block);
  }
}

std::optional<Counters::Moment> Counters::in_every_round(Id loop, Id instruction) const {
  const std::map<Id, Id>& stages = loops_.at(loop).stages;
  const auto found = stages.find(blocks_.of_instruction[instruction]);
  return found == stages.end() ? std::nullopt : std::optional(Moment{found->second, instruction});
}

void Counters::find_counter(Id reg, Id start, Id step) {
  const Id block = blocks_.of_instruction[step];
  const Id loop = block == kNone ? kNone : blocks_.loop[block];
  const auto found = loops_.find(loop);
  if (found == loops_.end() || !found->second.approach.contains(blocks_.of_instruction[start]) ||
      code_.instructions[start].guard != kNone || code_.result(code_.instructions[step]) != reg) {
    return;
  }
  const auto moment = in_every_round(loop, step);
  const auto sum = sum_made_by(loop, step);
  if (moment && sum && sum->reg == reg && sum->added != 0 && is_countable(sum->added)) {
    counters_[reg] = {loop, start, *moment, sum->added};
  }
}

std::optional<Counters::Sum> Counters::sum_made_by(Id loop, Id instruction, int depth) const {
  const Instruction& set = code_.instructions[instruction];
  const auto sources = code_.sources(set);
  const auto moment = in_every_round(loop, instruction);
  if (!moment || !is_plain_count(set) || depth > kLongestTrail) return std::nullopt;
  if (set.op == Op::mov && sources.size() == 1) return sum_in(loop, sources[0], *moment, depth);
  if ((set.op != Op::add && set.op != Op::sub) || sources.size() != 2 || set.opcode.has("sat")) {
    return std::nullopt;
  }
  const auto sum = sum_in(loop, sources[0], *moment, depth);
  const auto number = number_in(code_, sources[1]);
  if (!sum || !number) return std::nullopt;
  return Sum{sum->reg, sum->added + (set.op == Op::add ? *number : -*number)};
}

// It is for the caller to see that the sum's register is a counter of this loop.
std::optional<Counters::Sum> Counters::sum_in(Id loop, const Operand& operand, Moment moment,
                                              int depth) const {
  if (operand.kind != Operand::reg || !operand.plain || operand.value != 0) return std::nullopt;
  if (const Register& reg = code_.registers[operand.id]; reg.definitions == 1) {
    const auto made = in_every_round(loop, reg.definition);
    return made && *made < moment ? sum_made_by(loop, reg.definition, depth + 1) : std::nullopt;
  }
  const auto counter = counters_.find(operand.id);
  const bool stepped = counter != counters_.end() && counter->second.step < moment;
  return Sum{operand.id, stepped ? counter->second.stride : 0};
}

void Counters::find_exit(Id branch) {
  const Instruction& jump = code_.instructions[branch];
  const Id loop = blocks_.loop[blocks_.of_instruction[branch]];
  if (!loops_.contains(loop) || jump.opcode.name() != "bra") return;
  if (loops_.at(loop).exits.size() == kMostExits) return;
  const auto moment = in_every_round(loop, branch);
  const auto stays_at = [&](Id instruction) {
    return instruction < code_.instructions.size() &&
           blocks_.holds(loop, blocks_.of_instruction[instruction]);
  };
  const bool jumps_to_stay = stays_at(code_.labels[code_.sources(jump).back().id]);
  if (!moment || jumps_to_stay == stays_at(branch + 1)) return;
  if (const auto passes = passes_while(loop, jump.guard, jumps_to_stay != jump.negated, *moment)) {
    loops_.at(loop).exits.push_back({*moment, *passes});
  }
}

// For how many rounds at most a predicate keeps that truth.
std::optional<std::int64_t> Counters::passes_while(Id loop, Id predicate, bool truth, Moment moment,
                                                   int depth) const {
  const Register& reg = code_.registers[predicate];
  if (reg.definitions != 1 || depth > 2) return std::nullopt;
  const Instruction& set = code_.instructions[reg.definition];
  const auto made = in_every_round(loop, reg.definition);
  if (!made || !(*made < moment) || set.guard != kNone) return std::nullopt;
  if (set.op == Op::setp) return passes_of_comparison(loop, reg.definition, truth, *made);
  if (set.op != (truth ? Op::bit_and : Op::bit_or)) return std::nullopt;
  for (const Operand& part : code_.sources(set)) {
    if (part.kind != Operand::reg || !part.plain) continue;
    if (const auto passes = passes_while(loop, part.id, truth, *made, depth + 1)) return passes;
  }
  return std::nullopt;
}

std::optional<std::int64_t> Counters::passes_of_comparison(Id loop, Id setp, bool truth,
                                                           Moment moment) const {
  const Instruction& comparison = code_.instructions[setp];
  const auto sources = code_.sources(comparison);
  if (!is_plain_count(comparison) || sources.size() != 2) return std::nullopt;
  const bool counter_first = !number_in(code_, sources[0]);
  const auto bound = number_in(code_, sources[counter_first ? 1 : 0]);
  const auto sum = sum_in(loop, sources[counter_first ? 0 : 1], moment, 0);
  const auto holds = relation_of(comparison.opcode, truth, counter_first);
  const auto found = sum ? counters_.find(sum->reg) : counters_.end();
  if (!bound || !holds || found == counters_.end() || found->second.loop != loop)
    return std::nullopt;
  const Counter& counter = found->second;
  const auto start = number_set_by(code_, &code_.instructions[counter.start]);
  if (!start) return std::nullopt;
  const std::int64_t first = *start + sum->added;
  const auto passes = count_passes(first, counter.stride, *bound, *holds);
  if (!passes || !is_countable(first) || !is_countable(*passes)) return std::nullopt;
  const std::int64_t last = first + *passes * counter.stride;
  const bool unsigned_order = comparison.opcode.type()[0] != 's' && holds->below != holds->above;
  if (!is_countable(last) || (unsigned_order && std::min({first, last, *bound}) < 0)) {
    return std::nullopt;
  }
  return passes;
}

Id Counters::start_of(Id reg) const {
  if (code_.registers[reg].definitions != 2) return kNone;
  const auto found = counters_.find(reg);
  return found == counters_.end() ? kNone : found->second.start;
}

std::optional<std::pair<std::int64_t, std::int64_t>> Counters::added_to(Id reg,
                                                                        Id instruction) const {
  const Counter& counter = counters_.at(reg);
  const std::vector<Exit>& exits = loops_.at(counter.loop).exits;
  if (exits.empty()) return std::nullopt;
  const auto last_round_at = [&](Moment moment) {  // from 0
    std::int64_t last = kMostCounted;
    for (const Exit& exit : exits) last = std::min(last, exit.passes - (exit.moment < moment));
    return last;
  };
  std::int64_t fewest = 0;
  std::int64_t most = last_round_at(counter.step) + 1;
  if (blocks_.holds(counter.loop, blocks_.of_instruction[instruction])) {
    const Moment moment = in_every_round(counter.loop, instruction).value_or(Moment{1, 0});
    fewest = counter.step < moment ? 1 : 0;
    most = std::max<std::int64_t>(last_round_at(moment), 0) + fewest;
  }
  const std::int64_t nearest = fewest * counter.stride;
  const std::int64_t farthest = most * counter.stride;
  return std::pair(std::min(nearest, farthest), std::max(nearest, farthest));
}

}  // namespace readpath::ptx
