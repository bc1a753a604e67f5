#include <iostream>
#include <memory>

#include <readpath/analysis/document.hpp>
#include <readpath/analysis/summary.hpp>
#include <readpath/model/errors.hpp>

#include "commands.hpp"
#include "files/saved_run.hpp"
#include "options/selectors.hpp"
#include "programs/output/checked/checked.hpp"
#include "programs/output/tried/tried.hpp"

namespace readpath::cli {
namespace {

struct ShowOptions {
  std::optional<std::string> file;
  Selection selection;
  bool json = false;
  bool all = false;
};

int show(const ShowOptions& options) {
  SavedRun saved = open_run(options.file);
  const std::size_t cases = saved.run.cases.size();
  keep_selected(options.selection, {&saved.run});
  const bool wants_cases = options.all || saved.run.cases.size() < cases;
  if (options.json) {
    std::cout << summary_json(saved.run, saved.file.string(), saved.recorded);
  } else if (!saved.run.context.tried.text.empty() && !wants_cases) {
    std::cout << tried_text(programs::record_in(saved.run, saved.file));
  } else if (!saved.run.context.witness.text.empty() && cases == 0) {
    std::cout << terminal_prose(saved.origin())
              << terminal_text(
                     baseline_section(programs::witness_in(saved.run.context.witness, saved.file)));
  } else {
    std::cout << terminal_prose(saved.origin())
              << summary_text(saved.run, options.all ? Detail::all : Detail::compact);
  }
  return kExitDone;
}

}  // namespace

Command show_command() {
  const auto state = std::make_shared<ShowOptions>();
  std::vector<Option> options = selector_options(state->selection);
  options.insert(
      options.end(),
      {{"FILE", "", "A result file (default: the newest in ./runs, else the recorded one)",
        &state->file},
       {"--all", "", "Show every case, not a selection", &state->all},
       {"--json", "", "Print JSON", &state->json}});
  return {"show", "Print the tables of a saved run", options, [state] { return show(*state); }};
}

}  // namespace readpath::cli
