// PTX as tokens. Lines mean nothing in it: inline assembly may put anything in any column.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace readpath::ptx {

struct Token {
  enum Kind : std::uint8_t { end, word, dotted, number, string, sign };
  Kind kind = end;
  std::string_view text;

  bool is(char c) const { return kind == sign && text[0] == c; }
};

/// A fault at a place in the text. `explain` in module.hpp gives it a file and a line.
struct Malformed {
  const char* where;
  std::string cause;
};

/// Skips comments. `ld.const.f32` is a word and two dotted tokens. Throws Malformed.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  const Token& peek() const { return next_; }
  Token take();
  bool take_if(char sign);
  Token expect(Token::Kind kind, const char* what);
  std::int64_t expect_integer(const char* what);
  [[noreturn]] void fail(const char* expected) const;

  /// From `start` to the end of the last token that was taken.
  std::string_view since(const char* start) const { return {start, taken_end_}; }

 private:
  void skip_blanks();
  void advance();

  const char* at_;
  const char* end_;
  const char* taken_end_;
  Token next_;
};

/// The bits of an integer, or of a float written as 0f... or 0d...
std::optional<std::int64_t> bits_of(std::string_view number);

/// 32 for "f32" or "f16x2"; 0 for a word that is no type.
int bits_of_type(std::string_view type);

}  // namespace readpath::ptx
