// How well the cost model predicts tables that its calibration never saw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <readpath/analysis/cost_model.hpp>

namespace readpath {

struct SeededTable {
  Access access;
  std::string shape;  // the pattern, or the kind of trace
};

/// The same on every machine, and a longer list starts with the shorter one.
std::vector<SeededTable> seeded_tables(std::size_t count, std::uint32_t seed);

/// The key that numbers the tables in the names of their cases, as traces can share all others.
inline constexpr const char* kTableKey = "table";

struct Goal {
  double tolerance;
  double share;
};
inline constexpr Goal kWinnerGoal = {0.05, 0.95};  // of tables
inline constexpr Goal kCyclesGoal = {0.15, 0.90};  // of cases

struct ScoredCase {
  Path path = Path::global;
  double predicted = 0;
  double measured = 0;

  double error() const { return predicted / measured - 1; }
};

struct ScoredTable {
  std::size_t number = 0;
  std::string description;
  std::vector<ScoredCase> cases;  // the predicted winner first

  /// How much slower than the measured best the predicted winner was measured.
  double regret() const;
};

struct Tally {
  std::size_t within = 0;
  std::size_t total = 0;

  double share() const { return static_cast<double>(within) / static_cast<double>(total); }
};

struct Validation {
  std::vector<ScoredTable> tables;
  Tally winners;
  Tally cycles;

  bool passed() const;
};

/// `measured` has the cases of `tables`. Throws InputError if one is missing or has failed.
Validation validate(const std::vector<SeededTable>& tables, const Run& measured,
                    const Hardware& hardware);

std::string validation_text(const Validation& validation);
std::string validation_json(const Validation& validation, const std::string& gpu);

}  // namespace readpath
