// Copies to a file all the device memory that a launch can reach.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "programs/capture/driver.hpp"
#include "programs/capture/format/messages.hpp"
#include "programs/capture/format/ranges.hpp"

namespace readpath::capture {

/// What the program has made so far.
struct Resources {
  Ranges allocated;  // ever: it only spares asking the driver about every word of data
  Ranges mapped;     // by cuMemMap, where one buffer may span several allocations
  std::map<CUtexObject, Texture> textures;
  std::uint64_t frees = 0;
};

class PastByteCap : public std::exception {};

/// The program must not find its disk full, nor be killed for passing `ulimit -f`.
void require_room(const std::filesystem::path& file, std::uint64_t written, std::uint64_t more);

/// Everything here throws PastByteCap, or std::runtime_error with the obstacle, in words for the
/// user.
class MemoryCopy {
 public:
  MemoryCopy(Resources& resources, MemoryImage& memory, std::uint64_t most_bytes);
  MemoryCopy(const MemoryCopy&) = delete;
  ~MemoryCopy();

  void add_symbol(CUmodule module, const std::string& name);
  void add_arguments(const std::vector<Bytes>& arguments);
  void add_textures();

  /// Also takes what the pointers inside these blocks reach.
  void write(const std::filesystem::path& file);

  /// After the launch: fills in Block::checksum_after.
  void sum_again();

 private:
  bool reach(CUdeviceptr address);
  void reach_from(std::string_view data);
  void add(const Block& block);
  std::uint64_t read(const Block& block, const std::function<void(std::string_view)>& use);

  Resources& resources_;
  MemoryImage& memory_;
  std::uint64_t most_bytes_;
  std::uint64_t bytes_ = 0;
  Ranges taken_;
  CUstream stream_ = nullptr;  // waits for none of the program's
  std::string buffer_;
};

}  // namespace readpath::capture
