// A PTX module, cut into statements. What is not understood is kept as it was written.
//
//   const Module module = read_module(text, "kernels.ptx");
//   std::string same_code = print(module);
#pragma once

#include <charconv>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "programs/ptx/syntax/declaration.hpp"

namespace readpath::ptx {

inline constexpr std::size_t kMaxModuleBytes = std::size_t{1} << 30;
inline constexpr std::size_t kMaxStatements = 8'000'000;  // of one function
inline constexpr int kMaxNesting = 256;
inline constexpr int kNewestVersion = 90;  // 9.0; later 9.x are read as this one

/// 90 for "sm_90a", and 0 for any other kind of target.
inline int sm_number(std::string_view target) {
  int number = 0;
  if (target.starts_with("sm_")) std::from_chars(target.begin() + 3, target.end(), number);
  return number;
}

struct Statement {
  enum Kind : std::uint8_t { instruction, label, declaration, location, directive, open, close };
  const char* start;
  std::uint32_t size;
  Kind kind;

  std::string_view text() const { return {start, size}; }
};

struct Function {
  std::string_view name;
  std::string_view header;
  bool kernel = false;
  bool defined = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Statement> body;  // without its outer braces
};

/// One thing at the top level, in the order of the text.
struct Item {
  enum Kind : std::uint8_t { variable, function, section, directive };
  Kind kind;
  std::uint32_t index;  // into the module's variables or functions
  std::string_view text;
};

struct Module {
  std::shared_ptr<const std::string> storage;  // every view points into this
  std::string name;
  int version = 0;     // 87 for 8.7
  std::string target;  // "sm_90a"
  bool debug = false;
  int address_bits = 32;
  std::vector<Item> items;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::int64_t, std::string> files;
  std::unordered_map<std::string_view, Item> symbols;  // the definition, where there is one
};

/// Throws InputError, as "name:line: cause".
Module read_module(std::string text, std::string name);

/// Whether the first token is a directive, as a module's is.
bool starts_like_ptx(std::string_view text);

/// Throws the InputError for a fault in the module's text.
[[noreturn]] void explain(const Module& module, const Malformed& fault);

/// A statement of a function.
struct Site {
  std::uint32_t function = 0;
  std::uint32_t statement = 0;
  auto operator<=>(const Site&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// What to print differently.
struct Edits {
  std::map<Site, std::string> statements;
  std::map<std::size_t, std::string> items;        // sections, directives and whole functions
  std::map<std::uint32_t, std::string> variables;  // their new declarations
  std::map<std::uint32_t, std::string> prologues;  // put first in a function's body
  std::string declarations;                        // put before the first variable or function
  std::set<std::string_view> dropped;              // names of variables and functions
};

/// The module without its comments, a statement to a line.
std::string print(const Module& module, const Edits& edits = {});

}  // namespace readpath::ptx
