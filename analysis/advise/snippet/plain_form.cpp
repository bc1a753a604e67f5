#include <utility>

#include <fmt/format.h>

#include <readpath/analysis/snippet.hpp>

#include "cost_model/launch/occupancy.hpp"
#include "parts.hpp"
#include "staging_code.hpp"

namespace readpath {
namespace {

// How one path is written by hand. In the texts, {T} is the element and {N} their number.
struct Recipe {
  std::string declarations;
  std::string parameter;  // of the kernel, before the others
  std::string prologue;
  std::string fill;        // after the prologue, as it stands
  std::string read;        // of entry {i}
  std::string allocation;  // before the upload
  std::string upload;
  std::string argument;
  std::size_t shared_bytes = 0;
};

Recipe in_global_memory(std::string parameter, std::string read) {
  return {
      .declarations = "static {T}* device_table;\n",
      .parameter = std::move(parameter),
      .read = std::move(read),
      .allocation = "  cudaMalloc(&device_table, {N} * sizeof({T}));\n",
      .upload = "  cudaMemcpy(device_table, values, {N} * sizeof({T}), cudaMemcpyHostToDevice);\n",
      .argument = "device_table, "};
}

Recipe in_constant_memory(Path path) {
  Recipe recipe{.declarations = "__constant__ __align__(16) {T} table[{N}];\n",
                .read = "table[{i}]",
                .upload = "  cudaMemcpyToSymbol(table, values, sizeof(table));\n"};
  if (path == Path::constant_indexed) {
    recipe.prologue = "  const int zero = (threadIdx.x >= blockDim.x) * 16;  // forces LDC\n";
    recipe.read = "table[zero + {i}]";
  }
  return recipe;
}

Recipe as_argument(const std::string& member) {
  return {.declarations = "struct Lut {{ " + member + "; }};\nstatic Lut host_table;\n",
          .parameter = "const __grid_constant__ Lut table, ",
          .read = "table.at[{i}]",
          .upload = "  memcpy(static_cast<void*>(&host_table), values, {N} * sizeof({T}));\n",
          .argument = "host_table, "};
}

Recipe in_registers(const Access& access) {
  const std::size_t width = access.element.bytes;
  Recipe recipe = as_argument(width > 2 ? "{T} at[{N}]"
                                        : fmt::format("uint2 at[{}]", (access.bytes() + 7) / 8));
  recipe.read = "pick(table, {i})";
  recipe.declarations += "\n__device__ {T} pick(const Lut& table, int i) {{\n";
  if (width > 2) {
    recipe.declarations +=
        "  {T} value = table.at[0];\n#pragma unroll\n"
        "  for (int k = 1; k < {N}; ++k) value = i == k ? table.at[k] : value;\n";
  } else {
    recipe.declarations += fmt::format(
        "  unsigned bits = 0;\n#pragma unroll\n  for (int k = 0; k < {}; ++k) {{{{\n"
        "    const unsigned own = __byte_perm(table.at[k].x, table.at[k].y, {});\n"
        "    bits = k == 0 || i / {} == k ? own : bits;\n  }}}}\n"
        "  {{T}} value;\n  memcpy(static_cast<void*>(&value), &bits, sizeof(value));\n",
        (access.bytes() + 7) / 8, width == 1 ? "i" : "i % 4 * 0x22 + 0x10", 8 / width);
  }
  recipe.declarations += "  return value;\n}}\n";
  return recipe;
}

Recipe in_texture(const Access& access) {
  const std::size_t word = word_bytes(access.element.bytes);
  Recipe recipe = in_global_memory("cudaTextureObject_t table, ", "fetch(table, {i})");
  recipe.declarations += fmt::format(
      "static cudaTextureObject_t texture_object;\n\n"
      "__device__ {{T}} fetch(cudaTextureObject_t table, int i) {{{{\n  {0} texels[{1}];\n"
      "  for (int k = 0; k < {1}; ++k) texels[k] = tex1Dfetch<{0}>(table, {1} * i + k);\n"
      "  {{T}} value;\n  memcpy(static_cast<void*>(&value), texels, sizeof(value));\n"
      "  return value;\n}}}}\n",
      word_type(word), access.element.bytes / word);
  recipe.upload +=
      "  cudaResourceDesc resource = {{}};\n"
      "  resource.resType = cudaResourceTypeLinear;\n"
      "  resource.res.linear.devPtr = device_table;\n"
      "  resource.res.linear.desc = cudaCreateChannelDesc<" +
      word_type(word) +
      ">();\n"
      "  resource.res.linear.sizeInBytes = {N} * sizeof({T});\n"
      "  const cudaTextureDesc sampling = {{}};\n"
      "  cudaCreateTextureObject(&texture_object, &resource, &sampling, nullptr);\n";
  recipe.argument = "texture_object, ";
  return recipe;
}

Recipe in_lanes(const Access& access) {
  Recipe recipe = in_global_memory("const {T}* source, ", "from_lane(own, {i})");
  recipe.declarations += fmt::format(
      "\n__device__ {{T}} from_lane({{T}} value, int lane) {{{{\n  unsigned words[{}] = {{{{}}}};\n"
      "  memcpy(words, &value, sizeof(value));\n"
      "  for (unsigned& word : words) word = __shfl_sync(0xffffffff, word, lane);\n"
      "  memcpy(static_cast<void*>(&value), words, sizeof(value));\n  return value;\n}}}}\n",
      (access.element.bytes + 3) / 4);
  recipe.prologue = "  const {T} own = source[threadIdx.x % 32 % {N}];\n";
  return recipe;
}

Recipe staged_by(const std::string& fill, const char* slot, const Question& question) {
  const std::size_t offset = shared_offset_of(question);
  Recipe recipe = in_global_memory("const {T}* __restrict__ source, ", "table[{i}]");
  recipe.prologue = fmt::format(
      "  extern __shared__ uint4 staged[];\n  auto* table = reinterpret_cast<{}*>(staged{});\n",
      slot, offset > 0 ? fmt::format(" + {}", offset / kChunkBytes) : "");
  recipe.fill = fill + "  __syncthreads();  // in every thread, before any return\n";
  recipe.shared_bytes = offset;
  return recipe;
}

Recipe in_shared_memory(const Question& question, const Gpu& gpu) {
  const Access& access = question.access;
  const std::size_t offset = shared_offset_of(question);
  std::size_t bytes = shared_bytes_for(Path::shared, access.element.bytes, access.entries);
  Staging way = staging_of(question, gpu);
  if (way == Staging::bulk) {  // a part of a line is slow to copy
    const std::size_t lines =
        (bytes + cache::kLineBytes - 1) / cache::kLineBytes * cache::kLineBytes;
    if (std::cmp_less(offset + lines, gpu.shared_bytes_per_block)) {
      bytes = lines;
    } else {
      way = Staging::async_from_l2;  // there is no room for the barrier
    }
  }
  Recipe recipe =
      staged_by(staging_code(way, offset / kChunkBytes, bytes / kChunkBytes), "{T}", question);
  recipe.allocation =
      fmt::format("  cudaMalloc(&device_table, {});  // rounded up, for the copy\n", bytes);
  recipe.shared_bytes += bytes + (way == Staging::bulk ? kChunkBytes : 0);
  return recipe;
}

Recipe in_shared_memory_per_lane(const Question& question) {
  const Access& access = question.access;
  const std::size_t slot = (access.element.bytes + 3) / 4 * 4;
  const bool is_padded = slot != access.element.bytes;
  const std::string value = is_padded ? ".value" : "";
  const std::string fill =
      kChunkBytes % slot == 0
          ? replicating_code(shared_offset_of(question) / kChunkBytes, access.entries, slot)
          : fmt::format(
                "  for (int i = threadIdx.x; i < {}; i += blockDim.x) {{\n"
                "    const auto entry = source[i];\n"
                "    for (int k = 0; k < 32; ++k) table[32 * i + (i + k) % 32]{} = entry;\n"
                "  }}\n",
                access.entries, value);
  Recipe recipe = staged_by(fill, is_padded ? "Slot" : "{T}", question);
  if (is_padded) recipe.declarations += "struct alignas(4) Slot {{ {T} value; }};\n";
  recipe.read = "table[32 * ({i}) + threadIdx.x % 32]" + value;
  recipe.shared_bytes += access.entries * slot * kWarpSize;
  return recipe;
}

Recipe recipe_for(Path path, const Question& question, const Gpu& gpu) {
  switch (home_of(path)) {
    case Home::symbol:
      return in_constant_memory(path);
    case Home::argument:
      return as_argument("{T} at[{N}]");
    case Home::registers:
      return in_registers(question.access);
    case Home::texture:
      return in_texture(question.access);
    case Home::lanes:
      return in_lanes(question.access);
    case Home::shared:
      return in_shared_memory(question, gpu);
    case Home::shared_per_lane:
      return in_shared_memory_per_lane(question);
    case Home::global:
      break;
  }
  return in_global_memory(
      path == Path::ldg ? "const {T}* __restrict__ table, " : "const {T}* table, ", "table[{i}]");
}

constexpr const char* kPlainSource = R"({include}#include <cstring>

{declaration}{declarations}
__global__ void __launch_bounds__({block})
look_up({parameter}{parameters}) {{
{prologue}{loop}}}

void upload(const {type}* values) {{  // once, from host memory
{upload}}}

void launch({parameters}, {blocks}) {{
{opt_in}  look_up<<<blocks, {block}{shared}>>>({argument}{arguments});
}}
)";

}  // namespace

