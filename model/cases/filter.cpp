// Matching recurses through the states, of which (a?){30000} has more than the stack can take.
#define _GLIBCXX_REGEX_STATE_LIMIT 10000

#include "filter.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "text/ascii.hpp"

namespace readpath {
namespace {

constexpr std::size_t kMaxFilterBytes = 4096;

// A type of our own, so that the linker cannot take another library's std::regex, and its limit.
struct FilterTraits : std::regex_traits<char> {};

// Polynomial mode does not backtrack, which takes exponential time for the likes of (.*)*x.
constexpr auto kSyntax = std::regex::nosubs | std::regex::icase | std::regex::ECMAScript |
                         std::regex_constants::__polynomial;

// Each level of lookahead multiplies the time by the length of a name.
bool nests_lookaheads(std::string_view text) {
  for (int depth = 0; !text.empty(); text.remove_prefix(1)) {
    const bool lookahead = text.starts_with("(?=") || text.starts_with("(?!");
    if (lookahead && depth > 0) return true;
    if (lookahead || (depth > 0 && text[0] == '(')) ++depth;
    if (depth > 0 && text[0] == ')') --depth;
  }
  return false;
}

// std::regex reads a count or a back-reference into an int, which overflows unnoticed.
bool has_huge_count(std::string_view text) {
  constexpr std::size_t kMostDigits = 9;
  for (std::size_t at = 0; (at = text.find_first_of("\\{,", at)) != text.npos;) {
    ++at;
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    if (end - at > kMostDigits) return true;
  }
  return false;
}

const char* explain(const std::regex_error& error) {
  switch (error.code()) {
    case std::regex_constants::error_paren:
      return "not a valid regular expression: its parentheses do not match";
    case std::regex_constants::error_brack:
      return "not a valid regular expression: a [ is never closed";
    case std::regex_constants::error_badrepeat:
      return "not a valid regular expression: a *, + or ? has nothing to repeat (any text is .*)";
    case std::regex_constants::error_space:
      return "too complex: it repeats too much";
    case std::regex_constants::error_complexity:
      return "too complex: it has a back-reference";
    default:
      return "not a valid regular expression";
  }
}

}  // namespace

std::function<bool(const std::string&)> compile_filter(const std::string& expression) {
  const auto refusal = [&expression](std::string_view cause) {
    return InputError(fmt::format("the filter '{}' is {}", excerpt(expression), cause));
  };
  if (expression.size() > kMaxFilterBytes)
    throw refusal("too complex: it is over 4,096 bytes long");
  // The parser recurses at each.
  if (std::ranges::count(expression, '(') > 2000)
    throw refusal("too complex: it has too many groups");
  if (nests_lookaheads(expression)) throw refusal("too complex: it has a lookahead in a lookahead");
  if (has_huge_count(expression)) throw refusal("too complex: it repeats too much");
  try {
    // Alone first: "a)(b" would pass once it is wrapped.
    std::basic_regex<char, FilterTraits> regex(expression, kSyntax);
    // One pass over the name, where a search would start anew at every letter.
    regex.assign(".*(?:" + expression + ")", kSyntax);
    return [regex = std::move(regex)](const std::string& name) {
      return std::regex_search(name, regex, std::regex_constants::match_continuous);
    };
  } catch (const std::regex_error& error) {
    throw refusal(explain(error));
  }
}

}  // namespace readpath
