// How far a figure moves between two runs of the same code, beyond what its interval shows.
// The allowances were set on runs of two H100 and two H200 cards; recorded_drift_test.cpp holds
// them to those runs, and says how much of a real slowdown they must still catch.
#pragma once

#include <readpath/model/result.hpp>

namespace readpath {

/// No drift, flag or cache edge explains a change by this factor; only another host does.
inline constexpr double kAlwaysCounts = 2;

/// Two cards of one model may differ by this share of the smaller figure.
inline constexpr double kCardDriftShare = 0.2;

/// What the host has to do with a case's time: nothing, it sets the pace, or its work is the point.
enum class HostPart { none, paces, is_timed };

/// Whether two times of a launch could come from the same code on the same card.
bool is_drift(double first_ns, double second_ns, HostPart host_part);

/// Whether two figures, times or cycles, could come from the same code on two cards of one model.
bool is_drift_between_cards(double first, double second);

/// Whether two hosts' paces could explain these times of a case that waits for them.
bool is_within_pace_of_hosts(double first_ns, double second_ns);

/// How much of a table near a cache's size stays cached depends on where its pages lie, which
/// differs from one process to the next.
bool is_at_cache_edge(const CaseId& id, const Gpu& gpu);

}  // namespace readpath
