#include "programs/patch/words.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>

#include <fmt/ranges.h>

#include "programs/ptx/tables/labels.hpp"

namespace readpath::programs {
namespace {

using ptx::Space;
using ptx::StateSpace;

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string_view qualifier_of(StateSpace space) {
  return space == StateSpace::constant ? "__constant__" : "__device__";
}

// The PTX has no trace of a hint, nor of assembly for another architecture.
bool names_constant_memory(const ptx::Module& module) {
  return std::ranges::any_of(module.files, [](const auto& file) {
    std::error_code ignored;
    if (is_in_toolkit(file.second) || !std::filesystem::is_regular_file(file.second, ignored)) {
      return false;
    }
    std::ostringstream stream;
    stream << std::ifstream(file.second).rdbuf();
    const std::string text = stream.str();
    const auto holds = [&](const char* word) { return text.find(word) != std::string::npos; };
    return holds("__isConstant") || holds("generic_to_constant") || holds("ld.const");
  });
}

// By a library that language_of does not know.
bool is_from_python(const ptx::Module& module) {
  return std::ranges::any_of(module.files,
                             [](const auto& file) { return file.second.ends_with(".py"); });
}

// Types are not known here, so a copy is made of words or bytes, and cast to the table's type.
class Wording {
 public:
  Wording(const Change& change, const UseFacts& facts, const ptx::Edit& edit, std::string name)
      : change_(change),
        facts_(facts),
        edit_(edit),
        table_(table_of(change.use)),
        fill_of_pieces_(edit.fill_of_pieces(staging_of(change))),
        name_(std::move(name)) {
    if (is_symbol(table_)) {
      const std::size_t function = facts.symbol.rfind(")::");
      name_ = facts.symbol.substr(function == std::string::npos ? 0 : function + 3);
    }
    if (name_.empty()) {
      name_ = "table";
      step(fmt::format("`table` stands for {} of {}", label_of(table_), facts.kernel), "");
    }
    stem_ = name_.substr(0, name_.find('<'));
    stem_ = stem_.substr(stem_.find_last_of(":.") + 1);
    code_ = is_symbol(table_) ? "::" + name_ : name_;
    values_["home"] = code_;
  }

  bool changes_reads() const {
    return !edit_.table.empty() || !edit_.entry.empty() || !edit_.file_scope.empty() ||
           (change_.keeps_both && moves_home());
  }

  // Empty if the words are right whatever the code does that the PTX does not show.
  std::string objection(Seen seen) const {
    const bool to_constant = edit_.home == StateSpace::constant && moves_home();
    if (!edit_.entry.empty() || !edit_.index.empty()) return "the edit depends on its type";
    if (table_.holder) return "its pointer is in memory";
    if (table_.space == Space::local) return "only its initializer shows that it may be static";
    if (change_.count_varies) return "its length differs between launches";
    if (facts_.assembly_anywhere && moves_home()) return "assembly or __ldg reads it where it is";
    if (table_.written_elsewhere && change_.keeps_both) return "a kernel may write it";
    if (is_symbol(table_) && moves_home()) {
      if (to_constant) return "code that was not seen may need it in global memory";
      if (change_.keeps_both && seen != Seen::every_fill)
        return "a kernel may write it through its address";
      if (names_constant_memory(*change_.use.module)) return "the source may need it where it is";
    }
    if (!changes_reads()) return "";
    if (seen == Seen::nothing) return "the source's macros may change the added code";
    if (facts_.symbol.find(")::") != std::string::npos) {
      return "it is declared inside a function";
    }
    if (std::ranges::any_of(facts_.loads, &LoadFacts::assembly)) {
      return "assembly or __ldg reads it where it is";
    }
    if (table_.compared || !facts_.aligned) return "its address matters";
    if (facts_.instantiations > 1) return "other instantiations run the same lines";
    if (facts_.shares_lines) return "other kernels may run the same lines";
    return facts_.in_header ? "other units may run the same lines" : "";
  }

  std::string write() {
    if (!edit_.file_scope.empty()) {
      copy_on_host();
    } else if (moves_home()) {
      declare();
    }
    if (changes_reads()) redirect();
    return text_;
  }

 private:
  bool is_pointer() const { return table_.space == Space::pointer; }

