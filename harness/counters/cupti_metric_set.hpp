#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <readpath/model/result.hpp>

struct CUpti_Profiler_Host_Object;

namespace readpath {

/// The host's side of counting some metrics on one chip. Needs no GPU.
class MetricSet {
 public:
  /// Throws UnavailableError if the chip lacks one of the metrics.
  MetricSet(const std::string& chip, std::vector<std::string> metrics);

  const std::vector<std::uint8_t>& config() const { return config_; }
  std::vector<const char*> names() const;

  /// Some of the metrics, in one range. One that was not collected is left out.
  Figures evaluate(const std::vector<std::uint8_t>& counter_data, std::size_t range,
                   const std::vector<std::string>& asked_for) const;

 private:
  struct Release {
    void operator()(CUpti_Profiler_Host_Object* host) const;
  };

  std::vector<std::string> metrics_;
  std::unique_ptr<CUpti_Profiler_Host_Object, Release> host_;
  std::vector<std::uint8_t> config_;
};

/// With all of `optional` if the chip has them, and else with none.
MetricSet metrics_on(const std::string& chip, const std::vector<std::string>& metrics,
                     const std::vector<std::string>& optional);

}  // namespace readpath
