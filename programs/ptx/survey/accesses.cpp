#include "programs/ptx/survey/accesses.hpp"

#include <algorithm>
#include <cstdio>

namespace readpath::ptx {
namespace {

const Term* term_of(const InstructionText& instruction, int operand) {
  const auto found = std::ranges::find(instruction.terms, operand, &Term::operand);
  return found != instruction.terms.end() && found->plain ? &*found : nullptr;
}

std::string operand_text(const Term& term) {
  return term.name.empty() ? std::to_string(term.number) : std::string(term.name);
}

std::optional<Touch> sum_in(const Opcode& opcode) {
  const std::string_view type = opcode.has("add") ? opcode.type() : "";
  if (type == "f32") return kFloatSum;
  if (type == "f64") return kDoubleSum;
  if (type.starts_with("f16")) return kHalfSum;
  if (type.starts_with("bf16")) return kBfloatSum;
  return std::nullopt;
}

// cp.async and its bulk forms name the target's space first.
std::optional<Reach> reach_of_copy(const InstructionText& copy) {
  const Opcode& opcode = copy.opcode;
  if (!opcode.has("global") || opcode.has("tensor") || opcode.has("prefetch")) return std::nullopt;
  const bool writes = opcode.space() == StateSpace::global;
  const Term* address = term_of(copy, writes ? 0 : 1);
  const Term* size = term_of(copy, 2);
  if (address == nullptr || size == nullptr) return std::nullopt;
  Reach reach{*address, !writes || opcode.has("reduce"), writes, sum_in(opcode)};
  if (size->name.empty()) {
    reach.bytes = static_cast<int>(size->number);
  } else {
    reach.counted_by = size->name;
  }
  return reach;
}

std::optional<Reach> reach_of_matrix(const InstructionText& access) {
  const Opcode& opcode = access.opcode;
  const bool writes = opcode.has("store");
  const Term* address = term_of(access, writes ? 0 : 1);
  const std::string shape(opcode.text.substr(std::min(opcode.text.find(".m"), opcode.text.size())));
  int m = 0, n = 0, k = 0;
  if (address == nullptr || std::sscanf(shape.c_str(), ".m%3dn%3dk%3d", &m, &n, &k) != 3) {
    return std::nullopt;
  }
  const int element_bytes = opcode.has("tf32") ? 4 : bits_of_type(opcode.type()) / 8;
  if (element_bytes == 0) return std::nullopt;
  const int rows = opcode.has("b") ? k : m;
  const int columns = opcode.has("a") ? k : n;
  const auto [lines, length] =
      opcode.has("row") ? std::pair(rows, columns) : std::pair(columns, rows);
  const Term* stride = term_of(access, 2);
  return Reach{.address = *address,
               .reads = !writes,
               .writes = writes,
               .bytes = length * element_bytes,
               .lines = lines,
               .stride = stride != nullptr ? operand_text(*stride) : std::to_string(length),
               .element_bytes = element_bytes};
}

std::optional<Reach> reach_of_any(const InstructionText& instruction) {
  const Opcode& opcode = instruction.opcode;
  const std::string_view name = opcode.name();
  if (name == "cp") return reach_of_copy(instruction);
  if (opcode.space() != StateSpace::global && opcode.space() != StateSpace::generic) {
    return std::nullopt;
  }
  if (name == "wmma" && !opcode.has("mma")) return reach_of_matrix(instruction);
  const bool updates = name == "atom" || name == "red";
  const bool reads = updates || name == "ld" || name == "ldu";
  const bool writes = updates || name == "st";
  const auto address = std::ranges::find_if(instruction.terms, &Term::address);
  if (!(reads || writes) || opcode.has("async") || opcode.has("bulk") ||
      address == instruction.terms.end() || !address->plain) {
    return std::nullopt;
  }
  return Reach{*address, reads, writes, sum_in(opcode), opcode.access_bytes()};
}

}  // namespace

std::optional<Reach> reach_of(const InstructionText& instruction) {
  std::optional<Reach> reach = reach_of_any(instruction);
  return reach && !reach->address.name.empty() ? reach : std::nullopt;
}

}  // namespace readpath::ptx
