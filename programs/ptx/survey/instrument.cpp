#include <algorithm>

#include "programs/ptx/rewrites/common/passes.hpp"
#include "programs/ptx/rewrites/common/snippet.hpp"
#include "programs/ptx/survey/accesses.hpp"
#include "programs/ptx/survey/recorders.hpp"

namespace readpath::ptx {
namespace {

std::string_view symbol_of(const Table& table) {
  return std::string_view(table.name).substr(0, table.name.find('+'));
}

bool can_name_address(const Module& module, const Kernel& kernel, const Table& table,
                      const Load& load) {
  if (table.space == Space::pointer) return !table.texture;
  if (table.space == Space::argument) return load.site.function == kernel.function;
  if (table.space != Space::local) return module.symbols.contains(table.name);
  const auto& body = module.functions[load.site.function].body;
  return std::any_of(body.begin(), body.end(), [&](const Statement& statement) {
    return statement.kind == Statement::declaration &&
           statement.text().find(std::string(symbol_of(table)) + '[') != std::string_view::npos;
  });
}

const Term* address_in(const InstructionText& instruction) {
  const auto found = std::ranges::find_if(instruction.terms, &Term::address);
  return found != instruction.terms.end() && found->plain && !found->name.empty() ? &*found
                                                                                  : nullptr;
}

const char* space_word(Space space) {
  return space == Space::constant   ? "const"
         : space == Space::argument ? "param"
         : space == Space::local    ? "local"
                                    : "global";
}

// `result` is `value` in the lanes that run the instruction, and 0 in the others.
void select_by_guard(Snippet& out, const InstructionText& instruction, int bits,
                     std::string_view result, std::uint64_t value) {
  if (instruction.guard.empty()) return out.add("mov.b{} {}, {:#x}", bits, result, value);
  out.add("mov.b{} {}, 0", bits, result);
  out.add("{} mov.b{} {}, {:#x}", instruction.guard, bits, result, value);
}

class ReadNoter {
 public:
  ReadNoter(const Kernel& kernel, const SurveyBuffers& buffers, const InstructionText& load,
            int address_bits)
      : kernel_(kernel), buffers_(buffers), load_(load), address_bits_(address_bits) {}

  // A load that chooses between tables counts for the nearest one below its address.
  std::string note(std::size_t probe, std::size_t table, const std::vector<std::size_t>& choices) {
    find_offset("%rpd0", table);
    select_by_guard(out_, load_, 32, "%rp1", 1);
    for (const std::size_t other : choices) {
      if (other == table) continue;
      find_offset("%rpd1", other);
      out_.add("setp.lt.u64 %rpp, %rpd1, %rpd0");
      out_.add("@%rpp mov.b32 %rp1, 0");
    }
    out_.add("mov.b32 %rp0, {}", probe);
    out_.add("call readpath_note_read, (%rp0, %rpd0, %rp1)");
    return out_.text();
  }

 private:
  void find_offset(const char* result, std::size_t index) {
    const Table& table = kernel_.tables[index];
    const Term& address = *address_in(load_);
    const std::int64_t start = table.space == Space::local ? table.offset : 0;
    if (table.space != Space::pointer && address.name == symbol_of(table)) {
      return out_.add("mov.u64 {}, {}", result, address.number - start);
    }
    if (table.space == Space::pointer) {
      out_.add("mov.u64 %rpd2, {:#x}", buffers_.pointers.at(index));
    } else {
      out_.add("mov.u64 %rpd2, {}", symbol_of(table));
      if (load_.opcode.space() == StateSpace::generic) {
        out_.add("cvta.{}.u64 %rpd2, %rpd2", space_word(table.space));
      }
    }
    out_.add("{} %rpd3, {}", address_bits_ == 64 ? "mov.b64" : "cvt.s64.s32", address.name);
    out_.add("sub.s64 {}, %rpd3, %rpd2", result);
    out_.add("add.s64 {0}, {0}, {1}", result, address.number - start);
  }

