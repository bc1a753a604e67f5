// Seeded property tests, for files named *_property_test.cpp:
//
//   TEST(Sum, Commutes) {
//     expect_property([](int a, int b) { RC_ASSERT(sum(a, b) == sum(b, a)); });
//   }
//
// RC_PARAMS="seed=7 max_success=10000" in the environment tries other values, or more of them.
#pragma once

#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace readpath {

template <class Property>
void expect_property(const Property& property) {
  ::setenv("RC_PARAMS", "seed=1 max_success=200", /*overwrite=*/0);
  EXPECT_TRUE(rc::check(property));
}

}  // namespace readpath
