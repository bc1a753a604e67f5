#include "programs/ptx/binaries/ptxas_options.hpp"

#include <fmt/format.h>

#include "programs/ptx/binaries/dump_text.hpp"

namespace readpath::ptx {
namespace {

constexpr std::string_view kOptionsMark = "// ptxas ";
constexpr int kDefaultLevel = 3;

}  // namespace

PtxasOptions read_ptxas_options(std::string_view words) {
  std::string spaced(words);
  std::ranges::replace(spaced, '=', ' ');
  PtxasOptions options;
  for (std::string_view rest = spaced; !rest.empty();) {
    const std::string_view word = take_word(rest);
    if (word == "-maxrregcount" || word == "--maxrregcount") {
      options.most_registers = static_cast<int>(number_after(take_word(rest), ""));
    } else if (word == "-dlcm" || word == "--def-load-cache") {
      options.skips_l1 = take_word(rest) == "cg";
    } else if (word.starts_with("-O") || word == "--opt-level") {
      const std::string_view value = word.size() == 3 ? word.substr(2) : take_word(rest);
      const auto level = static_cast<int>(number_after(value, ""));
      const bool is_lowered = value.size() == 1 && value < std::to_string(kDefaultLevel);
      options.level = is_lowered ? std::optional(level) : std::nullopt;
    }
  }
  return options;
}

std::string comment_for(const PtxasOptions& options) {
  if (options == PtxasOptions{}) return "";
  return fmt::format("\n{}-maxrregcount {} -O {}{}\n", kOptionsMark, options.most_registers,
                     options.level.value_or(kDefaultLevel), options.skips_l1 ? " -dlcm cg" : "");
}

PtxasOptions ptxas_options_of(std::string_view ptx) {
  if (ptx.ends_with('\n')) ptx.remove_suffix(1);
  const std::string_view last_line = ptx.substr(ptx.rfind('\n') + 1);
  return last_line.starts_with(kOptionsMark) ? read_ptxas_options(last_line) : PtxasOptions{};
}

}  // namespace readpath::ptx
