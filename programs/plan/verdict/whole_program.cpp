#include "whole_program.hpp"

#include <span>

#include <readpath/analysis/wording.hpp>

#include "constant_room.hpp"
#include "patch_proof.hpp"
#include "programs/plan/trials/weighing.hpp"
#include "ranking.hpp"
#include "shared_tables.hpp"

namespace readpath::programs {
namespace {

// Of the gain, what other kernels may lose to a new declaration: before a second copy of the table
// is worth its lines, and before the move is given up.
constexpr double kLossWorthOneDeclaration = 0.1;
constexpr double kMostLoss = 0.5;

bool all_are(const Draft& draft, Placement::Kind at_worst) {
  return std::ranges::all_of(draft.placements,
                             [=](const Placement& one) { return one.kind <= at_worst; });
}

std::vector<Change> changes_of(const Candidate& candidate, std::size_t variant) {
  if (const Cure& cure = candidate.record.variants[variant].cure; !cure.empty()) {
    return {{.use = candidate.use_of(0), .cure = cure}};
  }
  std::vector<Change> changes;
  for (const auto& [table, path, bulk] : candidate.record.variants[variant].moves) {
    const Knowledge& known = candidate.knowledge[table];
    // Until the extent is answered for, what was read shows whether an edit could be made.
    const TableRecord& read = candidate.record.tables[table];
    const std::int64_t entry = std::max<std::int64_t>(known.source.entry_bytes, 1);
    const std::int64_t read_bytes = (read.first + read.bytes + entry - 1) / entry * entry;
    const bool is_spelt = !known.varies() || path == Path::shared;
    changes.push_back(
        {candidate.use_of(table), path, std::ranges::count(candidate.record.kept_both, table) > 0,
         known.bytes > 0 ? known.bytes : read_bytes, is_spelt ? known.entries : "",
         candidate.captured->habits.flat_blocks, known.varies() && path == Path::shared, bulk});
  }
  return changes;
}

// Returns whether there was anything to doubt.
bool doubt_withheld(VariantRecord& variant, std::span<const Placement> placements) {
  bool found = !variant.cure.empty() && placements[0].kind != Placement::patched;
  if (found) variant.doubt_patch("is withheld, as " + placements[0].cause);
  for (std::size_t i = 0; i < variant.moves.size(); ++i) {
    if (placements[i].kind != Placement::withheld) continue;
    variant.doubts.push_back({Doubt::no_edit, variant.moves[i].table, placements[i].cause});
    found = true;
  }
  return found;
}

// Of the best variant that was timed with no other moves than these.
double saving_within(const KernelRecord& kernel, const std::vector<ptx::Move>& moves) {
  const auto is_among = [&](const ptx::Move& move) { return std::ranges::count(moves, move) > 0; };
  double saving_ns = 0;
  for (const VariantRecord& variant : kernel.variants) {
    if (!variant.cure.empty() || !std::ranges::all_of(variant.moves, is_among)) continue;
    if (variant.moves.size() == moves.size()) return variant.saving_ns;
    saving_ns = std::max(saving_ns, variant.saving_ns);
  }
  return saving_ns;
}

// Each round that meets an objection adds a doubt to a chosen variant, or corrects its time for the
// first time, so the rounds end.
class ProgramVerdict {
 public:
  ProgramVerdict(std::vector<Candidate>& candidates, Source& source, const TrialSetting& setting,
                 Record& record)
      : candidates_(candidates), source_(source), record_(record), proof_(source, setting) {
    for (Candidate& candidate : candidates) {
      KernelRecord& kernel = candidate.record;
      if (kernel.obstacle || kernel.variants.empty()) continue;
      kernel.obstacle = obstacle_to_verdict(kernel);
      if (!kernel.obstacle) judged_.push_back(&candidate);
    }
  }

