#include <algorithm>

#include <fmt/format.h>

#include <readpath/analysis/advice.hpp>
#include <readpath/analysis/document.hpp>
#include <readpath/analysis/snippet.hpp>
#include <readpath/analysis/wording.hpp>

#include "cost_model/launch/occupancy.hpp"

namespace readpath {
namespace {

std::string paragraphs(const std::vector<std::string>& sentences) {
  return terminal_text(Section{.sentences = sentences});
}

bool is_tied(const Advice& advice, const Candidate& candidate) {
  return std::count_if(advice.ranking.begin(), advice.ranking.end(),
                       [&](const Candidate& other) { return other.rank == candidate.rank; }) > 1;
}

std::string caption(const Advice& advice) {
  const auto source = [](bool measured) { return measured ? "measured" : "predicted"; };
  const auto counted_on_gpu = [](const Candidate& one) { return one.passes_measured; };
  const auto& ranking = advice.ranking;
  std::string text = fmt::format("Per warp-wide read: SM cycles ({})", source(advice.measured));
  if (std::any_of(ranking.begin(), ranking.end(), counted_on_gpu)) {
    text += " and passes (measured, or predicted where marked ~)";
  } else if (ranking.front().passes) {
    text += " and passes (predicted from the indices)";
  }
  if (!advice.question.by_total()) return text;
  return text + fmt::format(
                    ". Per launch: blocks that fit an SM, and microseconds of reads and staging "
                    "({}) and of upload ({}). A total runs from a kernel that only reads to one "
                    "with other work; "
                    "\"loses\" is the most that a path is behind the best in either",
                    source(advice.totals_measured), source(advice.upload_measured));
}

std::string total_of(const Candidate& one) {
  const auto [least, most] = std::minmax({one.least_cost->total(), one.cost->total()});
  const std::string low = format_figure(least / 1e3);
  const std::string high = format_figure(most / 1e3);
  return low == high ? low : low + "–" + high;
}

const char* words_for(Staging way) {
  switch (way) {
    case Staging::async:
      return "with cp.async";
    case Staging::async_from_l2:
      return "with cp.async, past L1";
    case Staging::bulk:
      return "with one bulk copy";
    case Staging::wide:
      break;
  }
  return "16 bytes at a time";
}

TextTable ranking_table(const Advice& advice) {
  TextTable table{caption(advice), {{"rank"}, {"path"}, {"cycles", true}, {"passes", true}}};
  if (advice.question.by_total()) {
    for (const char* title : {"blocks", "staging", "upload", "total", "loses"}) {
      table.columns.push_back({title, true});
    }
  }
  table.columns.push_back({""});
  const bool counters = std::any_of(advice.ranking.begin(), advice.ranking.end(),
                                    [](const Candidate& one) { return one.passes_measured; });
  for (const Candidate& one : advice.ranking) {
    const std::string mark = counters && !one.passes_measured ? "~" : "";
    const std::string rank = std::to_string(one.rank) + (is_tied(advice, one) ? " tie" : "");
    std::vector<Cell> row = {{one.passed_over ? "passed over" : rank},
                             {name_of(one.path)},
                             {format_figure(one.cycles.median)},
                             {one.passes ? mark + format_figure(*one.passes) : "-"}};
    if (one.cost) {
      row.push_back({one.occupancy ? std::to_string(one.occupancy->blocks_per_sm) : "-"});
      for (const double ns : {one.cost->staging, one.cost->upload}) {
        row.push_back({ns == 0 ? "-" : format_figure(ns / 1e3)});
      }
      row.push_back({total_of(one)});
      row.push_back({fmt::format("{:.0f}%", 100 * std::max(one.loss, 0.0))});
    }
    row.push_back({join(one.flags, ", ")});
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string launch_of(const Question& question) {
  return fmt::format("a launch of {} in blocks of {}", counted(*question.threads, "thread"),
                     question.access.block);
}

std::string updates_of(const Question& question) {
  if (!question.launches_per_update) return "a table that never changes";
  if (*question.launches_per_update == 1) return "new contents at every launch";
  return fmt::format("new contents every {} launches", *question.launches_per_update);
}

std::vector<std::string> verdict(const Advice& advice) {
  const Question& question = advice.question;
  std::vector<std::string> tied;
  for (const Candidate& one : advice.ranking) {
    if (one.rank == 1 && !one.passed_over && one.path != advice.winner)
      tied.push_back(name_of(one.path));
  }
  std::vector<std::string> sentences = {fmt::format("Use {}.", name_of(advice.winner))};
  if (!tied.empty()) {
    sentences[0] += fmt::format(" It is level with {}, and is the simplest.", join_with_and(tied));
  }
  if (advice.winner == Path::shared) {
    sentences[0] += fmt::format(" Blocks of {} stage it {}.", question.access.block,
                                words_for(staging_of(question, advice.context.gpu)));
  }
  if (advice.pairs) {
    sentences.push_back(fmt::format(
        "Or store entries i and i + 1 together as one element: the table doubles, and on {} its "
        "reads are then {} as fast.",
        name_of(advice.pairs->path), format_ratio(advice.pairs->speedup)));
  }
  if (question.by_total()) {
    sentences.push_back(
        fmt::format("The total is for {}, {} a thread{}, and {}. Any path takes about {} µs "
                    "besides, for the launch itself.",
                    launch_of(question),
                    counted(question.reads(), question.dependent ? "dependent read" : "read"),
                    question.reads_per_thread ? "" : " (set --reads-per-thread)",
                    updates_of(question), format_figure(advice.bare_ns / 1e3)));
  }
  if (advice.payback) {
    const auto reads = advice.payback->reads_per_thread;
    sentences.push_back(fmt::format(
        "{} reads faster, but every block must first stage the table. Against reading in place, "
        "that {}, in {} (predicted).",
        name_of(advice.payback->path),
        reads ? "pays from about " + counted(*reads, "read") + " a thread" : "never pays",
        launch_of(question)));
  }
  for (const std::string& warning : advice.warnings) sentences.push_back("Warning: " + warning);
  return sentences;
}

std::string list(const std::string& title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::vector<std::string> lines = {title};
  for (const std::string& item : items) lines.push_back("- " + item);
  return "\n" + paragraphs(lines);
}

// A reason that differs from an earlier one only in its path is not said again.
std::vector<std::string> reasons_of(const Advice& advice) {
  std::vector<std::string> reasons;
  std::vector<std::string> wordings;
  std::vector<std::vector<std::string>> others;
  for (const Candidate& one : advice.ranking) {
    const std::string name = name_of(one.path);
    std::string wording = one.why;
    if (const auto at = wording.find(name + " "); at != std::string::npos) {
      wording.erase(at, name.size());
    }
    if (const auto same = std::ranges::find(wordings, wording); same != wordings.end()) {
      others[same - wordings.begin()].push_back(name);
      continue;
    }
    reasons.push_back(one.why);
    wordings.push_back(wording);
    others.emplace_back();
  }
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (!others[i].empty()) reasons[i] += " (so too " + join_with_and(others[i]) + ")";
  }
  return reasons;
}

std::vector<std::string> exclusions_of(const Advice& advice) {
  std::vector<std::string> reasons;
  reasons.reserve(advice.excluded.size());
  for (const Exclusion& one : advice.excluded) reasons.push_back(one.reason);
  return reasons;
}

}  // namespace

std::string advice_text(const Advice& advice, const std::string& origin) {
  const Question& question = advice.question;
  const Access& access = question.access;
  Access named = access;
  named.at_counter = false;
  CaseId id{"read", "", name_of(access.pattern), params_of(named)};
  id.params.front().second = question.element_name;
  const std::string machine = describe_machine(advice.context);
  return paragraphs(verdict(advice)) + "\n" +
         paragraphs(
             {fmt::format("A table of {} entries: {}", access.entries, join(phrases_of(id), ", ")),
              advice.measured ? "Measured on " + machine
                              : fmt::format("Predicted for {}, from {}", machine, origin)}) +
         "\n" + terminal_text(ranking_table(advice)) + list("Why", reasons_of(advice)) +
         list("Left out", exclusions_of(advice)) +
         (advice.notes.empty() ? "" : "\n" + paragraphs(advice.notes)) + "\n// In plain CUDA:\n" +
         plain_snippet(advice.winner, question, advice.context.gpu) +
         "\n// Or with readpath's table library:\n" + snippet(advice.winner, question);
}

}  // namespace readpath
