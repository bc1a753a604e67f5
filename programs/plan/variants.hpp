// Which moves are tried, and which of them, if any, is advised.
#pragma once

#include "report.hpp"

namespace readpath::tryout {

inline constexpr double kLeastGain = 0.05;
inline constexpr double kLeastGainNs = 500;  // short launches drift by this much
/// Over every other move, since a copy for each lane takes 32 times the shared memory, and changes
/// how each read is indexed.
inline constexpr double kLeastGainOfReplication = 0.2;
inline constexpr std::size_t kMostTables = 12;  // of a kernel; the most read are taken

struct Wishes {
  std::vector<std::string> tables;  // all if empty
  std::vector<Path> paths = {ptx::kMovePaths.begin(), ptx::kMovePaths.end()};

  /// By its name in the PTX or in the source, or as "argument 2".
  bool wants(const ptx::Table& table) const;
};

/// Each table alone, on each path that it is not on. Gives a reason to every table that has none
/// and is left out.
std::vector<Variant> single_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                  const ptx::RunFacts& facts, const Wishes& wishes,
                                  std::vector<TableReport>& tables);

/// For a kernel that has no variant.
std::string why_nothing_moves(const std::vector<TableReport>& tables);

/// Once those have their times: the winners together, and for each path all that gained on it.
std::vector<Variant> joint_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                 const ptx::RunFacts& facts, const std::vector<Variant>& singles);

bool replicates(const Variant& variant);

/// By more than their intervals, than kLeastGain and than kLeastGainNs.
bool wins(const Variant& variant, const Estimate& original);

/// Sets `best`, or else `reason`, and adds the warnings that the times give.
/// `mean_launch_ns` is of the kernel in the program, and 0 if not known.
void reach_verdict(KernelReport& report, double mean_launch_ns);

/// "0:ldg+2:shared", which tells the variants of a kernel apart.
std::string key_of(const Variant& variant);

}  // namespace readpath::tryout
