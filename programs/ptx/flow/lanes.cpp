#include "programs/ptx/flow/lanes.hpp"

#include <algorithm>
#include <utility>

#include "programs/ptx/flow/divergence.hpp"

namespace readpath::ptx {
namespace {

class LaneAnalysis {
 public:
  LaneAnalysis(const Code& code, const Lists& readers, const Lists& writers)
      : code_(code),
        readers_(readers),
        budget_(code),
        blocks_(find_blocks(code, budget_)),
        divergence_(code, blocks_, readers, writers, budget_),
        differs_(code.registers.size()),
        uneven_loop_(blocks_.order.size()) {}

  Lanes run(const std::vector<bool>& own_memory) {
    lanes_.differ.resize(code_.instructions.size());
    lanes_.thinning.resize(code_.instructions.size());
    if (!blocks_.understood) give_up_on_control_flow();
    for (Id reg = 0; reg < code_.registers.size(); ++reg) {
      if (code_.registers[reg].definitions == 0) mark(reg);
    }
    for (Id i = 0; i < code_.instructions.size(); ++i) seed(i, own_memory[i]);
    while (!work_.empty()) {
      const Id reg = work_.back();
      work_.pop_back();
      for (const Id reader : readers_[reg]) reads_difference(reader, reg);
    }
    find_counting();
    if (blocks_.understood) find_thinning();
    return std::move(lanes_);
  }

 private:
  void mark(Id reg) {
    if (differs_[reg]) return;
    differs_[reg] = true;
    work_.push_back(reg);
  }

  void mark_results(const Instruction& instruction) {
    for (const Operand& result : code_.results(instruction)) {
      if (result.kind == Operand::reg) mark(result.id);
    }
  }

  // shfl.idx over the whole warp hands one lane's value to all.
  bool broadcasts(const Instruction& instruction) const {
    const auto sources = code_.sources(instruction);
    if (instruction.op != Op::shfl || !instruction.opcode.has("idx") || sources.size() < 3) {
      return false;
    }
    const Operand* width = &sources[2];
    const Instruction* set = code_.only_definition(*width);
    if (set != nullptr && set->op == Op::mov && set->operands == 2) width = &code_.sources(*set)[0];
    return width->kind == Operand::number && width->value == 31 && sources[0].id != sources[1].id;
  }

  void seed(Id i, bool own_memory) {
    const Instruction& instruction = code_.instructions[i];
    const Op op = instruction.op;
    if (op == Op::opaque || op == Op::call || own_memory || instruction.returns ||
        (op == Op::shfl && !broadcasts(instruction))) {
      mark_results(instruction);
    }
    for (const Operand& source : code_.sources(instruction)) {
      if (source.kind == Operand::unknown) reads_difference(i, kNone);
    }
  }

  void reads_difference(Id i, Id reg) {
    const Instruction& instruction = code_.instructions[i];
    if (reg != kNone && broadcasts(instruction) && reg == code_.sources(instruction)[0].id) return;
    mark_results(instruction);
    // A guard only switches lanes off: those that load still agree on the address.
    if (lanes_.differ[i] ||
        (reg == instruction.guard && instruction.op == Op::load && reg != kNone)) {
      return;
    }
    lanes_.differ[i] = true;
    if (instruction.op != Op::branch || gave_up_) return;
    const auto effects = divergence_.follow(blocks_.of_instruction[i]);
    if (!effects) return give_up_on_control_flow();
    for (const Id merged : effects->registers) mark(merged);
    for (const Id loop : effects->loops) mark_reads_after(loop);
  }

  // Each lane keeps the values of the round in which it left.
  void mark_reads_after(Id loop) {
    if (uneven_loop_[loop]) return;
    uneven_loop_[loop] = true;
    const auto begin = blocks_.of_instruction.begin();  // sorted, as blocks are numbered in order
    for (const Id block : blocks_.members[loop]) {
      const auto [first, last] = std::equal_range(begin, blocks_.of_instruction.end(), block);
      for (auto i = first - begin; i < last - begin; ++i) {
        const Instruction& instruction = code_.instructions[i];
        for (const Operand& result : code_.results(instruction)) {
          if (result.kind != Operand::reg || differs_[result.id] || is_constant(result)) continue;
          if (!budget_.spend(1 + readers_[result.id].size())) return give_up_on_control_flow();
          for (const Id reader : readers_[result.id]) {
            const Id place = blocks_.of_instruction[reader];
            if (place != kNone && !blocks_.holds(loop, place))
              late_.emplace_back(reader, result.id);
          }
        }
      }
    }
    if (std::exchange(draining_, true)) return;  // keeps the recursion one call deep
    while (!late_.empty()) {
      const auto [reader, reg] = late_.back();
      late_.pop_back();
      reads_difference(reader, reg);
    }
    draining_ = false;
  }

