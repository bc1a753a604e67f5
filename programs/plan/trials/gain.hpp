// What counts as a gain, and which of several is best.
#pragma once

#include "programs/plan/record.hpp"

namespace readpath::programs {

inline constexpr double kLeastGain = 0.05;
inline constexpr double kLeastGainNs = 500;  // short launches drift by this much
/// Over every other move, since a copy for each lane takes 32 times the shared memory, and changes
/// how each read is indexed.
inline constexpr double kLeastGainOfReplication = 0.2;
/// Over the same moves with a plain loop, since a bulk copy puts assembly in the patch.
inline constexpr double kLeastGainOfBulk = 0.1;

bool carries(const VariantRecord& variant, std::string_view flag);

/// Its time tells nothing. One that is only unsteady may still win by its worse end.
bool is_disturbed(const VariantRecord& variant);

/// By more than their intervals, than kLeastGain and than kLeastGainNs.
bool wins(const VariantRecord& variant, const Estimate& original);

std::vector<ptx::Move> without_bulk(std::vector<ptx::Move> moves);

/// It has a bulk copy, which was not shown to gain kLeastGainOfBulk on its like among `all`.
bool has_needless_bulk(const VariantRecord& variant, const std::vector<VariantRecord>& all);

/// Of those within kLeastGain of the fastest, the one that asks least of the user. There is one at
/// least.
const VariantRecord* simplest_fastest(const std::vector<const VariantRecord*>& variants);

/// What a launch of the program would take, from its time there and the two replays.
double predicted_ns(double program_ns, double original_ns, double variant_ns);

}  // namespace readpath::programs
