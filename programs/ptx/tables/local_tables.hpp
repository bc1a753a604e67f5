// Tells a table that every thread copies to its stack from a thread's scratch array.
#pragma once

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// Whether a value is only literals and pieces of tables, cut or packed. Lists the loads.
bool find_copied_loads(const Flow& flow, const Operand& value, std::vector<Id>& loads);

class LocalTables {
 public:
  explicit LocalTables(const Flow& flow) : flow_(flow) {}

  /// Whether all that is stored in the array is the same for every thread. If so, says what it is.
  bool describe(Id origin, Table& table);

  /// Whether a load fills one of the tables described so far.
  bool fills_one(Id load) const { return copying_.contains(load); }

 private:
  const Flow& flow_;
  std::set<Id> copying_;
};

}  // namespace readpath::ptx
