#include <readpath/model/result_file.hpp>

#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace readpath;
  Run run;
  fuzz(data, size, [&](std::string_view text) { run = parse_run(text, "result"); });
  fuzz(data, size, [](std::string_view text) { parse_run(text, "result", Rows::skip); });
  require(parse_run(to_json(run), "written").cases.size() == run.cases.size());
  return 0;
}
