#include "ranking.hpp"

#include "programs/plan/trials/gain.hpp"
#include "programs/plan/trials/weighing.hpp"

namespace readpath::programs {
namespace {

constexpr double kShareOfGainForAPatch = 0.9;

bool was_compared(const VariantRecord& variant) {
  const Standing::Kind standing = variant.standing.kind;
  return !variant.is_original() &&
         (standing == Standing::ok || standing == Standing::output_varies);
}

Estimate bar_of(const KernelRecord& kernel) {
  Estimate bar = kernel.variants[0].time_ns;
  if (carries(kernel.variants[0], flag::kUnsteady)) bar.median = bar.low;
  return bar;
}

// How far a variant is from being advised.
enum class Distance { right, needs_answer, needs_author, ruled_out };

Distance distance_of(const VariantRecord& variant) {
  if (variant.doubts.empty()) return Distance::right;
  if (std::ranges::any_of(variant.doubts, &Doubt::is_settled)) return Distance::ruled_out;
  const auto has_answer = [](const Doubt& doubt) { return !doubt.assumption.empty(); };
  return std::ranges::all_of(variant.doubts, has_answer) ? Distance::needs_answer
                                                         : Distance::needs_author;
}

}  // namespace

Obstacle obstacle_to_verdict(const KernelRecord& kernel) {
  const VariantRecord& original = kernel.variants.at(0);
  if (2 * unreplayed_ns(kernel) > kernel.time_ns) return {Obstacle::untypical};
  if (original.standing.kind == Standing::changes_nothing) return {Obstacle::changes_nothing};
  if (std::ranges::none_of(kernel.variants, was_compared) && kernel.copies.empty() &&
      !kernel.has_no_choice()) {
    return {Obstacle::nothing_checked};
  }
  const auto hides_a_gain = [&](const VariantRecord& variant) {
    return was_compared(variant) && carries(variant, flag::kContended) &&
           variant.time_ns.low < bar_of(kernel).median;
  };
  const bool disturbed =
      is_disturbed(original) || std::ranges::any_of(kernel.variants, hides_a_gain);
  return {disturbed ? Obstacle::disturbed : Obstacle::none};
}

std::vector<std::size_t> winners_of(const KernelRecord& kernel) {
  std::vector<std::size_t> winners;
  for (std::size_t i = 1; i < kernel.variants.size(); ++i) {
    const VariantRecord& variant = kernel.variants[i];
    if (has_needless_bulk(variant, kernel.variants)) continue;
    const bool beats_program =
        kernel.machine_code_ns.median == 0 || wins(variant, kernel.machine_code_ns);
    if (wins(variant, bar_of(kernel)) && beats_program && variant.saving_ns > 0)
      winners.push_back(i);
  }
  return winners;
}

void rank(KernelRecord& kernel, const std::function<bool(std::size_t variant)>& is_patched) {
  const auto index_of = [&](const VariantRecord& variant) {
    return static_cast<std::size_t>(&variant - kernel.variants.data());
  };
  std::map<Distance, std::vector<const VariantRecord*>> by_distance;
  for (const std::size_t i : winners_of(kernel)) {
    by_distance[distance_of(kernel.variants[i])].push_back(&kernel.variants[i]);
  }
  kernel.verdict = Verdict::leave;
  kernel.moved = kernel.faster = std::nullopt;
  for (auto& [distance, winners] : by_distance) {
    if (const auto moved = kernel.moved) {
      const VariantRecord* best = &kernel.variants[*moved];
      std::erase_if(winners, [&](const VariantRecord* one) {
        return !wins(*one, best->time_ns) || simplest_fastest({best, one}) == best;
      });
    }
    if (winners.empty()) continue;
    if (distance == Distance::right) {
      kernel.verdict = Verdict::move;
      const VariantRecord* best = simplest_fastest(winners);
      std::erase_if(winners, [&](const VariantRecord* one) {
        return !is_patched(index_of(*one)) ||
               one->saving_ns < kShareOfGainForAPatch * best->saving_ns;
      });
      kernel.moved = index_of(winners.empty() ? *best : *simplest_fastest(winners));
      continue;
    }
    kernel.faster = index_of(*simplest_fastest(winners));
    if (!kernel.moved && distance != Distance::ruled_out) kernel.verdict = Verdict::ask;
    break;
  }
  if (kernel.verdict == Verdict::leave && kernel.leaves_copy_to_author()) {
    kernel.verdict = Verdict::ask;
    kernel.faster = std::nullopt;
  }
}

}  // namespace readpath::programs