  const Kernel& kernel_;
  const SurveyBuffers& buffers_;
  const InstructionText& load_;
  int address_bits_;
  Snippet out_;
};

// For so many bytes at the start of a word of the map.
std::uint64_t marks_of(const Reach& reach, int bytes) {
  const auto bits = [](int count, Touch first) {
    return ((std::uint64_t{1} << count) - 1) << first;
  };
  return (reach.reads ? bits(bytes, kRead) : 0) | (reach.writes ? bits(bytes, kWritten) : 0) |
         (reach.sum ? bits(bytes / 2, *reach.sum) : 0);
}

std::string note_touch(const InstructionText& access) {
  constexpr int kMost = kBytesPerTouchWord;
  const std::optional<Reach> reach = reach_of(access);
  if (!reach) return "";
  Snippet out;
  out.add("mov.u64 %rpd0, {}", reach->address.name);
  out.add("add.s64 %rpd0, %rpd0, {}", reach->address.number);
  const bool is_counted = !reach->counted_by.empty();
  const std::uint64_t marks = marks_of(*reach, is_counted ? kMost : std::min(reach->bytes, kMost));
  select_by_guard(out, access, 64, "%rpd1", marks);
  if (!is_counted && reach->lines == 1 && reach->bytes <= kMost) {
    out.add("call readpath_note_touch, (%rpd0, %rpd1)");
    return out.text();
  }
  out.add("mov.b32 %rp0, {}", reach->line_bytes());
  select_by_guard(out, access, 32, "%rp1", reach->lines);
  out.add("mov.b32 %rp2, {}", reach->stride);
  out.add("mul.wide.u32 %rpd2, %rp2, {}", reach->element_bytes);
  out.add("call readpath_note_lines, (%rpd0, %rpd1, %rp0, %rp1, %rpd2)");
  return out.text();
}

}  // namespace

std::vector<Probe> probes_of(const Module& module, const Kernel& kernel) {
  std::vector<Probe> probes;
  InstructionText parts;
  for (std::size_t index = 0; index < kernel.tables.size(); ++index) {
    const Table& table = kernel.tables[index];
    const bool all = std::ranges::all_of(table.loads, [&](const Load& load) {
      read_instruction(module.functions[load.site.function].body[load.site.statement].text(),
                       parts);
      return address_in(parts) != nullptr && can_name_address(module, kernel, table, load);
    });
    for (std::size_t load = 0; all && load < table.loads.size(); ++load) {
      probes.push_back({index, load});
    }
  }
  return probes;
}

std::string instrument(const Module& module, const Kernel& kernel, const std::vector<Probe>& probes,
                       const SurveyBuffers& buffers) {
  Rewriting rewriting{module, kernel};
  keep_only_kernel(rewriting);
  const auto load_of = [&](const Probe& probe) -> const Load& {
    return kernel.tables[probe.table].loads[probe.load];
  };
  std::map<Site, std::vector<std::size_t>> choices;
  for (const Probe& probe : probes) choices[load_of(probe).site].push_back(probe.table);

  std::map<Site, std::string>& notes = rewriting.edits.statements;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Load& load = load_of(probes[i]);
    const InstructionText parts = rewriting.instruction_at(load.site);
    notes[load.site] += ReadNoter(kernel, buffers, parts, load.address_bits)
                            .note(i, probes[i].table, choices[load.site]);
  }
  for (const std::uint32_t function : kernel.functions) {
    const std::vector<Statement>& body = module.functions[function].body;
    for (Site site{function}; site.statement < body.size(); ++site.statement) {
      if (body[site.statement].kind != Statement::instruction) continue;
      const std::string note = note_touch(rewriting.instruction_at(site));
      if (!note.empty()) notes[site] += note;
    }
  }
  for (auto& [site, text] : notes) {
    text.append("\n\t").append(module.functions[site.function].body[site.statement].text());
  }
  rewriting.edits.declarations += fmt::format("{};\n{};\n{};\n", kNoteRead, kNoteTouch, kNoteLines);
  return print(module, rewriting.edits) + recorder_functions(probes.size(), buffers);
}

}  // namespace readpath::ptx
