#include "textures.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "programs/capture/array_copy.hpp"
#include "programs/capture/format/folder.hpp"

namespace readpath::programs {
namespace {

template <class Descriptor>
Descriptor descriptor_from(const capture::Bytes& bytes) {
  Descriptor descriptor{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof descriptor),
              reinterpret_cast<std::uint8_t*>(&descriptor));
  return descriptor;
}

CUarray make_array(const CUDA_ARRAY3D_DESCRIPTOR& shape, const std::string& contents) {
  CUDA_MEMCPY3D copy = capture::whole_array(shape);
  if (contents.size() != capture::bytes_of(copy)) {
    throw std::runtime_error("a texture's array was not captured");
  }
  READPATH_DRIVER(cuArray3DCreate, &copy.dstArray, &shape);
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = contents.data();
  READPATH_DRIVER(cuMemcpy3D, &copy);
  return copy.dstArray;
}

}  // namespace

void recreate_textures(const std::filesystem::path& folder, const capture::MemoryImage& memory) {
  if (memory.textures.empty()) return;
  std::map<std::uint64_t, std::string> arrays;
  capture::read_memory(
      folder, memory,
      [&](const capture::Block& block, std::uint64_t offset, std::string_view chunk) {
        if (block.kind != capture::BlockKind::array) return;
        arrays[block.address].resize(offset);  // two textures may share it
        arrays[block.address] += chunk;
      });
  for (const capture::Texture& texture : memory.textures) {  // in the order of their handles
    auto resource = descriptor_from<CUDA_RESOURCE_DESC>(texture.resource);
    const auto sampling = descriptor_from<CUDA_TEXTURE_DESC>(texture.sampling);
    const auto view = descriptor_from<CUDA_RESOURCE_VIEW_DESC>(texture.view);
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
      CUarray& array = resource.res.array.hArray;
      array = make_array(descriptor_from<CUDA_ARRAY3D_DESCRIPTOR>(texture.array),
                         arrays[reinterpret_cast<std::uint64_t>(array)]);
    }
    // The driver counts its handles up, so copies fill the places of those that are gone.
    CUtexObject handle = 0;
    for (int copies = 0; handle < texture.handle && copies < (1 << 16); ++copies) {
      READPATH_DRIVER(cuTexObjectCreate, &handle, &resource, &sampling,
                      texture.view.empty() ? nullptr : &view);
    }
    if (handle != texture.handle) {
      throw std::runtime_error("its texture handles cannot be had again in another process");
    }
  }
}

}  // namespace readpath::programs
