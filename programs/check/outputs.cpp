#include "outputs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "programs/capture/format/sheet.hpp"

namespace readpath::programs {
namespace {

// Smaller copies hold counts and flags, which repeat by chance.
constexpr std::uint64_t kBytesBeyondChance = 64;

// One copy, or many that are known only by their sum.
struct Piece {
  std::pair<std::uint64_t, std::uint64_t> key;  // its place where order counts, and its digest
  const WitnessedCopy* copy = nullptr;          // the first of them, or the last one before
  std::uint64_t count = 1;
  bool is_sum = false;

  bool operator<(const Piece& other) const { return key < other.key; }
  bool operator==(const Piece& other) const { return key == other.key; }
};
using Pieces = std::vector<Piece>;  // sorted

Pieces common_to(const Pieces& first, const Pieces& second) {
  Pieces both;
  std::set_intersection(first.begin(), first.end(), second.begin(), second.end(),
                        std::back_inserter(both));
  return both;
}

Pieces without(const Pieces& first, const Pieces& second) {
  Pieces rest;
  std::set_difference(first.begin(), first.end(), second.begin(), second.end(),
                      std::back_inserter(rest));
  return rest;
}

std::uint64_t copies_in(const Pieces& pieces) {
  std::uint64_t sum = 0;
  for (const Piece& piece : pieces) sum += piece.count;
  return sum;
}

// One run's copies of the size at hand.
struct Side {
  const Observation* run = nullptr;
  const CopyPile* pile = nullptr;
  Pieces pieces;

  CopyPlace first_of(const Pieces& some) const {
    const Piece& first = *std::ranges::min_element(
        some, {}, [](const Piece& one) { return std::pair(one.is_sum, one.copy->number); });
    const WitnessedCopy& copy = *first.copy;
    return {copy.number,       copy.bytes,   run->kernel_before(copy),
            copy.after_kernel, copy.managed, first.is_sum ? first.count : 0};
  }

  std::map<std::uint64_t, std::size_t> repeats() const {
    std::map<std::uint64_t, std::size_t> by_digest;
    for (const WitnessedCopy& copy : pile->listed) ++by_digest[copy.digest];
    return by_digest;
  }
};

std::vector<Side> sides_of(const Witness& witness, std::uint64_t key) {
  static const CopyPile none;
  std::vector<Side> sides;
  sides.reserve(witness.runs.size());
  for (const Observation& run : witness.runs) {
    const auto pile = std::ranges::lower_bound(run.piles, key, {}, &CopyPile::key);
    sides.push_back({&run, pile != run.piles.end() && pile->key == key ? &*pile : &none});
  }
  return sides;
}

bool has_varying_sizes(const Witness& witness) {
  return !std::ranges::equal(witness.runs.front().piles, witness.runs.back().piles, {},
                             &CopyPile::key, &CopyPile::key);
}

// The copies of one size, in every run.
class PileComparison {
 public:
  PileComparison(const Witness& before, const Witness& after, std::uint64_t key)
      : before_(sides_of(before, key)),
        after_(sides_of(after, key)),
        old_sizes_vary_(has_varying_sizes(before)),
        new_sizes_vary_(has_varying_sizes(after)) {
    cut_into_pieces();
    choose_trusted();
  }

  void count(OutputCounts& counts) const {
    const Side& now = after_.front();
    const Pieces same = common_to(now.pieces, trusted_);
    for (const Piece& piece : same) {
      counts.influenced += piece.copy->after_kernel ? piece.count : 0;
      counts.managed += piece.copy->managed ? piece.count : 0;
    }
    counts.same += copies_in(same);
    const std::uint64_t rest = now.pile->count - copies_in(same);
    const std::uint64_t varying = std::min(
        rest, is_loose_ && !is_cut_ ? rest : copies_in(before_[0].pieces) - copies_in(trusted_));
    counts.varying += varying;
    if (is_cut_) {
      counts.beyond +=
          std::max(now.pile->count, before_[0].pile->count) - copies_in(same) - varying;
    }
  }

