// One rule for each statement, by topic. claims.cpp lists them with their statements.
#pragma once

#include <initializer_list>
#include <string>

#include "claims/facts.hpp"

namespace readpath::claims {

struct Ruling {
  ClaimVerdict verdict;
  std::string evidence;
};

/// A statement holds if all its parts do, and partly if some do.
ClaimVerdict verdict_of(std::initializer_list<bool> parts);

// constant_rules.cpp
Ruling constant_broadcast(Facts& facts);
Ruling constant_block_uniform(Facts& facts);
Ruling constant_as_register(Facts& facts);
Ruling constant_cache_8k(Facts& facts);
Ruling constant_miss_as_global(Facts& facts);
Ruling only_symbols_reach_constant(Facts& facts);
Ruling pointer_is_not_constant(Facts& facts);

// rival_rules.cpp
Ruling constant_beats_global(Facts& facts);
Ruling small_fixed_tie(Facts& facts);
Ruling runtime_index_global(Facts& facts);
Ruling ldg_beats_constant(Facts& facts);
Ruling large_filter_global(Facts& facts);

// texture_rules.cpp
Ruling texture_beats_divergent_constant(Facts& facts);
Ruling texture_convolution(Facts& facts);
Ruling global_beats_texture(Facts& facts);

// large_table_rules.cpp
Ruling cluster_suits_large_table(Facts& facts);
Ruling hints_keep_table_cached(Facts& facts);

// launch_rules.cpp
Ruling constant_needs_reuse(Facts& facts);
Ruling stage_by_one_thread(Facts& facts);
Ruling oversize_is_free(Facts& facts);
Ruling small_args_are_cheap(Facts& facts);
Ruling constant_needs_host(Facts& facts);
Ruling one_buffer_many_types(Facts& facts);

// compiler_rules.cpp
Ruling restrict_gives_ldg(Facts& facts);
Ruling array_parameter_copies(Facts& facts);
Ruling constant_read_only(Facts& facts);
Ruling constant_static_size(Facts& facts);
Ruling constant_64k(Facts& facts);
Ruling units_escape_64k(Facts& facts);
Ruling max_128_symbols(Facts& facts);

}  // namespace readpath::claims
