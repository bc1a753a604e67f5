#include "programs/ptx/tables/tables.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "programs/ptx/flow/webs.hpp"
#include "programs/ptx/remarks/habits.hpp"
#include "programs/ptx/remarks/memory.hpp"
#include "programs/ptx/tables/held_tables.hpp"
#include "programs/ptx/tables/languages.hpp"
#include "programs/ptx/tables/local_tables.hpp"

namespace readpath::ptx {
namespace {

// What the whole module says of its symbols.
struct ModuleFacts {
  std::vector<Id> address_taken;  // functions
  std::set<Id> pointed_to;        // variables that an initializer names
  std::set<Id> escaped;           // variables whose address a kernel lets go
  std::set<Id> written;           // variables, by the kernels seen so far
};

ModuleFacts read_initializers(const Module& module) {
  ModuleFacts facts;
  for (const Variable& variable : module.variables) {
    for (const std::string_view name : variable.mentions) {
      const auto found = module.symbols.find(name);
      if (found == module.symbols.end()) continue;
      const Id index = found->second.index;
      if (found->second.kind == Item::variable) {
        facts.pointed_to.insert(index);
      } else if (module.functions[index].defined && !module.functions[index].kernel) {
        facts.address_taken.push_back(index);
      }
    }
  }
  return facts;
}

// Nothing for the functions that the driver supplies.
std::optional<std::string_view> call_to_other_module(const Module& module, const Code& code) {
  for (const Id function : code.foreign) {
    const std::string_view name = module.functions[function].name;
    if (name != "vprintf" && name != "__assertfail" && name != "malloc" && name != "free") {
      return name;
    }
  }
  return std::nullopt;
}

std::string obstacle_in(const Module& module, const Code& code) {
  if (module.address_bits != 64) return "the module has 32-bit addresses";
  if (code.calls_through_pointer) {
    return "the kernel calls through a function pointer, which means nothing in another module";
  }
  if (const auto name = call_to_other_module(module, code)) {
    return fmt::format("the kernel calls {}, which is defined in another module", *name);
  }
  if (code.takes_function_address) {
    return "the kernel takes a function's address, which means nothing in another module";
  }
  return "";
}

Load describe_load(const Flow& flow, const Access& access, Table& table) {
  const Instruction& instruction = flow.code.instructions[access.instruction];
  const Opcode& opcode = instruction.opcode;
  const Operand& address = flow.code.sources(instruction)[0];
  const bool fixed = access.alone && access.offsets && access.offsets->low == access.offsets->high;
  Load load{instruction.site, Index::fixed,     opcode.access_bytes(),
            instruction.file, instruction.line, access.offsets};
  if (!fixed) load.index = flow.lanes.differ[access.instruction] ? Index::per_lane : Index::uniform;
  load.counter = load.index == Index::uniform && flow.lanes.counting[access.instruction];
  load.thinning = load.counter && flow.lanes.thinning[access.instruction];
  load.read_only = opcode.has("nc") || opcode.name() == "ldu";
  if (instruction.op != Op::load) {
    table.texture = true;
    load.width = 0;
  }
  if (address.kind == Operand::reg) load.address_bits = flow.code.registers[address.id].bits;

  bool ordinary = address.plain && address.address && load.width > 0 && load.width <= 16 &&
                  bits_of_type(opcode.type()) <= 64 &&
                  instruction.results == opcode.vector_length();
  std::set<int> sizes;
  for (const Operand& result : flow.code.results(instruction)) {
    ordinary &= result.plain;
    if (result.kind != Operand::reg) continue;
    sizes.insert(load.result_bits = flow.code.registers[result.id].bits);
  }
  if (!table.obstacle.empty()) return load;
  for (const char* ordering : {"volatile", "relaxed", "acquire", "cv"}) {
    if (opcode.has(ordering)) table.obstacle = "a volatile or ordered load expects it to change";
  }
  if (!ordinary || sizes.size() > 1) {
    table.obstacle = fmt::format("{} has no form for other paths", opcode.text);
  } else if (table.bytes && (load.width > *table.bytes ||
                             (fixed && (load.offsets->low < 0 ||
                                        load.offsets->low + load.width > *table.bytes)))) {
    table.obstacle = "a load reads past its end";
  }
  return load;
}

class TableFinder {
 public:
  TableFinder(const Module& module, ModuleFacts& facts, Code code,
              Follow follow = Follow::arguments)
      : module_(module),
        facts_(facts),
        flow_(std::move(code), follow),
        habits_(find_habits(module, flow_)),
        locals_(flow_),
        obstacle_(obstacle_in(module, flow_.code)),
        calls_other_module_(call_to_other_module(module, flow_.code).has_value()) {}

