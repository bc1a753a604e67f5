// Where one table should live, and why.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <readpath/analysis/cost_model.hpp>

namespace readpath {

struct Question {
  Access access;
  std::string element_name;  // as the user spelled it
  bool block_given = false;
  std::optional<std::int64_t> threads;  // of a launch; by default 32 warps on each SM
  std::optional<std::int64_t> reads_per_thread;
  std::optional<std::int64_t> launches_per_update;
  bool dependent = false;                     // each read waits for the one before
  std::optional<std::int64_t> shared_budget;  // bytes that a block of the kernel already uses

  bool by_total() const {
    return reads_per_thread || launches_per_update || dependent || shared_budget;
  }
  /// Whether a plain loop over the table is known to load a sample for each entry, as filters do.
  bool loads_samples() const {
    const auto sample_bits = static_cast<int>(8 * std::min<std::size_t>(access.element.bytes, 4));
    return access.at_counter && (shared_budget > 0 || access.stream_bits >= sample_bits);
  }
  /// By each thread in one launch, given or not.
  std::int64_t reads() const {
    return reads_per_thread.value_or(dependent || shared_budget ? 1024 : 1);
  }
};

/// For pattern linear: the same question of a table that holds entries i and i + 1 together.
/// Nothing for other patterns, where a pair is wider than one load, or where it would stream more
/// than can be posed.
std::optional<Question> stored_as_pairs(const Question& question);

/// The table that suite read measures for this one. Pattern fixed needs a compiled size besides.
Access measured_table(const Access& access);

/// How the blocks of a launch fit the busiest SM.
struct Occupancy {
  std::int64_t blocks_per_sm = 0;  // that could be resident at once
  std::int64_t waves = 0;
};

/// What the table adds to one launch, in nanoseconds.
struct LaunchCost {
  double reads = 0;
  double staging = 0;
  double upload = 0;

  double total() const { return reads + staging + upload; }
};

struct Candidate {
  Path path = Path::global;
  Estimate cycles;
  std::optional<double> passes;  // pattern fixed has none
  bool passes_measured = false;
  std::vector<std::string> flags;
  std::string why;
  std::optional<LaunchCost> cost;        // in a kernel with other work
  std::optional<LaunchCost> least_cost;  // in one that only reads
  double loss = 0;  // how far it is behind the best path, in the kernel where that is furthest
  int rank = 0;
  std::optional<Occupancy> occupancy;
  double instructions = 0;   // that a kernel issues for one read
  bool passed_over = false;  // of rank 1, but too great a risk in a real kernel
};

struct Exclusion {
  Path path = Path::global;
  std::string reason;
};

/// When the fastest staged path repays its staging, against every path that is read in place.
struct Payback {
  Path path = Path::shared;
  std::optional<std::int64_t> reads_per_thread;  // nothing if it never does
};

/// What the best path for stored_as_pairs() would gain.
struct Pairs {
  Path path = Path::global;
  double speedup = 1;  // of the table's own cost
};

struct Advice {
  Question question;  // with `threads` filled in
  bool measured = false;
  bool upload_measured = false;
  RunContext context;
  std::vector<Candidate> ranking;  // best first; never empty
  std::vector<Exclusion> excluded;
  Path winner = Path::global;
  std::optional<Payback> payback;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  bool totals_measured = false;  // in a launch of the question's shape
  std::optional<Pairs> pairs;    // only if they are faster
  double bare_ns = 0;            // of the launch without reads, which totals leave out
};

/// Sorts and ranks by loss where the candidates have costs, else by cycles.
void rank(std::vector<Candidate>& candidates);

/// Of the paths of rank 1, the one that asks least of a kernel.
Path pick_winner(const std::vector<Candidate>& ranking);

/// Throws InputError, naming `source` and what to run, if `run` cannot calibrate the model.
Advice predicted_advice(const Question& question, const Run& run, const std::string& source);

/// `run` starts with the table's own cases, and goes on with those that price a launch.
/// Throws UnavailableError if no path gave a figure.
Advice measured_advice(const Question& question, const Run& run);

/// `origin` says which run a prediction rests on.
std::string advice_text(const Advice& advice, const std::string& origin);
std::string advice_json(const Advice& advice, const std::string& origin);

}  // namespace readpath
