#include "shareable.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

#include "terminal/shell_words.hpp"

namespace readpath::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Of `try`. The value of an option that is not here is taken for the program, which hides
// too much, never too little.
constexpr std::array kOptionsWithValue = {"--assume",      "--budget",  "--counters", "--device",
                                          "--kernel",      "--keep",    "--launch",   "--max-bytes",
                                          "--max-kernels", "--out",     "--patch",    "--path",
                                          "--replay",      "--seconds", "--table"};

// Their values may start with a slash, and are no paths.
constexpr std::array kOptionsWithPattern = {"--benchmark_filter", "--filter", "--kernel"};

bool is_among(std::string_view word, const auto& names) {
  return std::find(names.begin(), names.end(), word) != names.end();
}

fs::path tidied(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool leads_up(const fs::path& path) { return !path.empty() && *path.begin() == ".."; }

bool is_home_folder(const fs::path& folder) {
  const char* own = std::getenv("HOME");
  const fs::path above = folder.parent_path();
  return above == "/home" || above == "/Users" || folder == "/root" ||
         (own != nullptr && folder.has_relative_path() && folder == tidied(own));
}

// `folder` is empty if the working folder is not known.
std::string seen_from(const fs::path& folder, const fs::path& path) {
  if (path.empty() || path.parent_path() == "/dev") return path.string();
  const fs::path whole = tidied(folder / path);
  fs::path inside = whole;
  if (!folder.empty()) {
    inside = whole.lexically_relative(folder);
    // The shell's name for the working folder may go through a link.
    std::error_code error;
    if (leads_up(inside)) inside = fs::weakly_canonical(whole, error).lexically_relative(folder);
  }
  bool hidden = inside.empty() || inside.is_absolute() || leads_up(inside) ||
                inside.string().starts_with('~');
  for (fs::path above = whole; !hidden && above != folder && above.has_relative_path();) {
    hidden = !folder.empty() && is_home_folder(above);
    above = above.parent_path();
  }
  if (!hidden) return inside.string();
  if (is_home_folder(whole)) return "~";
  return whole.has_filename() ? whole.filename().string() : whole.string();
}

// Within quotes a path runs to the closing one. Elsewhere it may still have spaces in its folders.
std::size_t end_of_path(std::string_view text, std::size_t start) {
  if (start > 0 && (text[start - 1] == '\'' || text[start - 1] == '"')) {
    return std::min(text.find(text[start - 1], start), text.size());
  }
  const auto word_end = [&](std::size_t from) {
    return std::min(text.find_first_of(" \t\r\n:;,'\"`)", from), text.size());
  };
  std::size_t end = word_end(start);
  while (end < text.size() && text[end] == ' ') {
    const std::string_view next = text.substr(end + 1, word_end(end + 1) - end - 1);
    if (next.find('/') == std::string_view::npos || next.starts_with('/') || next.starts_with('('))
      break;
    end += 1 + next.size();
  }
  return end;
}

std::string without_folders(std::string_view text) {
  constexpr std::string_view kBeforePath = " \t\n'\"`([=:,";
  constexpr std::array kSystemFolders = {"/proc/", "/sys/", "/etc/", "//"};  // the last of a URL
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool is_path =
        rest.size() > 1 && rest[0] == '/' && rest[1] != ' ' &&
        (at == 0 || kBeforePath.find(text[at - 1]) != std::string_view::npos) &&
        std::ranges::none_of(kSystemFolders, [&](auto name) { return rest.starts_with(name); });
    const std::size_t end = is_path ? end_of_path(text, at) : at + 1;
    kept += is_path ? seen_from({}, text.substr(at, end - at)) : std::string(1, text[at]);
    at = end;
  }
  return kept;
}

std::string shareable_value(const fs::path& folder, std::string_view option,
                            const std::string& value) {
  if (is_among(option, kOptionsWithPattern)) return value;
  if (option == "--benchmark_context") return without_folders(value);
  return value.find('/') == std::string::npos ? value : seen_from(folder, value);
}

std::string base_name(const std::string& program) { return fs::path(program).filename().string(); }

// `env A=1 ./app` runs app. After an option of env, its value cannot be told from the program.
std::string program_in(std::span<const std::string> words) {
  const auto program = std::find_if(words.begin(), words.end(), [](const std::string& word) {
    const bool sets_variable = word.find('=') < word.find('/');
    return !sets_variable && base_name(word) != "env";
  });
  return program == words.end() || program->starts_with('-') ? "env" : base_name(*program);
}

Words shareable_words(const fs::path& folder, const Words& words) {
  if (words.empty()) return {};
  const bool runs_program = words.size() > 1 && words[1] == "try";
  Words kept = {base_name(words[0])};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t equals = word.find('=');
    const bool may_be_program = runs_program && i > 1 && !word.starts_with('-') &&
                                !is_among(words[i - 1], kOptionsWithValue);
    if (word == "--" || may_be_program) {
      const auto program = std::span(words).subspan(word == "--" ? i + 1 : i);
      if (!program.empty()) kept.insert(kept.end(), {"--", program_in(program)});
      break;
    }
    if (word.starts_with("--") && equals != std::string::npos) {
      const std::string option = word.substr(0, equals);
      kept.push_back(option + "=" + shareable_value(folder, option, word.substr(equals + 1)));
    } else {
      kept.push_back(shareable_value(folder, words[i - 1], word));
    }
  }
  return kept;
}

fs::path working_folder() {
  std::error_code unknown;
  return fs::current_path(unknown);
}

}  // namespace

std::string shareable_path(const fs::path& path) { return seen_from(working_folder(), path); }

std::string shareable_command(const Words& words) {
  return shell_line(shareable_words(working_folder(), words));
}

void make_shareable(Run& run) {
  RunContext& context = run.context;
  const Words words = words_of_line(context.command);
  if (const Words kept = shareable_words({}, words); kept != words)
    context.command = shell_line(kept);
  context.host.executable = base_name(context.host.executable);
  context.counters_note = without_folders(context.counters_note);
  for (CompileProbe& probe : context.probes) probe.detail = without_folders(probe.detail);
  for (CaseResult& result : run.cases) result.reason = without_folders(result.reason);
}

}  // namespace readpath::cli
