#include "emit.hpp"

#include <fmt/format.h>

#include <readpath/model/errors.hpp>
#include <readpath/model/output_file.hpp>

namespace readpath::scan {
namespace {

constexpr std::size_t kLongestStem = 220;  // a name has 255 bytes, with its path and a number

std::string shortened(const std::string& name, std::size_t size) {
  if (name.size() <= size) return name;
  return fmt::format("{}-{:016x}", name.substr(0, size - 17), std::hash<std::string>()(name));
}

// Kernels of one name, from several units or files, are numbered from the second on.
std::string stem_for(const std::string& kernel, const std::string& table,
                     std::map<std::string, int>& seen) {
  const bool fits = kernel.size() + table.size() < kLongestStem;
  const std::string second = fits ? table : shortened(table, kLongestStem / 2);
  const std::string first = shortened(kernel, kLongestStem - 1 - second.size());
  const int count = ++seen[first + "." + second];
  return fmt::format("{}{}.{}", first, count == 1 ? "" : fmt::format("-{}", count), second);
}

}  // namespace

std::size_t emit_moves(Scan& scan, const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("--emit '{}': {}", folder.string(), error.message()));
  std::map<std::string, int> seen;
  std::size_t written = 0;
  for (ScannedKernel& kernel : scan.kernels) {
    for (std::size_t i = 0; i < kernel.facts.tables.size(); ++i) {
      const std::string stem = stem_for(kernel.name, kernel.facts.tables[i].name, seen);
      for (const Path path : ptx::kMovePaths) {
        Emitted& move = kernel.emitted.emplace_back(Emitted{i, path});
        if (const auto refusal = ptx::why_not(*kernel.module, kernel.facts, {{i, path}})) {
          move.reason = refusal->reason;
          continue;
        }
        move.file = folder / fmt::format("{}.{}.ptx", stem, name_of(path));
        write_atomically(move.file, ptx::rewrite(*kernel.module, kernel.facts, {{i, path}}).ptx);
        ++written;
      }
    }
  }
  return written;
}

}  // namespace readpath::scan
