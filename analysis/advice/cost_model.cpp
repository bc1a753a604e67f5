#include <algorithm>
#include <cmath>

#include "demand.hpp"

namespace readpath {
namespace {

// Stages work side by side, but queues between them are short, so two that are nearly as slow as
// each other hold each other up. The higher the power, the closer to the plain maximum.
constexpr double kMissOverlap = 4;
constexpr double kStreamOverlap = 2;

class Pipeline {
 public:
  explicit Pipeline(const Demand& demand) : result_{.path = demand.path, .passes = demand.passes} {}

  void at_least(Stage stage, double cycles) {
    note(stage, cycles, 0);
    result_.cycles = std::max(result_.cycles, cycles);
  }
  void beside(Stage stage, double cycles, double power, double misses = 0) {
    if (cycles <= 0) return;
    note(stage, cycles, misses);
    result_.cycles = std::pow(std::pow(result_.cycles, power) + std::pow(cycles, power), 1 / power);
  }
  const Prediction& result() const { return result_; }

 private:
  void note(Stage stage, double cycles, double misses) {
    if (cycles <= slowest_ * 1.05) return;  // of two that are level, the earlier explains more
    slowest_ = cycles;
    result_.slowest = stage;
    result_.misses = misses;
  }

  Prediction result_;
  double slowest_ = 0;
};

double lines_of(double bytes, LineShape shape) {
  return bytes / static_cast<double>(shape.line_bytes);
}

void through_constant_cache(const Profile& profile, const Demand& demand, const Hardware& hardware, Pipeline& pipeline) {
  pipeline.at_least(Stage::passes, demand.passes * hardware.constant_pass);
  if (!may_miss_constant_cache(profile.access)) return;
  double misses = misses_per_read(profile.bursts, lines_of(hardware.constant_bytes, kBurstLines));
  if (profile.access.pattern == Pattern::sequential) {
    misses = lines_of(static_cast<double>(profile.access.element.bytes), kBurstLines);
  }
  pipeline.beside(Stage::constant_misses, misses * hardware.constant_miss, kMissOverlap, misses);
}

void through_l1(const Profile& profile, const Demand& demand, const Hardware& hardware, Pipeline& pipeline) {
  const Access& access = profile.access;
  const bool texture = demand.path == Path::texture;
  const double words = std::ceil(static_cast<double>(access.element.bytes) / 4);
  pipeline.at_least(Stage::passes,
                    demand.passes * (texture ? hardware.texture_step : hardware.l1_pass));
  pipeline.at_least(Stage::width, words * (texture ? hardware.texture_word : hardware.l1_word));
  pipeline.at_least(Stage::tags,
                    demand.lookups * (texture ? hardware.texture_step : hardware.l1_lookup));

  if (may_miss_l1(access, hardware.gpu) || access.stream_bits != 0) {
    pipeline.at_least(Stage::index_work, hardware.index_work);
  }
  if (!may_miss_l1(access, hardware.gpu) || access.pattern == Pattern::sequential) return;
  const double sectors = misses_per_read(profile.lines, lines_of(hardware.l1_bytes, kL1Lines));
  const double bursts =
      may_miss_l2(access, hardware.gpu)
          ? misses_per_read(profile.bursts, lines_of(hardware.l2_bytes, kBurstLines))
          : 0;
  if (bursts * hardware.dram_burst > sectors * hardware.l2_sector) {
    pipeline.beside(Stage::dram, bursts * hardware.dram_burst, kMissOverlap, bursts);
  } else {
    pipeline.beside(Stage::l2, sectors * hardware.l2_sector, kMissOverlap, sectors);
  }
}

}  // namespace

Prediction price(const Profile& profile, const Demand& demand, const Hardware& hardware) {
  Pipeline pipeline(demand);
  if (uses_constant_cache(demand.path)) {
    through_constant_cache(profile, demand, hardware, pipeline);
  } else if (is_staged(demand.path)) {
    const double pass = demand.path == Path::shuffle ? hardware.shuffle_pass : hardware.shared_pass;
    pipeline.at_least(Stage::passes, demand.passes * pass);
  } else {
    through_l1(profile, demand, hardware, pipeline);
  }
  pipeline.beside(Stage::stream, profile.access.stream_bits * hardware.stream_bit, kStreamOverlap);
  return pipeline.result();
}

std::optional<std::string> why_excluded(Path path, const Access& access, const Gpu& gpu) {
  return why_unsupported(path, access.element.bytes, access.entries,
                         {.shared_bytes = static_cast<std::size_t>(gpu.shared_bytes_per_block),
                          .texels = static_cast<std::size_t>(gpu.texels)});
}

std::vector<Prediction> predict(const Access& access, const Hardware& hardware) {
  const Profile profile(access);
  std::vector<Prediction> predictions;
  for (const Path path : kAllPaths) {
    if (why_excluded(path, access, hardware.gpu)) continue;
    predictions.push_back(price(profile, Demand(profile, path), hardware));
  }
  return predictions;
}

}  // namespace readpath
