#include "programs/ptx/tables/origins.hpp"

#include <algorithm>

namespace readpath::ptx {
namespace {

bool is_whole_number(std::string_view type) {
  return bits_of_type(type) >= 32 && type[0] != 'f' && !type.starts_with("bf");
}

// What an operand comes from by way of copies and, if allowed, added numbers.
Operand traced_back(const Code& code, Operand operand, bool through_sums) {
  for (int steps = 0; steps < 8 && operand.kind == Operand::reg; ++steps) {
    const Instruction* set = code.only_definition(operand);
    if (set == nullptr || set->results != 1) break;
    const auto sources = code.sources(*set);
    const bool copy = (set->op == Op::mov || set->op == Op::cvta) && sources.size() == 1;
    const bool sum = through_sums && set->op == Op::add && sources.size() == 2 &&
                     sources[1].kind == Operand::number;
    if (!copy && !sum) break;
    const auto added = static_cast<std::uint64_t>(operand.value) + (sum ? sources[1].value : 0);
    operand = sources[0];
    operand.value = static_cast<std::int64_t>(added + operand.value);
  }
  return operand;
}

std::optional<Operand> fixed_address(const Code& code, const Operand& operand, bool through_sums) {
  const Operand start = traced_back(code, operand, through_sums);
  return start.kind == Operand::symbol ? std::optional(start) : std::nullopt;
}

bool may_load_pointer(const Instruction& load) {
  const Opcode& opcode = load.opcode;
  const StateSpace space = opcode.space();
  const auto has = [&](const char* ordering) { return opcode.has(ordering); };
  return (space == StateSpace::generic || space == StateSpace::global ||
          space == StateSpace::constant) &&
         bits_of_type(opcode.type()) == 64 && is_whole_number(opcode.type()) &&
         std::ranges::none_of(std::array{"volatile", "relaxed", "acquire", "cv"}, has);
}

}  // namespace

Origins::Origins(const Code& code, const Lists& readers, Follow follow)
    : code_(code), readers_(readers) {
  find_births();
  spread();
  if (follow == Follow::memory) {
    for (Id i = 0; i < code_.instructions.size(); ++i) {
      if (code_.instructions[i].op == Op::load) find_held_pointers(i);
    }
    spread();
  }
  for (int round = 0; round < 3 && correct_guesses(); ++round) spread();
}

Id Origins::intern(std::vector<Id> set) {
  const auto [entry, added] = set_ids_.try_emplace(set, sets_.size());
  if (added) sets_.push_back(std::move(set));
  return entry->second;
}

Id Origins::set_of(const Operand& operand) const {
  if (operand.kind == Operand::reg) return of_register_[operand.id];
  return operand.kind == Operand::symbol ? of_symbol_[operand.id] : 0;
}

Id Origins::origin_at(Space space, Id symbol, std::int64_t offset) {
  const auto [entry, added] = known_.try_emplace({space, symbol, offset}, origins_.size());
  if (added) origins_.push_back({space, symbol, offset, false, space != Space::pointer});
  return entry->second;
}

Id Origins::born(Id instruction, std::size_t result) const {
  const auto found = births_.find({instruction, result});
  return found == births_.end() || origins_[found->second].integer ? kNone : found->second;
}

void Origins::find_births() {
  of_symbol_.resize(code_.symbols.size());
  for (Id id = 0; id < code_.symbols.size(); ++id) {
    const Variable& variable = code_.symbols[id].variable;
    std::optional<Space> space;
    if (variable.space == StateSpace::constant) space = Space::constant;
    if (variable.space == StateSpace::global) space = Space::global;
    if (variable.space == StateSpace::local) space = Space::local;
    if (code_.symbols[id].argument != kNone) space = Space::argument;
    if (!space) continue;
    const bool frame = space == Space::local && variable.name.starts_with("__local_depot");
    const Id origin = origin_at(*space, id, frame ? -1 : 0);
    origins_[origin].frame = frame;
    of_symbol_[id] = intern({origin});
  }
  for (Id i = 0; i < code_.instructions.size(); ++i) {
    const Instruction& instruction = code_.instructions[i];
    if (instruction.op == Op::load) find_pointers(i);
    const auto sources = code_.sources(instruction);
    if (instruction.op != Op::add || sources.size() != 2 || sources[1].kind != Operand::number ||
        code_.result(instruction) == kNone) {
      continue;
    }
    const auto base = fixed_address(code_, sources[0], false);
    if (base && of_symbol_[base->id] != 0 && origins_[of(*base)[0]].frame &&
        sources[1].value >= 0 && sources[1].value < code_.symbols[base->id].variable.bytes) {
      births_[{i, 0}] = origin_at(Space::local, base->id, sources[1].value);
    }
  }
}

void Origins::find_pointers(Id index) {
  const Instruction& load = code_.instructions[index];
  if (load.opcode.space() != StateSpace::param) return;
  const std::string_view type = load.opcode.type();
  const auto address = fixed_address(code_, code_.sources(load)[0], true);
  if (bits_of_type(type) != 64 || !is_whole_number(type) || !address) return;
  const Symbol& argument = code_.symbols[address->id];
  if (argument.argument == kNone || address->value < 0 ||
      address->value > argument.variable.bytes) {
    return;
  }
  const auto results = code_.results(load);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const auto certain = is_surely_pointer(results[k], argument.variable.pointer);
    if (!certain) continue;
    const Id origin =
        origin_at(Space::pointer, address->id, address->value + 8 * static_cast<std::int64_t>(k));
    origins_[origin].certain |= *certain;
    births_[{index, k}] = origin;
  }
}

