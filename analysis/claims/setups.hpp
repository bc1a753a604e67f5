// The groups of the default run that rules speak of.
#pragma once

#include <cstdint>
#include <vector>

#include <readpath/model/case_keys.hpp>

#include "facts.hpp"

namespace readpath::claims {

using Numbers = std::vector<std::int64_t>;

/// The name of a group.
std::string group(const std::string& suite, const std::string& pattern, const Params& keys);

/// Suite read, by table size; u32 unless the pattern is fixed.
Setups reads(const std::string& pattern, const Numbers& bytes);
Setups fixed_reads();
/// On tables that stay in the first cache of every path.
Setups uniform_reads();
Setups random_reads();
/// By the number of adjacent addresses in a warp, on 1 KiB.
Setups divergent_reads(const Numbers& distinct);

Pairing at_loop_counter(std::int64_t bytes, const std::string& first, const std::string& second);
Setups latencies(const Numbers& bytes);
Setups reuses(const std::string& pattern, const std::string& cache, const Numbers& reads);

/// 2D filters, by radius.
Setups filters(const Numbers& radii);
Setups separable_filters();

/// Suite advice: long kernels, and launches that do next to nothing.
Setups long_lookups();
Setups short_launches();
/// Its large tables, read at random: alone, or with so many bits streamed for each read.
Setups beyond_one_sm(const Numbers& bytes);
Setups beside_stream(std::int64_t bytes, const Numbers& stream_bits);

/// One contender's case in each group.
Setups cases_of(Setups groups, const std::string& contender);
Setups operator+(Setups first, const Setups& second);

}  // namespace readpath::claims
