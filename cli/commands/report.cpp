#include <iostream>
#include <map>
#include <memory>
#include <set>

#include <readpath/analysis/document.hpp>
#include <readpath/analysis/report.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/text.hpp>

#include "commands.hpp"
#include "files/drawing.hpp"
#include "files/report_folder.hpp"
#include "files/saved_run.hpp"
#include "files/shareable.hpp"
#include "options/selectors.hpp"
#include "programs/output/checked/checked.hpp"
#include "programs/output/tried/tried.hpp"
#include "system/interrupt.hpp"

namespace readpath::cli {
namespace {

namespace fs = std::filesystem;

struct ReportOptions {
  std::vector<std::string> files;
  std::optional<std::string> out;
  Selection selection;
};

std::vector<NamedRun> load_runs(const ReportOptions& options) {
  std::vector<std::optional<std::string>> files(options.files.begin(), options.files.end());
  if (files.empty()) files.emplace_back();

  std::vector<NamedRun> runs;
  std::vector<fs::path> paths;
  std::set<fs::path> seen;
  std::multiset<fs::path> names;
  for (const auto& file : files) {
    SavedRun saved = open_run(file);
    std::error_code error;
    // A file that is named twice must not count twice towards the median.
    const fs::path canonical = fs::canonical(saved.file, error);
    if (!error && !seen.insert(canonical).second) continue;
    saved.run.benchmarks = std::vector<BenchmarkRow>();  // most of a file, and never drawn
    runs.push_back({"", saved.origin(), std::move(saved.run)});
    if (NamedRun& named = runs.back(); !named.run.context.tried.text.empty()) {
      const programs::Record record = programs::record_in(named.run, saved.file);
      named.tried_sections = tried_sections(record);
      named.tried_notes = tried_notes(record);
    } else if (const JsonText& witness = named.run.context.witness; !witness.text.empty()) {
      named.tried_sections = {baseline_section(programs::witness_in(witness, saved.file))};
    }
    paths.push_back(saved.file);
    names.insert(saved.file.filename());
  }
  std::vector<Run*> selectable;
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const fs::path name = paths[i].filename();
    runs[i].name = names.count(name) == 1 ? name.string() : shareable_path(paths[i]);
    if (const int use = ++uses[runs[i].name]; use > 1)
      runs[i].name += " (" + std::to_string(use) + ")";
    selectable.push_back(&runs[i].run);
  }
  keep_selected(options.selection, selectable);
  return runs;
}

int report(const ReportOptions& options) {
  const std::vector<NamedRun> runs = load_runs(options);
  const fs::path out = options.out.value_or("report");
  const Interrupt interrupt;  // so that the draft is cleared away, or published whole
  const ReportFolder folder(out);
  folder.write("cases.csv", report_csv(runs));
  const fs::path document = folder.write("document.json", report_json(runs));
  draw_report(document, folder.draft());
  fs::remove(document);
  folder.publish();

  if (runs.size() == 1) {
    std::cout << terminal_prose(runs[0].run.context.gpu.name + ": " + runs[0].origin);
  }
  std::cout << printable((out / "index.html").string()) << '\n';
  return kExitDone;
}

}  // namespace

Command report_command() {
  const auto state = std::make_shared<ReportOptions>();
  std::vector<Option> options = selector_options(state->selection);
  options.push_back({"FILE", "",
                     "Result files (default: the newest in ./runs, else the recorded one)",
                     &state->files});
  options.push_back({"--out", "DIR", "The folder to write to (default: report)", &state->out});
  return {"report", "Write index.html, report.md, figures and cases.csv", options,
          [state] { return report(*state); }};
}

}  // namespace readpath::cli
