// Registers that a loop moves along by a constant, in loops whose number of rounds has a bound.
#pragma once

#include "programs/ptx/flow/blocks.hpp"

namespace readpath::ptx {

/// A counter has two definitions: its start, just before the loop, and a step in every round. The
/// loop has a bound if every round compares a counter that starts at a number with a number.
class Counters {
 public:
  explicit Counters(const Code& code);

  /// The instruction that gives a register its start, or kNone if it is no counter.
  Id start_of(Id reg) const;

  /// The least and the most that steps have added to a counter where an instruction reads it.
  /// Nothing if its loop has no bound.
  std::optional<std::pair<std::int64_t, std::int64_t>> added_to(Id reg, Id instruction) const;

 private:
  /// Orders what every round runs: the header, then all other blocks as one, then those that lead
  /// straight to the jump back.
  struct Moment {
    Id stage, instruction;
    auto operator<=>(const Moment&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  struct Exit {
    Moment moment;
    std::int64_t passes;  // the rounds that it lets go on, at most
  };
  struct Loop {
    std::map<Id, Id> stages;  // of the blocks that every round runs
    std::set<Id> approach;    // blocks that lead straight to the loop
    std::vector<Exit> exits;
  };
  struct Counter {
    Id loop, start;
    Moment step;
    std::int64_t stride;
  };
  /// A register's value at the top of the round, plus a number.
  struct Sum {
    Id reg;
    std::int64_t added;
  };

  void find_loop(Id header);
  void find_counter(Id reg, Id start, Id step);
  void find_exit(Id branch);
  std::optional<Moment> in_every_round(Id loop, Id instruction) const;
  std::optional<Sum> sum_made_by(Id loop, Id instruction, int depth = 0) const;
  std::optional<Sum> sum_in(Id loop, const Operand& operand, Moment moment, int depth) const;
  std::optional<std::int64_t> passes_while(Id loop, Id predicate, bool truth, Moment moment,
                                           int depth = 0) const;
  std::optional<std::int64_t> passes_of_comparison(Id loop, Id setp, bool truth,
                                                   Moment moment) const;

  const Code& code_;
  Blocks blocks_;
  std::map<Id, Loop> loops_;  // by header
  std::unordered_map<Id, Counter> counters_;
};

}  // namespace readpath::ptx
