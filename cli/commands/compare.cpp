#include <iostream>
#include <memory>

#include <fmt/format.h>

#include <readpath/analysis/comparison.hpp>
#include <readpath/model/errors.hpp>
#include <readpath/model/numbers.hpp>

#include "commands.hpp"
#include "files/saved_run.hpp"
#include "options/selectors.hpp"

namespace readpath::cli {
namespace {

struct CompareOptions {
  std::optional<std::string> old_file;
  std::optional<std::string> new_file;
  std::optional<std::string> threshold;
  Selection selection;
  CompareRules rules;
  bool all = false;
  bool json = false;
};

int compare(const CompareOptions& options) {
  CompareRules rules = options.rules;
  if (options.threshold)
    rules.threshold = parse_percent(*options.threshold, "--threshold", 0, 1e6) / 100;
  const std::string old_file = options.old_file.value_or("");
  const std::string new_file = options.new_file.value_or("");
  Run before = open_run(old_file).run;
  Run after = open_run(new_file).run;
  keep_selected(options.selection, {&before, &after});

  const Comparison comparison = compare_runs(before, after, rules);
  std::cout << (options.json ? comparison_json(comparison)
                             : comparison_text(comparison, options.all));
  if (comparison.shared_cases == 0) {
    throw InputError(fmt::format("{} and {} share no case ({} and {} selected)", old_file, new_file,
                                 before.cases.size(), after.cases.size()));
  }
  if (comparison.fails()) return kExitFinding;
  if (!comparison.passed())
    throw InputError("no case could be judged; measure again, or select others");
  return kExitDone;
}

}  // namespace

Command compare_command() {
  const auto state = std::make_shared<CompareOptions>();
  std::vector<Option> options = selector_options(state->selection);
  options.insert(
      options.end(),
      {{"OLD", "", "The result file to compare against", &state->old_file, true},
       {"NEW", "", "The result file to judge", &state->new_file, true},
       {"--threshold", "PERCENT", "The least change that counts (default 3)", &state->threshold},
       {"--allow-missing", "", "Accept cases that NEW lacks or no longer supports",
        &state->rules.allow_missing},
       {"--strict", "", "Also fail on a newly flagged case, or on different GPU models",
        &state->rules.strict},
       {"--all", "", "List every case", &state->all},
       {"--json", "", "Print JSON", &state->json}});
  return {"compare", "Say what changed between two runs; exit 1 on a regression", options,
          [state] { return compare(*state); }};
}

}  // namespace readpath::cli
