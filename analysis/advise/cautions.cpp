#include <set>

#include <fmt/format.h>

#include <readpath/model/numbers.hpp>

#include "cost_model/launch/occupancy.hpp"
#include "explanation.hpp"
#include "findings/run_notes.hpp"

namespace readpath {
namespace {

constexpr int kUsualBlock = 256;
constexpr std::size_t kLargeRowBytes = 32;

void warn_of_occupancy(Advice& advice) {
  const Question& question = advice.question;
  const Gpu& gpu = advice.context.gpu;
  const auto threads_with = [&](Path path, int block) {
    return block * resident_blocks(block, shared_bytes_of(path, question), gpu);
  };
  const auto is_cut = [&](int block) {
    return threads_with(advice.winner, block) < threads_with(Path::global, block);
  };
  if (question.by_total() && occupancy_cut(advice.winner, question, gpu) <= 1) return;
  const int given = question.access.block;
  const int block = question.block_given || is_cut(given) ? given : kUsualBlock;
  if (!is_cut(block)) return;
  const std::size_t bytes =
      shared_bytes_for(advice.winner, question.access.element.bytes, question.access.entries);
  std::string warning = fmt::format(
      "{} takes {} of shared memory a block, which cuts occupancy: with blocks of {} threads, an "
      "SM holds {} threads in place of {}.",
      name_of(advice.winner), format_size(static_cast<std::int64_t>(bytes)), block,
      threads_with(advice.winner, block), threads_with(Path::global, block));
  for (int larger = 2 * block; larger <= kDefaultBlock; larger *= 2) {
    if (is_cut(larger)) continue;
    warning += fmt::format(" Blocks of {} lose nothing.", larger);
    break;
  }
  advice.warnings.push_back(warning);
}

void note_pattern(Advice& advice) {
  const Access& access = advice.question.access;
  if (access.at_counter) {
    advice.notes.emplace_back(
        "sequential is a plain loop in which each 4 bytes of the table feed one FMA. Its cycles "
        "are "
        "for a GPU full of small blocks. With few warps, or much arithmetic between reads, the "
        "gaps between paths shrink.");
    if (advice.question.by_total()) {
      advice.notes.emplace_back(
          advice.question.loads_samples()
              ? "The totals are for a loop that also loads a sample for each entry, as a filter "
                "does. Drop --shared-budget and --stream-bits if yours does not."
              : "That loop's other work is to load a sample for each entry. If yours does, as a "
                "filter, say so with --stream-bits 32.");
    }
  } else if (access.pattern == Pattern::uniform && has_uniform_loads(advice.winner)) {
    advice.notes.emplace_back(
        "If the index is a loop counter, or comes from blockIdx alone, the compiler makes other "
        "loads: ask with --pattern sequential.");
  }
  if (access.bytes_per_read() > kLargeRowBytes || access.member_bytes != 0) {
    advice.notes.emplace_back(
        "Read part of a large row with table.member(i, &Row::name), which is one load on every "
        "path. table[i].name[j] can copy the whole row to local memory.");
  }
  if (!access.at_counter && renews_indices(Path::ldg, access, advice.context.gpu)) {
    advice.notes.emplace_back(
        "As their reads may miss L1, the cycles of ldg, global and texture include making or "
        "loading a new index for every read. Those of staged paths do not, so a narrow lead of "
        "theirs may not hold in your kernel.");
  }
}

}  // namespace

void add_cautions(Advice& advice) {
  if (home_of(advice.winner) == Home::symbol) {
    advice.warnings.push_back(
        name_of(advice.winner) +
        " is unsafe across streams if its contents differ or change: one buffer serves them all, "
        "so an update on one stream changes what another's kernels read. Give each stream a tag "
        "of its own, or use param, which every launch copies.");
  }
  warn_of_occupancy(advice);
  if (!is_hopper(advice.context.gpu)) {
    advice.warnings.push_back(fmt::format(
        "the model's rules were fitted on Hopper, and this GPU is not known to be one. {} Check "
        "them with `readpath validate --kernels`.",
        advice.measured ? "They decide only what is marked as predicted."
                        : "Its costs and capacities are scaled to this run, but its ratios and "
                          "the passes are Hopper's."));
  }

  std::set<std::string> flags;
  for (const Candidate& candidate : advice.ranking) {
    flags.insert(candidate.flags.begin(), candidate.flags.end());
  }
  for (const std::string& name : flags) advice.notes.push_back(explained_doubt(name) + ".");
  note_pattern(advice);
  if (!advice.question.by_total() && is_staged(advice.winner)) {
    advice.notes.emplace_back(
        "This ranks reads alone. To price staging and occupancy too, give --reads-per-thread, "
        "--threads and --block.");
  }
}

}  // namespace readpath
