#include <readpath/model/selection.hpp>

#include "model/support.hpp"

namespace readpath {
namespace {

constexpr const char* kName = "read/ldg/uniform/element:u32/bytes:1024";

bool selects(const Selection& selection) {
  return make_selector(selection, {"read", "latency"})(parse_case_name(kName));
}

TEST(Selection, NeedsEverySelectorAndAnyOfItsValues) {
  EXPECT_TRUE(selects({}));
  EXPECT_TRUE(selects({.suites = {"READ"}, .paths = {"shared", "Ldg"}, .patterns = {"uniform"}}));
  EXPECT_FALSE(selects({.suites = {"latency"}, .paths = {"ldg"}}));
  EXPECT_FALSE(selects({.suites = {"read"}, .paths = {"shared"}}));
  EXPECT_FALSE(selects({.patterns = {"zipf"}}));
}

TEST(Selection, NamesMatchWhole) {
  EXPECT_TRUE(selects({.names = {" Read/LDG/uniform/element:u32/bytes:1024\r"}}));
  EXPECT_FALSE(selects({.names = {"read/ldg/uniform/element:u32"}}));
}

TEST(Selection, FiltersAreSearchedFor) {
  for (const char* filter : {"LDG", "^read/", "x|:\\d{4}$", "^(?!.*shared)", "(ldg|global)/", ""}) {
    EXPECT_TRUE(selects({.filters = {"none", filter}})) << filter;
  }
  for (const char* filter : {"^ldg", "bytes:102$", "^(?!.*ldg)", "[[:upper:]({]{40}"}) {
    EXPECT_FALSE(selects({.filters = {filter}})) << filter;
  }
}

TEST(Selection, UnknownNamesListTheValidOnes) {
  EXPECT_TRUE(refuses([] { selects({.suites = {"reed"}}); }, "read, latency"));
  EXPECT_TRUE(refuses([] { selects({.paths = {"const"}}); }, "constant, param"));
  EXPECT_TRUE(refuses([] { selects({.names = {"read"}}); }, "not a case name"));
}

TEST(Selection, InvalidFiltersAreRefused) {
  for (const char* filter : {"(", "a)(b", "[a", "*ldg", "a{2", "\\"}) {
    EXPECT_TRUE(refuses([=] { selects({.filters = {filter}}); }, "not a valid regular")) << filter;
  }
}

TEST(Selection, FiltersThatWouldBacktrackForeverFinish) {
  EXPECT_FALSE(selects({.filters = {"(.*)*(.*)*(.+)+!", "((.?){20}){20}!"}}));
}

TEST(Selection, LongFiltersWork) {
  EXPECT_TRUE(selects({.filters = {std::string(1990, '|') + "ldg"}}));
  EXPECT_TRUE(selects({.filters = {std::string(990, '(') + "ldg" + std::string(990, ')')}}));
  EXPECT_TRUE(selects({.filters = {"x{0,1990}ldg"}}));
  EXPECT_TRUE(selects({.filters = {"^(?=.*(ldg|x))(?=.*u32)(?!.*zipf)"}}));
}

TEST(Selection, FiltersThatWouldOverflowTheStackAreRefused) {
  for (const std::string& filter :
       {std::string(100000, 'a'), std::string(4000, '('), std::string("(a?){30000}"),
        std::string("((a?){200}){200}"), std::string("([)]?){99}{99}"), std::string("(.*)\\1"),
        std::string("(?=.*(?=.*x))"), std::string("a{4294967297}"), "\\" + std::string(19, '9')}) {
    EXPECT_TRUE(refuses([&] { selects({.filters = {filter}}); }, "too complex"));
  }
}

}  // namespace
}  // namespace readpath
