// The input is a header, a line break and the data, so that the header's length is always right.
#include <algorithm>

#include "trace_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return readpath::fuzz(data, size, [](std::string_view input) {
    const std::size_t length = std::min(input.find('\n'), input.size()) + 1;
    std::string file("\x93NUMPY");
    if (input.starts_with('{')) {
      file += {1, 0, static_cast<char>(length), static_cast<char>(length >> 8)};
    }
    readpath::check_trace(file.append(input), {});
  });
}
