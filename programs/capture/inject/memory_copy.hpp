// Copies to a file the device memory that a launch can reach, or of much, what it needs.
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

struct PastByteCap : std::exception {
  explicit PastByteCap(std::uint64_t needed) : bytes(needed) {}

  std::uint64_t bytes;
};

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
  void add_pointer(CUdeviceptr word);  // if it is one
  void add_textures();

  /// Says which parts of the ranges the launch needs, from the blocks that the file has so far.
  using Scout = std::function<std::vector<Range>(const std::vector<Range>& untaken)>;

  /// Also takes what the pointers inside these blocks reach.
  void write(const std::filesystem::path& file, const Scout& scout);

  /// After the launch: fills in Block::checksum_after.
  void sum_again();

 private:
  bool reach(CUdeviceptr address);
  void reach_from(std::string_view data);
  std::vector<Range> untaken() const;
  /// Returns false once the launch needs no more.
  bool take_more(const Scout& scout);
  /// Adds the parts of allocations that were reached, and that lie in these ranges.
  void take(const std::vector<Range>& ranges);
  void add(const Block& block);
  std::uint64_t read(const Block& block, const std::function<void(std::string_view)>& use);

  Resources& resources_;
  MemoryImage& memory_;
  std::uint64_t most_bytes_;
  std::uint64_t bytes_ = 0;
  std::vector<Block> reached_;  // whole allocations
  Ranges reachable_, taken_;
  std::vector<Range> starts_;  // behind the pointers among the arguments
  CUstream stream_ = nullptr;  // waits for none of the program's
  std::string buffer_;
};

}  // namespace readpath::capture
