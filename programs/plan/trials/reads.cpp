#include "reads.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <readpath/model/passes.hpp>

#include "programs/ptx/tables/labels.hpp"

namespace readpath::programs {
namespace {

using ptx::Space;

// A pointer is a table if it is small and read over and over, or reread at scattered places.
constexpr std::int64_t kLargestSmallTable = 256 << 10;
constexpr double kRereadsOfSmallTable = 16;
constexpr double kRereadsOfScatteredTable = 4;
constexpr std::size_t kMostStridesOfStream = 8;  // between neighbouring lanes, in one read

Element element_of(const ptx::Load& load) {
  return {std::bit_floor(static_cast<std::size_t>(std::clamp(load.width, 1, 16)))};
}

// An idle lane repeats a neighbour, which costs no pass.
WarpIndices indices_of(const ptx::SampledRead& sample, std::int64_t shift, Element element) {
  WarpIndices indices{};
  int source = std::countr_zero(sample.lanes) % kWarpSize;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if ((sample.lanes >> lane & 1) != 0) source = lane;
    indices[lane] = static_cast<std::uint32_t>(sample.offsets[source] + shift) / element.bytes;
  }
  return indices;
}

bool is_scattered(const WarpIndices& indices) {
  std::set<std::uint32_t> strides;
  for (int lane = 1; lane < kWarpSize; ++lane) strides.insert(indices[lane] - indices[lane - 1]);
  return strides.size() > kMostStridesOfStream;
}

// Means over one load's reads.
struct Means {
  double distinct = 0, passes = 0, lanes = 0, scattered = 0;
};

Means means_of(const ptx::ProbeReads& seen, const ptx::Table& table, std::uint64_t pointer) {
  const Element element = element_of(table.loads[seen.probe.load]);
  const bool in_bank = table.space == Space::constant || table.space == Space::argument;
  const std::vector<ptx::SampledRead> samples = ptx::fair_samples({&seen});
  Means means;
  for (const ptx::SampledRead& sample : samples) {
    const auto lead = static_cast<std::int64_t>(pointer % cache::kLineBytes);
    const WarpIndices indices = indices_of(sample, lead, element);
    means.distinct += distinct_units(element, indices, element.bytes);
    means.passes += predict_passes(in_bank ? Path::constant : Path::ldg, element, indices);
    means.lanes += std::popcount(sample.lanes);
    means.scattered += is_scattered(indices) ? 1 : 0;
  }
  const double count = std::max(static_cast<double>(samples.size()), 1.0);
  // Local memory is interleaved by thread, which the model does not know.
  return {means.distinct / count, table.space == Space::local ? 0 : means.passes / count,
          means.lanes / count, means.scattered / count};
}

LineReads& line_of(TableRecord& record, const ptx::Module& module, const ptx::Load& load) {
  const auto named = module.files.find(load.file);
  const LineReads line = load.line == 0 || named == module.files.end()
                             ? LineReads{}
                             : LineReads{named->second, load.line};
  const auto found = std::ranges::find_if(record.loads, [&](const LineReads& other) {
    return other.line == line.line && other.file == line.file;
  });
  return found != record.loads.end() ? *found : record.loads.emplace_back(line);
}

void add_survey(TableRecord& record, const ptx::Module& module, const ptx::Table& table,
                const std::vector<const ptx::ProbeReads*>& probes, std::uint64_t pointer) {
  record.surveyed = true;
  std::int64_t low = INT64_MAX;
  std::int64_t end = INT64_MIN;
  double bytes_read = 0;
  double scattered = 0;
  for (const ptx::ProbeReads* seen : probes) {
    if (seen->reads == 0) continue;
    const ptx::Load& load = table.loads[seen->probe.load];
    const Means means = means_of(*seen, table, pointer);
    const auto reads = static_cast<double>(seen->reads);
    LineReads& line = line_of(record, module, load);
    line.reads += seen->reads;
    const double weight = reads / static_cast<double>(line.reads);
    line.distinct_addresses += weight * (means.distinct - line.distinct_addresses);
    line.passes += weight * (means.passes - line.passes);
    record.reads += seen->reads;
    if (table.bytes && (seen->offsets.low < 0 || seen->offsets.high + load.width > *table.bytes)) {
      record.past_end = {line.file, line.line};
    }
    low = std::min(low, seen->offsets.low);
    end = std::max(end, seen->offsets.high + load.width);
    bytes_read += reads * means.lanes * load.width;
    scattered += reads * means.scattered;
  }
  std::ranges::stable_sort(record.loads, std::greater(), [](const LineReads& line) {
    return static_cast<double>(line.reads) * std::max(line.passes, 1.0);
  });
  if (record.reads == 0 || table.space != Space::pointer) return;
  // Its first entries may happen not to be read, and a copy without them is awkward to index.
  record.first = low > 0 && low <= (end - low) / 8 ? 0 : low;
  record.bytes = end - record.first;
  const double rereads = bytes_read / static_cast<double>(record.bytes);
  const bool small = record.bytes <= kLargestSmallTable && rereads >= kRereadsOfSmallTable;
  const bool gathered =
      2 * scattered > static_cast<double>(record.reads) && rereads >= kRereadsOfScatteredTable;
  record.streamed = !small && !gathered;
}

std::vector<const ptx::ProbeReads*> probes_of_table(const std::vector<ptx::ProbeReads>& seen,
                                                    std::size_t table) {
  std::vector<const ptx::ProbeReads*> probes;
  for (const ptx::ProbeReads& one : seen) {
    if (one.probe.table == table) probes.push_back(&one);
  }
  return probes;
}

}  // namespace

std::vector<TableRecord> describe_tables(const ptx::Module& module, const ptx::Kernel& kernel,
                                         const std::vector<ptx::ProbeReads>& seen,
                                         const std::map<std::size_t, std::uint64_t>& pointers) {
  std::vector<TableRecord> records;
  for (std::size_t i = 0; i < kernel.tables.size(); ++i) {
    const ptx::Table& table = kernel.tables[i];
    TableRecord record{table.name, label_of(table), "", table.space, table.bytes.value_or(0)};
    for (const ptx::Load& load : table.loads) line_of(record, module, load);
    if (const auto probes = probes_of_table(seen, i); !probes.empty()) {
      add_survey(record, module, table, probes, pointers.contains(i) ? pointers.at(i) : 0);
    }
    records.push_back(std::move(record));
  }
  return records;
}

IndexTrace trace_of(const ptx::Kernel& kernel, std::size_t table, const TableRecord& record,
                    const std::vector<ptx::ProbeReads>& seen) {
  std::vector<const ptx::ProbeReads*> probes = probes_of_table(seen, table);
  const auto width_of = [&](const ptx::ProbeReads* probe) {
    return element_of(kernel.tables[table].loads[probe->probe.load]).bytes;
  };
  std::map<std::size_t, std::uint64_t> reads;
  for (const ptx::ProbeReads* probe : probes) reads[width_of(probe)] += probe->reads;
  if (reads.empty()) return {};
  const Element element{
      std::ranges::max_element(reads, {}, [](const auto& pair) { return pair.second; })->first};
  std::erase_if(probes, [&](const auto* probe) { return width_of(probe) != element.bytes; });

  IndexTrace trace{"", static_cast<int>(element.bytes)};
  for (const ptx::SampledRead& sample : ptx::fair_samples(probes)) {
    const WarpIndices indices = indices_of(sample, -record.first, element);
    if (std::ranges::max(indices) >= record.bytes / element.bytes) continue;
    trace.text += fmt::format("{}\n", fmt::join(indices, " "));
  }
  return trace;
}

}  // namespace readpath::programs
