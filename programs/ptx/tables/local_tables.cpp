#include "programs/ptx/tables/local_tables.hpp"

#include <algorithm>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kMaxLocalBytes = 512 * 1024;  // CUDA's limit for a thread

std::optional<std::int64_t> literal_in(const Code& code, Operand value) {
  for (int steps = 0; steps < 4 && value.kind == Operand::reg && value.plain; ++steps) {
    const Instruction* set = code.only_definition(value);
    if (set == nullptr || set->op != Op::mov || set->operands != 2 || set->guard != kNone) break;
    value = code.sources(*set)[0];
  }
  return value.kind == Operand::number ? std::optional(value.value) : std::nullopt;
}

// The bytes that stores of literals leave. Returns false where two stores disagree.
bool write_literal(std::map<std::int64_t, char>& bytes, std::int64_t offset, int width,
                   std::int64_t value) {
  for (int i = 0; i < width; ++i) {
    const auto byte = static_cast<char>(value >> std::min(8 * i, 63));
    if (bytes.try_emplace(offset + i, byte).first->second != byte) return false;
  }
  return true;
}

}  // namespace

bool find_copied_loads(const Flow& flow, const Operand& value, std::vector<Id>& loads) {
  std::vector<Operand> work = {value};
  for (int steps = 0; !work.empty(); ++steps) {
    const Operand next = work.back();
    work.pop_back();
    if (next.kind == Operand::number) continue;
    const Instruction* set = flow.code.only_definition(next);
    if (set == nullptr || steps > 100) return false;
    const auto sources = flow.code.sources(*set);
    const Id index = flow.code.registers[next.id].definition;
    if (set->op == Op::load) {
      const auto origins = flow.origins.of(sources[0]);
      if (origins.size() != 1 || flow.uses[origins[0]].written || flow.lanes.differ[index]) {
        return false;
      }
      loads.push_back(index);
    } else if (set->op == Op::mov || set->op == Op::cvt || set->op == Op::shl ||
               set->op == Op::shr || set->op == Op::bit_or || set->op == Op::bit_and ||
               set->op == Op::bfe || set->opcode.name() == "prmt" || set->opcode.name() == "bfi") {
      work.insert(work.end(), sources.begin(), sources.end());
    } else {
      return false;
    }
  }
  return true;
}

bool LocalTables::describe(Id origin, Table& table) {
  const Code& code = flow_.code;
  const Use& use = flow_.uses[origin];
  const std::int64_t size = flow_.bytes_of(origin);
  if (use.stores.empty() || size > kMaxLocalBytes) return false;
  std::map<std::int64_t, char> literals;
  std::vector<Id> loads;
  for (const Access& access : use.stores) {
    const Instruction& store = code.instructions[access.instruction];
    const bool fixed = access.offsets && access.offsets->low == access.offsets->high;
    if (!access.alone || (!fixed && flow_.lanes.differ[access.instruction])) return false;
    const int width = bits_of_type(store.opcode.type()) / 8;
    std::int64_t offset = fixed ? access.offsets->low : 0;
    const std::size_t loads_before = loads.size();
    for (const Operand& value : code.sources(store).subspan(1)) {
      if (const auto literal = literal_in(code, value)) {
        const bool inside = offset >= 0 && offset + width <= size;
        if (fixed && !(inside && write_literal(literals, offset, width, *literal))) return false;
      } else if (!find_copied_loads(flow_, value, loads) || loads.size() == loads_before) {
        return false;
      }
      offset += width;
    }
    if (!fixed && loads.size() == loads_before) return false;  // such as flags[i] = 1
    table.stores.push_back(store.site);
  }
  const Instruction& first = code.instructions[use.stores[0].instruction];
  table.file = first.file;
  table.line = first.line;
  if (loads.empty()) {
    table.contents.emplace(size, '\0');
    for (const auto& [offset, byte] : literals) (*table.contents)[offset] = byte;
    return true;
  }
  copying_.insert(loads.begin(), loads.end());
  const Id source = flow_.origins.of(code.sources(code.instructions[loads[0]])[0])[0];
  table.copy_of = flow_.origins.all()[source].space;
  if (const Id argument = code.symbols[flow_.origins.all()[source].symbol].argument;
      argument != kNone) {
    table.argument = argument;
    // The copy has no line of its own, and its cure belongs where the kernel is declared.
    const auto end = code.instructions.begin() + code.bodies[0].end;
    const auto start = std::find_if(code.instructions.begin(), end,
                                    [](const Instruction& i) { return i.line != 0; });
    if (start != end) std::tie(table.file, table.line) = std::tie(start->file, start->line);
  }
  return true;
}

}  // namespace readpath::ptx
