// Through the texture unit, from a buffer that the host fills.
#include <algorithm>
#include <bit>

#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_texture {
namespace {

void lay_out(Layout& layout, const Planning& planning) {
  if (planning.facts == nullptr) {
    throw Refusal{Refusal::needs_run, "a texture object is made at run time"};
  }
  pack(layout, planning);
  for (Part& part : layout.parts) {
    if (part.table->space == Space::pointer || part.table->space == Space::argument) {
      part.home.clear();  // the texture's buffer is filled straight from it
    }
  }
  layout.constant_bytes = 8;  // the object's handle
  layout.word = layout.narrowest == layout.widest ? layout.widest : std::max(layout.narrowest, 4);
  if (static_cast<std::size_t>(layout.bytes / layout.word) > Limits{}.texels) {
    throw Refusal{Refusal::too_large, fmt::format("a texture holds {} texels", Limits{}.texels)};
  }
}

void prepare(Rewriting& rewriting, const Layout& layout) {
  rewriting.edits.declarations += fmt::format(".visible .const .align 8 .u64 {};\n", layout.name);
  rewriting.result.textures.push_back({layout.name, layout.bytes, layout.word});
  for (const Part& part : layout.parts) {
    rewriting.result.fills.push_back({part.index, part.first, part.bytes, layout.name, part.start});
  }
}

void read(LoadWriter& load) {
  Snippet& out = load.out;
  const int texel = load.layout.word;
  load.find_offset();
  load.add_rest();
  out.add("ld.const.u64 %rpd0, [{}]", load.layout.name);
  out.add("shr.u32 %rp1, %rp0, {}", std::countr_zero(static_cast<unsigned>(texel)));
  for (int byte = 0; byte < load.facts.width; byte += texel) {
    if (byte > 0) out.add("add.s32 %rp1, %rp1, 1");
    out.add("tex.1d.v4.u32.s32 {{%rp8, %rp9, %rp10, %rp11}}, [%rpd0, {{%rp1}}]");
    for (int i = 0; i * 4 < texel; ++i) out.add("mov.b32 %rp{}, %rp{}", 4 + byte / 4 + i, 8 + i);
  }
  if (load.facts.width < texel) {
    out.add("and.b32 %rp0, %rp0, 3");
    out.add("shl.b32 %rp0, %rp0, 3");
    out.add("shr.u32 %rp4, %rp4, %rp0");
  }
  load.unpack();
}

std::optional<Edit> edit(const Table& table) {
  if (table.space == Space::argument || table.space == Space::local) return std::nullopt;
  Edit edit;
  edit.file_scope =
      "static __constant__ cudaTextureObject_t $home;\n"
      "static void* $buffer(cudaStream_t stream) {\n"
      "\tstatic void* texels = nullptr;\n"
      "\tif (texels) return texels;\n"
      "\tcudaMalloc(&texels, $bytes);\n"
      "\tcudaResourceDesc memory = {};\n"
      "\tmemory.resType = cudaResourceTypeLinear;\n"
      "\tmemory.res.linear = {texels, cudaCreateChannelDesc<$type>(), $bytes};\n"
      "\tconst cudaTextureDesc sampling = {};\n"
      "\tstatic cudaTextureObject_t object;\n"
      "\tcudaCreateTextureObject(&object, &memory, &sampling, nullptr);\n"
      "\tcudaMemcpyToSymbolAsync($home, &object, sizeof(object), 0, cudaMemcpyDefault, stream);\n"
      "\treturn texels;\n"
      "}";
  edit.before_launch =
      table.space == Space::pointer
          ? "cudaMemcpyAsync($buffer($stream), $source, $bytes, cudaMemcpyDefault, $stream);"
          : "cudaMemcpyFromSymbolAsync($buffer($stream), $source, $bytes, 0, cudaMemcpyDefault, "
            "$stream);";
  edit.entry = "tex1Dfetch<$type>($home, $index)";
  return edit;
}

}  // namespace
}  // namespace to_texture

const Rewrite kToTexture = {never_already, to_texture::lay_out, to_texture::prepare,
                            to_texture::read, to_texture::edit};

}  // namespace readpath::ptx
