// The kernels of traps.cu, as each compiler made them, and all the moves that can be made in them.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::ptx {

/// The launch that the run-time facts are of.
inline constexpr int kItems = 730;
inline constexpr std::int64_t kBufferBytes = 4 * kItems;  // behind every pointer
inline constexpr std::uint64_t kMisalignment = 4;         // of every pointer
inline constexpr std::int64_t kDynamicBytes = 1028;

/// "nvcc", "debug" and, where it is installed, "clang".
inline std::vector<std::string> builds() {
  std::vector<std::string> names;
  std::istringstream list(TRAPS_BUILDS);
  for (std::string name; list >> name;) names.push_back(name);
  return names;
}

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

inline Module read_traps(const std::string& build) {
  return read_module(contents_of(std::filesystem::path(TRAPS_FOLDER) / (build + ".ptx")), build);
}

struct Variant {
  std::string name;
  std::vector<Move> moves;
  std::optional<RunFacts> facts;

  Rewritten rewritten(const Module& module, const Kernel& kernel) const {
    return rewrite(module, kernel, moves, facts ? &*facts : nullptr);
  }
};

inline RunFacts facts_of_launch(const Module& module, const Kernel& kernel,
                                std::int64_t shared_limit) {
  RunFacts facts{.dynamic_shared_bytes = kDynamicBytes, .shared_limit = shared_limit};
  for (std::size_t i = 0; i < kernel.tables.size(); ++i) {
    if (module.functions[kernel.function].name != "out_of_bounds") facts.in_bounds.insert(i);
    const Table& table = kernel.tables[i];
    if (table.space != Space::pointer) continue;
    const Load& load = table.loads[0];
    facts.extents[i] = {kMisalignment, 0, kBufferBytes};
    if (table.loads.size() == 1 && load.offsets) {
      facts.extents[i] = {kMisalignment, load.offsets->low,
                          load.offsets->high - load.offsets->low + load.width};
    }
  }
  return facts;
}

/// Each table alone, then all together. A move is listed without run-time facts where it can be,
/// and with them where they may change the code.
inline std::vector<Variant> every_move(const Module& module, const Kernel& kernel,
                                       std::int64_t shared_limit) {
  const RunFacts facts = facts_of_launch(module, kernel, shared_limit);
  const std::string_view name = module.functions[kernel.function].name;
  std::vector<Variant> variants;
  for (const Path path : kMovePaths) {
    std::vector<Move> together;
    for (std::size_t i = 0; i < kernel.tables.size(); ++i) {
      const Table& table = kernel.tables[i];
      if (table.group != i || why_not(module, kernel, {{i, path}}, &facts)) continue;
      // Every kernel reads `in` alike, so it moves in only two of them.
      const bool input = table.space == Space::pointer && table.argument == 1;
      if (input && name != "early_return" && name != "by_value") continue;
      const Variant plain{table.name + "." + name_of(path), {{i, path}}};
      const Variant informed{plain.name + ".with_facts", plain.moves, facts};
      const bool alone = !why_not(module, kernel, plain.moves);
      if (alone) variants.push_back(plain);
      if (!alone || plain.rewritten(module, kernel).ptx != informed.rewritten(module, kernel).ptx) {
        variants.push_back(informed);
      }
      together.push_back({i, path});
    }
    if (together.size() > 1 && !why_not(module, kernel, together, &facts)) {
      variants.push_back({"all." + name_of(path), together, facts});
    }
  }
  return variants;
}

}  // namespace readpath::ptx