  Kernel run() {
    Kernel kernel = describe_kernel();
    const auto& origins = flow_.origins.all();
    std::map<Id, Table> tables;
    for (const bool local : {true, false}) {  // local ones first: they show which loads only copy
      for (Id id = 0; id < origins.size(); ++id) {
        if ((origins[id].space == Space::local) != local) continue;
        if (auto table = describe_table(id)) tables.emplace(id, std::move(*table));
      }
    }
    std::map<Id, std::string> group_obstacles;
    for (Id id = 0; id < origins.size(); ++id) {
      const auto table = tables.find(id);
      std::string& obstacle = group_obstacles[flow_.uses[id].group];
      if (table == tables.end()) {
        obstacle = "a load chooses between it and memory that is not a table";
      } else if (obstacle.empty() && !table->second.obstacle.empty()) {
        obstacle = fmt::format("it must move with {}, which cannot", table->second.name);
      }
    }
    std::map<Id, std::size_t> groups;
    for (auto& [id, table] : tables) {
      const Id group = flow_.uses[id].group;
      table.group = groups.try_emplace(group, kernel.tables.size()).first->second;
      if (table.obstacle.empty()) table.obstacle = group_obstacles[group];
      kernel.all_reads_seen &= table.space == Space::pointer || !flow_.uses[id].escapes;
      kernel.tables.push_back(std::move(table));
    }
    kernel.remarks = remark_on_memory(module_, flow_, kernel.tables);
    return kernel;
  }

  // A table seems written if its register later holds an output's address. The moves go by the
  // registers as they are, so such a table is only listed.
  std::vector<Table> find_hidden_tables(const Kernel& kernel) const {
    std::vector<Id> reused;
    for (Id reg = 0; reg < flow_.code.registers.size(); ++reg) {
      const auto set = flow_.origins.of({0, reg, Operand::reg});
      const auto written = [&](Id id) { return flow_.uses[id].written; };
      if (set.size() > 1 && flow_.code.registers[reg].definitions > 1 &&
          std::ranges::any_of(set, written))
        reused.push_back(reg);
    }
    auto split = reused.empty() ? std::nullopt : split_registers(flow_.code, reused);
    if (!split) return {};
    ModuleFacts unshared = facts_;
    std::vector<Table> tables = TableFinder(module_, unshared, std::move(*split)).run().tables;
    std::erase_if(tables, [&](const Table& table) {
      return std::ranges::count(kernel.tables, table.name, &Table::name) > 0;
    });
    for (Table& table : tables) table.obstacle = "its register also holds the address of an output";
    return tables;
  }

  // By a second analysis, as a number in memory may pass for a pointer: that must not change what
  // is known of the other tables.
  void find_held_tables(Kernel& kernel) const {
    if (!kernel.remarks.stray_reads) return;
    const Origins origins(flow_.code, flow_.readers, Follow::memory);
    if (origins.all().size() == flow_.origins.all().size()) return;  // which saves the rest
    TableFinder second(module_, facts_, flow_.code, Follow::memory);
    const auto describe = [&](Id origin) { return second.describe_table(origin); };
    if (!add_held_tables(module_, second.flow_, describe, kernel)) return;
    kernel.remarks.stray_reads = remark_on_memory(module_, second.flow_, kernel.tables).stray_reads;
  }

 private:
  Kernel describe_kernel() const {
    const Code& code = flow_.code;
    Kernel kernel{code.bodies[0].function};
    for (const Code::Body& body : code.bodies) kernel.functions.push_back(body.function);
    kernel.functions.insert(kernel.functions.end(), code.foreign.begin(), code.foreign.end());
    for (const Symbol& symbol : code.symbols) {
      const Variable& variable = symbol.variable;
      if (symbol.module_index != kNone) kernel.variables.push_back(symbol.module_index);
      if (variable.space == StateSpace::local) kernel.local_bytes += variable.bytes;
      if (variable.space != StateSpace::shared) continue;
      if (variable.linkage == ".extern") kernel.dynamic_shared = variable.name;
      const std::int64_t align = std::max<std::int64_t>(variable.align, 16);
      kernel.shared_bytes += (variable.bytes + align - 1) / align * align;
    }
    kernel.all_reads_seen = !code.calls_through_pointer && !calls_other_module_;
    constexpr int kManyStores = 8;  // as a loop leaves when it is unrolled
    int stores = 0;
    for (Id i = 0; i < code.instructions.size(); ++i) {
      const Instruction& instruction = code.instructions[i];
      if (instruction.op != Op::store) continue;
      const StateSpace space = instruction.opcode.space();
      if (space != StateSpace::global && space != StateSpace::generic) continue;
      kernel.stores_repeatedly |= flow_.lanes.in_loop[i] || ++stores >= kManyStores;
    }
    kernel.reads_shared_size = code.reads_shared_size;
    kernel.waits_for_grid =
        std::any_of(code.instructions.begin(), code.instructions.end(), [](const Instruction& i) {
          return i.op == Op::opaque && i.opcode.name() == "griddepcontrol" && i.opcode.has("wait");
        });
    return kernel;
  }

