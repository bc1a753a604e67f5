// Patterns and elements, and how their names and those of paths are read.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <readpath/path.hpp>

namespace readpath {

enum class Pattern { fixed, sequential, uniform, divergent, random, zipf, trace };

inline constexpr std::array<std::string_view, 7> kPatternNames = {
    "fixed", "sequential", "uniform", "divergent", "random", "zipf", "trace"};

std::string name_of(Pattern pattern);

/// An element is measured by its width alone, so it is named after the width.
struct Element {
  std::size_t bytes = 4;
};

inline constexpr std::array<Element, 5> kAllElements = {{{1}, {2}, {4}, {8}, {16}}};

/// u8, u16, u32, u64 or f32x4.
std::string name_of(Element element);

/// These take any letter case, and throw InputError with the valid names.
Path parse_path(std::string_view text);
Pattern parse_pattern(std::string_view text);
Element parse_element(std::string_view text);  // also f16, i32, double, float4 and the like

/// The position of `text` in `names`, by the same rules; `what` names the kind in the error.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& names,
                         std::string_view what);

/// For names read from a file, which may be unknown to this version.
std::optional<Path> find_path(std::string_view name);

}  // namespace readpath
