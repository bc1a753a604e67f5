#include <readpath/model/numbers.hpp>

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace readpath;
  fuzz(data, size, [](std::string_view text) {
    require(std::abs(parse_integer(text, "integer", -99999, 99999)) <= 99999);
  });
  fuzz(data, size, [](std::string_view text) {
    const double percent = parse_percent(text, "percent", 0, 100);
    require(percent >= 0 && percent <= 100);
  });
  std::int64_t bytes = 1;
  fuzz(data, size, [&](std::string_view text) { bytes = parse_size(text, "size"); });
  require(bytes > 0 && parse_size(format_size(bytes), "size") == bytes);
  return 0;
}