  bool moves_home() const {
    const bool is_there = (edit_.home == StateSpace::constant && table_.space == Space::constant) ||
                          (edit_.home == StateSpace::global && table_.space == Space::global);
    return edit_.home != StateSpace::generic && !is_there;
  }

  void step(std::string_view place, std::string_view code) {
    text_ += fmt::format("// {}\n{}{}", place, code, code.empty() ? "" : "\n");
  }

  std::string filled(std::string_view code) const {
    std::string text;
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (code[at] != '$') {
        text += code[at] == '\t' ? std::string_view("  ") : code.substr(at, 1);
        continue;
      }
      const std::size_t start = at + 1;
      while (at + 1 < code.size() && is_in_word(code[at + 1])) ++at;
      text += values_.at(std::string(code.substr(start, at + 1 - start)));
    }
    return text;
  }

  std::string line_named(std::uint32_t file, std::uint32_t line) const {
    const auto found = change_.use.module->files.find(file);
    if (found == change_.use.module->files.end() || line == 0) return "";
    return fmt::format("{}:{}", std::filesystem::path(found->second).filename().string(), line);
  }

  void declare() {
    std::string home(qualifier_of(edit_.home));
    const int unit = !fill_of_pieces_.empty() ? 16 : edit_.storage.empty() ? 0 : 4;
    const int wanted = std::max(facts_.widest_anywhere, unit);
    if (wanted > table_.align) home += fmt::format(" __align__({})", wanted);
    if (!change_.keeps_both) {
      const bool was_constant = table_.space == Space::constant;
      // After a struct's closing brace, __align__ would change the struct.
      return step(fmt::format("In each declaration of {}, and of no other table: in place of {}{}",
                              name_, was_constant ? "__constant__" : "any __device__",
                              wanted > table_.align ? ", and before its type" : ""),
                  home);
    }
    const std::string twin = stem_ + "_global";
    values_["home"] = code_.substr(0, code_.rfind(stem_, code_.find('<'))) + twin;
    step(fmt::format("After the declaration of {}, and with the same initializer", name_),
         fmt::format("{} decltype({}) {};", home, code_, twin));
    step(fmt::format("Wherever {} is filled, in macros too: copy the same bytes to {}", name_,
                     values_["home"]),
         "");
  }

  void copy_on_host() {
    values_["home"] = stem_ + (edit_.home == StateSpace::constant ? "_constant" : "_global");
    values_["type"] = "unsigned char";
    values_["extent"] =
        fmt::format("[{}]", is_pointer() ? change_.bytes : table_.bytes.value_or(0));
    values_["source"] = code_;
    values_["stream"] = "stream";
    step("At file scope, above " + facts_.kernel, filled(edit_.file_scope));
    step(fmt::format(
             "Before every launch of {}, with that launch's {} and stream, each evaluated once",
             facts_.kernel, name_),
         filled(edit_.before_launch));
  }

  std::string stage(const std::string& address) {
    const std::int64_t bytes = bytes_copied(change_);
    const auto is_wide = [](const LoadFacts& load) { return load.width >= 4; };
    const bool aligned = is_pointer() ? std::ranges::all_of(facts_.loads, is_wide)
                                      : table_.align >= 4 || moves_home();
    const bool by_words = aligned && bytes % 4 == 0;
    const std::string size =
        is_pointer() ? std::to_string(bytes) : fmt::format("sizeof({})", code_);
    values_["type"] = by_words ? "unsigned" : "unsigned char";
    values_["count"] = size + (by_words ? " / 4" : "");
    // The kernel's own arrays follow the copy, and may be read 16 bytes at a time.
    const bool is_padded = bytes % 16 != 0 && change_.use.kernel->shared_bytes > 0;
    values_["extent"] = is_padded ? fmt::format("[({} + 15) / 16 * {}]", size, by_words ? 4 : 16)
                                  : fmt::format("[{}]", values_["count"]);
    values_["align"] = std::to_string(std::max<std::int64_t>(table_.align, 16));
    values_["copy"] = values_["to"] = stem_ + "_copy";
    values_["from"] = fmt::format("((const {}*){})", values_["type"], address);
    values_["i"] = stem_ == "i" ? "j" : "i";
    values_["thread"] = change_.flat_blocks
                            ? "threadIdx.x"
                            : "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)";
    values_["threads"] =
        change_.flat_blocks ? "blockDim.x" : "blockDim.x * blockDim.y * blockDim.z";
    const std::string test = is_pointer() ? fmt::format("if ({}) ", code_) : "";
    const std::string pieces = fill_of_pieces_.empty() ? "" : copy_pieces(address, size, by_words);
    return fmt::format("{}\n{}{}{}\n__syncthreads();\n", filled(edit_.storage), pieces, test,
                       filled(edit_.fill));
  }

