#include "programs/ptx/remarks/causes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "programs/ptx/syntax/places.hpp"
#include "programs/ptx/tables/local_tables.hpp"

namespace readpath::ptx {
namespace {

void place_at(const Instruction& instruction, LocalObject& object) {
  object.file = instruction.file;
  object.line = instruction.line;
}

// Compilers keep the initializer of a long local array in a variable of their own.
bool is_initializer(std::string_view name) {
  return name.starts_with("__const") || name.starts_with('$');
}

}  // namespace

std::pair<std::uint32_t, std::uint32_t> first_line_of(const Code& code, const Code::Body& body) {
  for (Id i = body.begin; i < body.end; ++i) {
    const Instruction& instruction = code.instructions[i];
    if (instruction.line != 0) return {instruction.file, instruction.line};
  }
  return {};
}

const Variable& Causes::variable_of(Id origin) const {
  return code_.symbols[flow_.origins.all()[origin].symbol].variable;
}

Causes::Inputs Causes::inputs_of(const Operand& value) const {
  constexpr std::size_t kMostRegisters = 64;
  Inputs inputs;
  std::set<Id> seen;
  for (std::vector<Operand> work = {value}; !work.empty();) {
    const Operand next = work.back();
    work.pop_back();
    if (next.kind != Operand::reg) {
      inputs.only_entries &= next.kind == Operand::number || next.kind == Operand::symbol;
      continue;
    }
    if (!seen.insert(next.id).second) continue;
    if (seen.size() > kMostRegisters) return {inputs.origins, false};
    inputs.only_entries &= writers_[next.id].size() == 1;
    for (const Id i : writers_[next.id].first(std::min(writers_[next.id].size(), kMostRegisters))) {
      const auto sources = code_.sources(code_.instructions[i]);
      if (code_.instructions[i].op != Op::load) {
        work.insert(work.end(), sources.begin(), sources.end());
        continue;
      }
      const auto origins = flow_.origins.of(sources[0]);
      const auto offsets = flow_.ranges.of(sources[0], i);
      inputs.origins.insert(origins.begin(), origins.end());
      inputs.only_entries &= origins.size() == 1 && offsets && offsets->low == offsets->high;
    }
  }
  return inputs;
}

// Where it is inlined, only the table that it multiplies by gives it away.
bool Causes::is_of_math_library(Id origin) const {
  return std::ranges::any_of(flow_.uses[origin].stores, [&](const Access& access) {
    const Instruction& store = code_.instructions[access.instruction];
    return module_.functions[store.site.function].name.starts_with("__internal_") ||
           std::ranges::any_of(inputs_of(code_.sources(store).back()).origins, [&](Id source) {
             return variable_of(source).name.starts_with("__cudart_");
           });
  });
}

void Causes::explain_argument(Id origin, Id argument, Id write, LocalObject& object) const {
  object.grid_constant = std::ranges::any_of(code_.instructions, [&](const Instruction& step) {
    return step.op == Op::cvta && step.opcode.space() == StateSpace::param && step.operands == 2 &&
           std::ranges::count(flow_.origins.of(code_.sources(step)[0]), argument) > 0;
  });
  if (write != kNone) {
    object.cause = LocalObject::written_argument;
    return place_at(code_.instructions[write], object);
  }
  const bool read_by_function = std::ranges::any_of(
      flow_.uses[origin].loads,
      [&](const Access& read) { return read.instruction >= code_.bodies[0].end; });
  object.cause = read_by_function ? LocalObject::addressed_argument : LocalObject::copied_argument;
  std::tie(object.file, object.line) = first_line_of(code_, code_.bodies[0]);
}

bool Causes::explain_as_copy(Id origin, LocalObject& object) const {
  std::map<Id, std::int64_t> copied;  // bytes, by origin
  Id first_copy = kNone, first_write = kNone;
  for (const Access& access : flow_.uses[origin].stores) {
    const Instruction& store = code_.instructions[access.instruction];
    std::vector<Id> loads;
    const bool copies = std::ranges::all_of(
        code_.sources(store).subspan(1),
        [&](const Operand& value) { return find_copied_loads(flow_, value, loads); });
    if (!copies || loads.empty() || flow_.lanes.differ[access.instruction]) {
      first_write = std::min(first_write, access.instruction);
      continue;
    }
    first_copy = std::min(first_copy, access.instruction);
    const Range at = access.offsets.value_or(Range{0, object.bytes});
    const Operand& address = code_.sources(code_.instructions[loads[0]])[0];
    copied[flow_.origins.of(address)[0]] += at.high - at.low + store.opcode.access_bytes();
  }
  if (copied.empty()) return false;
  const auto [from, bytes] = *std::ranges::max_element(
      copied, [](const auto& a, const auto& b) { return a.second < b.second; });
  const Origin& source = flow_.origins.all()[from];
  object.argument = code_.symbols[source.symbol].argument;
  if (source.space == Space::argument) {
    // An array that only starts out with some of the arguments is no copy of one.
    if (variable_of(from).bytes <= 8 || 4 * bytes < object.bytes) return false;
    explain_argument(origin, from, first_write, object);
    return true;
  }
  if (first_write != kNone || copied.size() > 1) return false;
  if (source.space != Space::pointer) object.source = variable_of(from).name;
  object.cause = is_initializer(object.source) ? LocalObject::literals : LocalObject::copied_table;
  // A copying loop that the compiler made up has no line, and would get that of the code before.
  const Instruction& copy = code_.instructions[first_copy];
  if (!inlining_of(module_, copy.site).empty()) place_at(copy, object);
  return true;
}

void Causes::explain_index(const std::vector<Id>& indexed, LocalObject& object) const {
  std::string_view table;
  for (const Id read : indexed) {
    const Inputs inputs = inputs_of(code_.sources(code_.instructions[read])[0]);
    if (!inputs.only_entries || inputs.origins.empty()) return;
    for (const Id origin : inputs.origins) {
      const Variable& variable = variable_of(origin);
      if (flow_.uses[origin].written || variable.definition.find('=') == std::string::npos) return;
      table = variable.name;
    }
  }
  if (table.empty()) return;
  object.cause = LocalObject::unfolded_table;
  object.source = table;
}

std::optional<LocalObject> Causes::describe(Id origin, const std::vector<Id>& indexed) const {
  const Origin& array = flow_.origins.all()[origin];
  LocalObject object{.name = std::string(variable_of(origin).name),
                     .bytes = array.frame ? variable_of(origin).bytes : flow_.bytes_of(origin)};
  if (array.offset > 0) object.name += fmt::format("+{}", array.offset);
  const auto table =
      array.frame ? tables_.end() : std::ranges::find(tables_, object.name, &Table::name);
  if (indexed.empty() && (table == tables_.end() || flow_.uses[origin].loads.empty()))
    return std::nullopt;
  const Use& use = flow_.uses[origin];
  object.maker = use.stores.empty() ? code_.bodies[0].function
                                    : code_.instructions[use.stores[0].instruction].site.function;
  for (const Access& read : use.loads) {
    object.readers.insert(code_.instructions[read.instruction].site.function);
  }
  place_at(
      code_.instructions[indexed.empty() ? flow_.uses[origin].loads[0].instruction : indexed[0]],
      object);
  if (table != tables_.end() && table->contents) {
    object.cause = LocalObject::literals;
    std::tie(object.file, object.line) = std::tie(table->file, table->line);
  } else if (is_of_math_library(origin)) {
    object.cause = LocalObject::math_library;
  } else if (!explain_as_copy(origin, object)) {
    if (indexed.empty()) return std::nullopt;
    explain_index(indexed, object);
  }
  return object;
}

}  // namespace readpath::ptx
