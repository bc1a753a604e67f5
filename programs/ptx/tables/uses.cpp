#include "programs/ptx/tables/uses.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

constexpr const char* kUnfollowed = "its address goes into arithmetic that cannot be followed";
constexpr const char* kMixed = "a load chooses between it and memory that is not a table";

bool can_reach(StateSpace access, Space object) {
  switch (access) {
    case StateSpace::generic:
      return true;
    case StateSpace::constant:
      return object == Space::constant;
    case StateSpace::global:
      return object == Space::global || object == Space::pointer;
    case StateSpace::param:
      return object == Space::argument;
    default:
      return access == StateSpace::local && object == Space::local;
  }
}

class UseFinder {
 public:
  explicit UseFinder(Flow& flow)
      : flow_(flow), code_(flow.code), origins_(flow.origins), uses_(flow.uses) {}

  // Returns which loads may read a thread's own memory.
  std::vector<bool> run() {
    uses_.resize(origins_.all().size());
    for (Id id = 0; id < uses_.size(); ++id) {
      uses_[id].group = id;
      if (!origins_.all()[id].lost) continue;
      escape({&id, 1}, fmt::format("a load chooses between more than {} tables", kMaxChoices));
    }
    for (Id i = 0; i < code_.instructions.size(); ++i) {
      note_results(i);
      const auto sources = code_.sources(code_.instructions[i]);
      for (std::size_t k = 0; k < sources.size(); ++k) {
        if (!origins_.of(sources[k]).empty()) note_source(i, k);
      }
    }
    for (Id id = 0; id < uses_.size(); ++id) uses_[id].group = group_of(id);
    std::vector<bool> own_memory(code_.instructions.size());
    for (Id i = 0; i < own_memory.size(); ++i)
      own_memory[i] = reads_own_memory(code_.instructions[i]);
    return own_memory;
  }

 private:
  Id group_of(Id id) {
    while (uses_[id].group != id) id = uses_[id].group = uses_[uses_[id].group].group;
    return id;
  }

  void block(std::span<const Id> set, std::string_view obstacle) {
    for (const Id id : set) {
      if (uses_[id].obstacle.empty()) uses_[id].obstacle = obstacle;
    }
  }

  void escape(std::span<const Id> set, std::string_view obstacle) {
    block(set, obstacle);
    for (const Id id : set) uses_[id].escapes = true;
  }

  bool reads_own_memory(const Instruction& load) const {
    if (load.op != Op::load) return false;
    const StateSpace space = load.opcode.space();
    if (space != StateSpace::generic && space != StateSpace::param)
      return space == StateSpace::local;
    const auto set = origins_.of(code_.sources(load)[0]);
    return set.empty() || std::any_of(set.begin(), set.end(), [&](Id id) {
             return origins_.all()[id].space == Space::local || mixed_.contains(id);
           });
  }

  // A register that holds an address must get one, and just one, from each of its definitions.
  void note_results(Id i) {
    const Instruction& instruction = code_.instructions[i];
    const auto results = code_.results(instruction);
    const auto sources = code_.sources(instruction);
    for (std::size_t r = 0; r < results.size(); ++r) {
      const auto set = origins_.of(results[r]);
      if (set.empty() || results[r].kind != Operand::reg) continue;
      for (const Id id : set) {
        const Id a = group_of(id), b = group_of(set[0]);
        uses_[std::max(a, b)].group = std::min(a, b);
      }
      const AddressStep step{instruction.site, static_cast<std::uint16_t>(r),
                             code_.registers[results[r].id].bits};
      if (const Id born = origins_.born(i, r); born != kNone) {
        uses_[born].births.push_back(step);
        continue;
      }
      int addresses = 0;
      for (std::size_t k = 0; k < sources.size(); ++k) {
        addresses += !origins_.of(sources[k]).empty() && origins_.carries(i, k);
      }
      if (addresses != (instruction.op == Op::selp ? 2 : 1)) {
        block(set, addresses == 2 ? kUnfollowed : kMixed);
        mixed_.insert(set.begin(), set.end());
      } else if (sources[0].kind == Operand::symbol && !origins_.of(sources[0]).empty()) {
        uses_[origins_.of(sources[0])[0]].births.push_back(step);
      } else if (instruction.op == Op::cvta) {
        uses_[set[0]].conversions.push_back(step);
      }
    }
  }

  // clang converts even a null pointer to the other's space.
  bool is_null(Operand operand) const {
    for (int steps = 0; steps < 2; ++steps) {
      const Instruction* set = code_.only_definition(operand);
      if (set == nullptr || set->operands != 2 || (set->op != Op::mov && set->op != Op::cvta))
        break;
      operand = code_.sources(*set)[0];
    }
    return operand.kind == Operand::number && operand.value == 0;
  }