  // Nothing here has seen the declaration, so even a symbol's address is tested. The narrow loop
  // then starts after the pieces.
  std::string copy_pieces(const std::string& address, const std::string& size, bool by_words) {
    const std::string count = values_["pieces"] = stem_ + "_pieces";
    values_["piece"] = "::uint4";
    values_["origin"] = address;
    values_["target"] = values_["copy"];
    values_["barrier"] = stem_ + "_barrier";
    values_["if_any"] = fmt::format(" && {} > 0", count);
    const std::string code = filled(fill_of_pieces_);
    values_["thread"] = fmt::format("{} * {} + {}", count, by_words ? 4 : 16, values_["thread"]);
    return fmt::format("const unsigned {} = {}(size_t){} % 16 == 0 ? {} / 16 : 0;\n{}\n", count,
                       is_pointer() ? address + " && " : "", address, size, code);
  }

  void redirect() {
    std::string read = values_["home"];
    if (!edit_.table.empty() || !edit_.file_scope.empty()) {
      const std::string address = (is_pointer() ? "" : "&") + values_["home"];
      values_["first"] = "(const char*)" + address;
      const std::string staging = edit_.storage.empty() ? "" : stage(address);
      const std::string bytes = edit_.table.empty() ? address : filled(edit_.table);
      const std::string operand = bytes.find(' ') == std::string::npos ? bytes : '(' + bytes + ')';
      read = stem_ + (!edit_.storage.empty() ? "_shared"
                      : edit_.table.empty()  ? "_moved"
                                             : "_indexed");
      step(fmt::format("First in {}, before any return", facts_.kernel),
           is_pointer()
               ? fmt::format("{}auto {} = (decltype(+{})){};", staging, read, code_, operand)
               : fmt::format("{}auto& {} = *(decltype(&{})){};", staging, read, code_, operand));
    }
    std::set<std::string> lines;
    for (const LoadFacts& load : facts_.loads) {
      const auto own = std::ranges::find_first_of(load.frames.rbegin(), load.frames.rend(),
                                                  facts_.own_lines.begin(), facts_.own_lines.end());
      if (own != load.frames.rend()) lines.insert(line_named(own->file, own->line));
    }
    constexpr std::size_t kMostLines = 4;
    const bool lists = !lines.empty() && lines.size() <= kMostLines;
    step(fmt::format("Where {} reads an entry{}, and not where it takes a size or an address: "
                     "in place of {}. Pass it to any function that reads one",
                     facts_.kernel, lists ? fmt::format(" ({})", fmt::join(lines, ", ")) : "",
                     name_),
         read);
  }

  const Change& change_;
  const UseFacts& facts_;
  const ptx::Edit& edit_;
  const ptx::Table& table_;
  std::string fill_of_pieces_;
  std::string name_, stem_, code_;  // the last names it in any scope of the kernel
  std::map<std::string, std::string> values_;
  std::string text_;
};

}  // namespace

Placement describe_in_words(const Change& change, const UseFacts& facts, const std::string& name,
                            const std::string& cause, Seen seen) {
  const std::optional<ptx::Edit> edit = edit_of(table_of(change.use), change.path);
  if (!edit) return {Placement::withheld, cause};
  if (is_from_python(*change.use.module)) return {Placement::withheld, "it is written in Python"};
  Wording wording(change, facts, *edit, name);
  if (const std::string objection = wording.objection(seen); !objection.empty()) {
    return {Placement::withheld, fmt::format("{}, and {}", cause, objection)};
  }
  return {Placement::described, cause, wording.write()};
}

}  // namespace readpath::programs
