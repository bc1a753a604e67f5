#include "programs/ptx/binaries/dump.hpp"

#include "programs/ptx/binaries/dump_text.hpp"

namespace readpath::ptx {

Dump read_dump(std::string_view text) {
  Dump dump;
  std::string_view architecture, function;
  bool in_ptx_entry = false;
  bool may_have_lines = true;  // a bare cubin has no header to tell
  PtxasOptions options;
  const char* module = nullptr;
  const auto end_module = [&](const char* end) {
    if (module != nullptr) dump.modules.push_back({{module, end}, options});
    module = nullptr;
  };
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("Fatbin ") || (line.starts_with("member ") && line.ends_with(':'))) {
      end_module(line.data());
      in_ptx_entry = line.starts_with("Fatbin ptx");
      may_have_lines = false;
      options = {};
    } else if (module != nullptr) {
      continue;
    } else if (in_ptx_entry) {
      if (line.starts_with("ptxasOptions")) {
        dump.relocatable |= line.find("--compile-only") != line.npos;
        options = read_ptxas_options(line);
      }
      const std::size_t first = line.find_first_not_of(" \t");
      if (first != std::string_view::npos && line[first] == '.') module = line.data();
    } else if (line.starts_with("arch = ")) {
      architecture = line.substr(7);
    } else if (line.starts_with("identifier = ")) {
      may_have_lines = true;
    } else if (line.starts_with(" Function ") && line.ends_with(':')) {
      function = line.substr(10, line.size() - 11);
    } else if (line.starts_with("  REG:") && line.find("CONSTANT[0]") != std::string_view::npos) {
      // Only a kernel has bank 0, which holds its arguments.
      dump.resources.push_back({std::string(function), std::string(architecture),
                                number_after(line, "REG:"),
                                number_after(line, "STACK:") + number_after(line, "LOCAL:"),
                                number_after(line, "SHARED:"), may_have_lines});
    }
  }
  end_module(text.data());
  return dump;
}

int misfit(std::string_view architecture, int gpu) {
  const auto number =
      static_cast<int>(std::clamp<std::int64_t>(number_after(architecture, "_"), 0, 999));
  const bool special = architecture.ends_with('a');  // which runs on that GPU alone
  const bool of_other_family = architecture.ends_with('f') && number / 10 != gpu / 10;
  if (number == gpu) return special ? 0 : 1;
  return number < gpu && !special && !of_other_family ? 1 + gpu - number : kCannotRun + number;
}

}  // namespace readpath::ptx
