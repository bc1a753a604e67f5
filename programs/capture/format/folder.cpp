#include "folder.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "checksum.hpp"

namespace readpath::capture {

namespace fs = std::filesystem;

namespace {

std::runtime_error file_fault(const fs::path& file, const std::string& cause) {
  return std::runtime_error(file.string() + ": " + cause);
}

std::ifstream open_file(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file)) throw file_fault(file, "it is not a file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw file_fault(file, std::strerror(errno));
  return stream;
}

}  // namespace

fs::path index_file(const fs::path& folder) { return folder / "capture.json"; }

fs::path witness_file(const fs::path& folder) { return folder / "witness.json"; }

fs::path image_file(const fs::path& folder, std::uint64_t checksum) {
  return folder / (std::to_string(checksum) + ".image");
}

fs::path ptx_file(const fs::path& folder, std::uint64_t checksum) {
  return folder / (std::to_string(checksum) + ".ptx");
}

fs::path memory_file(const fs::path& folder, std::uint64_t id) {
  return folder / (std::to_string(id) + ".memory");
}

void write_file(const fs::path& file, std::string_view contents) {
  if (!(std::ofstream(file, std::ios::binary) << contents << std::flush)) {
    throw file_fault(file, std::strerror(errno));
  }
}

std::string read_file(const fs::path& file) {
  std::ifstream stream = open_file(file);
  // Unlike a copy between streams, this lets std::bad_alloc through, and so never comes back short.
  return {std::istreambuf_iterator<char>(stream), {}};
}

const MemoryImage& Capture::memory_of(const Launch& launch) const {
  const auto found = std::ranges::find(memory, launch.memory, &MemoryImage::id);
  if (found == memory.end()) throw std::runtime_error("the capture lacks a launch's memory");
  return *found;
}

void seal(const fs::path& folder, const Capture& capture) {
  std::set<fs::path> named;
  for (const Kernel& kernel : capture.kernels) {
    named.insert(ptx_file(folder, kernel.ptx));  // one that is not replayed may still read a table
    if (!kernel.launches.empty()) named.insert(image_file(folder, kernel.image));
  }
  for (const MemoryImage& memory : capture.memory) named.insert(memory_file(folder, memory.id));
  const std::set<fs::path> ours = {".image", ".ptx", ".memory"};
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (ours.contains(file.extension()) && !named.contains(file)) fs::remove(file);
  }
  write_file(index_file(folder), encode(capture));
}

Capture open_capture(const fs::path& folder) {
  const std::string index = read_file(index_file(folder));
  Capture capture;
  try {
    capture = decode_capture(index);
  } catch (const std::runtime_error& error) {
    throw file_fault(index_file(folder), error.what());
  }
  std::set<fs::path> checked;
  const auto check = [&checked](const fs::path& file, std::uint64_t sum) {
    if (checked.insert(file).second && checksum(read_file(file)) != sum) {
      throw file_fault(file, "it is damaged: its checksum does not match");
    }
  };
  for (const Kernel& kernel : capture.kernels) {
    const fs::path ptx = ptx_file(folder, kernel.ptx);
    if (!kernel.launches.empty() || exists(ptx)) check(ptx, kernel.ptx);
    if (!kernel.launches.empty()) check(image_file(folder, kernel.image), kernel.image);
    for (const Launch& launch : kernel.launches) {
      read_memory(folder, capture.memory_of(launch),
                  [](const Block&, std::uint64_t, std::string_view) {});
    }
  }
  return capture;
}

void read_memory(const fs::path& folder, const MemoryImage& memory, const ChunkReader& use) {
  const fs::path file = memory_file(folder, memory.id);
  std::ifstream stream = open_file(file);
  if (fs::file_size(file) != memory.bytes()) {
    throw file_fault(file, "it is damaged: its size is not the recorded one");
  }
  std::string chunk;
  for (const Block& block : memory.blocks) {
    std::uint64_t sum = 0;
    for (std::uint64_t at = 0; at < block.bytes; at += kChunkBytes) {
      chunk.resize(std::min<std::uint64_t>(kChunkBytes, block.bytes - at));
      stream.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
      sum = checksum(chunk, sum);
      use(block, at, chunk);
    }
    if (sum != block.checksum) throw file_fault(file, "it is damaged: its checksum does not match");
  }
}

}  // namespace readpath::capture
