#include "edit.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>

#include "programs/ptx/rewrites/common/layout.hpp"
#include "programs/ptx/syntax/instruction.hpp"
#include "programs/scan/scan.hpp"

namespace readpath::tryout {
namespace {

using ptx::Space;

std::string in_source(const std::string& file, std::size_t line) {
  return place_of({file, static_cast<std::uint32_t>(line)});
}

// What the table is called in the source. PTX keeps no names of arguments and local arrays.
std::string identifier_of(const ptx::Table& table, std::size_t index) {
  if (table.space == Space::local) return fmt::format("array{}", index + 1);
  if (table.space == Space::pointer || table.space == Space::argument) {
    return fmt::format("arg{}{}", table.argument + 1,
                       table.offset == 0 ? "" : fmt::format("_{}", table.offset));
  }
  const std::string name = ptx::demangle(table.name);
  return plain_name(name.substr(name.rfind(':') + 1));
}

// The one line that has the qualifier and then the name as an array.
std::optional<EditStep> find_declaration(const ptx::Module& module, const std::string& name,
                                         std::string_view qualifier) {
  constexpr std::uintmax_t kLargestSource = 16 << 20;
  std::vector<EditStep> found;
  for (const auto& [key, file] : module.files) {
    std::error_code absent;
    if (std::filesystem::file_size(file, absent) > kLargestSource || absent) continue;
    std::ifstream source(file);
    std::size_t number = 1;
    for (std::string line; std::getline(source, line); ++number) {
      line = line.substr(0, line.find("//"));
      const std::size_t at = line.find(qualifier);
      if (at == std::string::npos || line.find(' ' + name + '[', at) == std::string::npos) continue;
      const std::size_t end = line.find_first_of("=;(", line.find(' ' + name + '[', at));
      const std::size_t start = line.find_first_not_of(" \t");
      if (end == std::string::npos || line[end] == '(' || line.find(',') < end) continue;
      found.push_back({EditStep::declaration, in_source(file, number),
                       line.substr(start, end + 1 - start) + (line[end] == '=' ? " ...;" : "")});
    }
  }
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::string entry_of(const ptx::Module& module, const ptx::Kernel& kernel) {
  for (const ptx::Statement& statement : module.functions[kernel.function].body) {
    if (statement.kind != ptx::Statement::location) continue;
    ptx::Tokens tokens(statement.text());
    tokens.take();
    const auto file = module.files.find(tokens.expect_integer("a file"));
    if (file != module.files.end()) return in_source(file->second, tokens.expect_integer("a line"));
  }
  return "";
}

std::string unsigned_of(int bytes) {
  return bytes == 1   ? "unsigned char"
         : bytes == 2 ? "unsigned short"
         : bytes == 4 ? "unsigned"
         : bytes == 8 ? "uint2"
                      : "uint4";
}

// The steps for one table. Where it can, it gives the moved table the type that it had, so that
// the reads change only in their name, be it an array of any rank, a struct or a pointer.
class TableEdit {
 public:
  TableEdit(const MoveToMake& move, const ptx::Layout& layout, const ptx::Part& part,
            std::vector<EditStep>& steps)
      : move_(move),
        layout_(layout),
        part_(part),
        table_(*part.table),
        steps_(steps),
        name_(identifier_of(table_, part.index)),
        is_pointer_(table_.space == Space::pointer),
        is_argument_(is_pointer_ || table_.space == Space::argument) {}

  void write() {
    const Path path = layout_.path;
    const std::string home = make_home();
    if (path == Path::shared) {
      read_as(rebound(stage()));
    } else if (path == Path::shared_replicated) {
      stage_for_each_lane();
    } else if (path == Path::texture) {
      bind_texture();
    } else if (path == Path::constant_indexed) {
      // The compiler cannot tell that this adds nothing, and so leaves the uniform loads' cache.
      read_as(
          rebound(fmt::format("((const char*)&{} +\n    (threadIdx.x >= blockDim.x) * 16)", home)));
    } else {
      const std::string source = home == name_ ? name_ : rebound(home);
      if (path == Path::constant && source != name_) read_as(source);
      if (path == Path::constant) return;
      read_each_as(fmt::format("{}(&{}[i])", path == Path::ldg ? "__ldg" : "__ldca", source));
    }
  }

 private:
  void add(EditStep::Place place, const std::string& where, const std::string& code) {
    steps_.push_back({place, where, code});
  }

  void at_file_scope(const std::string& code) {
    add(EditStep::file_scope, "At file scope, above the reads", code);
  }

  void at_entry(const std::string& code) {
    const std::string line = entry_of(move_.module, move_.kernel);
    add(EditStep::kernel_entry,
        line + (line.empty() ? "F" : ": f") + "irst in the kernel, before any return", code);
  }

  std::string read_places() const {
    constexpr std::size_t kMostPlaces = 4;
    std::vector<LineReads> lines = move_.tables[part_.index].loads;
    std::erase_if(lines, [](const LineReads& line) { return line.line == 0; });
    std::ranges::sort(lines, {},
                      [](const LineReads& line) { return std::tie(line.file, line.line); });
    std::vector<std::string> places;
    for (std::size_t i = 0; i < std::min(lines.size(), kMostPlaces); ++i) {
      const bool same_file = i > 0 && lines[i].file == lines[i - 1].file;
      places.push_back(same_file ? std::to_string(lines[i].line) : place_of(lines[i]));
    }
    if (lines.size() > kMostPlaces)
      places.push_back(fmt::format("{} more", lines.size() - kMostPlaces));
    return places.empty() ? "At each read" : join_with_and(places);
  }

  void read_as(const std::string& name) {
    add(EditStep::reads, fmt::format("{}: in place of {}", read_places(), name_), name);
  }
  void read_each_as(const std::string& code) {
    add(EditStep::reads, fmt::format("{}: in place of {}[i]", read_places(), name_), code);
  }

  // Its first byte that is read.
  std::string start() const {
    if (!is_pointer_) return '&' + name_;
    return part_.first == 0 ? name_ : fmt::format("((const char*){} + {})", name_, part_.first);
  }

  // A symbol may be read in any function, so it gets an expression. An argument is handed on.
  std::string rebound(const std::string& bytes) {
    if (!is_argument_) return fmt::format("(*(decltype(&{})){})", name_, bytes);
    std::string name = fmt::format("{}_{}", name_, is_staged(layout_.path) ? "shared" : "moved");
    if (!is_pointer_) {
      at_entry(fmt::format("auto& {} = *(decltype(&{})){};", name, name_, bytes));
    } else if (part_.first == 0) {
      at_entry(fmt::format("auto* {} = (decltype(&*{})){};", name, name_, bytes));
    } else {
      at_entry(
          fmt::format("auto* {0}_start = (const char*){2};\n"
                      "auto* {1} = (decltype(&*{0}))({0}_start - {3});",
                      name_, name, bytes, part_.first));
    }
    return name;
  }

  std::string copy_kind() const {
    return table_.space == Space::argument ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToDevice";
  }

  // Returns the name of what holds the table off the chip.
  std::string make_home() {
    const bool constant = part_.home_space == ptx::StateSpace::constant;
    const std::string qualifier = constant ? "__constant__" : "__device__";
    if (layout_.path == Path::texture && table_.space != Space::local) return name_;
    if (table_.space == Space::local) {
      add(EditStep::declaration,
          fmt::format("Move {} out of the function, and put before it", name_),
          qualifier + " __align__(16)");
    } else if (table_.space == Space::constant || table_.space == Space::global) {
      if (constant != (table_.space == Space::constant)) redeclare(qualifier);
    } else if (part_.home_space == ptx::StateSpace::param) {
      add(EditStep::parameter, fmt::format("Before the type of {}", name_),
          "const __grid_constant__");
    } else if (!part_.home.empty()) {
      at_file_scope(fmt::format("{} __align__(16) unsigned char {}_copy[{}];", qualifier, name_,
                                part_.bytes));
      add(EditStep::host, "On the host, before the launch",
          fmt::format("cudaMemcpyToSymbol({}_copy, {}, {}, 0, {});", name_, start(), part_.bytes,
                      copy_kind()));
      return name_ + "_copy";
    }
    return name_;
  }

  void redeclare(const std::string& qualifier) {
    const std::string old = table_.space == Space::constant ? "__constant__" : "__device__";
    auto step = find_declaration(move_.module, name_, old);
    if (!step) {
      return add(EditStep::declaration,
                 fmt::format("Where {} is declared: in place of {}", name_, old),
                 qualifier + " __align__(16)");
    }
    if (const std::size_t twice = step->code.find(qualifier + ' '); twice != std::string::npos) {
      step->code.erase(twice, qualifier.size() + 1);
    }
    step->code.replace(step->code.find(old), old.size(), qualifier + " __align__(16)");
    add(EditStep::declaration, fmt::format("{}: in place of the {} declaration", step->where, old),
        step->code);
  }

  bool is_flat() const {
    const capture::Snapshot& launch = move_.captured.snapshot;
    return launch.threads_per_block() == launch.block[0];
  }
  std::string thread() const {
    return is_flat() ? "threadIdx.x"
                     : "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))";
  }

  std::string copy_loop(std::int64_t count) const {
    if (is_flat())
      return fmt::format("for (unsigned i = threadIdx.x; i < {}; i += blockDim.x)", count);
    return fmt::format(
        "for (unsigned i = {};\n     i < {}; i += blockDim.x * blockDim.y * blockDim.z)", thread(),
        count);
  }

  // Declares `count` values, each for `copies` lanes, and returns what names them.
  std::string declare_shared(const std::string& type, std::int64_t count, int copies) {
    std::string name = name_ + (copies == 1 ? "_words" : "_copies");
    const std::string row = copies == 1 ? "" : fmt::format("[{}]", copies);
    if (!layout_.dynamic) {
      at_file_scope(fmt::format("__shared__ __align__(16) {} {}[{}]{};", type, name, count, row));
      return name;
    }
    at_file_scope(
        fmt::format("extern __shared__ __align__(16) unsigned char {}_room[];\n"
                    "#define {} (({}{})({}_room + {}))",
                    name_, name, type, copies == 1 ? "*" : " (*)" + row, name_,
                    layout_.shared_offset + part_.start * copies));
    const std::int64_t bytes = layout_.shared_offset + layout_.shared_bytes;
    add(EditStep::host,
        fmt::format("On the host, and launch with {} bytes of shared memory", bytes),
        fmt::format(
            "cudaFuncSetAttribute({},\n    cudaFuncAttributeMaxDynamicSharedMemorySize, {});",
            short_name(move_.captured.name), bytes));
    return name;
  }

  std::string fetch(const std::string& type) const {
    return fmt::format(fmt::runtime(table_.space == Space::argument ? "((const {}*){})[i]"
                                                                    : "__ldg((const {}*){} + i)"),
                       type, start());
  }

  std::string stage() {
    const bool aligned = table_.space != Space::argument || table_.align >= 4;
    const int unit = part_.bytes % 4 == 0 && aligned ? 4 : 1;
    std::string words = declare_shared(unsigned_of(unit), part_.bytes / unit, 1);
    at_entry(fmt::format("{}\n  {}[i] = {};\n__syncthreads();", copy_loop(part_.bytes / unit),
                         words, fetch(unsigned_of(unit))));
    return words;
  }

  // The entry that holds byte `first` of a pointer is the first of the copy.
  std::string index(int width) const {
    return part_.first == 0 ? "i" : fmt::format("(i - {})", part_.first / width);
  }

  int narrowest_load() const { return std::ranges::min(table_.loads, {}, &ptx::Load::width).width; }

  // Only the source knows whether other bits are signed, or a number at all.
  bool reads_floats() const {
    return std::ranges::all_of(table_.loads, [this](const ptx::Load& load) {
      ptx::InstructionText parts;
      read_instruction(move_.module.functions[load.site.function].body[load.site.statement].text(),
                       parts);
      return parts.opcode.type() == "f32" && load.width == 4;
    });
  }

  std::string pointer_to_entry() const {
    return table_.space == Space::argument ? "const " + unsigned_of(narrowest_load()) + "*"
                                           : fmt::format("decltype(&{}[0])", name_);
  }

  void read_entries_as(const std::string& code) {
    add(EditStep::reads,
        fmt::format("{}: in place of {}[i], where i counts {}-byte entries", read_places(), name_,
                    narrowest_load()),
        code);
  }

  void stage_for_each_lane() {
    const int width = narrowest_load();
    const std::string type = reads_floats() ? "float" : unsigned_of(layout_.word);
    const std::int64_t count = (part_.bytes + layout_.word - 1) / layout_.word;
    const std::string copies = declare_shared(type, count, kWarpSize);
    at_entry(
        fmt::format("{} {{\n  const {} entry = {};\n  for (int k = 0; k < 32; ++k)\n"
                    "    {}[i][{} % 32 ^ k] = entry;\n}}\n__syncthreads();",
                    copy_loop(count), type, fetch(type), copies, thread()));
    const std::string row =
        width >= 4 ? index(width) : fmt::format("{} / {}", index(width), 4 / width);
    const std::string word = fmt::format("{}[{}][{} % 32]", copies, row, thread());
    const std::string within = width >= 4 ? "0" : fmt::format("{} % {}", index(width), 4 / width);
    read_entries_as(
        reads_floats() ? word : fmt::format("(({})&{})[{}]", pointer_to_entry(), word, within));
  }

  void bind_texture() {
    const int width = narrowest_load();
    const std::string texel = reads_floats() ? "float" : unsigned_of(width);
    const std::string fill =
        is_argument_ ? fmt::format("cudaMemcpy({0}_texels, {1}, {2}, {3});", name_, start(),
                                   part_.bytes, copy_kind())
                     : fmt::format("cudaMemcpyFromSymbol({0}_texels, {0}, {1}, 0, {2});", name_,
                                   part_.bytes, copy_kind());
    at_file_scope(fmt::format("__constant__ cudaTextureObject_t {}_texture;", name_));
    add(EditStep::host, "On the host, before the launch",
        fmt::format("void* {0}_texels;\ncudaMalloc(&{0}_texels, {1});\n{2}\n{{\n"
                    "  cudaResourceDesc memory{{cudaResourceTypeLinear}};\n"
                    "  memory.res.linear = {{{0}_texels, cudaCreateChannelDesc<{3}>(), {1}}};\n"
                    "  cudaTextureDesc sampling{{}};\n  cudaTextureObject_t texture;\n"
                    "  cudaCreateTextureObject(&texture, &memory, &sampling, nullptr);\n"
                    "  cudaMemcpyToSymbol({0}_texture, &texture, sizeof texture);\n}}",
                    name_, part_.bytes, fill, texel));
    const std::string fetched =
        fmt::format("tex1Dfetch<{}>({}_texture, {})", texel, name_, index(width));
    read_entries_as(reads_floats() ? fetched
                                   : fmt::format("[&]({} bits) {{ return *({})&bits; }}(\n    {})",
                                                 texel, pointer_to_entry(), fetched));
  }

  const MoveToMake& move_;
  const ptx::Layout& layout_;
  const ptx::Part& part_;
  const ptx::Table& table_;
  std::vector<EditStep>& steps_;
  const std::string name_;
  const bool is_pointer_;
  const bool is_argument_;
};

}  // namespace

std::string place_of(const LineReads& line) {
  if (line.line == 0) return "";
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

std::vector<EditStep> edit_steps(const MoveToMake& move) {
  std::vector<EditStep> steps;
  const auto layouts = std::get<std::vector<ptx::Layout>>(
      lay_out(move.module, move.kernel, move.moves, &move.facts));
  for (const ptx::Layout& layout : layouts) {
    for (const ptx::Part& part : layout.parts) {
      const TableReport& report = move.tables[part.index];
      if (report.space != Space::constant && report.space != Space::global) {
        steps.push_back({EditStep::declaration,
                         fmt::format("{} stands for {}", identifier_of(*part.table, part.index),
                                     report.label)});
      }
      TableEdit(move, layout, part, steps).write();
    }
  }
  std::ranges::stable_sort(steps, {}, &EditStep::place);
  return steps;
}

std::string edit_text(const std::vector<EditStep>& steps) {
  std::string text;
  std::string where;
  for (const EditStep& step : steps) {
    if (std::exchange(where, step.where) != step.where) text += "// " + step.where + '\n';
    if (!step.code.empty()) text += step.code + '\n';
  }
  return text;
}

}  // namespace readpath::tryout
