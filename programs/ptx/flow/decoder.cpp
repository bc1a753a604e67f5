#include <utility>

#include <fmt/format.h>

#include "programs/ptx/flow/names.hpp"

namespace readpath::ptx {
namespace {

constexpr std::size_t kMaxOperands = 65535;

bool writes_first_operand(const Instruction& instruction) {
  if (instruction.op != Op::opaque) return instruction.op != Op::branch;
  const std::string_view name = instruction.opcode.name();
  if (name == "bar" || name == "barrier") return instruction.opcode.has("red");
  return name != "nanosleep" && name != "stackrestore";
}

// Arguments and results travel in .param variables. Each part of one is given a register, a slot,
// so that the analyses see a call as a few moves.
class Decoder {
 public:
  Decoder(const Module& module, const std::vector<Id>& indirect)
      : module_(module), indirect_(indirect), names_(module, code_), lines_(module) {}

  Code decode(Id kernel) {
    reach(kernel);
    for (std::size_t i = 0; i < queue_.size(); ++i) decode_body(queue_[i]);
    for (const Call& call : calls_) connect(call);
    return std::move(code_);
  }

 private:
  using Slots = std::map<std::pair<std::int64_t, int>, Id>;  // by offset and bits
  struct Call {
    Instruction instruction;
    Id callee;
    std::vector<Id> results, arguments;  // symbols
  };
  struct Signature {
    std::vector<Id> results, parameters;
  };

  void reach(Id function) {
    if (signatures_.try_emplace(function).second) queue_.push_back(function);
  }

  void decode_body(Id index) {
    const Function& function = module_.functions[index];
    names_.enter(function);
    lines_.current = {};
    Signature& signature = signatures_[index];
    for (const Variable& result : function.results) {
      signature.results.push_back(names_.declare(result));
    }
    for (const Variable& parameter : function.parameters) {
      const Id symbol = names_.declare(parameter);
      if (code_.bodies.empty() && symbol != kNone) {
        code_.symbols[symbol].argument = static_cast<Id>(signature.parameters.size());
      }
      signature.parameters.push_back(symbol);
    }
    const Id begin = here();
    for (Id i = 0; i < function.body.size(); ++i) decode_statement(function.body[i], {index, i});
    code_.bodies.push_back({index, begin, here()});
  }

  Id here() const { return static_cast<Id>(code_.instructions.size()); }

  void decode_statement(const Statement& statement, Site site) {
    if (statement.kind == Statement::instruction) return decode_instruction(statement.text(), site);
    if (statement.kind == Statement::location) return lines_.read(statement.text());
    if (statement.kind == Statement::open) return names_.open_scope();
    if (statement.kind == Statement::close) return names_.close_scope();
    Tokens tokens(statement.text());
    if (statement.kind == Statement::declaration) {
      for (const Variable& variable : read_declaration(tokens)) names_.declare(variable);
    } else if (statement.kind == Statement::label) {
      const Operand label = names_.resolve({tokens.peek().text});
      last_label_ = label.id;
      if (label.kind == Operand::label) code_.labels[label.id] = here();
    } else if (tokens.take().text == ".branchtargets") {
      do {
        const Term target{tokens.expect(Token::word, "a label").text};
        branch_targets_[last_label_].push_back(names_.resolve(target));
      } while (tokens.take_if(','));
    }
  }

  void decode_instruction(std::string_view text, Site site) {
    read_instruction(text, parts_);
    Instruction instruction{parts_.opcode, site};
    instruction.file = lines_.current.file;
    instruction.line = lines_.current.line;
    instruction.op = op_named(parts_.opcode.name());
    if (!parts_.predicate.empty()) {
      const Operand guard = names_.resolve({parts_.predicate});
      if (guard.kind != Operand::reg) throw Malformed{text.data(), "the guard is not a register"};
      instruction.guard = guard.id;
      instruction.negated = parts_.guard.find('!') != std::string_view::npos;
    }
    operands_.clear();
    std::size_t results = 0;
    const bool writes = writes_first_operand(instruction);
    for (const Term& term : parts_.terms) {
      operands_.push_back(names_.resolve(term));
      if (writes && term.operand == 0 && !term.address && results + 1 == operands_.size())
        ++results;
    }
    if (instruction.op == Op::call) return decode_call(instruction);
    if (instruction.op == Op::branch) list_targets(text);
    if (instruction.op == Op::load || instruction.op == Op::store) {
      if (results == operands_.size() || (instruction.op == Op::load) != (results > 0)) {
        throw Malformed{text.data(), "a load or a store lacks an operand"};
      }
      if (decode_slots(instruction, results)) return;
    }
    for (const Operand& operand : operands_) {
      if (is_passed(operand)) addressed_.insert(operand.id);
      if (operand.kind == Operand::unknown && operand.id != kNone) take_address_of(operand.id);
    }
    if (operands_.size() > kMaxOperands) throw Malformed{text.data(), "too many operands"};
    emit(instruction, operands_, results);
  }

  void take_address_of(Id function) {
    code_.takes_function_address = true;
    if (module_.functions[function].defined && !module_.functions[function].kernel) reach(function);
  }

  void list_targets(std::string_view text) {
    if (operands_.empty() || operands_.back().kind != Operand::label) {
      throw Malformed{text.data(), "a branch has no label"};
    }
    const auto listed = branch_targets_.find(operands_.back().id);
    if (listed == branch_targets_.end()) return;
    operands_.pop_back();
    operands_.insert(operands_.end(), listed->second.begin(), listed->second.end());
  }

