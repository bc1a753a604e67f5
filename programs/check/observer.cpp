#include "observer.hpp"

#include <fstream>
#include <memory>

#include "programs/capture/format/sheet.hpp"
#include "programs/ptx/binaries/mangling.hpp"

namespace readpath::programs {
namespace {

using capture::Sheet;

std::int64_t opened_at(const std::filesystem::path& sheet) {
  static_assert(offsetof(Sheet, opened_ns) == 0);
  std::int64_t ns = 0;
  std::ifstream(sheet, std::ios::binary).read(reinterpret_cast<char*>(&ns), sizeof ns);
  return ns;
}

}  // namespace

Observer::Observer(const std::filesystem::path& capture)
    : folder_(capture::sheets_folder(capture)) {
  create_directory(folder_);
}

int Observer::kernel_named(const std::string& mangled) {
  const auto [known, is_new] = by_mangled_.try_emplace(mangled);
  if (!is_new) return known->second;
  const auto [named, has_new_name] =
      by_name_.try_emplace(ptx::short_name(mangled), static_cast<int>(run_.kernels.size()));
  if (has_new_name) run_.kernels.push_back({named->first});
  return known->second = named->second;
}

void Observer::add_fault(const std::string& fault) {
  run_.faulty = true;
  if (std::ranges::count(faults_, fault) == 0) faults_.push_back(fault);
}

void Observer::hear(const capture::Message& message) {
  for (const capture::Tally& tally : message.news.tallies) {
    KernelTime& kernel = run_.kernels[kernel_named(tally.kernel)];
    kernel.launches += tally.count;
    kernel.ns += tally.ns;
  }
  if (message.topic == capture::Topic::snapshot)
    ++run_.kernels[kernel_named(message.kernel)].paused;
  run_.moved_managed |= std::ranges::any_of(message.memory.blocks, &capture::Block::managed);
  if (message.topic == capture::Topic::failure) add_fault(message.obstacle.detail);
}

void Observer::add_sheet(const std::filesystem::path& file) {
  const auto owner = std::make_unique<Sheet>();
  Sheet& sheet = *owner;
  if (!std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&sheet), sizeof sheet) ||
      sheet.listed > sheet.copies.size()) {
    return add_fault("a process left no whole record of its output");
  }
  for (std::size_t i = 0; i < sheet.listed; ++i) {
    const Sheet::Copy& copy = sheet.copies[i];
    const std::size_t key = Sheet::pile_of(copy.bytes);
    if (sheet.piles[key].count == 0) continue;  // it was killed in between
    std::vector<WitnessedCopy>& listed = piles_[key].listed;
    if (!Sheet::is_listed(listed.size(), listed_)) continue;
    const std::string kernel(sheet.text(copy.kernel));
    listed.push_back({numbered_ + copy.number, copy.bytes, copy.digest, copy.after_kernel != 0,
                      kernel.empty() ? -1 : kernel_named(kernel), copy.managed != 0});
    ++listed_;
  }
  std::uint64_t ended = 0;
  for (auto& [key, pile] : piles_) {
    const Sheet::Pile& more = sheet.piles[key];
    ended += more.count;
    pile.key = key;
    pile.count += more.count;
    pile.sum += more.sum;
    pile.ordered_sum += more.ordered_sum;
    if (pile.listed.size() > pile.count) pile.listed.resize(pile.count);
  }
  run_.ordered &= sheet.several_sources == 0 && (numbered_ == 0 || sheet.begun == 0);
  numbered_ += sheet.begun;
  run_.unseen.unfinished += sheet.begun - std::min(ended, sheet.begun);
  run_.unseen.in_graphs +=
      std::max(sheet.launched_in_graphs, sheet.run_in_graphs) - sheet.seen_in_graphs;
  run_.unseen.managed += sheet.managed;
  run_.unseen.mapped += sheet.mapped;
  run_.feeds.count += sheet.feeds;
  run_.feeds.bytes += sheet.feed_bytes;
  run_.feeds.ns += static_cast<double>(sheet.feed_ns);
  run_.several_streams |= sheet.several_streams != 0;
  if (sheet.gpu != 0) {  // it has launched
    run_.lacks_times |= sheet.exited == 0;
    if (run_.gpu.empty()) run_.gpu = sheet.text(sheet.gpu);
  }
  if (run_.failed.count == 0) {
    run_.failed = {0, std::string(sheet.text(sheet.failed_call)),
                   std::string(sheet.text(sheet.failed_with)),
                   ptx::short_name(sheet.text(sheet.failed_kernel))};
  }
  run_.failed.count += sheet.failures;
}

Observation Observer::conclude(const capture::Recorded& ended) {
  std::multimap<std::int64_t, std::filesystem::path> sheets;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_)) {
    sheets.emplace(opened_at(file), file);
  }
  for (const auto& [opened, file] : sheets) add_sheet(file);
  remove_all(folder_);
  run_.piles.reserve(piles_.size());
  for (auto& [key, pile] : piles_) run_.piles.push_back(std::move(pile));
  run_.exit = ended.status;
  run_.stopped = ended.stopped;
  return run_;
}

}  // namespace readpath::programs
