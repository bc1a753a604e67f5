// What the PTX says about the place of a table in the source.
#pragma once

#include <map>
#include <set>

#include "programs/patch/source.hpp"
#include "programs/ptx/syntax/places.hpp"

namespace readpath::programs {

struct LoadFacts {
  std::vector<ptx::SourcePlace> frames;  // from the kernel's call down to the read
  int width = 0;
  bool assembly = false;  // written as PTX, as __ldg is, and so tied to one kind of memory
  bool inlined = true;
  bool operator==(const LoadFacts&) const = default;
};

struct UseFacts {
  std::string kernel;  // "ns::blur<float, 3>"
  ptx::SourcePlace kernel_place;
  int instantiations = 1;  // of the kernel's template in the module

  std::string symbol;  // "ns::table<float>"; empty unless it is one
  int symbol_instantiations = 1;
  bool assembly_anywhere = false;  // in any kernel's loads of it
  int widest_anywhere = 0;

  std::vector<LoadFacts> loads;             // without repeats
  std::vector<ptx::SourcePlace> own_lines;  // of the loads' frames, less those in libraries
  bool aligned = true;                      // no load is known to start off a multiple of its width
  bool shares_lines = false;  // other kernels run those lines or, without lines, read the symbol
  bool in_header = false;
};

inline const ptx::Table& table_of(const TableUse& use) { return use.kernel->tables.at(use.table); }

inline bool is_symbol(const ptx::Table& table) {
  return table.space == ptx::Space::constant || table.space == ptx::Space::global;
}

inline std::int64_t bytes_copied(const Change& change) {
  const ptx::Table& table = table_of(change.use);
  return table.space == ptx::Space::pointer ? change.bytes : table.bytes.value_or(0);
}

inline ptx::Staging staging_of(const Change& change) {
  return ptx::staging_of(table_of(change.use), bytes_copied(change), change.bulk);
}

inline bool is_in_toolkit(const std::string& file) {
  return file.find("/include/") != std::string::npos && file.find("/targets/") != std::string::npos;
}

/// Where its code starts.
ptx::SourcePlace place_of(const ptx::Function& function);

/// Only those that need no table.
UseFacts facts_of_kernel(const TableUse& use);

/// Keeps what it has read of each module, so those must outlive it.
class FactFinder {
 public:
  explicit FactFinder(const std::filesystem::path& root) : root_(root.string()) {}

  const UseFacts& find(const TableUse& use);

 private:
  using Lines = std::set<std::pair<std::uint32_t, std::uint32_t>>;

  const Lines& lines_of(const ptx::Function& function);
  bool is_shared(const TableUse& use, const UseFacts& facts);

  std::string root_;
  std::map<const ptx::Function*, Lines> lines_;
  std::map<const ptx::Table*, UseFacts> facts_;
};

}  // namespace readpath::programs