  void emit(Instruction instruction, const std::vector<Operand>& operands, std::size_t results) {
    instruction.first_operand = static_cast<Id>(code_.operands.size());
    instruction.results = static_cast<std::uint16_t>(results);
    instruction.operands = static_cast<std::uint16_t>(operands.size());
    for (std::size_t i = 0; i < results; ++i) {
      if (operands[i].kind != Operand::reg) continue;
      code_.registers[operands[i].id].definition = here();
      ++code_.registers[operands[i].id].definitions;
    }
    code_.operands.insert(code_.operands.end(), operands.begin(), operands.end());
    code_.instructions.push_back(instruction);
  }

  bool is_passed(const Operand& operand) const {
    return operand.kind == Operand::symbol && code_.symbols[operand.id].argument == kNone &&
           code_.symbols[operand.id].variable.space == StateSpace::param;
  }

  static Operand in_register(Id id) { return {0, id, Operand::reg}; }

  bool decode_slots(Instruction instruction, std::size_t results) {
    const Operand address = operands_[results];
    if (!is_passed(address)) return false;
    const int bits = bits_of_type(instruction.opcode.type());
    const std::size_t count = results > 0 ? results : operands_.size() - 1;
    instruction.op = Op::pass;
    for (std::size_t i = 0; i < count; ++i) {
      const auto offset = static_cast<std::int64_t>(address.value + i * bits / 8);
      const auto [entry, added] = slots_[address.id].try_emplace({offset, bits});
      if (added) entry->second = names_.new_register(bits);
      const Operand slot = in_register(entry->second);
      emit(instruction, {results > 0 ? operands_[i] : slot, results > 0 ? slot : operands_[i + 1]},
           1);
    }
    return true;
  }

  // call (results), callee, (arguments), prototype: only the callee must be there.
  void decode_call(const Instruction& instruction) {
    const char* after = instruction.opcode.text.data() + instruction.opcode.text.size();
    const std::string_view text =
        module_.functions[instruction.site.function].body[instruction.site.statement].text();
    const int callee_operand = Tokens({after, text.data() + text.size()}).peek().is('(') ? 1 : 0;
    Call call{instruction, kNone};
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Operand& operand = operands_[i];
      const int position = parts_.terms[i].operand - callee_operand;
      if (position == 0 && operand.kind == Operand::unknown) call.callee = operand.id;
      if (position != -1 && position != 1) continue;
      (position < 0 ? call.results : call.arguments)
          .push_back(is_passed(operand) ? operand.id : kNone);
      if (!is_passed(operand)) emit(instruction, {operand}, position < 0 ? 1 : 0);
    }
    if (call.callee == kNone) {
      if (!std::exchange(code_.calls_through_pointer, true)) {
        for (const Id function : indirect_) reach(function);
      }
    } else if (const Function& callee = module_.functions[call.callee]; callee.defined) {
      reach(call.callee);
    } else if (callee.header.starts_with(".extern")) {
      code_.foreign.push_back(call.callee);
    } else {
      throw Malformed{text.data(),
                      fmt::format("{:.80} has no body: the text may be cut short", callee.name)};
    }
    calls_.push_back(std::move(call));
  }

  // What cannot be matched slot for slot goes to, or comes from, an instruction that is not seen
  // into.
  void connect(Instruction instruction, Id from, Id to) {
    const Slots& given = slots_[from];
    const Slots& taken = slots_[to];
    const bool followed = !addressed_.contains(from) && !addressed_.contains(to);
    instruction.guard = kNone;
    for (const auto& [part, slot] : given) {
      instruction.op = Op::call;
      if (!followed || !taken.contains(part)) emit(instruction, {in_register(slot)}, 0);
    }
    for (const auto& [part, slot] : taken) {
      std::vector<Operand> operands = {in_register(slot)};
      if (followed && given.contains(part)) operands.push_back(in_register(given.at(part)));
      instruction.op = operands.size() == 2 ? Op::pass : Op::call;
      emit(instruction, operands, 1);
    }
  }

  void connect(const Call& call) {
    const Signature& callee = signatures_[call.callee];
    const auto at = [](const std::vector<Id>& ids, std::size_t i) {
      return i < ids.size() ? ids[i] : kNone;
    };
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      connect(call.instruction, call.arguments[i], at(callee.parameters, i));
    }
    for (std::size_t i = 0; i < call.results.size(); ++i) {
      const Id begin = here();
      connect(call.instruction, at(callee.results, i), call.results[i]);
      for (Id k = begin; k < here(); ++k) code_.instructions[k].returns = true;
    }
  }

  const Module& module_;
  const std::vector<Id>& indirect_;
  Code code_;
  Names names_;
  SourceLines lines_;
  std::vector<Id> queue_;
  std::unordered_map<Id, Signature> signatures_;
  std::unordered_map<Id, Slots> slots_;
  std::set<Id> addressed_;
  std::vector<Call> calls_;
  std::map<Id, std::vector<Operand>> branch_targets_;
  Id last_label_ = kNone;
  InstructionText parts_;
  std::vector<Operand> operands_;
};

}  // namespace

Code decode(const Module& module, Id kernel, const std::vector<Id>& indirect) {
  return Decoder(module, indirect).decode(kernel);
}

}  // namespace readpath::ptx
