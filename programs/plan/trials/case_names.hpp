// The names of one launch's cases in the result file, and of its traces.
#pragma once

#include <readpath/model/case_id.hpp>

#include "variants.hpp"

namespace readpath::programs {

inline constexpr const char* kTrySuite = "try";
inline constexpr const char* kMachineCode = "machine_code";

/// Letters, digits and underscores.
std::string plain_name(std::string_view name);

struct CaseNames {
  std::string kernel;        // plain, and no other kernel's
  std::uint64_t launch = 0;  // 0 for the weightiest, whose number may differ from run to run
  const std::vector<TableRecord>& tables;

  std::string table(std::size_t index) const;
  CaseId of(const Moves& moves) const;
  CaseId of(const Cure& cure) const;
  CaseId of_machine_code() const;
};

}  // namespace readpath::programs
