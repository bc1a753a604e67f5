#include "occupancy.hpp"

#include <algorithm>

namespace readpath {

std::int64_t resident_blocks(int block, std::size_t shared_bytes, const Gpu& gpu) {
  constexpr std::int64_t kMostResidentBlocks = 32;
  std::int64_t blocks = std::min(gpu.threads_per_sm / block, kMostResidentBlocks);
  if (shared_bytes > 0) {
    const std::int64_t reserved =
        std::max<std::int64_t>(gpu.shared_bytes_per_sm - gpu.shared_bytes_per_block, 0);
    blocks = std::min(
        blocks, gpu.shared_bytes_per_sm / (static_cast<std::int64_t>(shared_bytes) + reserved));
  }
  return std::max<std::int64_t>(blocks, 1);
}

std::int64_t blocks_of_busiest_sm(const Question& question, const Gpu& gpu) {
  return (question.threads.value_or(1) - 1) / question.access.block / gpu.sms + 1;
}

std::size_t shared_bytes_of(Path path, const Question& question) {
  const Access& access = question.access;
  return shared_bytes_for(path, access.element.bytes, access.entries) +
         question.shared_budget.value_or(0);
}

Staging staging_of(const Question& question, const Gpu& gpu) {
  const Access& access = question.access;
  const std::size_t bytes = shared_bytes_for(Path::shared, access.element.bytes, access.entries);
  return staging_for(static_cast<unsigned>(bytes / kChunkBytes), access.block,
                     architecture_of(gpu));
}

Occupancy occupancy_of(Path path, const Question& question, const Gpu& gpu) {
  const std::int64_t resident =
      resident_blocks(question.access.block, shared_bytes_of(path, question), gpu);
  return {resident, (blocks_of_busiest_sm(question, gpu) - 1) / resident + 1};
}

double occupancy_cut(Path path, const Question& question, const Gpu& gpu) {
  const auto resident = [&](Path on) {
    return static_cast<double>(std::min(occupancy_of(on, question, gpu).blocks_per_sm,
                                        blocks_of_busiest_sm(question, gpu)));
  };
  return resident(Path::global) / resident(path);
}

}  // namespace readpath
