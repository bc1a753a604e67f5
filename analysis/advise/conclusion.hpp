#pragma once

#include <optional>
#include <string>

#include <readpath/analysis/advice.hpp>

#include "cost_model/launch/launch_costs.hpp"

namespace readpath {

/// From the candidates' cycles to their costs, ranks and winner. `run` prices the launch; if it
/// cannot, and the question asks for totals, this throws.
void conclude(Advice& advice, const Profile& profile, const Run& run, const std::string& source);

/// Ranks the candidates, and advises the simplest of those that lose least.
void choose_winner(Advice& advice);

/// Gives each candidate its costs: measured if `run` holds the launch, else by the model. Returns
/// the nanoseconds that the launch takes without any table.
double add_totals(Advice& advice, const std::optional<LaunchModel>& model, const Run& run,
                  const std::string& source);

}  // namespace readpath
