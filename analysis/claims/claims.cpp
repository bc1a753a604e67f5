// The statements, each with its rule.
#include <algorithm>
#include <array>

#include "claims/rules/rules.hpp"

namespace readpath {
namespace claims {
namespace {

struct Statement {
  const char* id;
  const char* text;
  Ruling (*rule)(Facts&);
};

constexpr std::array<Statement, 30> kStatements = {{
    {"constant-broadcast", "Constant memory is fast only when a warp reads one address",
     constant_broadcast},
    {"constant-block-uniform", "The address must be the same across the block, not only the warp",
     constant_block_uniform},
    {"constant-beats-global", "Constant is faster than global", constant_beats_global},
    {"constant-as-register", "A fixed-index constant is as fast as a register",
     constant_as_register},
    {"constant-cache-8k", "Up to 8 KB of constants stay in the fastest cache", constant_cache_8k},
    {"constant-miss-as-global", "A constant miss costs what a global read does",
     constant_miss_as_global},
    {"constant-needs-reuse", "One use gains nothing; many uses gain", constant_needs_reuse},
    {"small-fixed-tie", "Ten floats at fixed indices time the same in constant and global",
     small_fixed_tie},
    {"runtime-index-global", "With run-time indices global is better", runtime_index_global},
    {"ldg-beats-constant", "__ldg can be much faster than constant", ldg_beats_constant},
    {"restrict-gives-ldg", "const __restrict__ selects the read-only load", restrict_gives_ldg},
    {"texture-beats-divergent-constant", "When lanes differ, a texture beats constant",
     texture_beats_divergent_constant},
    {"texture-convolution", "A texture makes convolution faster, 3×3 windows above all",
     texture_convolution},
    {"global-beats-texture", "Cached global can beat a texture on random reads",
     global_beats_texture},
    {"cluster-suits-large-table", "A cluster's shared memory suits a table too large for one SM",
     cluster_suits_large_table},
    {"hints-keep-table-cached", "Cache hints on a stream keep a table cached",
     hints_keep_table_cached},
    {"stage-by-one-thread", "One thread should first copy constants into shared memory",
     stage_by_one_thread},
    {"large-filter-global", "Filters over 15×15 belong in global", large_filter_global},
    {"oversize-is-free", "A large, mostly unused constant buffer costs nothing", oversize_is_free},
    {"small-args-are-cheap", "About 200 B of arguments ride along free", small_args_are_cheap},
    {"only-symbols-reach-constant", "Only __constant__ symbols use the constant cache",
     only_symbols_reach_constant},
    {"pointer-is-not-constant", "A constant pointer leaves its data in global memory",
     pointer_is_not_constant},
    {"array-parameter-copies", "A float m[12] parameter passes the twelve values",
     array_parameter_copies},
    {"constant-needs-host",
     "A table computed on the GPU must pass through the host to reach constant or texture",
     constant_needs_host},
    {"constant-read-only", "Kernels cannot write constants; the host can read and write them",
     constant_read_only},
    {"constant-static-size", "A constant array cannot be sized at run time", constant_static_size},
    {"constant-64k", "Constants are limited to 64 KiB, and unused ones count", constant_64k},
    {"units-escape-64k", "Separate translation units escape that limit", units_escape_64k},
    {"one-buffer-many-types", "One buffer can serve several struct types at no cost",
     one_buffer_many_types},
    {"max-128-symbols", "At most 128 constant symbols can exist", max_128_symbols},
}};

}  // namespace

ClaimVerdict verdict_of(std::initializer_list<bool> parts) {
  if (std::find(parts.begin(), parts.end(), true) == parts.end()) return ClaimVerdict::fails;
  const bool all = std::find(parts.begin(), parts.end(), false) == parts.end();
  return all ? ClaimVerdict::holds : ClaimVerdict::partly;
}

}  // namespace claims

std::string name_of(ClaimVerdict verdict) {
  constexpr std::array<const char*, 4> kNames = {"holds", "partly", "fails", "untested"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::vector<Claim> judge_claims(const Run& run) {
  const claims::CasesByName cases = claims::cases_by_name(run);
  std::vector<Claim> judged;
  for (const auto& [id, text, rule] : claims::kStatements) {
    claims::Facts facts(cases, run);
    const claims::Ruling ruling = rule(facts);
    judged.push_back({id, text, ruling.verdict, ruling.evidence});
    facts.settle(judged.back());
  }
  return judged;
}

}  // namespace readpath
