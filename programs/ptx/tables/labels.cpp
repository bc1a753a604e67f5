#include "programs/ptx/tables/labels.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::ptx {

std::string label_of(const Table& table) {
  if (table.space == Space::constant || table.space == Space::global) return demangle(table.name);
  if (const auto& holder = table.holder) {
    const Table root{.name = holder->name,
                     .space = holder->space,
                     .argument = table.argument,
                     .offset = table.offset};
    return fmt::format("the pointer at byte {} {} {}", holder->offset,
                       holder->space == Space::pointer ? "behind" : "of", label_of(root));
  }
  if (table.space == Space::local && table.copy_of != Space::argument) return "a local array";
  const std::string argument = fmt::format("argument {}", table.argument + 1);
  if (table.space == Space::local) return "a copy of " + argument;
  return table.offset == 0 ? argument : fmt::format("{} at byte {}", argument, table.offset);
}

std::string obstacle_of(const Table& table) {
  const std::string& text = table.obstacle;
  const std::size_t start = text.find(" _");
  if (start == std::string::npos) return text;
  const std::size_t end = std::min(text.find(',', start), text.size());
  return text.substr(0, start + 1) + demangle(text.substr(start + 1, end - start - 1)) +
         text.substr(end);
}

}  // namespace readpath::ptx
