#include "programs/ptx/flow/webs.hpp"

#include <algorithm>

#include "programs/ptx/flow/blocks.hpp"

namespace readpath::ptx {
namespace {

// The definitions of one register, joined where they reach the same reader.
class Webs {
 public:
  Webs(const Code& code, const Blocks& blocks, std::span<const Id> definitions, Budget& budget)
      : code_(code), blocks_(blocks), definitions_(definitions), budget_(budget) {
    for (const Id i : definitions) joined_[i] = i;
  }

  // Returns one of the definitions that reach the reader, or kNone.
  Id join_those_before(Id reader) {
    Id web = kNone;
    std::set<Id> seen;
    std::vector<std::pair<Id, Id>> work = {{blocks_.of_instruction[reader], reader}};
    while (!work.empty() && budget_.spend()) {
      const auto [block, end] = work.back();
      work.pop_back();
      if (walk_back(block, end, web)) continue;
      for (const Id before : blocks_.predecessors[block]) {
        if (seen.insert(before).second) work.emplace_back(before, kNone);
      }
    }
    return web;
  }

  Id web_of(Id definition) {
    while (joined_[definition] != definition)
      definition = joined_[definition] = joined_[joined_[definition]];
    return definition;
  }

 private:
  // Returns whether a definition in the block, before `end`, hides all earlier ones.
  bool walk_back(Id block, Id end, Id& web) {
    const auto comes_before = [&](Id i) {
      return std::pair(blocks_.of_instruction[i], i) < std::pair(block, end);
    };
    auto at = std::ranges::partition_point(definitions_, comes_before);
    while (at != definitions_.begin() && blocks_.of_instruction[*--at] == block &&
           budget_.spend()) {
      if (web == kNone) web = web_of(*at);
      joined_[web_of(*at)] = web;
      if (code_.instructions[*at].guard == kNone) return true;
    }
    return false;
  }

  const Code& code_;
  const Blocks& blocks_;
  std::span<const Id> definitions_;  // in order, as blocks are
  Budget& budget_;
  std::map<Id, Id> joined_;
};

void rename_in(Code& code, const Instruction& instruction, bool results, Id from, Id to) {
  const Id middle = instruction.first_operand + instruction.results;
  const Id end = results ? middle : instruction.first_operand + instruction.operands;
  for (Id k = results ? instruction.first_operand : middle; k < end; ++k) {
    Operand& operand = code.operands[k];
    if (operand.kind == Operand::reg && operand.id == from) operand.id = to;
  }
}

}  // namespace

std::optional<Code> split_registers(const Code& code, const std::vector<Id>& registers) {
  Budget budget(code);
  const Blocks blocks = find_blocks(code, budget);
  const Lists readers = readers_of(code), writers = writers_of(code);
  const auto is_passed = [&](Id i) { return blocks.of_instruction[i] == kNone; };
  Code split = code;
  bool changed = false;
  for (const Id reg : registers) {
    if (std::ranges::any_of(readers[reg], is_passed) ||
        std::ranges::any_of(writers[reg], is_passed))
      continue;
    Webs webs(code, blocks, writers[reg], budget);
    std::map<Id, Id> reached;  // a definition, by reader
    for (const Id reader : readers[reg]) reached[reader] = webs.join_those_before(reader);
    std::map<Id, Id> renamed;  // a register, by web
    for (const Id i : writers[reg]) {
      const auto [entry, added] = renamed.try_emplace(webs.web_of(i), split.registers.size());
      if (added) split.registers.push_back({.bits = code.registers[reg].bits});
      split.registers[entry->second].definition = i;
      ++split.registers[entry->second].definitions;
      rename_in(split, code.instructions[i], true, reg, entry->second);
    }
    for (const auto& [reader, definition] : reached) {
      if (definition == kNone) continue;
      rename_in(split, code.instructions[reader], false, reg, renamed.at(webs.web_of(definition)));
    }
    changed |= renamed.size() > 1;
  }
  return changed && budget.spend() ? std::optional(std::move(split)) : std::nullopt;
}

}  // namespace readpath::ptx
