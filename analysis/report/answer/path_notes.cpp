#include "path_notes.hpp"

#include <algorithm>

namespace readpath {
namespace {

// Okabe and Ito's palette, with a dark olive for its yellow. Paths that often coincide have hollow
// markers of different sizes, and the smaller is drawn on top, so none hides another.
constexpr PathLook kPathLooks[] = {
    {Path::constant, "#e69f00", "o", 9.5, "a __constant__ array"},
    {Path::param, "#0072b2", "x", 4.5, "a kernel argument, passed by value"},
    {Path::ldg, "#56b4e9", "s", 9, "global memory, read with __ldg"},
    {Path::texture, "#d55e00", "^", 6.5, "a texture object over linear memory"},
    {Path::shared, "#009e73", "D", 5.5, "shared memory, filled by each block"},
    {Path::global, "#000000", "+", 5, "global memory, read with a plain load"},
    {Path::shared_replicated, "#cc79a7", "v", 7, "a shared copy for each lane"},
    {Path::shuffle, "#7f7a1e", "*", 7, "an entry in each lane, read by shuffle"},
    {Path::constant_indexed, "#8c510a", "p", 6, "constant, with no uniform loads"},
    {Path::registers, "#6a51a3", "h", 6.5, "a few bytes that every thread holds"}};
static_assert(covers_all_paths(kPathLooks));

}  // namespace

std::vector<PathLook> path_looks() { return {std::begin(kPathLooks), std::end(kPathLooks)}; }

std::vector<PathNote> path_notes(const std::vector<NamedRun>& runs) {
  std::vector<PathNote> notes;
  for (const PathLook& look : kPathLooks) {
    const std::string name = name_of(look.path);
    const auto has_it = [&](const NamedRun& named) {
      return std::ranges::any_of(named.run.cases, [&](auto& one) { return one.id.path == name; });
    };
    if (std::ranges::any_of(runs, has_it)) notes.push_back({name, look.meaning});
  }
  return notes;
}

}  // namespace readpath
