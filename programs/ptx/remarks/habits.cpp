#include "programs/ptx/remarks/habits.hpp"

#include <algorithm>

#include "programs/ptx/remarks/warps.hpp"

namespace readpath::ptx {
namespace {

// What has gone into a value.
constexpr std::uint8_t kLaneData = 1;   // something that each lane loaded for itself
constexpr std::uint8_t kRoundData = 2;  // something that is loaded anew in every round
constexpr std::uint8_t kScrambled = 4;  // more than sums and products of the thread's number
constexpr std::uint8_t kBlock = 8;      // the block's number

bool reads_block_number(const Module& module, const Code& code, const Instruction& instruction) {
  if (instruction.op == Op::pass ||
      std::ranges::count(code.sources(instruction), Operand::uniform, &Operand::kind) == 0)
    return false;
  const Site site = instruction.site;
  const std::string_view text = module.functions[site.function].body[site.statement].text();
  return text.find("%ctaid") != text.npos || text.find("%cluster") != text.npos;
}

std::uint8_t ingredients_made_by(const Flow& flow, Id i) {
  const Op op = flow.code.instructions[i].op;
  if (op == Op::opaque || op == Op::call) return kLaneData;
  const bool differs = flow.lanes.differ[i] || flow.own_memory[i];
  if (op == Op::load) return (differs ? kLaneData : 0) | (flow.lanes.counting[i] ? kRoundData : 0);
  const bool linear = op == Op::mov || op == Op::cvta || op == Op::cvt || op == Op::pass ||
                      op == Op::add || op == Op::sub || op == Op::mul || op == Op::mad ||
                      op == Op::shl;
  return differs && !linear ? kScrambled : 0;
}

std::vector<std::uint8_t> ingredients_of_registers(const Module& module, const Flow& flow) {
  std::vector<std::uint8_t> found(flow.code.registers.size());
  std::vector<Id> work;
  const auto add = [&](Id i, std::uint8_t more) {
    for (const Operand& result : flow.code.results(flow.code.instructions[i])) {
      if (result.kind != Operand::reg || (more & ~found[result.id]) == 0) continue;
      found[result.id] |= more;
      work.push_back(result.id);
    }
  };
  for (Id i = 0; i < flow.code.instructions.size(); ++i) {
    add(i, ingredients_made_by(flow, i));
    if (reads_block_number(module, flow.code, flow.code.instructions[i])) add(i, kBlock);
  }
  while (!work.empty()) {
    const Id reg = work.back();
    work.pop_back();
    for (const Id reader : flow.readers[reg]) add(reader, found[reg]);
  }
  return found;
}

// Whether an instruction's results go, at most converted, to that memory and nowhere else.
bool is_only_stored(const Flow& flow, const Instruction& made, StateSpace space, int depth = 0) {
  constexpr int kMostSteps = 3;
  bool stored = false;
  for (const Operand& result : flow.code.results(made)) {
    if (result.kind != Operand::reg) continue;
    for (const Id reader : flow.readers[result.id]) {
      const Instruction& use = flow.code.instructions[reader];
      const bool moved = use.op == Op::mov || use.op == Op::cvt;
      stored = moved ? depth < kMostSteps && is_only_stored(flow, use, space, depth + 1)
                     : use.op == Op::store && use.opcode.space() == space &&
                           flow.code.sources(use)[0].id != result.id;
      if (!stored) return false;
    }
  }
  return stored;
}

}  // namespace

std::vector<Habit> find_habits(const Module& module, const Flow& flow) {
  const std::vector<std::uint8_t> ingredients = ingredients_of_registers(module, flow);
  const std::vector<bool> differ = differences_in_whole_warps(module, flow);
  std::vector<Habit> habits(flow.code.instructions.size());
  for (Id i = 0; i < habits.size(); ++i) {
    const Instruction& load = flow.code.instructions[i];
    if (load.op != Op::load) continue;
    const Operand& address = flow.code.sources(load)[0];
    const std::uint8_t index = address.kind == Operand::reg ? ingredients[address.id] : 0;
    habits[i] = {.per_warp = flow.lanes.differ[i] && !differ[i],
                 .fills = (index & kLaneData) == 0 &&
                          (is_only_stored(flow, load, StateSpace::shared) ||
                           (!differ[i] && is_only_stored(flow, load, StateSpace::local))),
                 .scattered = differ[i] && (index & (kLaneData | kScrambled)) != 0,
                 .indirect = (index & kRoundData) != 0,
                 .reread = flow.lanes.in_loop[i] && (index & kBlock) == 0};
  }
  return habits;
}

}  // namespace readpath::ptx
