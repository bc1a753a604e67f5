#include "shell_words.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <utility>

namespace readpath::cli {
namespace {

bool is_plain(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("_-+=/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::vector<std::string> words_of_line(const std::string& line) {
  std::vector<std::string> words;
  bool quoted = false;
  bool between = true;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool was_between = std::exchange(between, line[at] == ' ' && !quoted);
    if (between) continue;
    if (was_between) words.emplace_back();
    if (line[at] == '\'') {
      quoted = !quoted;
    } else {
      if (line[at] == '\\' && !quoted && at + 1 < line.size()) ++at;
      words.back() += line[at];
    }
  }
  return words;
}

}  // namespace readpath::cli
