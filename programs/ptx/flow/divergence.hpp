// Where lanes that part at a branch meet again, and what they may then disagree on.
#pragma once

#include "programs/ptx/flow/blocks.hpp"

namespace readpath::ptx {

class Divergence {
 public:
  struct Effects {
    std::vector<Id> registers;  // set on one side of the branch, and read after the sides meet
    std::vector<Id> loops;      // that lanes may leave in different rounds
  };

  Divergence(const Code& code, const Blocks& blocks, const Lists& readers, const Lists& writers,
             Budget& budget);

  /// For a branch that ends `block`. Nothing if the budget ran out.
  std::optional<Effects> follow(Id block);

 private:
  void find_live_registers(const Code& code, const Lists& readers);
  void cross(Id from, Id to, Id side);
  void meet(Id block);
  void leave_in_any_round(Id loop);

  const Blocks& blocks_;
  const Lists& writers_;
  Budget& budget_;
  Lists live_;  // at the start of each block, of the registers with several definitions

  // The state of one walk. A side names the lanes that have come the same way.
  struct Arrival {
    Id block, side;
    bool mixed = false;
  };
  Id branch_ = kNone;
  Id sides_ = 0;
  std::vector<Id> passed_by_;                      // the last branch whose walk passed each block
  std::map<std::pair<int, Id>, Arrival> waiting_;  // by the loops left behind, then in order
  std::map<Id, Arrival> repeating_;                // by loop
  std::set<Id> left_;
  Effects effects_;
};

}  // namespace readpath::ptx
