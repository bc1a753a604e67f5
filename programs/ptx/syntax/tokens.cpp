#include "programs/ptx/syntax/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr auto kInName = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    table[c] = letter || is_digit(static_cast<char>(c)) || c == '_' || c == '$';
  }
  return table;
}();

bool in_name(char c) { return kInName[static_cast<unsigned char>(c)]; }

}  // namespace

Tokens::Tokens(std::string_view text)
    : at_(text.data()), end_(text.data() + text.size()), taken_end_(at_) {
  advance();
}

void Tokens::skip_blanks() {
  while (at_ < end_) {
    const char c = *at_;
    const char after = at_ + 1 < end_ ? at_[1] : '\0';
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      ++at_;
    } else if (c == '#' || (c == '/' && after == '/')) {  // # starts a preprocessor's line mark
      at_ = std::find(at_, end_, '\n');
    } else if (c == '/' && after == '*') {
      const std::size_t close = std::string_view(at_, end_).find("*/", 2);
      if (close == std::string_view::npos) throw Malformed{at_, "a comment is never closed"};
      at_ += close + 2;
    } else {
      return;
    }
  }
}

void Tokens::advance() {
  skip_blanks();
  const char* start = at_;
  if (at_ == end_) {
    next_ = {Token::end, {start, start}};
    return;
  }
  const char c = *at_++;
  Token::Kind kind = Token::sign;
  if (is_digit(c)) {
    kind = Token::number;
    while (at_ < end_ && (in_name(*at_) || *at_ == '.')) ++at_;
  } else if (in_name(c) || ((c == '%' || c == '.') && at_ < end_ && in_name(*at_))) {
    kind = c == '.' ? Token::dotted : Token::word;
    while (at_ < end_ && in_name(*at_)) {
      ++at_;
      if (c == '.' && end_ - at_ > 2 && at_[0] == ':' && at_[1] == ':')
        at_ += 2;  // .L1::evict_last
    }
  } else if (c == '"') {
    kind = Token::string;
    while (at_ < end_ && *at_ != '"' && *at_ != '\n') at_ += *at_ == '\\' && at_ + 1 < end_ ? 2 : 1;
    if (at_ == end_ || *at_++ != '"') throw Malformed{start, "a string is never closed"};
  } else if (c < ' ' || c > '~') {
    throw Malformed{start, fmt::format("byte {:#04x} is not PTX", static_cast<unsigned char>(c))};
  }
  next_ = {kind, {start, at_}};
}

Token Tokens::take() {
  const Token token = next_;
  taken_end_ = at_;
  advance();
  return token;
}

bool Tokens::take_if(char sign) {
  if (!next_.is(sign)) return false;
  take();
  return true;
}

void Tokens::fail(const char* expected) const {
  throw Malformed{next_.text.data(),
                  next_.kind == Token::end
                      ? fmt::format("expected {}, but the text ends: it is cut short", expected)
                      : fmt::format("expected {}, not '{:.40}'", expected, next_.text)};
}

Token Tokens::expect(Token::Kind kind, const char* what) {
  if (next_.kind != kind) fail(what);
  return take();
}

std::int64_t Tokens::expect_integer(const char* what) {
  const auto value = next_.kind == Token::number ? bits_of(next_.text) : std::nullopt;
  if (!value || *value < 0) fail(what);
  take();
  return *value;
}

std::optional<std::int64_t> bits_of(std::string_view number) {
  if (number.ends_with('U')) number.remove_suffix(1);
  int base = 10;
  if (number.size() > 1 && number[0] == '0') {
    const char mark = static_cast<char>(number[1] | 0x20);
    base = mark == 'x' || mark == 'f' || mark == 'd' ? 16 : mark == 'b' ? 2 : 8;
    number.remove_prefix(base == 8 ? 1 : 2);
  }
  std::uint64_t value = 0;
  const char* end = number.data() + number.size();
  const auto [stop, error] = std::from_chars(number.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

int bits_of_type(std::string_view type) {
  if (type == "f16x2" || type == "bf16x2") return 32;
  if (type == "bf16") return 16;
  if (type.empty() || std::string_view("busf").find(type[0]) == std::string_view::npos) return 0;
  type.remove_prefix(1);
  if (type == "32") return 32;
  if (type == "64") return 64;
  if (type == "16") return 16;
  if (type == "8") return 8;
  return type == "128" ? 128 : 0;
}

}  // namespace readpath::ptx
