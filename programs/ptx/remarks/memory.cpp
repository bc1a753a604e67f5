#include "programs/ptx/remarks/memory.hpp"

#include <algorithm>

#include "programs/ptx/remarks/causes.hpp"

namespace readpath::ptx {
namespace {

class MemoryReads {
 public:
  MemoryReads(const Module& module, const Flow& flow)
      : module_(module),
        flow_(flow),
        code_(flow.code),
        writers_(writers_of(code_)),
        indexing_(code_.registers.size()) {
    find_roots();
  }

  Remarks run(const std::vector<Table>& tables) {
    for (Id i = 0; i < code_.instructions.size(); ++i) {
      const Instruction& instruction = code_.instructions[i];
      if (instruction.op == Op::load) note_load(i);
      if (instruction.op == Op::store) written_.insert(root_of(code_.sources(instruction)[0]));
    }
    const Causes causes(module_, flow_, writers_, tables);
    for (const auto& [origin, reads] : arrays_) {
      if (auto object = causes.describe(origin, reads))
        remarks_.locals.push_back(std::move(*object));
    }
    for (const auto& [symbol, read] : others_) remarks_.locals.push_back(describe(symbol, read));
    return std::move(remarks_);
  }

 private:
  enum class Indexing : std::uint8_t { unseen, fixed, indexed };

  // Shared memory and the parameters of functions have no origins, as they are never tables.
  Id root_of(const Operand& address) const {
    if (address.kind == Operand::reg) return roots_[address.id];
    if (address.kind != Operand::symbol) return kNone;
    return flow_.origins.of(address).empty() ? address.id : kNone;
  }

  void find_roots() {
    roots_.assign(code_.registers.size(), kNone);
    std::vector<Id> work;
    const auto visit = [&](Id i) {
      const Id reg = code_.result(code_.instructions[i]);
      const auto sources = code_.sources(code_.instructions[i]);
      for (std::size_t k = 0; reg != kNone && roots_[reg] == kNone && k < sources.size(); ++k) {
        if (root_of(sources[k]) == kNone || !flow_.origins.carries(i, k)) continue;
        roots_[reg] = root_of(sources[k]);
        work.push_back(reg);
      }
    };
    for (Id i = 0; i < code_.instructions.size(); ++i) visit(i);
    while (!work.empty()) {
      const Id reg = work.back();
      work.pop_back();
      for (const Id reader : flow_.readers[reg]) visit(reader);
    }
  }

  // Whether more than constants are added to it. Ranges would lose an address at a call.
  bool is_indexed(const Operand& address, int depth = 0) {
    constexpr int kLongestTrail = 64;
    if (address.kind != Operand::reg) return false;
    Indexing& known = indexing_[address.id];
    if (known != Indexing::unseen) return known == Indexing::indexed;
    known = Indexing::indexed;  // as it is, if a loop leads back here
    const auto indexes = [&](Id i) {
      const Instruction& set = code_.instructions[i];
      const auto sources = code_.sources(set);
      if (set.op == Op::load || set.op == Op::call || set.op == Op::opaque) return false;
      if (sources.size() == 1) return is_indexed(sources[0], depth + 1);
      if (sources.size() != 2 || !flow_.origins.of(sources[1]).empty()) return true;
      const auto added = flow_.ranges.of(sources[1], i);
      return !added || added->low != added->high || is_indexed(sources[0], depth + 1);
    };
    if (depth > kLongestTrail || std::ranges::any_of(writers_[address.id], indexes)) return true;
    known = Indexing::fixed;
    return false;
  }

  void note_load(Id i) {
    const Operand& address = code_.sources(code_.instructions[i])[0];
    const StateSpace space = code_.instructions[i].opcode.space();
    const auto origins = flow_.origins.of(address);
    for (const Id origin : origins) {
      if (flow_.origins.all()[origin].space != Space::local || !flow_.own_memory[i]) continue;
      std::vector<Id>& indexed = arrays_[origin];
      if (is_indexed(address)) indexed.push_back(i);
    }
    if (!origins.empty() || space == StateSpace::shared) return;
    const Id root = root_of(address);
    const StateSpace home = root == kNone ? space : code_.symbols[root].variable.space;
    if (home == StateSpace::param || home == StateSpace::local) {
      if (is_indexed(address)) others_.try_emplace(root, i);
    } else if (home != StateSpace::shared) {
      remarks_.stray_reads = true;
    }
  }

  // A function's by-value parameter, or local memory whose address was not followed.
  LocalObject describe(Id symbol, Id read) const {
    const Instruction& load = code_.instructions[read];
    LocalObject object{.name = "local", .file = load.file, .line = load.line};
    if (symbol == kNone) return object;
    object.name = code_.symbols[symbol].variable.name;
    object.bytes = code_.symbols[symbol].variable.bytes;
    if (written_.contains(symbol)) return object;
    for (const Code::Body& body : code_.bodies) {
      const Function& function = module_.functions[body.function];
      const auto parameter = std::ranges::find(function.parameters, object.name, &Variable::name);
      if (parameter == function.parameters.end()) continue;
      object.cause = LocalObject::passed_by_value;
      object.source = function.name;
      object.maker = body.function;
      object.readers = {body.function};
      std::tie(object.file, object.line) = first_line_of(code_, body);
    }
    return object;
  }

  const Module& module_;
  const Flow& flow_;
  const Code& code_;
  const Lists writers_;
  std::vector<Id> roots_;                 // the symbol that each register points into
  std::vector<Indexing> indexing_;        // by register
  std::map<Id, std::vector<Id>> arrays_;  // the indexed reads of each local origin that is read
  std::map<Id, Id> others_;               // the first indexed read of each root
  std::set<Id> written_;                  // roots
  Remarks remarks_;
};

}  // namespace

Remarks remark_on_memory(const Module& module, const Flow& flow, const std::vector<Table>& tables) {
  return MemoryReads(module, flow).run(tables);
}

}  // namespace readpath::ptx
