// Which moves are tried.
#pragma once

#include "programs/plan/launches/wishes.hpp"
#include "programs/plan/record.hpp"

namespace readpath::programs {

inline constexpr std::size_t kMostTables = 12;  // of a kernel; the most read are taken

using Moves = std::vector<ptx::Move>;  // by table

/// "0:ldg+2:shared", which tells the variants of a kernel apart.
std::string key_of(const Moves& moves);

/// Why a launch like this one rules out moving the table, if it does.
LeftOut unsafe_to_move(const ptx::Table& table, const TableRecord& record, bool is_written);

/// Each table alone, on each path that it is not on, and by a bulk copy where that suits it. Says
/// why of every table that is left out.
std::vector<Moves> single_moves(const ptx::Module& module, const ptx::Kernel& kernel,
                                const ptx::RunFacts& facts, const Wishes& wishes,
                                std::vector<TableRecord>& tables);

/// From the timed singles, after the original: the winners together, those that are in no doubt
/// together, and for each path all that gained on it. Any with a bulk copy come without it too.
std::vector<Moves> joint_moves(const std::vector<VariantRecord>& singles);

}  // namespace readpath::programs