  std::optional<CheckFinding> finding(bool repeatable) const {
    const auto differing =
        std::ranges::find_if(after_, [&](const Side& one) { return differs(one); });
    if (differing == after_.end()) return std::nullopt;
    const Side& now = *differing;
    const Side& then = before_.front();
    const Pieces lost = without(trusted_, now.pieces);
    const Pieces strange = strange_in(now, lost);
    CheckFinding found{
        CheckFinding::other_bytes,
        strange.empty() ? then.first_of(lost.empty() ? then.pieces : lost) : now.first_of(strange)};
    if (has_other_count(now) && (lost.empty() || strange.empty() || now.pile->count == 0)) {
      const bool has_fewer = now.pile->count < then.pile->count;
      found.kind = has_fewer ? CheckFinding::missing_copy : CheckFinding::extra_copy;
      const Unseen& hides = (has_fewer ? now : then).run->unseen;
      if (hides.total() > (has_fewer ? then : now).run->unseen.total()) {
        found.kind = CheckFinding::out_of_sight;
        return found;
      }
    }
    const auto is_firm = [&](const Piece& piece) { return !doubtful_.contains(origin_of(piece)); };
    if (before_.size() > 1 && !is_loose_ &&
        (has_other_count(now) || std::ranges::any_of(lost, is_firm))) {
      return found;
    }
    if (after_.size() == 1) {
      found.kind = CheckFinding::unconfirmed;
    } else if (!differs_steadily()) {
      found.kind = was_steady(now, lost, repeatable) ? CheckFinding::erratic : CheckFinding::varies;
    }
    return found;
  }

 private:
  using Origin = std::pair<std::uint64_t, int>;
  static Origin origin_of(const Piece& piece) { return {piece.copy->bytes, piece.copy->kernel}; }

  void cut_into_pieces() {
    std::vector<Side*> all;
    for (std::vector<Side>* sides : {&before_, &after_}) {
      for (Side& side : *sides) all.push_back(&side);
    }
    bool ordered = true, whole = true, stopped = false, counts_agree = true;
    std::size_t shortest = SIZE_MAX;
    for (const Side* side : all) {
      ordered &= side->run->ordered;
      whole &= side->pile->listed.size() == side->pile->count;
      stopped |= side->run->stopped;
      counts_agree &= side->pile->count == all[0]->pile->count;
      shortest = std::min(shortest, side->pile->listed.size());
    }
    is_cut_ = stopped && (!counts_agree || !ordered);
    is_loose_ = is_cut_ ? !ordered
                        : before_.front().pile->count != before_.back().pile->count ||
                              (old_sizes_vary_ && before_.front().pile->count == 0);
    const bool has_all = whole && !is_cut_;
    for (Side* side : all) {
      if (is_loose_) {
        // Near the end of a list, another order brings other copies into it.
        take_distinct(*side, side == all[0] && !has_all ? (shortest + 1) / 2 : SIZE_MAX);
      } else {
        take_each(*side, has_all ? SIZE_MAX : ordered ? shortest : 0, ordered);
      }
      std::stable_sort(side->pieces.begin(), side->pieces.end());
    }
  }

  static void take_distinct(Side& side, std::size_t most) {
    const std::vector<WitnessedCopy>& listed = side.pile->listed;
    std::map<std::uint64_t, std::size_t> places;
    for (std::size_t i = 0; i < std::min(most, listed.size()); ++i) {
      const auto [place, is_new] = places.try_emplace(listed[i].digest, side.pieces.size());
      if (is_new) side.pieces.push_back({{0, listed[i].digest}, &listed[i], 0});
      ++side.pieces[place->second].count;
    }
  }

  void take_each(Side& side, std::size_t most, bool ordered) const {
    const CopyPile& pile = *side.pile;
    const std::size_t taken = std::min(most, pile.listed.size());
    std::uint64_t rest = ordered ? pile.ordered_sum : pile.sum;
    for (std::size_t i = 0; i < taken; ++i) {
      side.pieces.push_back({{ordered ? i : 0, pile.listed[i].digest}, &pile.listed[i]});
      rest -= capture::Sheet::placed(pile.listed[i].digest, i);
    }
    if (is_cut_ || taken == pile.count) return;
    side.pieces.push_back({{~pile.count, rest},
                           &pile.listed[std::min(taken, pile.listed.size() - 1)],
                           pile.count - taken,
                           true});
  }

