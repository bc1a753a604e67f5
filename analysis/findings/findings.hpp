// What the sweeps show, as tables and sentences. A table has no rows if the run lacks its cases.
#pragma once

#include <string>
#include <vector>

#include <readpath/analysis/caches.hpp>
#include <readpath/analysis/document.hpp>

#include "local_copies.hpp"
#include "passes_error.hpp"
#include "ranking/break_even.hpp"

namespace readpath {

TextTable cache_table(const std::vector<PathCaches>& caches);

/// Each way of staging against the fastest path that is read in place.
TextTable break_even_table(const std::vector<BreakEven>& break_evens);
/// Each way of staging against each such path.
TextTable break_even_details(const std::vector<BreakEven>& break_evens);

/// The bytes a cycle of each way to fill shared memory, against the limit.
TextTable staging_table(const Groups& reuses);

/// One for each way of passing the argument that makes a copy.
std::vector<std::string> local_copy_sentences(const std::vector<LocalCopy>& copies);

/// The worst error, by kind of case and path.
TextTable passes_error_table(const std::vector<PassesError>& errors);
TextTable passes_error_details(const std::vector<PassesError>& errors);

/// What the groups of one suite show, by its SuiteInfo::finding.
Section findings_of(const Groups& suite, const Gpu& gpu, bool in_detail);

}  // namespace readpath
