// Why an array of a stack frame is in local memory, from what is stored in it.
#pragma once

#include "programs/ptx/tables/uses.hpp"

namespace readpath::ptx {

/// The file and line of a function's head.
std::pair<std::uint32_t, std::uint32_t> first_line_of(const Code& code, const Code::Body& body);

class Causes {
 public:
  Causes(const Module& module, const Flow& flow, const Lists& writers,
         const std::vector<Table>& tables)
      : module_(module), flow_(flow), code_(flow.code), writers_(writers), tables_(tables) {}

  /// `indexed` are its reads at a run-time index. Nothing if it has none, and is no local table.
  std::optional<LocalObject> describe(Id origin, const std::vector<Id>& indexed) const;

 private:
  struct Inputs {
    std::set<Id> origins;      // that are loaded from
    bool only_entries = true;  // all else is numbers, and those loads are at fixed indices
  };

  Inputs inputs_of(const Operand& value) const;
  const Variable& variable_of(Id origin) const;
  bool is_of_math_library(Id origin) const;
  bool explain_as_copy(Id origin, LocalObject& object) const;
  void explain_argument(Id origin, Id argument, Id write, LocalObject& object) const;
  void explain_index(const std::vector<Id>& indexed, LocalObject& object) const;

  const Module& module_;
  const Flow& flow_;
  const Code& code_;
  const Lists& writers_;
  const std::vector<Table>& tables_;
};

}  // namespace readpath::ptx