  std::optional<Table> describe_table(Id id) {
    const Origin& origin = flow_.origins.all()[id];
    const Use& use = flow_.uses[id];
    const Symbol& symbol = flow_.code.symbols[origin.symbol];
    if (origin.space == Space::global && (use.written || use.escapes)) {
      facts_.written.insert(symbol.module_index);
    }
    if (origin.space == Space::global && use.escapes) facts_.escaped.insert(symbol.module_index);
    if (origin.frame || origin.integer) return std::nullopt;
    if (use.loads.empty() && !(origin.space == Space::constant && use.escapes)) return std::nullopt;

    Table table{std::string(symbol.variable.name), origin.space};
    table.obstacle = use.obstacle;
    table.align = symbol.variable.align;
    table.argument = symbol.argument;
    table.variable = symbol.module_index;
    table.offset = origin.offset;
    if (origin.offset > 0) table.name += fmt::format("+{}", origin.offset);
    if (origin.space == Space::local) {
      const bool frame_escapes =
          flow_.uses[flow_.origins.of({0, origin.symbol, Operand::symbol})[0]].escapes;
      if (frame_escapes || use.escapes || !locals_.describe(id, table)) return std::nullopt;
      table.bytes = flow_.bytes_of(id);
      if (table.copy_of) table.obstacle = "it is a copy of another table: read that one in place";
    } else if (use.written) {
      return std::nullopt;
    } else if (origin.space != Space::pointer && symbol.variable.bytes > 0) {
      table.bytes = symbol.variable.bytes;
    }
    if (origin.space == Space::constant || origin.space == Space::global)
      check_symbol(symbol, table);

    bool looked_up = false;
    for (const Access& access : use.loads) {
      Load& load = table.loads.emplace_back(describe_load(flow_, access, table));
      load.copies = locals_.fills_one(access.instruction);
      load.habit = habits_[access.instruction];
      looked_up |= load.index != Index::fixed && !load.copies;
    }
    if (!looked_up && origin.space == Space::argument) return std::nullopt;
    if (table.obstacle.empty()) table.obstacle = obstacle_;
    table.births = use.births;
    table.conversions = use.conversions;
    table.compared = use.compared;
    return table;
  }

  void check_symbol(const Symbol& symbol, Table& table) const {
    if (table.name.starts_with("__cudart_")) {
      table.obstacle = "it belongs to CUDA's math library";
    } else if (symbol.module_index == kNone) {
      table.obstacle = "it is declared inside a function";
    } else if (symbol.variable.linkage == ".extern" || !table.bytes) {
      table.obstacle = "it is defined in another module";
    } else if (facts_.pointed_to.contains(symbol.module_index)) {
      table.obstacle = "another variable holds its address";
    }
  }

  const Module& module_;
  ModuleFacts& facts_;
  const Flow flow_;
  const std::vector<Habit> habits_;
  LocalTables locals_;
  std::string obstacle_;  // to every move in this kernel
  bool calls_other_module_;
};

}  // namespace

std::string_view name_of(Index index) {
  return std::array{"fixed", "uniform", "per-lane"}[static_cast<int>(index)];
}

std::vector<Kernel> find_tables(const Module& module) {
  ModuleFacts facts = read_initializers(module);
  std::vector<Kernel> kernels;
  try {
    for (Id id = 0; id < module.functions.size(); ++id) {
      const Function& function = module.functions[id];
      if (!function.kernel || !function.defined) continue;
      TableFinder finder(module, facts, decode(module, id, facts.address_taken));
      Kernel& kernel = kernels.emplace_back(finder.run());
      kernel.hidden_tables = finder.find_hidden_tables(kernel);
      kernel.language = language_of(module, function);
      if (kernel.language == Language::cuda) finder.find_held_tables(kernel);
    }
  } catch (const Malformed& fault) {
    explain(module, fault);
  }
  for (Kernel& kernel : kernels) {
    group_captured_arrays(kernel);
    for (Table& table : kernel.tables) {
      table.written_elsewhere =
          table.space == Space::global && facts.written.contains(table.variable);
      table.escapes_elsewhere = table.written_elsewhere && facts.escaped.contains(table.variable);
    }
  }
  return kernels;
}

std::vector<LocalObject> copies_in(const Kernel& kernel) {
  std::vector<LocalObject> copies;
  std::ranges::copy_if(kernel.remarks.locals, std::back_inserter(copies), &LocalObject::is_copy);
  return copies;
}

std::optional<Range> proven_bytes(const Table& table) {
  if (!table.obstacle.empty()) return std::nullopt;  // some reads may be unseen
  std::optional<Range> all;
  for (const Load& load : table.loads) {
    if (!load.offsets) return std::nullopt;
    const Range read{load.offsets->low, load.offsets->high + load.width - 1};
    all = all ? Range{std::min(all->low, read.low), std::max(all->high, read.high)} : read;
  }
  return all;
}

}  // namespace readpath::ptx
