#include "folder.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "checksum.hpp"
#include "messages.hpp"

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
  std::ostringstream contents;
  contents << open_file(file).rdbuf();
  return std::move(contents).str();
}

void seal(const fs::path& folder, const Capture& capture) {
  std::set<fs::path> named;
  for (const Kernel& kernel : capture.kernels) {
    if (kernel.snapshot.id == 0) continue;
    named.insert({image_file(folder, kernel.image), ptx_file(folder, kernel.ptx),
                  memory_file(folder, kernel.snapshot.id)});
  }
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
    if (kernel.snapshot.id == 0) continue;
    check(image_file(folder, kernel.image), kernel.image);
    check(ptx_file(folder, kernel.ptx), kernel.ptx);
    read_memory(folder, kernel.snapshot, [](const Block&, std::uint64_t, std::string_view) {});
  }
  return capture;
}

void read_memory(const fs::path& folder, const Snapshot& snapshot, const ChunkReader& use) {
  const fs::path file = memory_file(folder, snapshot.id);
  std::ifstream stream = open_file(file);
  if (fs::file_size(file) != snapshot.bytes()) {
    throw file_fault(file, "it is damaged: its size is not the recorded one");
  }
  std::string chunk;
  for (const Block& block : snapshot.blocks) {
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
