#include "programs/ptx/binaries/dump.hpp"

#include <algorithm>
#include <charconv>

namespace readpath::ptx {
namespace {

std::int64_t number_after(std::string_view line, std::string_view key) {
  const std::size_t found = line.find(key);
  std::int32_t number = 0;
  if (found == std::string_view::npos) return 0;
  std::from_chars(line.data() + found + key.size(), line.data() + line.size(), number);
  return number;
}

}  // namespace

Dump read_dump(std::string_view text) {
  Dump dump;
  std::string_view architecture, function;
  bool in_ptx_entry = false;
  const char* module = nullptr;
  const auto end_module = [&](const char* end) {
    if (module != nullptr) dump.modules.emplace_back(module, end);
    module = nullptr;
  };
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("Fatbin ") || (line.starts_with("member ") && line.ends_with(':'))) {
      end_module(line.data());
      in_ptx_entry = line.starts_with("Fatbin ptx");
    } else if (module != nullptr) {
      continue;
    } else if (in_ptx_entry) {
      dump.relocatable |=
          line.starts_with("ptxasOptions") && line.find("--compile-only") != line.npos;
      const std::size_t first = line.find_first_not_of(" \t");
      if (first != std::string_view::npos && line[first] == '.') module = line.data();
    } else if (line.starts_with("arch = ")) {
      architecture = line.substr(7);
    } else if (line.starts_with(" Function ") && line.ends_with(':')) {
      function = line.substr(10, line.size() - 11);
    } else if (line.starts_with("  REG:") && line.find("CONSTANT[0]") != std::string_view::npos) {
      // Only a kernel has bank 0, which holds its arguments.
      dump.resources.push_back({std::string(function), std::string(architecture),
                                number_after(line, "REG:"),
                                number_after(line, "STACK:") + number_after(line, "LOCAL:"),
                                number_after(line, "SHARED:")});
    }
  }
  end_module(text.data());
  return dump;
}

int misfit(std::string_view architecture, int gpu) {
  const auto number =
      static_cast<int>(std::clamp<std::int64_t>(number_after(architecture, "_"), 0, 999));
  const bool special = architecture.ends_with('a');  // which runs on that GPU alone
  if (number == gpu) return special ? 0 : 1;
  return number < gpu && !special ? 1 + gpu - number : 1000 + number;
}

}  // namespace readpath::ptx
