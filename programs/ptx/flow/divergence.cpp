#include "programs/ptx/flow/divergence.hpp"

#include <algorithm>
#include <utility>

namespace readpath::ptx {

Divergence::Divergence(const Code& code, const Blocks& blocks, const Lists& readers,
                       const Lists& writers, Budget& budget)
    : blocks_(blocks), writers_(writers), budget_(budget), passed_by_(blocks.order.size(), kNone) {
  find_live_registers(code, readers);
}

void Divergence::find_live_registers(const Code& code, const Lists& readers) {
  const std::size_t count = blocks_.order.size();
  std::vector<std::pair<Id, Id>> live;
  std::vector<Id> live_for(count, kNone), set_for(count, kNone), set_at(count), work;
  for (Id reg = 0; reg < code.registers.size(); ++reg) {
    if (code.registers[reg].definitions < 2) continue;
    for (const Id writer : writers_[reg]) {
      const Id block = blocks_.of_instruction[writer];
      if (block == kNone || code.instructions[writer].guard != kNone) continue;
      if (std::exchange(set_for[block], reg) != reg) set_at[block] = writer;
    }
    for (const Id reader : readers[reg]) {
      const Id block = blocks_.of_instruction[reader];
      if (block != kNone && (set_for[block] != reg || reader <= set_at[block])) {
        work.push_back(block);
      }
    }
    while (!work.empty() && budget_.spend()) {
      const Id block = work.back();
      work.pop_back();
      if (std::exchange(live_for[block], reg) == reg) continue;
      live.emplace_back(block, reg);
      for (const Id before : blocks_.predecessors[block]) {
        if (set_for[before] != reg) work.push_back(before);
      }
    }
  }
  live_ = {count, live};
}

void Divergence::cross(Id from, Id to, Id side) {
  int loops_left = 0;
  for (Id loop = blocks_.loop[branch_]; loop != kNone; loop = blocks_.parent[loop]) {
    budget_.spend();
    if (blocks_.holds(loop, to)) break;
    left_.insert(loop);
    ++loops_left;
  }
  const bool back = blocks_.order[to] <= blocks_.order[from];
  if (back && !blocks_.holds(to, branch_)) return;  // a loop that one side runs by itself
  const Arrival first{to, side};
  Arrival& arrival =
      back ? repeating_.try_emplace(to, first).first->second
           : waiting_.try_emplace({loops_left, blocks_.order[to]}, first).first->second;
  arrival.mixed |= arrival.side != side;
}

void Divergence::meet(Id block) {
  for (const Id reg : live_[block]) {
    const auto writers = writers_[reg];
    if (!budget_.spend(writers.size())) return;
    const bool set_on_the_way = std::any_of(writers.begin(), writers.end(), [&](Id writer) {
      const Id place = blocks_.of_instruction[writer];
      return place != kNone && passed_by_[place] == branch_;
    });
    if (set_on_the_way) effects_.registers.push_back(reg);
  }
}

// The lanes that went round again may come out by any of the loop's other exits.
void Divergence::leave_in_any_round(Id loop) {
  effects_.loops.push_back(loop);
  budget_.spend(blocks_.members[loop].size());
  for (const Id member : blocks_.members[loop]) {
    if (member == branch_ || passed_by_[member] == branch_) continue;
    for (const Id next : blocks_.successors[member]) {
      if (!blocks_.holds(loop, next)) cross(member, next, sides_++);
    }
  }
}

std::optional<Divergence::Effects> Divergence::follow(Id block) {
  branch_ = block;
  effects_ = {};
  waiting_.clear();
  repeating_.clear();
  left_.clear();
  if (blocks_.order[block] == kNone || blocks_.successors[block].size() < 2) return effects_;
  for (const Id next : blocks_.successors[block]) cross(block, next, sides_++);

  while (budget_.spend()) {
    // A loop is settled once no lanes are left in its body. The innermost comes first.
    Id loop = blocks_.loop[block];
    while (loop != kNone && !repeating_.contains(loop)) loop = blocks_.parent[loop];
    if (loop != kNone &&
        (waiting_.empty() || !blocks_.holds(loop, waiting_.begin()->second.block))) {
      if (repeating_.extract(loop).mapped().mixed) meet(loop);
      if (left_.contains(loop)) leave_in_any_round(loop);
      continue;
    }
    if (waiting_.empty()) return effects_;
    const Arrival arrival = waiting_.extract(waiting_.begin()).mapped();
    if (arrival.mixed) meet(arrival.block);
    if (waiting_.empty() && repeating_.empty()) continue;  // all lanes are together again
    passed_by_[arrival.block] = branch_;
    const Id side = arrival.mixed ? sides_++ : arrival.side;
    for (const Id next : blocks_.successors[arrival.block]) cross(arrival.block, next, side);
  }
  return std::nullopt;
}

}  // namespace readpath::ptx
