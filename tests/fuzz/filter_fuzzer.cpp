#include <readpath/model/selection.hpp>

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace readpath;
  return fuzz(data, size, [](std::string_view text) {
    make_selector({.filters = {std::string(text)}}, {})({"read", "ldg", "zipf", {{"skew", 1.5}}});
  });
}
