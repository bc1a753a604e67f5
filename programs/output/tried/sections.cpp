// The page of a result of `readpath try`.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/numbers.hpp>

#include "answers.hpp"
#include "findings/run_notes.hpp"
#include "report/charts.hpp"
#include "tried.hpp"
#include "words.hpp"

namespace readpath::programs {
namespace {

constexpr std::size_t kOpenVariants = 8;
constexpr std::size_t kDrawnVariants = 5;
constexpr std::size_t kDrawnKernels = 4;
constexpr std::size_t kOpenLines = 8;
constexpr std::size_t kOpenKernels = 3;
constexpr double kSerialPasses = 1.1;

double time_of(const VariantRecord* variant) {
  return variant->time_ns.median > 0 ? variant->time_ns.median : HUGE_VAL;
}

bool is_advised(const KernelRecord& kernel, const VariantRecord* variant) {
  const bool advises = kernel.verdict == Verdict::move || kernel.verdict == Verdict::leave;
  return advises && variant == &kernel.variants[kernel.moved.value_or(0)];
}

std::string variant_name(const KernelRecord& kernel, const VariantRecord& variant) {
  return variant.is_original() ? "as written" : moves_in_words(kernel, variant);
}

std::vector<Cell> variant_row(const KernelRecord& kernel, const VariantRecord* variant) {
  const Standing& standing = variant->standing;
  const bool advised = is_advised(kernel, variant);
  std::vector<std::string> remarks;
  if (advised) remarks.emplace_back("advised");
  if (!variant->doubts.empty()) remarks.emplace_back("not shown to be right for every launch");
  if (const std::string reason = reason_of(standing, kernel.tolerance); !reason.empty()) {
    remarks.push_back(reason);
  }
  for (const std::string& flag : variant->flags) remarks.push_back(explained_doubt(flag));
  Cell time = standing.has_failed() ? Cell{"FAILED", Mark::alert} : Cell{"-"};
  Cell speedup;
  if (const double ns = time_of(variant); std::isfinite(ns)) {
    const bool verified = standing.kind == Standing::ok;
    if (!verified) remarks.emplace_back("its output is unverified");
    time = {micros(ns), Mark::none, !verified || !variant->flags.empty()};
    if (kernel.variants[0].time_ns.median > 0)
      speedup.text = format_ratio(kernel.speedup(*variant));
  }
  return {{variant_name(kernel, *variant), advised ? Mark::chosen : Mark::none},
          time,
          speedup,
          {join(remarks, "; ")}};
}

std::vector<const VariantRecord*> fastest_first(const KernelRecord& kernel) {
  std::vector<const VariantRecord*> variants;
  variants.reserve(kernel.variants.size());
  for (const VariantRecord& variant : kernel.variants) variants.push_back(&variant);
  std::ranges::stable_sort(variants, {}, time_of);
  return variants;
}

// A mark leads its label, as a long one is cut short.
Panel panel_of(const KernelRecord& kernel) {
  Panel panel{.title = kernel.name, .y = {"times as long as the fastest"}, .plot = Plot::bars};
  double fastest_ns = 0;
  for (const VariantRecord* variant : fastest_first(kernel)) {
    const bool advised = is_advised(kernel, variant);
    const bool leads = panel.series.size() < kDrawnVariants && variant->standing.runs();
    if (!std::isfinite(time_of(variant)) || !(leads || advised || variant->is_original())) continue;
    if (panel.series.empty()) fastest_ns = time_of(variant);
    const double ratio = time_of(variant) / fastest_ns;
    const bool doubtful = !variant->doubts.empty() || !variant->flags.empty() ||
                          variant->standing.kind != Standing::ok;
    panel.series.push_back(
        {.label = (advised ? "→ " : "") + variant_name(kernel, *variant),
         .path = variant->moves.empty() ? "" : readpath::name_of(variant->moves[0].path),
         .points = {{0, {ratio, ratio, ratio}, doubtful}}});
  }
  return panel;
}

void add_variants(const KernelRecord& kernel, Section& section) {
  const std::vector<const VariantRecord*> variants = fastest_first(kernel);
  TextTable open{"Variants, the fastest first", {{"move"}, {"µs", true}, {"speed-up", true}, {""}}};
  TextTable rest = open;
  for (const VariantRecord* variant : variants) {
    const bool leads = open.rows.size() < kOpenVariants && std::isfinite(time_of(variant));
    const bool matters =
        is_advised(kernel, variant) || variant->is_original() || variant->standing.has_failed();
    (leads || matters ? open : rest).rows.push_back(variant_row(kernel, variant));
    if (is_advised(kernel, variant) && variant != variants[0]) {
      open.note =
          "A faster variant is passed over where it is in doubt, or gains too little for what it "
          "asks.";
    }
  }
  rest.caption = counted(rest.rows.size(), "other variant");
  section.add(open);
  section.add(folded(rest));
}

void add_lines(const KernelRecord& kernel, Section& section) {
  using Read = std::pair<const TableRecord*, const LineReads*>;
  std::multimap<double, Read, std::greater<>> by_extra_passes;
  for (const TableRecord& table : kernel.tables) {
    for (const LineReads& line : table.loads) {
      if (line.passes <= 0) continue;
      by_extra_passes.emplace(static_cast<double>(line.reads) * (line.passes - 1),
                              Read{&table, &line});
    }
  }
  TextTable open{"The lines that serialize, the costliest first",
                 {{"line"}, {"table"}, {"passes", true}, {"addresses", true}, {"reads", true}}};
  TextTable rest = open;
  std::set<std::string> files;
  bool lacks_lines = false;
  for (const auto& [extra, read] : by_extra_passes) {
    const auto& [table, line] = read;
    const std::string file = std::filesystem::path(line->file).filename().string();
    const bool is_open = line->passes >= kSerialPasses && open.rows.size() < kOpenLines;
    (is_open ? open : rest)
        .rows.push_back({{line->line > 0 ? place_of(*line) : "unknown"},
                         {name_of(*table)},
                         {format_figure(line->passes)},
                         {format_figure(line->distinct_addresses)},
                         {with_commas(line->reads)}});
    lacks_lines = lacks_lines || line->line == 0;
    if (line->line > 0 && line->file != file) files.insert(line->file);
  }
  if (open.rows.empty() && !rest.rows.empty()) {
    section.sentences.emplace_back(
        "No line serializes: each is predicted to take about one pass a read.");
  }
  (open.rows.empty() ? rest : open).note =
      "Addresses are the distinct ones in a warp's read, in the kernel as written. Passes are the "
      "turns in which that read is served, predicted from them." +
      (files.empty() ? "" : " From " + join_with_and({files.begin(), files.end()}) + ".") +
      (lacks_lines ? " Build with -lineinfo to see source lines." : "");
  rest.caption =
      counted(rest.rows.size(), open.rows.empty() ? "line" : "other line") + " with reads";
  section.add(open);
  section.add(folded(rest));
}

TextTable tables_read_by(const KernelRecord& kernel) {
  TextTable list{"", {{"table"}, {"size", true}, {"now"}, {"why it was not tried"}}};
  for (const TableRecord& table : kernel.tables) {
    if (table.streamed) continue;
    const std::string size =
        table.bytes > 0 ? format_rough_size(static_cast<double>(table.bytes)) : "";
    list.rows.push_back({{title_of(table)}, {size}, {where_is(table)}, {reason_of(table)}});
  }
  list.caption = counted(list.rows.size(), "table");
  return folded(list);
}

Listing listing_of(const std::string& caption, const std::string& code) {
  Listing listing{caption, lines_of_diff(code)};
  for (std::string& line : listing.lines) std::ranges::replace(line, '\t', ' ');
  return listing;
}

std::string share_of(const KernelRecord& kernel) {
  return kernel.time_share ? format_percent(*kernel.time_share) : "";
}

Section kernel_section(const Record& record, const KernelRecord& kernel, std::size_t number) {
  Section section{
      .id = fmt::format("kernel{}", number), .title = kernel.name, .folded = number > kOpenKernels};
  std::vector<std::string>& sentences = section.sentences;
  sentences.push_back(fmt::format(
      "Times are of {}.{}", launches_in_words(kernel),
      kernel.time_share ? " The kernel has " + share_of(kernel) + " of the program's GPU time."
                        : ""));
  for (const Warning& warning : kernel.warnings)
    sentences.push_back("Warning: " + sentence_of(warning));
  std::ranges::move(conditions_of(kernel), std::back_inserter(sentences));
  if (kernel.verdict != Verdict::ask) {
    std::ranges::move(sentences_on_faster(record, kernel), std::back_inserter(sentences));
  }
  add_variants(kernel, section);
  add_lines(kernel, section);
  section.add(tables_read_by(kernel));
  if (!kernel.edit.empty()) section.listings.push_back(listing_of("The edit", kernel.edit));
  return section;
}

}  // namespace

std::vector<Section> tried_sections(const Record& record) {
  Section answer{"answer", "What to move"};
  if (const std::string headline = headline_of(record); !headline.empty()) {
    answer.sentences.push_back(headline);
  }
  std::vector<Section> sections(1);
  TextTable untried{"", {{"kernel"}, {"GPU time", true}, {"why"}}};
  Chart chart{
      "variants",
      "Replays of the weightiest kernels. An arrow marks what is advised. A pale ring marks "
      "a variant that is not shown to be right for every launch, or whose time is in doubt."};
  for (const KernelRecord& kernel : record.kernels) {
    if (kernel.variants.empty()) {
      untried.rows.push_back({{kernel.name}, {share_of(kernel)}, {reason_of(kernel)}});
      continue;
    }
    sections.push_back(kernel_section(record, kernel, sections.size()));
    std::string sentence = kernel.name + ": " + verdict_of(kernel);
    for (const std::string& more : sentences_after_verdict(record, kernel)) sentence += ' ' + more;
    if (kernel.verdict != Verdict::none && chart.panels.size() < kDrawnKernels) {
      chart.panels.push_back(panel_of(kernel));
    }
    answer.sentences.push_back(sentence + (kernel.warnings.empty() ? "" : " See its warning."));
  }
  if (sections.size() == 1) answer.sentences.emplace_back("No kernel was tried.");
  answer.add(chart);
  if (!record.diff.empty()) answer.listings.push_back(listing_of("The patch", record.diff));
  sections[0] = answer;
  sections.push_back({.id = "not-tried",
                      .title = counted(untried.rows.size(), "kernel") + " not tried",
                      .folded = true});
  sections.back().add(untried);
  return sections;
}

}  // namespace readpath::programs
