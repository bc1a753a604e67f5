// Writes what stands for one load.
#pragma once

#include "programs/ptx/rewrites/common/layout.hpp"
#include "programs/ptx/rewrites/common/snippet.hpp"
#include "programs/ptx/syntax/instruction.hpp"

namespace readpath::ptx {

/// The offset is worked out in %rp0, plus `rest`, which is kept apart where it can be, so that
/// neighbouring loads still merge.
class LoadWriter {
 public:
  /// `parts` are those that the load chooses between, in the layout's order.
  LoadWriter(const Layout& moved, const Load& load, std::vector<const Part*> parts,
             InstructionText old);

  /// Finds the offset from the start of the layout.
  void find_offset();
  /// The same, kept inside a copy of the layout.
  void find_offset_in_copy();
  void add_rest();
  /// Whether the offset may lie outside the table.
  bool needs_clamp() const;

  /// Finds the address in the table's home, in %rpd0 plus `rest`.
  void find_in_home();

  /// Fills the load's results by `ld.KIND`, such as "global.nc"; by a generic load if empty.
  void read(std::string_view kind, std::string_view base, std::int64_t offset);
  /// The same from global memory, where the table was or has gone.
  void read_global(std::string_view kind);
  /// Fills the load's results from the words in %rp4 and on.
  void unpack();

  const Layout& layout;
  const Load& facts;
  Snippet out;
  std::int64_t rest = 0;

 private:
  const Term& address() const { return old_.terms[count_]; }
  bool named() const { return address().name == parts_[0]->table->name; }
  std::int64_t last_offset(std::int64_t bytes) const;
  void choose_home(bool clamp);

  const std::vector<const Part*> parts_;
  const InstructionText old_;
  const int count_;  // of its results
};

}  // namespace readpath::ptx