  void reach() {
    doubt_winners();
    do {
      for (Candidate* candidate : judged_) {
        candidate->record.kept_both.clear();
        candidate->record.proof = Proof::none;
        rank_variants(candidate, candidate->record);
      }
    } while (!fit_constant_memory(judged_) || !settle_shared_tables() || !write_patch());
  }

 private:
  void rank_variants(Candidate* candidate, KernelRecord& kernel) const {
    rank(kernel, [&](std::size_t i) { return patched_.contains({candidate, i}); });
  }

  // With the time of its patch, in place of that of the rewrite which stood for it.
  bool stays_best(Candidate& mover) {
    proof_.correct_time(mover);
    if (!corrected_.emplace(&mover, mover.record.moved.value()).second) return true;
    KernelRecord again = mover.record;
    rank_variants(&mover, again);
    return again.moved == mover.record.moved;
  }

  void doubt_winners() {
    std::vector<std::pair<Candidate*, std::size_t>> winners;
    std::vector<std::vector<Change>> lists;
    for (Candidate* candidate : judged_) {
      for (const std::size_t i : winners_of(candidate->record)) {
        VariantRecord& variant = candidate->record.variants[i];
        // The launches that were not replayed must be able to take twice as long.
        if (variant.saving_ns <= unreplayed_ns(candidate->record)) {
          variant.doubts.push_back({Doubt::other_launches});
        }
        winners.emplace_back(candidate, i);
        lists.push_back(changes_of(*candidate, i));
      }
    }
    if (lists.empty()) return;
    const std::vector<Draft> drafts = source_.draft(lists);
    for (std::size_t k = 0; k < winners.size(); ++k) {
      doubt_withheld(winners[k].first->record.variants[winners[k].second], drafts.at(k).placements);
      if (all_are(drafts[k], Placement::patched)) patched_.insert(winners[k]);
    }
  }

  Draft draft_keeping_both(const Redeclaration& change) {
    std::vector<Change> changes;
    for (const auto& [candidate, table] : change.movers) {
      for (Change& one : changes_of(*candidate, candidate->record.moved.value())) {
        one.keeps_both = true;
        if (one.use.table == table) changes.push_back(one);
      }
    }
    return source_.draft({changes}).at(0);
  }

  bool settle_shared_tables() {
    followers_.clear();
    for (const Redeclaration& change : redeclarations_of(candidates_)) {
      if (change.loss_ns > kLossWorthOneDeclaration * change.gain_ns) {
        const Draft both = draft_keeping_both(change);
        const bool is_bearable = change.loss_ns <= kMostLoss * change.gain_ns;
        if (all_are(both, is_bearable ? Placement::patched : Placement::described)) {
          for (const Reader& mover : change.movers) {
            mover.candidate->record.kept_both.push_back(mover.table);
          }
          continue;
        }
        if (!is_bearable) {
          for (const Reader& mover : change.movers) give_up_new_home(mover);
          return false;
        }
      }
      for (const auto& follower : change.followers) {
        followers_.emplace_back(follower, change.movers[0].candidate);
      }
    }
    return true;
  }

  static void give_up_new_home(const Reader& mover) {
    KernelRecord& kernel = mover.candidate->record;
    for (VariantRecord& variant : kernel.variants) {
      for (const auto& [table, path, bulk] : variant.moves) {
        if (table != mover.table || !new_home(kernel.tables[table], path)) continue;
        variant.doubts.push_back({Doubt::other_readers, table});
      }
    }
  }

