// What the user has narrowed `try` to.
#pragma once

#include <algorithm>
#include <functional>

#include "programs/ptx/binaries/mangling.hpp"
#include "programs/ptx/rewrites/moves.hpp"
#include "programs/ptx/tables/labels.hpp"

namespace readpath::programs {

struct Wishes {
  std::function<bool(const std::string&)> kernel;  // null takes all
  std::vector<std::string> tables;                 // all if empty
  std::vector<Path> paths = {ptx::kMovePaths.begin(), ptx::kMovePaths.end()};

  bool narrows() const { return kernel || !tables.empty(); }

  /// Removing a copy is no move of one table to one path.
  bool wants_copies_of(const ptx::Kernel& code) const {
    return code.language == ptx::Language::cuda && tables.empty() &&
           paths.size() == ptx::kMovePaths.size() && !copies_in(code).empty();
  }

  bool wants_kernel(const std::string& mangled) const {
    return !kernel || kernel(mangled) || kernel(ptx::demangle(mangled));
  }

  /// By its name in the PTX or in the source, or as "argument 2".
  bool wants(const ptx::Table& table, const std::string& in_source) const {
    return tables.empty() || std::ranges::any_of(tables, [&](const std::string& name) {
             return name == table.name || name == in_source || name == label_of(table);
           });
  }
};

}  // namespace readpath::programs
