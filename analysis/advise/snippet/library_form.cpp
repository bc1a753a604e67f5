#include <fmt/format.h>

#include <readpath/analysis/snippet.hpp>

#include "parts.hpp"

namespace readpath {
namespace {

std::string path_type(Path path, std::int64_t bytes) {
  const std::string_view type = facts_of(path).type;
  if (home_of(path) == Home::symbol) return fmt::format("{}<LutTag, {}>", type, bytes);
  const bool by_value = home_of(path) == Home::argument || home_of(path) == Home::registers;
  return by_value ? fmt::format("{}<{}>", type, bytes) : std::string(type);
}

constexpr const char* kLibrarySource = R"({include}#include <readpath/table.cuh>

{declaration}{tag}// Make it once, from host memory: Lut lut(values, {entries});
using Lut = readpath::Table<{type}, readpath::{path}>;

__global__ void __launch_bounds__({block})
look_up(const __grid_constant__ Lut::Argument lut,
        {parameters}) {{
  const auto table = lut.open();  // in every thread, before any return
{loop}}}

void launch(const Lut& lut, {parameters},
            {blocks}) {{
{opt_in}  look_up<<<blocks, {block}{shared}>>>(
      lut.argument({offset}), {arguments});
}}
)";

}  // namespace

std::string snippet(Path path, const Question& question) {
  const Access& access = question.access;
  const SnippetTypes types = types_of(question);
  const auto read = [&](const std::string& index) {
    const char* all_lanes = path == Path::shuffle ? "warp_" : "";
    if (types.value != types.element) {
      return fmt::format("table.{}member({}, &{}::used)", all_lanes, index, types.element);
    }
    return path == Path::shuffle ? "table.warp_read(" + index + ")" : "table[" + index + "]";
  };
  const std::size_t staged = shared_bytes_for(path, access.element.bytes, access.entries);
  const std::size_t offset = staged > 0 ? shared_offset_of(question) : 0;
  const std::string own = offset > 0 ? std::to_string(offset) : "";
  const std::string shared = own + (offset > 0 ? " + " : "") + "lut.shared_bytes()";
  return fmt::format(
      kLibrarySource, fmt::arg("include", types.include),
      fmt::arg("declaration", types.declaration),
      fmt::arg("tag", home_of(path) == Home::symbol ? "namespace { struct LutTag; }\n" : ""),
      fmt::arg("entries", access.entries), fmt::arg("type", types.element),
      fmt::arg("path", path_type(path, access.bytes())), fmt::arg("block", access.block),
      fmt::arg("parameters", parameters_of(question, types)),
      fmt::arg("loop", loop_of(path, question, read)),
      fmt::arg("blocks", blocks_parameter(question)),
      fmt::arg("opt_in", offset + staged > kSharedBytesWithoutOptIn
                             ? "  readpath::allow_shared_bytes(look_up, " + shared + ");\n"
                             : ""),
      fmt::arg("shared", staged > 0 ? ", " + shared : ""), fmt::arg("offset", own),
      fmt::arg("arguments", arguments_of(question)));
}

}  // namespace readpath
