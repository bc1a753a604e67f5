// What the names in a function stand for. Braces open a scope, for labels too.
#pragma once

#include "programs/ptx/flow/code.hpp"

namespace readpath::ptx {

class Names {
 public:
  Names(const Module& module, Code& code) : module_(module), code_(code) {}

  /// Starts on a function, and declares its labels, which may be used before they stand.
  void enter(const Function& function);
  void open_scope();
  void close_scope();

  /// Returns the symbol, or kNone for a register.
  Id declare(const Variable& variable);
  Id new_register(int bits);

  /// A function's name gives an unknown operand, with the function as its id. Throws Malformed.
  Operand resolve(const Term& term);

 private:
  struct Meaning {
    Operand::Kind kind;
    Id id;
    std::int64_t registers = 0;  // for %r<5>, whose id only tells it from other such families
    int bits = 0;
  };
  void bind(std::string_view name, const Meaning& meaning);
  bool resolve_local(std::string_view name, Operand& operand);
  bool resolve_global(std::string_view name, Operand& operand);

  const Module& module_;
  Code& code_;
  std::unordered_map<std::string_view, std::vector<Meaning>> meanings_;  // innermost last
  std::vector<std::vector<std::string_view>> open_;                      // the names of each scope
  std::vector<std::vector<std::string_view>> labels_;  // of each scope, in order of opening
  std::size_t opened_ = 0;
  Id families_ = 0;
  bool lone_numbered_ = false;  // some name like %r1 is declared by itself, not as %r<2>
  std::unordered_map<std::uint64_t, Id> numbered_;  // by family and number
  std::unordered_map<Id, Id> globals_;
};

/// Follows `.loc`, and puts code from the toolkit's headers, such as __ldg, at the user's line.
class SourceLines {
 public:
  explicit SourceLines(const Module& module) : module_(module) {}
  void read(std::string_view directive);

  struct Place {
    std::uint32_t file = 0, line = 0;
  } current;

 private:
  using Key = std::tuple<std::int64_t, std::int64_t, std::int64_t>;
  Key read_key(Tokens& tokens) const;

  const Module& module_;
  std::map<Key, Place> callers_;  // of places in the toolkit's headers
};

}  // namespace readpath::ptx