  bool is_constant(const Operand& reg) const {
    const Instruction* set = code_.only_definition(reg);
    return set != nullptr && set->op == Op::mov && set->operands == 2 && set->guard == kNone &&
           code_.sources(*set)[0].kind != Operand::reg;
  }

  // Whatever a branch or a loop can change has several definitions, or comes from one that has.
  void give_up_on_control_flow() {
    if (std::exchange(gave_up_, true)) return;
    for (Id reg = 0; reg < code_.registers.size(); ++reg) {
      if (code_.registers[reg].definitions > 1) mark(reg);
    }
  }

  void find_counting() {
    const auto in_loop = [&](Id i) {
      const Id block = blocks_.of_instruction[i];
      return block != kNone && blocks_.loop[block] != kNone;
    };
    lanes_.counting.resize(code_.instructions.size());
    std::vector<bool> counts(code_.registers.size());
    const auto count_results = [&](Id i, std::uint32_t least_definitions) {
      for (const Operand& result : code_.results(code_.instructions[i])) {
        if (result.kind != Operand::reg || counts[result.id] || differs_[result.id]) continue;
        if (code_.registers[result.id].definitions < least_definitions) continue;
        counts[result.id] = true;
        work_.push_back(result.id);
      }
    };
    for (Id i = 0; i < code_.instructions.size(); ++i) {
      lanes_.in_loop.push_back(in_loop(i));
      if (in_loop(i)) count_results(i, 2);
    }
    while (!work_.empty()) {
      const Id reg = work_.back();
      work_.pop_back();
      for (const Id reader : readers_[reg]) {
        lanes_.counting[reader] = in_loop(reader);
        count_results(reader, 1);
      }
    }
  }

  // Unlike `uneven_loop_`, this counts the exits that end the thread.
  void find_thinning() {
    const std::vector<Id>& block_of = blocks_.of_instruction;
    std::vector<bool> thins(blocks_.order.size());
    for (Id i = 0; i < block_of.size(); ++i) {
      const Instruction& jump = code_.instructions[i];
      if (!lanes_.differ[i] || (jump.op != Op::branch && jump.op != Op::leave)) continue;
      const auto next = blocks_.successors[block_of[i]];
      for (Id loop = blocks_.loop[block_of[i]]; loop != kNone; loop = blocks_.parent[loop]) {
        const auto stays = [&](Id block) { return blocks_.holds(loop, block); };
        if (next.size() > 1 && std::all_of(next.begin(), next.end(), stays)) break;
        thins[loop] = true;
      }
    }
    for (Id i = 0; i < block_of.size(); ++i) {
      if (!lanes_.counting[i]) continue;
      Id loop = blocks_.loop[block_of[i]];
      while (loop != kNone && !thins[loop]) loop = blocks_.parent[loop];
      lanes_.thinning[i] = loop != kNone;
    }
  }

  const Code& code_;
  const Lists& readers_;
  Budget budget_;
  Blocks blocks_;
  Divergence divergence_;
  std::vector<bool> differs_;  // by register
  std::vector<bool> uneven_loop_;
  std::vector<Id> work_;
  std::vector<std::pair<Id, Id>> late_;  // an instruction after a loop, and what it reads from it
  bool draining_ = false;
  bool gave_up_ = false;
  Lanes lanes_;
};

}  // namespace

Lanes compare_lanes(const Code& code, const Lists& readers, const Lists& writers,
                    const std::vector<bool>& own_memory) {
  return LaneAnalysis(code, readers, writers).run(own_memory);
}

}  // namespace readpath::ptx
