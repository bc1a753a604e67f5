#include "programs/replay/gpu/addresses.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include "programs/replay/worker.hpp"

namespace readpath::programs {
namespace {

constexpr std::uint64_t kGibibyte = 1 << 30;

// Where this process, and so the driver in it, would map next.
std::uint64_t top_of_free_addresses() {
  void* start = mmap(nullptr, kGibibyte, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(start, kGibibyte);
  return reinterpret_cast<std::uint64_t>(start) + kGibibyte;
}

TEST(Addresses, AreHadWhereTheDriverWouldPutItsOwn) try {
  for (const std::uint64_t gibibytes : {1, 3, 6, 12}) {
    const std::uint64_t address = top_of_free_addresses() - gibibytes * kGibibyte;
    Worker worker([&](const std::string&, const BeginStep&) {
      const capture::MemoryImage memory{.blocks = {{.address = address, .bytes = 1}}};
      return std::to_string(occupy_addresses(memory, 0).at(0).begin);
    });
    EXPECT_EQ(worker.ask(""), std::to_string(address / capture::kPageBytes * capture::kPageBytes));
  }
} catch (const UnavailableError& error) {
  GTEST_SKIP() << error.what();
}

}  // namespace
}  // namespace readpath::programs
