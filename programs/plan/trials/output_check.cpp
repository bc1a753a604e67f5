#include "output_check.hpp"

#include <cmath>

#include <fmt/format.h>

#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::programs {
namespace {

bool varies(const ptx::Difference& spread) {
  return spread.bytes != 0 || !std::isfinite(spread.largest);
}

std::string buffer_name(const Subject& subject, const capture::Block& block) {
  if (!block.symbol.empty()) return ptx::demangle(block.symbol);
  const std::vector<capture::Bytes>& arguments = subject.launch.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (std::size_t at = 0; at < arguments[i].size(); at += sizeof block.address) {
      if (subject.launch.pointer_at(i, at) - block.address >= block.bytes) continue;
      return fmt::format("argument {}", i + 1);
    }
  }
  return "";
}

}  // namespace

// A move reorders the atomics more than a second run does.
double tolerance_of(const Baseline& baseline) {
  double largest = 0;
  for (const ptx::Difference& spread : baseline.spread) {
    if (!varies(spread)) largest = std::max(largest, spread.largest);
  }
  return 8 * largest;
}

Standing standing_of(const Checked& checked, const Baseline& baseline) {
  if (!checked.refusal.empty()) {
    return {checked.too_large ? Standing::unsupported : Standing::failed, 0, checked.refusal};
  }
  double bytes = 0;
  double largest = 0;
  for (std::size_t i = 0; i < checked.differences.size(); ++i) {
    if (varies(baseline.spread.at(i))) continue;
    bytes += static_cast<double>(checked.differences[i].bytes);
    largest = std::max(largest, checked.differences[i].largest);
  }
  const bool some_vary = std::ranges::any_of(baseline.spread, varies);
  const double tolerance = tolerance_of(baseline);
  if (bytes != 0)
    return {checked.varies && !some_vary ? Standing::races : Standing::differs, bytes};
  if (largest > tolerance) {
    return {tolerance == 0 ? Standing::sums_unjudged : Standing::sum_off, largest};
  }
  if (some_vary) return {Standing::output_varies};
  return {baseline.changes_nothing ? Standing::changes_nothing : Standing::ok};
}

std::vector<Warning> varying_buffers(const Subject& subject, const Baseline& baseline) {
  std::vector<Warning> warnings;
  for (std::size_t i = 0; i < subject.memory.blocks.size(); ++i) {
    const ptx::Difference& spread = baseline.spread.at(i);
    const capture::Block& block = subject.memory.blocks[i];
    if (!varies(spread)) continue;
    warnings.push_back({Warning::output_varies, buffer_name(subject, block),
                        static_cast<double>(spread.bytes + sizeof(float) * spread.sums),
                        static_cast<double>(block.bytes)});
  }
  return warnings;
}

}  // namespace readpath::programs
