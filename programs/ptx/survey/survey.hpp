// Makes a kernel record how it reads its tables, and which memory it reads and writes.
//
//   const auto probes = probes_of(module, kernel);
//   run(instrument(module, kernel, probes, buffers));
//   const auto seen = gather(probes, tallies, samples);
#pragma once

#include "programs/ptx/survey/layout.hpp"
#include "programs/ptx/tables/tables.hpp"

namespace readpath::ptx {

/// One load of one table.
struct Probe {
  std::size_t table, load;
};

/// Leaves out a table whose address has no name where it is loaded.
std::vector<Probe> probes_of(const Module& module, const Kernel& kernel);

/// A symbol or a range of addresses, and which bytes of the map of touched memory stand for it.
struct MappedMemory {
  std::string symbol;
  std::uint64_t address = 0, bytes = 0;
  std::uint64_t at = 0;  // a multiple of kBytesPerTouchWord
};

/// Device addresses, which become part of the code.
struct SurveyBuffers {
  std::uint64_t tallies = 0;
  std::uint64_t samples = 0;
  std::uint64_t sample_count = 0;  // of 32 bits; it may pass sample_room
  std::uint64_t touched = 0;
  std::vector<MappedMemory> memory;
  std::map<std::size_t, std::uint64_t> pointers;  // the value of each pointer table
};

std::uint32_t sample_room(std::size_t probes);

/// The result holds this kernel alone, and computes what it did.
std::string instrument(const Module& module, const Kernel& kernel, const std::vector<Probe>& probes,
                       const SurveyBuffers& buffers);

struct ProbeReads {
  Probe probe;
  std::uint64_t reads = 0;
  Range offsets;
  int level = 0;  // its rarest samples were kept one in 2^level
  std::vector<SampledRead> samples;
};

std::vector<ProbeReads> gather(const std::vector<Probe>& probes, const std::vector<Tally>& tallies,
                               const std::vector<SampledRead>& samples);

/// Samples in which every read of these probes had the same chance, unless too few would be left.
std::vector<SampledRead> fair_samples(const std::vector<const ProbeReads*>& probes);

/// How many of a tally's first reads are all kept, as a power of two.
int log2_of_first_samples(std::size_t probes);

}  // namespace readpath::ptx
