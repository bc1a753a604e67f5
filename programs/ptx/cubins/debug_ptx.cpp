#include "programs/ptx/cubins/debug_ptx.hpp"

#include "programs/ptx/binaries/dump_text.hpp"
#include "programs/ptx/binaries/ptxas_options.hpp"
#include "programs/ptx/cubins/source_lines.hpp"

namespace readpath::ptx {
namespace {

// The texts of one cubin's sections, by name.
using Sections = std::map<std::string_view, std::string_view>;

std::vector<Sections> cubins_in(std::string_view dump) {
  std::vector<Sections> cubins;
  std::map<std::string_view, std::size_t> sizes;
  std::string_view* open = nullptr;
  while (!dump.empty()) {
    std::string_view line = take_line(dump);
    if (line.starts_with("Sections:")) {
      cubins.emplace_back();
      open = nullptr;
      take_line(dump);  // Index Offset Size ... Name
      while (!(line = take_line(dump)).empty()) {
        take_word(line);
        take_word(line);
        const std::int64_t size = number_after(take_word(line), "", 16);
        sizes[line.substr(line.rfind(' ') + 1)] = size;
      }
    } else if (!cubins.empty() && take_word(line) == ".section") {
      const std::string_view name = take_word(line);
      // PTX has lines that look like those of the dump, so only its size tells where it ends.
      const bool is_ptx = name.starts_with(kDebugPtxSection);
      std::string_view& text = cubins.back()[name] = dump.substr(0, is_ptx ? sizes[name] : 0);
      dump.remove_prefix(text.size());
      open = is_ptx ? nullptr : &text;
    } else if (open != nullptr) {
      *open = {open->data(), dump.data()};
    }
  }
  return cubins;
}

std::map<std::string_view, LineSequence> line_table_in(Sections& cubin, const std::string& name) {
  const auto older = cubin.find(".rel" + name);  // before sm_90
  const auto newer = cubin.find(".rela" + name);
  const auto text = cubin.find(name);
  if (text == cubin.end() || (older == cubin.end() && newer == cubin.end())) return {};
  return read_line_table(text->second, (newer != cubin.end() ? newer : older)->second);
}

// A linked cubin has a note for each unit, and one for the linker.
PtxasOptions options_in(std::string_view notes) {
  const std::size_t tool = std::min(notes.find("Tool Name: ptxas"), notes.size());
  notes.remove_prefix(std::min(notes.find("Arguments:", tool), notes.size()));
  return read_ptxas_options(take_line(notes));
}

bool is_made_from(const LineSequence& lines, std::string_view section) {
  if (lines.rows.empty()) return false;
  const auto file = lines.files.find(lines.rows[0].file);
  return section == (file == lines.files.end() ? kDebugPtxSection : file->second);
}

}  // namespace

std::vector<std::string> debug_ptx_in(std::string_view dump, const std::string& name) {
  std::vector<std::string> modules;
  for (Sections& cubin : cubins_in(dump)) {
    const auto to_ptx = line_table_in(cubin, ".nv_debug_line_sass");
    const auto to_source = line_table_in(cubin, ".debug_line");
    const PtxasOptions options = options_in(cubin[".note.nv.tkinfo"]);
    for (const auto& [section, text] : cubin) {
      if (!section.starts_with(kDebugPtxSection)) continue;
      std::vector<LinePair> functions;
      for (const auto& [function, lines] : to_ptx) {
        const auto source = to_source.find(function);
        if (source != to_source.end() && is_made_from(lines, section)) {
          functions.push_back({&lines, &source->second});
        }
      }
      const Module bare = read_module(std::string(text), name);
      modules.push_back(with_source_lines(bare, functions) + comment_for(options));
    }
  }
  return modules;
}

}  // namespace readpath::ptx