std::string plain_snippet(Path path, const Question& question, const Gpu& gpu) {
  const SnippetTypes types = types_of(question);
  const Recipe recipe = recipe_for(path, question, gpu);
  const auto filled = [&](const std::string& text, const std::string& index = "") {
    return fmt::format(fmt::runtime(text), fmt::arg("T", types.element),
                       fmt::arg("N", question.access.entries), fmt::arg("i", index));
  };
  const auto read = [&](const std::string& index) {
    return filled(recipe.read, index) + (types.value == types.element ? "" : ".used");
  };
  const std::string opt_in = fmt::format(
      "  cudaFuncSetAttribute(look_up, cudaFuncAttributeMaxDynamicSharedMemorySize, {});\n",
      recipe.shared_bytes);
  return fmt::format(
      kPlainSource, fmt::arg("include", types.include), fmt::arg("declaration", types.declaration),
      fmt::arg("declarations", filled(recipe.declarations)),
      fmt::arg("block", question.access.block), fmt::arg("parameter", filled(recipe.parameter)),
      fmt::arg("parameters", parameters_of(question, types)),
      fmt::arg("prologue", filled(recipe.prologue) + recipe.fill),
      fmt::arg("loop", loop_of(path, question, read)), fmt::arg("type", types.element),
      fmt::arg("upload", filled(recipe.allocation + recipe.upload)),
      fmt::arg("blocks", blocks_parameter(question)),
      fmt::arg("opt_in", recipe.shared_bytes > kSharedBytesWithoutOptIn ? opt_in : ""),
      fmt::arg("shared", recipe.shared_bytes > 0 ? fmt::format(", {}", recipe.shared_bytes) : ""),
      fmt::arg("argument", recipe.argument), fmt::arg("arguments", arguments_of(question)));
}

}  // namespace readpath
