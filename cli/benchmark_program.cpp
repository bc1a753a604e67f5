#include <algorithm>
#include <cctype>
#include <set>
#include <string_view>

#include <fmt/format.h>

#include <readpath/cli/benchmark_program.hpp>
#include <readpath/cli/program.hpp>
#include <readpath/model/errors.hpp>

namespace readpath {
namespace {

// Names are split at / and :, and listed with commas.
void check_word(const std::string& word, std::string_view what) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.' ||
           letter == '+';
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return;
  throw InputError(fmt::format("the {} '{}' must consist of letters, digits and _-.+", what, word));
}

void check_names(const std::string& suite, const std::vector<Group>& groups) {
  check_word(suite, "benchmark's name");
  if (suite_info(suite).ranked_by == Metric::cycles) {
    throw InputError(fmt::format("'{}' is a suite of readpath's own; choose another name", suite));
  }
  std::set<std::string> names;
  for (const Group& group : groups) {
    const CaseId& id = group.cases.at(0);
    std::set<std::string> keys;
    for (const auto& [key, value] : id.params) {
      check_word(key, "key");
      check_word(to_text(value), "value");
      if (key == kViaKey) throw InputError("the key 'via' is reserved; choose another");
      if (!keys.insert(key).second) throw InputError(fmt::format("the key '{}' repeats", key));
    }
    if (!names.insert(id.group_name()).second) {
      throw InputError(
          fmt::format("{} was added twice; tell the two apart by a key", id.group_name()));
    }
  }
}

bool lacks_command(const std::vector<const char*>& words) {
  if (words.size() == 1) return true;
  const std::string_view first = words[1];
  return first.starts_with('-') && first != "-h" && first != "--help" && first != "--version";
}

}  // namespace

int run_benchmark(int argc, const char* const* argv, const std::string& suite,
                  const std::vector<Group>& groups) {
  std::vector<const char*> words(argv, argv + argc);
  if (lacks_command(words)) words.insert(words.begin() + 1, "run");
  const auto checked_groups = [&](const Sweep& /*sweep*/) {
    check_names(suite, groups);
    return groups;
  };
  return run_program(static_cast<int>(words.size()), words.data(),
                     {{Suite{suite, {}, checked_groups}}});
}

}  // namespace readpath
