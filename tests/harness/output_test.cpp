#include <algorithm>
#include <limits>

#include <gtest/gtest.h>

#include <readpath/harness/output.hpp>
#include <readpath/harness/seeded.hpp>

namespace readpath {
namespace {

TEST(Output, NamesTheFirstDifferenceFromARepeatingReference) {
  EXPECT_FALSE(first_mismatch<int>({1, 2, 1, 2}, {1, 2}));
  EXPECT_EQ(first_mismatch<int>({1, 2, 1, 3}, {1, 2}),
            "output 3 is 3, but the CPU reference has 2");
}

TEST(Output, ARepeatedNanOrALateDifferenceDoesNotPass) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(first_mismatch<float>({nan, nan}, {nan}));
  EXPECT_EQ(first_mismatch<int>({1, 2, 1, 2, 4}, {1, 2}),
            "output 4 is 4, but the CPU reference has 1");
}

TEST(Output, NothingPassesForLackOfValues) {
  EXPECT_TRUE(first_mismatch<int>({1}, {}));
  EXPECT_TRUE(first_mismatch<int>({1}, {1, 2}));
}

TEST(Output, FloatsPassWithinTheToleranceAndNanNever) {
  EXPECT_FALSE(first_mismatch<float>({100.5F}, {100}, {.relative = 0.01}));
  EXPECT_TRUE(first_mismatch<float>({102}, {100}, {.relative = 0.01}));
  EXPECT_TRUE(first_mismatch<float>({std::numeric_limits<float>::quiet_NaN()}, {1}, {1e30, 1}));
}

TEST(Seeded, NoByteIsZero) {
  const auto bytes = seeded_bits<std::uint8_t>(100003, 1);
  EXPECT_EQ(std::count(bytes.begin(), bytes.end(), 0), 0);
  EXPECT_NE(bytes, seeded_bits<std::uint8_t>(100003, 2));
}

}  // namespace
}  // namespace readpath
