// A captured launch's memory on the GPU: as it was before the launch, and as the original left it.
#pragma once

#include <map>
#include <optional>

#include <readpath/cuda/buffer.hpp>

#include "differences.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::programs {

/// Where each piece is for one loaded kernel, which has symbols of its own; 0 for one that it
/// lacks.
using Places = std::vector<std::uint64_t>;

class Memory {
 public:
  /// Makes `device` current.
  Memory(const Subject& subject, int device);

  /// All that a launch can write.
  const std::vector<ptx::MappedMemory>& pieces() const { return pieces_; }
  /// The symbols that it cannot write.
  const std::map<std::string, std::string>& constants() const { return constants_; }
  /// The symbols that it writes, and also has a pointer to.
  const std::vector<const capture::Block*>& aliases() const { return aliases_; }
  /// Where these bytes of an allocation are kept as they were. Throws CapacityError.
  std::uint64_t address_before(std::uint64_t address, std::uint64_t bytes) const;

  /// The survey's map, which a file keeps for a later process.
  std::uint64_t touched() const;
  void save_touched(const std::filesystem::path& file) const;
  void load_touched(const std::filesystem::path& file);

  /// Brings back the state before the launch.
  void restore(const Places& places, cudaStream_t stream = nullptr) const;
  /// The same, but only where one launch may change what the next one does.
  void restore_inputs(const Places& places, cudaStream_t stream) const;

  void keep_as_reference(const Places& places);
  Differences against_reference(const Places& places) const;
  /// Between the state before the launch and the reference.
  Difference changes() const;
  /// Whether the program's own launch left other bytes than the reference's in this block.
  bool differs_from_program(const capture::Block& block) const;

  /// These follow the survey.
  void find_inputs(bool all);
  bool is_written(std::uint64_t address, std::uint64_t bytes) const;
  bool is_written(const std::string& symbol) const;
  /// From now on a launch starts with its outputs wrong, until `load` is called again.
  void spoil();
  void load();

 private:
  struct Stretch {
    std::size_t piece;
    std::uint64_t offset, bytes;
  };

  /// Where the copies keep this byte of an allocation, or this symbol.
  std::optional<std::uint64_t> position_of(std::uint64_t address, const std::string& symbol) const;
  std::optional<std::uint64_t> position_of(const capture::Block& block) const;
  Copies before_and_after(std::uint64_t at, std::uint64_t bytes) const;
  void restore(const Stretch& stretch, const Places& places, cudaStream_t stream) const;

  const Subject& subject_;
  std::vector<ptx::MappedMemory> pieces_;
  std::map<std::string, std::string> constants_;
  std::vector<const capture::Block*> aliases_;
  std::optional<DeviceBuffer<char>> before_, reference_, touched_;
  std::vector<Stretch> inputs_;
};

inline std::uint64_t address_of(const void* device) {
  return reinterpret_cast<std::uint64_t>(device);
}

}  // namespace readpath::programs
