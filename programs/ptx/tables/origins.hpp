// Which object each register may point into. The order of instructions is not looked at: compilers
// give each value a register of its own.
#pragma once

#include "programs/ptx/flow/code.hpp"
#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

inline constexpr std::size_t kMaxChoices = 64;  // objects that one register is followed into

struct Origin {
  Space space;
  Id symbol;
  std::int64_t offset = 0;  // of a pointer in its argument, or of an array in its stack frame
  bool frame = false;       // a whole stack frame, whose arrays have origins of their own
  bool certain = true;      // false for a 64-bit argument that may be an integer
  bool integer = false;     // it turned out to be one
  bool lost = false;        // some register had too many origins to note this one
  Id holder = kNone;        // of a pointer that is loaded from memory; `offset` is its place there

  static constexpr std::int64_t kChosen = -1;  // at run time, from a symbol's initializer
};

/// Whether a pointer that is loaded from memory is an origin too.
enum class Follow : std::uint8_t { arguments, memory };

class Origins {
 public:
  Origins(const Code& code, const Lists& readers, Follow follow);

  const std::vector<Origin>& all() const { return origins_; }
  std::span<const Id> of(const Operand& operand) const { return sets_[set_of(operand)]; }
  bool same(const Operand& a, const Operand& b) const { return set_of(a) == set_of(b); }

  /// The origin that starts in this result of an instruction, or kNone.
  Id born(Id instruction, std::size_t result) const;

  /// Whether an address in this source goes on into the instruction's result.
  bool carries(Id instruction, std::size_t source) const;

 private:
  Id set_of(const Operand& operand) const;
  Id intern(std::vector<Id> set);
  Id origin_at(Space space, Id symbol, std::int64_t offset);
  void find_births();
  void find_pointers(Id instruction);
  void find_held_pointers(Id instruction);
  std::optional<bool> is_surely_pointer(const Operand& result, bool is_marked) const;
  void spread();
  bool correct_guesses();

  const Code& code_;
  const Lists& readers_;
  std::vector<Origin> origins_;
  std::map<std::tuple<Space, Id, std::int64_t>, Id> known_;
  std::map<std::pair<Id, std::int64_t>, Id> held_;  // by holder and offset
  std::map<std::pair<Id, std::size_t>, Id> births_;
  std::set<Id> differences_;  // subtractions of one address from another
  std::vector<std::vector<Id>> sets_ = {{}};
  std::map<std::vector<Id>, Id> set_ids_;
  std::vector<Id> of_register_, of_symbol_;  // sets
};

}  // namespace readpath::ptx
