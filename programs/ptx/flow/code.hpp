// One kernel and the functions that it calls, with every name resolved.
#pragma once

#include <span>

#include "programs/ptx/syntax/instruction.hpp"
#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {

using Id = std::uint32_t;
inline constexpr Id kNone = ~Id{0};

// clang-format off
enum class Op : std::uint8_t {
  mov, cvta, cvt, add, sub, mul, mad, shl, shr, bit_and, bit_or, min, rem, bfe, selp, setp,
  pure,    // any other whose result depends on its operands alone
  shfl, load, store, branch, leave, call,
  pass,    // hands one value to a function, or back
  opaque,  // all else: it may give each lane anything
};
// clang-format on

struct Operand {
  enum Kind : std::uint8_t { reg, number, symbol, label, uniform, unknown };
  std::int64_t value = 0;  // a number, or what is added to a register or a symbol
  Id id = kNone;           // of a register, a symbol or a label
  Kind kind = unknown;
  bool address = false;
  bool plain = true;
};

struct Instruction {
  Opcode opcode;
  Site site;
  Id first_operand = 0;
  Id guard = kNone;
  std::uint32_t file = 0;
  std::uint32_t line = 0;  // 0 if unknown
  std::uint16_t results = 0;
  std::uint16_t operands = 0;  // the results come first
  Op op = Op::opaque;
  bool negated = false;  // it runs where its guard is false
  bool returns = false;  // a pass from a function back to its caller
};

struct Symbol {
  Variable variable;
  Id module_index = kNone;  // into the module's variables, unless a function declares it
  Id argument = kNone;      // which of the kernel's parameters it is
};

struct Register {
  Id definition = kNone;  // the last one
  std::uint32_t definitions = 0;
  std::uint16_t bits = 0;
};

struct Code {
  struct Body {
    Id function, begin, end;
  };
  std::vector<Body> bodies;  // the kernel's comes first. Passes between them follow the last one.
  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
  std::vector<Register> registers;
  std::vector<Symbol> symbols;
  std::vector<Id> labels;   // the instruction that each stands before
  std::vector<Id> foreign;  // functions that it calls, defined elsewhere
  bool calls_through_pointer = false;
  bool takes_function_address = false;
  bool reads_shared_size = false;

  std::span<const Operand> results(const Instruction& i) const {
    return {operands.data() + i.first_operand, i.results};
  }
  std::span<const Operand> sources(const Instruction& i) const {
    return {operands.data() + i.first_operand + i.results, std::size_t{i.operands} - i.results};
  }
  /// The register that takes the result, if there is just one.
  Id result(const Instruction& i) const {
    const bool one = i.results == 1 && results(i)[0].kind == Operand::reg && results(i)[0].plain;
    return one ? results(i)[0].id : kNone;
  }
  /// The instruction that gives a register its value, if there is just one.
  const Instruction* only_definition(const Operand& operand) const {
    if (operand.kind != Operand::reg || registers[operand.id].definitions != 1) return nullptr;
    return &instructions[registers[operand.id].definition];
  }
};

/// `indirect` lists the functions that a call through a pointer may reach. Throws Malformed.
Code decode(const Module& module, Id kernel, const std::vector<Id>& indirect);

/// A list of ids for each of some ids, in two arrays.
class Lists {
 public:
  Lists() = default;
  Lists(std::size_t keys, const std::vector<std::pair<Id, Id>>& pairs);
  std::span<const Id> operator[](Id key) const {
    return {values_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }

 private:
  std::vector<Id> starts_, values_;
};

/// The instructions that read each register, and those that write it.
Lists readers_of(const Code& code);
Lists writers_of(const Code& code);

Op op_named(std::string_view name);

}  // namespace readpath::ptx
