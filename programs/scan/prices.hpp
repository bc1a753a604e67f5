// What each kind of finding costs on the GPU of one run.
#pragma once

#include <readpath/analysis/cost_model.hpp>

#include "scan.hpp"

namespace readpath::scan {

/// Times the cure's cost.
inline constexpr double kWorthTelling = 1.05;

class Prices {
 public:
  /// For these findings alone. `source` names the run in messages.
  Prices(const Run& run, std::string source, const std::vector<Finding>& findings);

  /// `space` is where the finding's loads read.
  Price of(const Finding& finding, ptx::Space space);

 private:
  Price per_lane(int width, std::int64_t span) const;
  Price loop_counter(Path path, std::int64_t span) const;
  Price local_copy(std::int64_t bytes) const;
  Price plain_load() const;
  std::optional<double> cycles_of(const CaseId& id) const;
  Price lacks(std::string_view what, std::string_view suite) const;

  const Run& run_;
  std::string source_;
  Hardware hardware_;
  std::string unfitted_;  // why the run gives no `hardware_`
  std::map<std::tuple<Finding::Kind, ptx::Space, int, std::int64_t>, Price> known_;
};

}  // namespace readpath::scan