// Nothing if it is surely none.
std::optional<bool> Origins::is_surely_pointer(const Operand& result, bool is_marked) const {
  if (result.kind != Operand::reg) return std::nullopt;
  bool converted = is_marked;
  bool scaled = false;
  for (const Id reader : readers_[result.id]) {
    const Instruction& use = code_.instructions[reader];
    converted |= use.op == Op::cvta;
    scaled |= use.op == Op::mul || use.op == Op::shl;
  }
  return scaled && !converted ? std::nullopt : std::optional(converted);
}

void Origins::find_held_pointers(Id index) {
  constexpr std::int64_t kFurthest = 1 << 30;
  const Instruction& load = code_.instructions[index];
  const Operand& address = code_.sources(load)[0];
  if (!may_load_pointer(load) || !address.plain || of(address).size() != 1) return;
  const Id holder = of(address)[0];
  const Origin root = origins_[holder];
  const Symbol& symbol = code_.symbols[root.symbol];
  const bool is_symbol = root.space == Space::constant || root.space == Space::global;
  if (is_symbol ? symbol.module_index == kNone : root.space != Space::pointer) return;
  const Operand start = traced_back(code_, address, true);
  const Instruction* set = code_.only_definition(start);
  const bool is_fixed = start.kind == Operand::symbol || (set != nullptr && set->op == Op::load);
  if (is_fixed ? start.value < 0 || start.value > kFurthest : symbol.variable.mentions.empty()) {
    return;
  }
  const auto results = code_.results(load);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const auto certain = is_surely_pointer(results[k], false);
    if (!certain) continue;
    const std::int64_t offset =
        is_fixed ? start.value + 8 * static_cast<std::int64_t>(k) : Origin::kChosen;
    const auto [entry, added] = held_.try_emplace({holder, offset}, origins_.size());
    if (added) {
      origins_.push_back({.space = Space::pointer,
                          .symbol = root.symbol,
                          .offset = offset,
                          .certain = false,
                          .holder = holder});
    }
    origins_[entry->second].certain |= *certain;
    births_[{index, k}] = entry->second;
  }
}

bool Origins::carries(Id index, std::size_t source) const {
  const Instruction& instruction = code_.instructions[index];
  const auto sources = code_.sources(instruction);
  if (code_.result(instruction) == kNone || !sources[source].plain) return false;
  const auto whole = [&] { return is_whole_number(instruction.opcode.type()); };
  switch (instruction.op) {
    case Op::mov:
    case Op::cvta:
    case Op::pass:
      return sources.size() == 1;
    case Op::cvt:
      return whole() && is_whole_number(instruction.opcode.type(true));
    case Op::add:
    case Op::bit_or:
      return whole() && !instruction.opcode.has("cc") && !births_.contains({index, 0});
    case Op::sub:
      return source == 0 && whole() && !differences_.contains(index);
    case Op::mad:
      return source == 2 && whole();
    case Op::selp:
      return source < 2;
    case Op::bit_and:  // rounding an address down
      return sources.size() == 2 && sources[1].kind == Operand::number && sources[1].value < 0;
    default:
      return false;
  }
}

void Origins::spread() {
  of_register_.assign(code_.registers.size(), 0);
  std::vector<Id> work;
  const auto add = [&](Id reg, Id set) {
    Id& own = of_register_[reg];
    if (own == set) return;
    if (own != 0) {
      std::vector<Id> both;
      std::set_union(sets_[own].begin(), sets_[own].end(), sets_[set].begin(), sets_[set].end(),
                     std::back_inserter(both));
      if (both.size() == sets_[own].size()) return;
      if (both.size() > kMaxChoices) {
        for (const Id origin : both) origins_[origin].lost = true;
        return;
      }
      set = intern(std::move(both));
    }
    own = set;
    work.push_back(reg);
  };
  const auto visit = [&](Id i) {
    const Instruction& instruction = code_.instructions[i];
    if (instruction.results != 1 || instruction.op == Op::opaque) return;
    const auto sources = code_.sources(instruction);
    for (std::size_t k = 0; k < std::min<std::size_t>(sources.size(), 3); ++k) {
      const Id set = set_of(sources[k]);
      if (set != 0 && carries(i, k)) add(code_.result(instruction), set);
    }
  };
  for (const auto& [place, origin] : births_) {
    if (origins_[origin].integer) continue;
    add(code_.results(code_.instructions[place.first])[place.second].id, intern({origin}));
  }
  for (Id i = 0; i < code_.instructions.size(); ++i) visit(i);
  while (!work.empty()) {
    const Id reg = work.back();
    work.pop_back();
    for (const Id reader : readers_[reg]) visit(reader);
  }
}

// What is added to a certain address is an integer, and so is the distance between two addresses.
bool Origins::correct_guesses() {
  bool changed = false;
  const auto certain = [&](std::span<const Id> set) {
    return std::any_of(set.begin(), set.end(), [&](Id id) { return origins_[id].certain; });
  };
  for (Id i = 0; i < code_.instructions.size(); ++i) {
    const Instruction& instruction = code_.instructions[i];
    const auto sources = code_.sources(instruction);
    if ((instruction.op != Op::add && instruction.op != Op::sub) || sources.size() != 2) continue;
    const auto left = of(sources[0]);
    const auto right = of(sources[1]);
    if (left.empty() || right.empty()) continue;
    if (certain(left) != certain(right)) {
      for (const Id id : certain(left) ? right : left) origins_[id].integer = changed = true;
    } else if (instruction.op == Op::sub) {
      changed |= differences_.insert(i).second;
    }
  }
  return changed;
}

}  // namespace readpath::ptx