  void note_source(Id i, std::size_t k) {
    const Instruction& instruction = code_.instructions[i];
    const auto sources = code_.sources(instruction);
    const auto set = origins_.of(sources[k]);
    const Op op = instruction.op;
    if (sources[k].address) return note_access(i, k);
    if (op == Op::add && origins_.born(i, 0) != kNone) return;
    if (origins_.carries(i, k)) {
      const bool named = sources[k].kind == Operand::symbol && op != Op::mov && op != Op::cvta;
      for (const Id id : set) {
        const bool pointer = origins_.all()[id].space == Space::pointer;
        if (named || op == Op::bit_and || (op == Op::bit_or && pointer))
          block({&id, 1}, kUnfollowed);
        uses_[id].compared |= op == Op::cvt;
      }
      return;
    }
    if ((op == Op::setp || op == Op::sub) && k < 2 && sources.size() >= 2) {
      const Operand& other = sources[1 - k];
      const bool null = op == Op::setp && is_null(other);
      if (sources[k].kind == Operand::reg && (null || origins_.same(sources[k], other))) {
        for (const Id id : set) uses_[id].compared = true;
        return;
      }
      if (op == Op::setp) return block(set, "its address is compared with another");
    }
    if (op == Op::call)
      return escape(set, "its address goes to a function that cannot be followed");
    const bool stored = op == Op::store || instruction.opcode.name() == "atom";
    escape(set, stored ? "its address is stored to memory" : kUnfollowed);
  }

  void note_access(Id i, std::size_t k) {
    const Instruction& instruction = code_.instructions[i];
    const Operand& address = code_.sources(instruction)[k];
    const auto set = origins_.of(address);
    if (instruction.op != Op::load && instruction.op != Op::store) {
      const std::string_view name = instruction.opcode.name();
      if (k == 0 && (name == "tex" || name == "tld4")) {
        for (const Id id : set) uses_[id].loads.push_back({i, std::nullopt, set.size() == 1});
        return block(set, "it is a texture object, whose format and filter belong to the host");
      }
      const bool first = instruction.results == 0 && k == 0;
      const bool hint = name.starts_with("prefetch") || instruction.opcode.has("prefetch");
      for (const Id id : set) uses_[id].written |= name == "atom" || (first && !hint);
      return block(set, fmt::format("{} reads it, and has no form for other paths", name));
    }
    const StateSpace space = instruction.opcode.space();
    for (Id id : set) {
      const Origin& origin = origins_.all()[id];
      if (!can_reach(space, origin.space)) {
        block({&id, 1}, kMixed);
        continue;
      }
      // A plain read of one member of an argument is no look-up, and stays where it is.
      if (origin.space == Space::argument && address.kind == Operand::symbol) continue;
      Access access{i, flow_.ranges.of(address, i), set.size() == 1};
      if (origin.frame && !place_in_array(id, access)) continue;
      (instruction.op == Op::load ? uses_[id].loads : uses_[id].stores).push_back(access);
      uses_[id].written |= instruction.op == Op::store;
    }
  }

  // [%SP+24] is part of the array that starts at or before 24.
  bool place_in_array(Id& id, Access& access) {
    const Id frame = origins_.all()[id].symbol;
    if (!access.offsets || access.offsets->low != access.offsets->high) {
      uses_[id].escapes = true;
      return false;
    }
    auto array = flow_.arrays.upper_bound({frame, access.offsets->low});
    if (array == flow_.arrays.begin() || (--array)->first.first != frame) return false;
    id = array->second;
    access.offsets->low = access.offsets->high -= array->first.second;
    block({&id, 1}, "it is also reached through the stack pointer");
    return true;
  }

  Flow& flow_;
  const Code& code_;
  const Origins& origins_;
  std::vector<Use>& uses_;
  std::set<Id> mixed_;
};

}  // namespace

Flow::Flow(Code decoded, Follow follow)
    : code(std::move(decoded)),
      readers(readers_of(code)),
      origins(code, readers, follow),
      ranges(code, origins) {
  for (Id id = 0; id < origins.all().size(); ++id) {
    const Origin& origin = origins.all()[id];
    if (origin.space == Space::local && !origin.frame) arrays[{origin.symbol, origin.offset}] = id;
  }
  own_memory = UseFinder(*this).run();
  lanes = compare_lanes(code, readers, writers_of(code), own_memory);
}

std::int64_t Flow::bytes_of(Id id) const {
  const Origin& origin = origins.all()[id];
  const auto next = arrays.upper_bound({origin.symbol, origin.offset});
  const bool last = next == arrays.end() || next->first.first != origin.symbol;
  return (last ? code.symbols[origin.symbol].variable.bytes : next->first.second) - origin.offset;
}

}  // namespace readpath::ptx
