// What a survey says of each table: who reads what, at what cost, and whether it is a table at all.
#pragma once

#include "programs/plan/record.hpp"
#include "programs/ptx/survey/survey.hpp"

namespace readpath::programs {

/// `pointers` has the value of each pointer table. Without `seen`, only the code speaks.
std::vector<TableRecord> describe_tables(const ptx::Module& module, const ptx::Kernel& kernel,
                                         const std::vector<ptx::ProbeReads>& seen = {},
                                         const std::map<std::size_t, std::uint64_t>& pointers = {});

/// A sample of a table's reads at their commonest width, a warp to a line, as `advise` reads it.
struct IndexTrace {
  std::string text;
  int element_bytes = 0;
};
IndexTrace trace_of(const ptx::Kernel& kernel, std::size_t table, const TableRecord& record,
                    const std::vector<ptx::ProbeReads>& seen);

}  // namespace readpath::programs
