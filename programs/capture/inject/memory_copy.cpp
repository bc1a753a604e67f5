#include "memory_copy.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <sys/resource.h>

#include "programs/capture/array_copy.hpp"
#include "programs/capture/format/checksum.hpp"

namespace readpath::capture {
namespace {

constexpr std::uint64_t kDiskLeftFree = std::uint64_t{256} << 20;
// Copying so much takes about as long as finding out what is needed.
constexpr std::uint64_t kCopiedUnasked = std::uint64_t{256} << 20;
// A move may read all of a table, where the launch read a part.
constexpr std::uint64_t kLargestTable = std::uint64_t{256} << 10;

struct Place {
  unsigned type = 0;  // a CUmemorytype; 0 if the driver does not know the address
  unsigned managed = 0;
  int device = 0;
};

Place place_of(CUdeviceptr address) {
  Place place;
  std::array names = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> values = {&place.type, &place.managed, &place.device};
  READPATH_DRIVER_FUNCTION(cuPointerGetAttributes)(3, names.data(), values.data(), address);
  return place;
}

std::uint64_t bytes_in(const std::vector<Range>& ranges) {
  std::uint64_t bytes = 0;
  for (const Range& range : ranges) bytes += range.bytes();
  return bytes;
}

}  // namespace

void require_room(const std::filesystem::path& file, std::uint64_t written, std::uint64_t more) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (written + more > limit.rlim_cur) {
    throw std::runtime_error("its memory passes the limit on a file's size (ulimit -f)");
  }
  if (std::filesystem::space(file).available < more + kDiskLeftFree) {
    throw std::runtime_error("its memory does not fit the disk; choose another with --keep DIR");
  }
}

MemoryCopy::MemoryCopy(Resources& resources, MemoryImage& memory, std::uint64_t most_bytes)
    : resources_(resources), memory_(memory), most_bytes_(most_bytes) {
  READPATH_DRIVER(cuStreamCreate, &stream_, CU_STREAM_NON_BLOCKING);
}

MemoryCopy::~MemoryCopy() { READPATH_DRIVER_FUNCTION(cuStreamDestroy)(stream_); }

void MemoryCopy::add_symbol(CUmodule module, const std::string& name) {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const CUresult result =
      READPATH_DRIVER_FUNCTION(cuModuleGetGlobal)(&address, &bytes, module, name.c_str());
  if (result == CUDA_ERROR_NOT_FOUND) return;  // compiled away, so it keeps its initializer
  check_driver(result, "cuModuleGetGlobal");
  add({BlockKind::symbol, name, address, bytes});
  resources_.allocated.add({address, address + bytes});  // an initializer may point to it
}

void MemoryCopy::add_arguments(const std::vector<Bytes>& arguments) {
  for (const Bytes& argument : arguments) {
    for (std::size_t at = 0; at + 8 <= argument.size(); at += 8) {
      CUdeviceptr word = 0;
      std::memcpy(&word, &argument[at], 8);
      add_pointer(word);
    }
  }
}

void MemoryCopy::add_pointer(CUdeviceptr word) {
  if (word != 0 && reach(word)) {
    starts_.push_back(whole_pages({word, word + kLargestTable}));
  } else if (resources_.allocated.around(word - 1)) {
    reach(word - 1);  // it may be the end of a range
  }
}

void MemoryCopy::add_textures() {
  if (resources_.textures.size() > kMostTextures) {
    throw std::runtime_error("over " + std::to_string(kMostTextures) + " textures are alive");
  }
  for (auto [handle, texture] : resources_.textures) {
    CUDA_RESOURCE_DESC resource{};
    // A texture of another context, or of one that was reset, is not this launch's.
    if (READPATH_DRIVER_FUNCTION(cuTexObjectGetResourceDesc)(&resource, handle) != CUDA_SUCCESS) {
      continue;
    }
    std::memcpy(&resource, texture.resource.data(), sizeof resource);
    if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
      throw std::runtime_error("a mipmapped texture is alive, and cannot be replayed");
    }
    if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
      CUDA_ARRAY3D_DESCRIPTOR array{};
      READPATH_DRIVER(cuArray3DGetDescriptor, &array, resource.res.array.hArray);
      texture.array.resize(sizeof array);
      std::memcpy(texture.array.data(), &array, sizeof array);
      const auto address = reinterpret_cast<std::uint64_t>(resource.res.array.hArray);
      add({BlockKind::array, "", address, bytes_of(whole_array(array))});
    } else {
      const CUdeviceptr start = resource.resType == CU_RESOURCE_TYPE_LINEAR
                                    ? resource.res.linear.devPtr
                                    : resource.res.pitch2D.devPtr;
      const std::uint64_t bytes =
          resource.resType == CU_RESOURCE_TYPE_LINEAR
              ? resource.res.linear.sizeInBytes
              : resource.res.pitch2D.pitchInBytes * resource.res.pitch2D.height;
      if (!reach(start)) continue;  // its memory was freed
      starts_.push_back(whole_pages({start, start + bytes}));
    }
    memory_.textures.push_back(texture);
  }
}

