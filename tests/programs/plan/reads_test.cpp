#include <readpath/model/trace_file.hpp>

#include "programs/output/tried/words.hpp"
#include "support.hpp"
#include "tests/model/traces/parse_trace.hpp"

namespace readpath::programs {
namespace {

// `count` reads of a table's one load, all with these offsets.
template <class OffsetOfLane>
ptx::ProbeReads reads_of(std::size_t table, std::uint64_t count, OffsetOfLane offset_of,
                         std::uint32_t lanes = ~0U) {
  ptx::ProbeReads seen{{table, 0}, count, {INT64_MAX, INT64_MIN}, 0, {{0, lanes}}};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int offset = seen.samples[0].offsets[lane] = offset_of(lane);
    if ((lanes >> lane & 1) == 0) continue;
    seen.offsets = {std::min<std::int64_t>(seen.offsets.low, offset),
                    std::max<std::int64_t>(seen.offsets.high, offset)};
  }
  return seen;
}

TableRecord surveyed(const Lookups& code, const ptx::ProbeReads& seen) {
  return describe_tables(code.module, code.kernel, {seen})[seen.probe.table];
}

TEST(Survey, CountsThePassesOfTheLanesThatRead) {
  const Lookups code;
  const auto spread = [](int lane) { return 4 * lane; };
  const TableRecord table = surveyed(code, reads_of(code.index_of("T"), 1000, spread, 0xff00));
  ASSERT_EQ(table.loads.size(), 1);
  EXPECT_EQ(place_of(table.loads[0]), "crc.cu:31");
  EXPECT_EQ(table.loads[0].reads, 1000);
  EXPECT_EQ(table.loads[0].distinct_addresses, 8);
  EXPECT_EQ(table.loads[0].passes, 8);
  EXPECT_FALSE(table.past_end);
  EXPECT_EQ(surveyed(code, reads_of(code.index_of("p"), 1000, spread)).loads[0].passes, 1);
}

TEST(Survey, SeesAReadOutsideTheTable) {
  const Lookups code;
  for (const int offset : {-4, 1024}) {
    EXPECT_TRUE(
        surveyed(code, reads_of(code.index_of("T"), 1, [=](int) { return offset; })).past_end);
  }
}

TEST(Survey, TellsTablesFromStreams) {
  const Lookups code;
  const std::size_t pointer = code.index_of("p");
  const auto row = [](int lane) { return 120 + 4 * lane; };
  const TableRecord small = surveyed(code, reads_of(pointer, 1000, row));
  EXPECT_EQ(std::tuple(small.streamed, small.first, small.bytes), std::tuple(false, 120, 128));
  EXPECT_TRUE(surveyed(code, reads_of(pointer, 1, row)).streamed);

  ptx::ProbeReads stencil = reads_of(pointer, 1 << 24, row);
  stencil.offsets.high = 1 << 24;
  EXPECT_TRUE(surveyed(code, stencil).streamed);
  const auto scattered = [](int lane) { return lane * lane * 16384; };
  EXPECT_FALSE(surveyed(code, reads_of(pointer, 1 << 24, scattered)).streamed);
}

TEST(Survey, WritesATraceThatAdviseReads) {
  const Lookups code;
  const std::size_t pointer = code.index_of("p");
  const ptx::ProbeReads seen = reads_of(pointer, 1000, [](int lane) { return 400 - 8 * lane; });
  const IndexTrace trace = trace_of(code.kernel, pointer, surveyed(code, seen), {seen});
  const Trace read = parse_trace(trace.text, "trace", {}).trace;
  EXPECT_EQ(trace.element_bytes, 4);
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(std::pair(read[0][0], read[0][31]), std::pair(62U, 0U));
}

TEST(Survey, ThinsEarlyReadsToTheChanceOfLateOnes) {
  std::vector<ptx::Tally> tallies(ptx::kTalliesPerProbe);
  tallies[3] = {-8, 4, 10};
  tallies[7] = {0, 64, std::uint64_t{4} << ptx::log2_of_first_samples(1)};
  std::vector<ptx::SampledRead> samples;
  for (std::uint32_t ticket = 1; ticket <= 100; ++ticket) samples.push_back({0, 1, ticket});
  const ptx::ProbeReads seen = ptx::gather({{0, 0}}, tallies, samples).at(0);
  EXPECT_EQ(seen.reads, tallies[7].reads + 10);
  EXPECT_EQ(seen.offsets.low, -8);
  EXPECT_EQ(seen.offsets.high, 64);
  EXPECT_EQ(ptx::fair_samples({&seen}).size(), 25);
}

}  // namespace
}  // namespace readpath::programs