  // A sum of atomics comes out the same twice now and then. So where most copies of one size after
  // one kernel vary, none of them is trusted; and where some do, the others prove less.
  void choose_trusted() {
    trusted_ = common_to(before_.front().pieces, before_.back().pieces);
    std::map<Origin, std::int64_t> lead;  // of the varying ones
    for (const Piece& piece : without(before_.front().pieces, trusted_)) {
      if (piece.is_sum) continue;
      doubtful_.insert(origin_of(piece));
      ++lead[origin_of(piece)];
    }
    for (const Piece& piece : trusted_) --lead[origin_of(piece)];
    std::erase_if(trusted_, [&](const Piece& piece) { return lead[origin_of(piece)] > 0; });
  }

  bool has_other_count(const Side& now) const {
    return !is_cut_ && !is_loose_ && now.pile->count != before_.front().pile->count;
  }

  bool differs(const Side& now) const {
    return has_other_count(now) || !without(trusted_, now.pieces).empty();
  }

  // What stands where the lost ones should.
  Pieces strange_in(const Side& now, const Pieces& lost) const {
    Pieces strange = without(now.pieces, before_.front().pieces);
    std::erase_if(strange, [&](const Piece& piece) {
      const auto place = [](const Piece& one) { return one.key.first; };
      return !has_other_count(now) && std::ranges::count(lost, piece.key.first, place) == 0;
    });
    return strange;
  }

  bool differs_steadily() const {
    const Side& first = after_.front();
    const Side& second = after_.back();
    if (!differs(first) || !differs(second)) return false;
    if (has_other_count(first) && first.pile->count == second.pile->count) {
      return first.pile->count != 0 || !new_sizes_vary_;
    }
    const Pieces steady = common_to(first.pieces, second.pieces);
    const Pieces news = without(without(steady, before_.front().pieces), before_.back().pieces);
    return !news.empty() && news.size() >= without(first.pieces, steady).size();
  }

  // Whether a baseline of one run shows that the original did not differ from itself here. A seed
  // from the clock changes every digest, but not which of them are equal, and passes every replay.
  bool was_steady(const Side& now, const Pieces& lost, bool repeatable) const {
    if (before_.size() > 1 || is_loose_ || has_other_count(now) || lost[0].is_sum) return false;
    const auto repeats = before_.front().repeats();
    const bool had_repeated = std::ranges::all_of(lost, [&](const Piece& piece) {
      return piece.is_sum || (repeats.at(piece.copy->digest) > 1 &&
                              (repeats.size() == 1 || piece.copy->bytes >= kBytesBeyondChance));
    });
    if (had_repeated && now.repeats().size() > repeats.size()) return true;
    const auto shows_same_input = [&](const Side& side) {
      return std::ranges::any_of(common_to(trusted_, side.pieces), [&](const Piece& piece) {
        return piece.copy->after_kernel && piece.copy->bytes >= kBytesBeyondChance &&
               origin_of(piece) == origin_of(lost[0]);
      });
    };
    return repeatable && std::ranges::any_of(after_, shows_same_input);
  }

  std::vector<Side> before_, after_;
  bool old_sizes_vary_, new_sizes_vary_;
  bool is_cut_ = false;    // a run was stopped, so only the start can be compared
  bool is_loose_ = false;  // their number varies, so only which digests come can be compared
  Pieces trusted_;
  std::set<Origin> doubtful_;
};

}  // namespace

void compare_outputs(const Witness& before, const Witness& after, bool repeatable,
                     CheckRecord& checked) {
  std::set<std::uint64_t> keys;
  for (const Witness* witness : {&before, &after}) {
    for (const Observation& run : witness->runs) {
      for (const CopyPile& pile : run.piles) keys.insert(pile.key);
    }
  }
  checked.output.copies = after.runs.front().copies();
  std::map<CheckFinding::Kind, CheckFinding> firsts;
  for (const std::uint64_t key : keys) {
    const PileComparison pile(before, after, key);
    pile.count(checked.output);
    const std::optional<CheckFinding> found = pile.finding(repeatable);
    if (!found) continue;
    CheckFinding& first = firsts.try_emplace(found->kind, *found).first->second;
    if (found->copy.value().number < first.copy.value().number) first = *found;
  }
  for (const auto& [kind, first] : firsts) checked.findings.push_back(first);
}

}  // namespace readpath::programs
