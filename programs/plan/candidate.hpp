// One captured kernel while it is being judged.
#pragma once

#include "programs/patch/source.hpp"
#include "programs/plan/launches/code_shelf.hpp"
#include "record.hpp"

namespace readpath::programs {

/// One --assume.
struct Assumption {
  enum Kind { read_only, one_stream, output_varies, entries };
  Kind kind;
  std::string table;
  std::string expression;  // of `entries`
  std::string text;        // as it was given
};

/// What holds of a table in every launch, by the code or by the user's word.
struct Knowledge {
  TableInSource source;
  std::int64_t bytes = 0;  // of a pointer: all its reads lie within so many; 0 if not known
  /// If their count is an expression of the kernel's parameters: its bytes in each captured launch,
  /// by the launch's memory. `bytes` is then the most.
  std::map<std::uint64_t, std::int64_t> varying_bytes;
  std::string entries;  // as the user or the source spelt them
  bool read_only = false;
  bool one_stream = false;
  bool output_may_vary = false;
  std::vector<Assumption> assumptions;  // that this rests on
  std::string handle;                   // by which --assume names it, and no other kernel's table

  bool varies() const { return !varying_bytes.empty(); }
  std::int64_t bytes_in(const capture::Launch& launch) const {
    return varies() ? varying_bytes.at(launch.memory) : bytes;
  }
  void forget_extent() {
    bytes = 0;
    varying_bytes.clear();
    entries.clear();
  }
};

struct Candidate {
  const capture::Kernel* captured = nullptr;
  const ModuleCode* code = nullptr;     // null if no captured kernel's PTX has it,
  const ptx::Kernel* kernel = nullptr;  // and so is this
  std::vector<Knowledge> knowledge;     // by table
  KernelRecord record;
  std::filesystem::path folder;  // of the capture

  TableUse use_of(std::size_t table) const {
    return {&code->module, &code->kernels, kernel, table};
  }

  /// Of a pointer table; null unless every launch was seen, as none is of a pointer in memory.
  const capture::Room* room_of(std::size_t table) const {
    if (kernel->tables[table].holder) return nullptr;
    for (const capture::Room& room : captured->habits.rooms) {
      const ptx::Table& pointer = kernel->tables[table];
      if (room.argument == pointer.argument && room.offset == pointer.offset) return &room;
    }
    return nullptr;
  }
};

}  // namespace readpath::programs