void MemoryCopy::write(const std::filesystem::path& file, const Scout& scout) {
  std::ofstream stream(file, std::ios::binary);
  std::uint64_t written = 0;
  std::size_t next = 0;
  do {
    for (; next < memory_.blocks.size(); ++next) {
      const Block block = memory_.blocks[next];
      require_room(file, written, block.bytes);
      memory_.blocks[next].checksum = read(block, [&](std::string_view chunk) {
        stream.write(chunk.data(), static_cast<std::streamsize>(chunk.size()));
        if (block.kind != BlockKind::array) reach_from(chunk);
      });
      written += block.bytes;
    }
    if (!stream.flush()) {
      throw std::runtime_error("its memory could not be saved: " +
                               std::string(std::strerror(errno)));
    }
  } while (take_more(scout));
}

bool MemoryCopy::take_more(const Scout& scout) {
  const std::size_t had = memory_.blocks.size();
  const std::vector<Range> rest = untaken();
  const bool is_little = bytes_ + bytes_in(rest) <= std::min(kCopiedUnasked, most_bytes_);
  take(is_little ? rest : std::exchange(starts_, {}));
  if (memory_.blocks.size() == had && !rest.empty()) take(scout(rest));
  return memory_.blocks.size() > had;
}

void MemoryCopy::sum_again() {
  for (Block& block : memory_.blocks) {
    if (block.kind != BlockKind::array) block.checksum_after = read(block, [](std::string_view) {});
  }
}

bool MemoryCopy::reach(CUdeviceptr address) {
  if (reachable_.around(address)) return true;
  const Place place = place_of(address);
  if (place.type == CU_MEMORYTYPE_HOST && place.managed == 0) {
    throw std::runtime_error("it reaches mapped host memory, whose timing a replay cannot match");
  }
  CUdeviceptr base = 0;
  std::size_t bytes = 0;
  if (READPATH_DRIVER_FUNCTION(cuMemGetAddressRange)(&base, &bytes, address) != CUDA_SUCCESS) {
    return false;
  }
  CUdevice device = 0;
  READPATH_DRIVER(cuCtxGetDevice, &device);
  if (place.managed == 0 && place.device != device) {
    throw std::runtime_error("it reaches the memory of another GPU");
  }
  const Range whole = resources_.mapped.around(address).value_or(Range{base, base + bytes});
  for (const Range& part : reachable_.outside(whole)) {
    reached_.push_back(
        {.address = part.begin, .bytes = part.bytes(), .managed = place.managed != 0});
  }
  reachable_.add(whole);
  return true;
}

std::vector<Range> MemoryCopy::untaken() const {
  std::vector<Range> all;
  for (const Range& range : reachable_.inside()) {
    std::ranges::copy(taken_.outside(range), std::back_inserter(all));
  }
  return all;
}

void MemoryCopy::take(const std::vector<Range>& ranges) {
  Ranges wanted;
  for (const Range& range : ranges) wanted.add(range);
  std::vector<Block> parts;
  std::uint64_t needed = bytes_;
  for (const Block& whole : reached_) {
    for (const Range& range : wanted.inside({whole.address, whole.address + whole.bytes})) {
      for (const Range& part : taken_.outside(range)) {
        parts.push_back({.address = part.begin, .bytes = part.bytes(), .managed = whole.managed});
        needed += part.bytes();
      }
      taken_.add(range);
    }
  }
  if (needed > most_bytes_) throw PastByteCap(needed);
  for (const Block& part : parts) add(part);
}

void MemoryCopy::reach_from(std::string_view data) {
  const Range hull = resources_.allocated.hull();
  for (std::size_t at = 0; at + 8 <= data.size(); at += 8) {
    CUdeviceptr word = 0;
    std::memcpy(&word, data.data() + at, 8);
    if (word - hull.begin < hull.bytes() && resources_.allocated.around(word)) reach(word);
  }
}

void MemoryCopy::add(const Block& block) {
  bytes_ += block.bytes;
  if (bytes_ > most_bytes_) throw PastByteCap(bytes_);
  if (memory_.blocks.size() == kMostBlocks) {
    throw std::runtime_error("it reaches over " + std::to_string(kMostBlocks) + " allocations");
  }
  memory_.blocks.push_back(block);
}

std::uint64_t MemoryCopy::read(const Block& block,
                               const std::function<void(std::string_view)>& use) {
  const bool is_array = block.kind == BlockKind::array;
  buffer_.resize(is_array ? block.bytes : kChunkBytes);
  if (is_array) {
    auto* handle = reinterpret_cast<CUarray>(block.address);  // NOLINT(performance-no-int-to-ptr)
    CUDA_ARRAY3D_DESCRIPTOR array{};
    READPATH_DRIVER(cuArray3DGetDescriptor, &array, handle);
    CUDA_MEMCPY3D copy = whole_array(array);
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = handle;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = buffer_.data();
    READPATH_DRIVER(cuMemcpy3DAsync, &copy, stream_);
  }
  std::uint64_t sum = 0;
  for (std::uint64_t at = 0; at < block.bytes; at += kChunkBytes) {
    const std::size_t bytes = std::min<std::uint64_t>(kChunkBytes, block.bytes - at);
    if (!is_array) {
      READPATH_DRIVER(cuMemcpyDtoHAsync, buffer_.data(), block.address + at, bytes, stream_);
    }
    READPATH_DRIVER(cuStreamSynchronize, stream_);
    const std::string_view chunk(buffer_.data() + (is_array ? at : 0), bytes);
    sum = checksum(chunk, sum);
    use(chunk);
  }
  return sum;
}

}  // namespace readpath::capture
