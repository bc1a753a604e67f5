// The keys in the names of readpath's own cases.
//
//   CaseId id{"reuse", "", "random", {key::kBytes(1024), key::kCache("cold")}};
//   std::int64_t bytes = id.at(key::kBytes);        // throws if the name lacks it
//   std::int64_t stride = id.get(key::kStride, 1);  // for a key that may be left out
#pragma once

#include <readpath/model/case_id.hpp>

namespace readpath::key {

inline constexpr Key<std::string> kVia{"via"};
inline constexpr Key<std::string> kElement{"element"};
inline constexpr Key<std::int64_t> kBytes{"bytes"};
inline constexpr Key<std::int64_t> kDistinct{"distinct"};
inline constexpr Key<std::int64_t> kStride{"stride"};
inline constexpr Key<double> kSkew{"skew"};
inline constexpr Key<std::int64_t> kBlock{"block"};
inline constexpr Key<std::int64_t> kStreamBits{"stream_bits"};
inline constexpr Key<std::int64_t> kMemberBytes{"member_bytes"};
inline constexpr Key<std::int64_t> kThreads{"threads"};
inline constexpr Key<std::int64_t> kDependent{"dependent"};
inline constexpr Key<std::int64_t> kSharedBudget{"shared_budget"};
inline constexpr Key<std::string> kLoop{"loop"};
inline constexpr Key<std::int64_t> kReads{"reads"};
inline constexpr Key<std::int64_t> kCopies{"copies"};
inline constexpr Key<std::string> kCache{"cache"};
inline constexpr Key<std::string> kLaunch{"launch"};
inline constexpr Key<std::int64_t> kLaunches{"launches"};
inline constexpr Key<std::int64_t> kSymbols{"symbols"};
inline constexpr Key<std::string> kFilter{"filter"};
inline constexpr Key<std::int64_t> kRadius{"radius"};
inline constexpr Key<std::int64_t> kImage{"image"};
inline constexpr Key<std::int64_t> kItems{"items"};
inline constexpr Key<std::int64_t> kPoints{"points"};
inline constexpr Key<std::int64_t> kRepeats{"repeats"};
inline constexpr Key<std::string> kMatrix{"matrix"};

}  // namespace readpath::key

namespace readpath {

/// Values of `via` in suite launch, whose plain cases have other work beside their reads.
inline constexpr const char* kOnlyReads = "only_reads";
inline constexpr const char* kNoReads = "no_reads";

/// Of the cases that time staging alone: the `via` of their control, and the key of
/// CaseResult::details for what one SM staged in a cycle.
inline constexpr const char* kStagingLimit = "limit";
inline constexpr const char* kBytesPerCycle = "bytes_per_cycle";

}  // namespace readpath