  bool write_patch() {
    std::vector<Candidate*> movers;
    std::vector<std::vector<Change>> lists(1);  // all together, then each kernel's
    for (Candidate* candidate : judged_) {
      if (!candidate->record.moved) continue;
      movers.push_back(candidate);
      lists.push_back(changes_of(*candidate, candidate->record.moved.value()));
      lists[0].insert(lists[0].end(), lists.back().begin(), lists.back().end());
    }
    if (movers.empty()) return true;
    const std::vector<Draft> drafts = source_.draft(lists);
    std::vector<std::span<const Placement>> placements;
    std::span<const Placement> rest = drafts.at(0).placements;
    for (std::size_t k = 0; k < movers.size(); ++k) {
      KernelRecord& kernel = movers[k]->record;
      placements.push_back(rest.first(lists[k + 1].size()));
      rest = rest.subspan(lists[k + 1].size());
      if (doubt_withheld(kernel.variants[kernel.moved.value()], placements.back())) return false;
    }
    // The lightest first, since an error of the compiler may be any kernel's.
    for (std::size_t k = movers.size(); k-- > 0;) {
      if (std::ranges::count(placements[k], Placement::patched, &Placement::kind) == 0) continue;
      if (!proof_.holds(*movers[k], drafts[0])) return false;
      const bool is_whole =
          std::ranges::count(placements[k], Placement::described, &Placement::kind) == 0;
      if (is_whole && !stays_best(*movers[k])) return false;
    }
    record_.diff = drafts[0].diff;
    for (std::size_t k = 0; k < movers.size(); ++k)
      enter(*movers[k], placements[k], drafts.at(k + 1));
    for (const auto& [follower, leader] : followers_) enter(follower, *leader);
    record_.changes = changed_.size();
    return true;
  }

  void enter(Candidate& mover, std::span<const Placement> placements, const Draft& alone) {
    KernelRecord& kernel = mover.record;
    const VariantRecord& variant = kernel.variants[kernel.moved.value()];
    std::vector<ptx::Move> patched;
    if (!variant.cure.empty()) {
      changed_.emplace(kernel.mangled, "");
      kernel.diff = alone.diff;
    }
    for (std::size_t i = 0; i < variant.moves.size(); ++i) {
      const auto& [table, path, bulk] = variant.moves[i];
      const TableRecord& moved = kernel.tables[table];
      const bool is_one_word = new_home(moved, path) == path && kernel.kept_both.empty();
      changed_.emplace(is_one_word ? "" : kernel.mangled,
                       ptx::is_captured_array(moved.name) ? moved.label : moved.name);
      for (const Assumption& assumption : mover.knowledge[table].assumptions) {
        add_once(kernel.assumptions, assumption.text);
      }
      if (placements[i].kind == Placement::patched) {
        kernel.diff = alone.diff;
        patched.push_back(variant.moves[i]);
      } else {
        kernel.edit += placements[i].words;
        kernel.hidden_by = placements[i].cause;
      }
    }
    record_.saving_ns += variant.saving_ns;
    record_.patch_saving_ns +=
        variant.cure.empty() ? saving_within(kernel, patched) : variant.saving_ns;
  }

  void enter(const Redeclaration::Follower& follower, const Candidate& leader) {
    KernelRecord& kernel = follower.reader.candidate->record;
    kernel.warnings.push_back({Warning::follows_move, kernel.tables[follower.reader.table].label,
                               kernel.variants[0].time_ns.median,
                               follower.variant->time_ns.median});
    record_.saving_ns += follower.variant->saving_ns;
    if (leader.record.edit.empty()) record_.patch_saving_ns += follower.variant->saving_ns;
  }

  std::vector<Candidate>& candidates_;
  Source& source_;
  Record& record_;
  PatchProof proof_;
  std::vector<Candidate*> judged_;
  std::set<std::pair<Candidate*, std::size_t>> patched_, corrected_;             // variants
  std::vector<std::pair<Redeclaration::Follower, const Candidate*>> followers_;  // and whom
  std::set<std::pair<std::string, std::string>> changed_;  // kernels and tables
};

}  // namespace

void reach_verdicts(std::vector<Candidate>& candidates, Source& source, const TrialSetting& setting,
                    Record& record) {
  ProgramVerdict(candidates, source, setting, record).reach();
}

}  // namespace readpath::programs
