#include <cstring>

#include "replayer.hpp"

namespace readpath::programs {

std::uint64_t Subject::pointer_of(const ptx::Table& table) const {
  const capture::Bytes& argument = launch.arguments.at(table.argument);
  std::uint64_t pointer = 0;
  if (table.offset + sizeof pointer <= argument.size()) {
    std::memcpy(&pointer, &argument[table.offset], sizeof pointer);
  }
  return pointer;
}

}  // namespace readpath::programs
