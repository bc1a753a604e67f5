#include "knowledge.hpp"

#include <fmt/format.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/numbers.hpp>

#include "programs/replay/pointers.hpp"

namespace readpath::programs {
namespace {

constexpr std::array<std::string_view, 4> kSpellings = {"=read-only", "=one-stream",
                                                        "=output-varies", ":entries="};
constexpr std::int64_t kMostAssumedBytes = std::int64_t{1} << 40;

[[noreturn]] void refuse(const std::string& assumption, const std::string& cause) {
  throw InputError(fmt::format("--assume '{}': {}", assumption, cause));
}

std::string own_name(const TableRecord& table) {
  return table.in_source.empty() ? table.label : table.in_source;
}

bool names(const std::string& name, const KernelRecord& kernel, const TableRecord& table) {
  return std::ranges::any_of(
      std::array{table.name, table.label, table.in_source}, [&](const std::string& one) {
        return !one.empty() && (name == one || name == kernel.name + '.' + one);
      });
}

// A launch may pass null where the code tests for it, and a copy would then read there.
std::int64_t extent_in_code(const ptx::Table& table, const TableInSource& source) {
  if (table.compared) return 0;
  const auto proven = proven_bytes(table);
  const std::int64_t by_loop = source.entries * source.entry_bytes;
  if (!proven || proven->low < 0 || source.may_stop_short) return by_loop;
  const std::int64_t entry = std::max<std::int64_t>(source.entry_bytes, 1);
  const std::int64_t by_index = (proven->high + entry) / entry * entry;
  return by_loop > 0 ? std::min(by_loop, by_index) : by_index;
}

Knowledge from_code(const Candidate& candidate, std::size_t index, const TableInSource& source) {
  const ptx::Table& table = candidate.kernel->tables[index];
  const capture::Habits& habits = candidate.captured->habits;
  Knowledge knowledge{source};
  knowledge.read_only = source.read_only || std::ranges::all_of(table.loads, &ptx::Load::read_only);
  if (table.space == ptx::Space::global) {
    knowledge.read_only |= habits.known && !table.escapes_elsewhere &&
                           std::ranges::count(habits.addressed, table.name) == 0;
  } else if (ptx::is_captured_array(table.name)) {
    knowledge.read_only = source.read_only;
  } else if (table.space != ptx::Space::pointer) {
    knowledge.read_only = true;
  } else if (table.holder) {
    knowledge.read_only &= table.holder->read_only;
  } else if (const capture::Room* room = candidate.room_of(index)) {
    const std::int64_t bytes = extent_in_code(table, source);
    if (static_cast<std::uint64_t>(bytes) <= room->least_bytes) knowledge.bytes = bytes;
  }
  return knowledge;
}

// Of an expression that may name the kernel's parameters. False if it has no value.
bool set_entries(Candidate& candidate, std::size_t index, const std::string& expression,
                 Source& source) {
  Knowledge& knowledge = candidate.knowledge[index];
  const std::int64_t entry_bytes = knowledge.source.entry_bytes;
  const auto bytes_with = [&](const ArgumentBytes* arguments) -> std::optional<std::int64_t> {
    const auto entries = source.evaluate(candidate.use_of(index), expression, arguments);
    if (!entries || *entries < 0 || *entries > kMostAssumedBytes / entry_bytes) return std::nullopt;
    return *entries * entry_bytes;
  };
  knowledge.forget_extent();
  knowledge.entries = expression;
  if (const auto bytes = bytes_with(nullptr)) return (knowledge.bytes = *bytes) > 0;
  for (const capture::Launch& launch : candidate.captured->launches) {
    const auto bytes = bytes_with(&launch.arguments);
    if (!bytes) return false;
    knowledge.bytes = std::max(knowledge.bytes, knowledge.varying_bytes[launch.memory] = *bytes);
  }
  return knowledge.bytes > 0;
}

// The patch copies no more than its room, so it is enough that every allocation holds that much.
void learn_loop_bound(Candidate& candidate, std::size_t index, Source& source) {
  Knowledge& knowledge = candidate.knowledge[index];
  const capture::Room* room = candidate.room_of(index);
  if (knowledge.bytes > 0 || knowledge.source.bound.empty() || knowledge.source.entry_bytes == 0 ||
      room == nullptr || candidate.kernel->tables[index].compared) {
    return;
  }
  if (!set_entries(candidate, index, knowledge.source.bound, source) ||
      static_cast<std::uint64_t>(knowledge.bytes) > room->least_bytes) {
    knowledge.forget_extent();
  }
}

// From the pointer to the end of its allocation: the least that is known for that launch.
std::uint64_t room_in(const Candidate& candidate, std::size_t index, const capture::Launch& launch,
                      const capture::MemoryImage& memory) {
  const capture::Room* room = candidate.room_of(index);
  if (room != nullptr && !candidate.knowledge[index].varies()) return room->least_bytes;
  const ptx::Table& table = candidate.kernel->tables[index];
  return bytes_behind(pointer_in(candidate.folder, launch, memory, table), memory);
}

void assume_entries(Candidate& candidate, std::size_t index, const Assumption& assumption,
                    const capture::Capture& capture, Source& source) {
  const Knowledge& knowledge = candidate.knowledge[index];
  const std::string& kernel = candidate.record.name;
  if (candidate.kernel->tables[index].space != ptx::Space::pointer) {
    const std::string& name = candidate.record.tables[index].label;
    if (std::ranges::count(candidate.record.tables, name + "[]", &TableRecord::in_source) > 0) {
      refuse(assumption.text, fmt::format("the table that it points to is named {}[]", name));
    }
    refuse(assumption.text, fmt::format("in {} it is no pointer, so its size is known", kernel));
  }
  const std::int64_t entry_bytes = knowledge.source.entry_bytes;
  if (entry_bytes == 0) {
    refuse(assumption.text,
           fmt::format("the type of its entries cannot be found in the source of {}; build with "
                       "-lineinfo, and run try where the source is",
                       kernel));
  }
  if (!set_entries(candidate, index, assumption.expression, source)) {
    refuse(assumption.text,
           fmt::format("that has no positive value in {}; use numbers, the source's constants and "
                       "the kernel's parameters",
                       kernel));
  }
  for (const capture::Launch& launch : candidate.captured->launches) {
    const std::uint64_t room = room_in(candidate, index, launch, capture.memory_of(launch));
    if (room >= static_cast<std::uint64_t>(knowledge.bytes_in(launch))) continue;
    refuse(assumption.text, fmt::format("in a launch of {}, its allocation ends after {}", kernel,
                                        counted(room / entry_bytes, "entry", "entries")));
  }
}

void assume(Candidate& candidate, std::size_t index, const Assumption& assumption,
            const capture::Capture& capture, Source& source) {
  Knowledge& knowledge = candidate.knowledge[index];
  knowledge.assumptions.push_back(assumption);
  switch (assumption.kind) {
    case Assumption::read_only:
      knowledge.read_only = true;
      break;
    case Assumption::one_stream:
      if (candidate.captured->habits.overlap) {
        refuse(assumption.text,
               fmt::format("two launches of {} were under way at the same time, on two streams",
                           candidate.record.name));
      }
      knowledge.one_stream = true;
      break;
    case Assumption::output_varies:
      knowledge.output_may_vary = true;
      break;
    case Assumption::entries:
      assume_entries(candidate, index, assumption, capture, source);
      break;
  }
}

void choose_handles(const std::vector<std::pair<Candidate*, std::size_t>>& tables) {
  std::map<std::string, int> uses;
  for (const auto& [candidate, i] : tables) ++uses[own_name(candidate->record.tables[i])];
  for (const auto& [candidate, i] : tables) {
    const std::string name = own_name(candidate->record.tables[i]);
    candidate->knowledge[i].handle = uses[name] == 1 ? name : candidate->record.name + '.' + name;
  }
}

}  // namespace

Assumption parse_assumption(const std::string& text) {
  for (std::size_t kind = 0; kind < kSpellings.size(); ++kind) {
    const std::size_t at = text.find(kSpellings[kind]);
    if (at == std::string::npos || at == 0) continue;
    const std::string rest = text.substr(at + kSpellings[kind].size());
    if (rest.empty() == (kind == Assumption::entries)) continue;
    return {static_cast<Assumption::Kind>(kind), text.substr(0, at), rest, text};
  }
  refuse(text,
         "write TABLE=read-only, TABLE=one-stream, TABLE=output-varies or "
         "TABLE:entries=EXPRESSION");
}

std::string assumption_text(const Knowledge& knowledge, Assumption::Kind kind,
                            const std::string& expression) {
  return fmt::format("{}{}{}", knowledge.handle, kSpellings.at(kind), expression);
}

void learn(std::vector<Candidate>& candidates, const capture::Capture& capture,
           const std::vector<Assumption>& assumptions, Source& source) {
  std::vector<std::pair<Candidate*, std::size_t>> tables;
  std::vector<TableUse> uses;
  for (Candidate& candidate : candidates) {
    for (std::size_t i = 0; !candidate.record.obstacle && i < candidate.record.tables.size(); ++i) {
      tables.emplace_back(&candidate, i);
      uses.push_back(candidate.use_of(i));
    }
  }
  if (uses.empty()) return;
  const std::vector<TableInSource> described = source.describe(uses);
  for (std::size_t k = 0; k < tables.size(); ++k) {
    const auto [candidate, i] = tables[k];
    TableRecord& table = candidate->record.tables[i];
    candidate->knowledge.push_back(from_code(*candidate, i, described.at(k)));
    learn_loop_bound(*candidate, i, source);
    const bool is_symbol = table.space == ptx::Space::constant || table.space == ptx::Space::global;
    if (!is_symbol) table.in_source = described[k].name;
    // The PTX's parameters are not those that a Python function has.
    if (candidate->kernel->language != ptx::Language::cuda) table.label = own_name(table);
  }
  choose_handles(tables);
  for (const Assumption& assumption : assumptions) {
    bool found = false;
    for (const auto& [candidate, i] : tables) {
      if (!names(assumption.table, candidate->record, candidate->record.tables[i])) continue;
      assume(*candidate, i, assumption, capture, source);
      found = true;
    }
    if (!found) {
      refuse(assumption.text,
             fmt::format("no kernel that is tried reads a table named {}; an `ask` "
                         "prints the name to use",
                         assumption.table));
    }
  }
}

void hold_against_launch(const Knowledge& knowledge, const capture::Launch& launch,
                         const TableRecord& surveyed, bool is_written) {
  for (const auto& [kind, table, expression, text] : knowledge.assumptions) {
    if (kind == Assumption::read_only && is_written) {
      refuse(text, "a recorded launch writes to it");
    }
    if (kind != Assumption::entries || surveyed.reads == 0) continue;
    if (surveyed.first < 0) refuse(text, "a recorded launch reads before its first entry");
    if (const std::int64_t end = surveyed.first + surveyed.bytes;
        end > knowledge.bytes_in(launch)) {
      refuse(text, fmt::format("a recorded launch reads entry {}",
                               with_commas((end - 1) / knowledge.source.entry_bytes)));
    }
  }
}

}  // namespace readpath::programs
