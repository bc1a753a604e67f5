#include "programs/ptx/flow/code.hpp"

#include <numeric>

namespace readpath::ptx {

Lists::Lists(std::size_t keys, const std::vector<std::pair<Id, Id>>& pairs)
    : starts_(keys + 1), values_(pairs.size()) {
  for (const auto& pair : pairs) ++starts_[pair.first];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
    values_[--starts_[pair->first]] = pair->second;
  }
}

Lists readers_of(const Code& code) {
  std::vector<std::pair<Id, Id>> pairs;
  for (Id i = 0; i < code.instructions.size(); ++i) {
    const Instruction& instruction = code.instructions[i];
    if (instruction.guard != kNone) pairs.emplace_back(instruction.guard, i);
    for (const Operand& source : code.sources(instruction)) {
      if (source.kind == Operand::reg) pairs.emplace_back(source.id, i);
    }
  }
  return {code.registers.size(), pairs};
}

Lists writers_of(const Code& code) {
  std::vector<std::pair<Id, Id>> pairs;
  for (Id i = 0; i < code.instructions.size(); ++i) {
    for (const Operand& result : code.results(code.instructions[i])) {
      if (result.kind == Operand::reg) pairs.emplace_back(result.id, i);
    }
  }
  return {code.registers.size(), pairs};
}

Op op_named(std::string_view name) {
  static const auto ops = [] {
    std::unordered_map<std::string_view, Op> table = {
        {"mov", Op::mov},    {"cvta", Op::cvta},   {"cvt", Op::cvt},   {"add", Op::add},
        {"sub", Op::sub},    {"mul", Op::mul},     {"mad", Op::mad},   {"shl", Op::shl},
        {"shr", Op::shr},    {"and", Op::bit_and}, {"or", Op::bit_or}, {"min", Op::min},
        {"rem", Op::rem},    {"bfe", Op::bfe},     {"selp", Op::selp}, {"setp", Op::setp},
        {"shfl", Op::shfl},  {"ld", Op::load},     {"ldu", Op::load},  {"st", Op::store},
        {"bra", Op::branch}, {"brx", Op::branch},  {"ret", Op::leave}, {"exit", Op::leave},
        {"trap", Op::leave}, {"call", Op::call}};
    for (const char* pure :
         {"abs", "bfi",   "bfind", "bmsk", "brev", "clz",   "cnot", "copysign", "cos",
          "div", "dp2a",  "dp4a",  "ex2",  "fma",  "fns",   "lg2",  "lop3",     "mad24",
          "max", "mul24", "neg",   "not",  "popc", "prmt",  "rcp",  "rsqrt",    "sad",
          "set", "shf",   "sin",   "slct", "sqrt", "szext", "tanh", "testp",    "xor"}) {
      table.emplace(pure, Op::pure);
    }
    return table;
  }();
  const auto found = ops.find(name);
  return found == ops.end() ? Op::opaque : found->second;
}

}  // namespace readpath::ptx
