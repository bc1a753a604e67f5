#include "gain.hpp"

#include <readpath/analysis/ranking.hpp>

namespace readpath::programs {
namespace {

constexpr double kMostLaunchOverheadNs =
    4000;  // which a replay's time has, and the program's lacks
constexpr double kShortestLaunchNs = 1000;

// Path `global` is one word in a declaration, and suits every type.
int effort_of(const VariantRecord& variant) {
  int effort = 0;
  for (const ptx::Move& move : variant.moves) {
    effort += move.path == Path::global ? 0 : 1 + facts_of(move.path).effort + (move.bulk ? 1 : 0);
  }
  return effort;
}

bool replicates(const VariantRecord& variant) {
  return std::ranges::count(variant.moves, Path::shared_replicated, &ptx::Move::path) > 0;
}

}  // namespace

bool carries(const VariantRecord& variant, std::string_view flag) {
  return std::ranges::count(variant.flags, flag) > 0;
}

bool is_disturbed(const VariantRecord& variant) {
  return carries(variant, flag::kContended) || carries(variant, flag::kProfiled) ||
         carries(variant, flag::kFewSamples);
}

bool wins(const VariantRecord& variant, const Estimate& original) {
  const Standing::Kind standing = variant.standing.kind;
  if (standing != Standing::ok && standing != Standing::output_varies) return false;
  const Estimate& time = variant.time_ns;
  const bool unsteady = carries(variant, flag::kUnsteady);
  const double now = unsteady ? time.high : time.median;
  const double was = unsteady ? original.low : original.median;
  return !is_disturbed(variant) && is_faster(time, original) && now <= was * (1 - kLeastGain) &&
         was - now >= kLeastGainNs;
}

std::vector<ptx::Move> without_bulk(std::vector<ptx::Move> moves) {
  for (ptx::Move& move : moves) move.bulk = false;
  return moves;
}

bool has_needless_bulk(const VariantRecord& variant, const std::vector<VariantRecord>& all) {
  if (std::ranges::none_of(variant.moves, &ptx::Move::bulk)) return false;
  const auto wide = std::ranges::find(all, without_bulk(variant.moves), &VariantRecord::moves);
  return wide == all.end() ||
         variant.time_ns.median > wide->time_ns.median * (1 - kLeastGainOfBulk);
}

const VariantRecord* simplest_fastest(const std::vector<const VariantRecord*>& variants) {
  const auto median = [](const VariantRecord* variant) { return variant->time_ns.median; };
  const VariantRecord* fastest = std::ranges::min(variants, {}, [&](const VariantRecord* variant) {
    return median(variant) / (replicates(*variant) ? 1 - kLeastGainOfReplication : 1);
  });
  return std::ranges::min(variants, {}, [&](const VariantRecord* variant) {
    const bool level = median(fastest) > median(variant) * (1 - kLeastGain);
    return std::tuple(!level, replicates(*variant), variant->moves.size() + variant->cure.size(),
                      effort_of(*variant), median(variant));
  });
}

// Where the program's launch takes longer than its replay, the excess is taken to grow with a loss,
// and not to shrink with a gain.
double predicted_ns(double program_ns, double original_ns, double variant_ns) {
  const double overhead = std::clamp(original_ns - program_ns, 0.0, kMostLaunchOverheadNs);
  const double scaled = program_ns * (variant_ns - overhead) / (original_ns - overhead);
  return std::max({scaled, program_ns - std::max(original_ns - variant_ns, 0.0),
                   std::min(program_ns, kShortestLaunchNs)});
}

}  // namespace readpath::programs
