#include "drawing.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "system/interrupt.hpp"
#include "system/process.hpp"
#include "system/resources.hpp"

namespace readpath::cli {
namespace {

Exit run_python(const std::vector<std::string>& words) try {
  Process python({words});
  Interrupt::pass_on_to(python.id());
  const Exit exit = python.wait();
  Interrupt::pass_on_to(0);
  return exit;
} catch (const std::system_error& error) {
  throw UnavailableError(fmt::format(
      "cannot run {}: {}; the report needs Python 3 with matplotlib and Jinja2: install them, or "
      "set READPATH_PYTHON to a Python that has them",
      words[0], error.code().message()));
}

}  // namespace

void draw_report(const std::filesystem::path& document, const std::filesystem::path& folder) {
  const auto script = find_resource("plots/draw.py");
  if (!script) {
    throw UnavailableError("plots/draw.py is neither in share/readpath nor in the checkout");
  }
  const std::string python = find_python();
  // Unbuffered, or a warning that standard error does not take changes the exit code.
  const Exit exit = run_python({python, "-B", "-u", *script, document, folder});
  const int code = exit.status();
  if (code == kExitUnavailable) {
    throw UnavailableError(fmt::format(
        "the report needs matplotlib 3.6 or later and Jinja2: run `{} -m pip install matplotlib "
        "jinja2`, or set READPATH_PYTHON to a Python that has them",
        python));
  }
  if (code == kExitBadInput) throw InputError("the report could not be written");
  if (code != 0 || !std::filesystem::exists(folder / "index.html")) {
    throw UnavailableError(fmt::format("{} did not draw the report ({})", python, exit.cause()));
  }
}

}  // namespace readpath::cli
