#include "programs/ptx/syntax/instruction.hpp"

namespace readpath::ptx {
namespace {

std::string_view up_to_next_part(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && text[size] > '/') ++size;  // blanks, dots and comments sort below
  return text.substr(0, size);
}

// The first modifier that passes the test, or nothing.
template <class Test>
std::string_view find_modifier(std::string_view opcode, const Test& test) {
  for (std::size_t i = 0; i < opcode.size(); ++i) {
    if (opcode[i] != '.') continue;
    const std::string_view modifier = up_to_next_part(opcode.substr(i + 1));
    if (test(modifier)) return modifier;
    i += modifier.size();
  }
  return {};
}

bool ends_term(const Token& token) {
  return token.kind == Token::end ||
         (token.kind == Token::sign &&
          std::string_view(",;|[]{}()").find(token.text[0]) != std::string_view::npos);
}

void read_term(Tokens& tokens, Term& term) {
  bool negative = false;
  bool after_value = false;
  while (!ends_term(tokens.peek())) {
    const Token::Kind kind = tokens.peek().kind;
    const bool value = kind == Token::word || kind == Token::number;
    if (value && after_value) tokens.fail("',' or ';'");
    const Token token = tokens.take();
    after_value = kind != Token::sign;
    const auto bits = kind == Token::number ? bits_of(token.text) : std::nullopt;
    if (kind == Token::word && term.name.empty()) {
      term.name = token.text;
      term.plain &= !negative;
    } else if (bits) {
      const auto amount = static_cast<std::uint64_t>(*bits);
      term.number = static_cast<std::int64_t>(term.number + (negative ? 0 - amount : amount));
    } else if (!token.is('+') && !token.is('-')) {
      term.plain = false;
    }
    negative = token.is('-') ? !negative : negative && token.is('+');
  }
}

}  // namespace

std::string_view Opcode::name() const { return up_to_next_part(text); }

bool Opcode::has(std::string_view modifier) const {
  return !find_modifier(text, [&](std::string_view m) { return m == modifier; }).empty();
}

StateSpace Opcode::space() const {
  const auto names_space = [](std::string_view m) { return state_space_named(m).has_value(); };
  return state_space_named(find_modifier(text, names_space)).value_or(StateSpace::generic);
}

std::string_view Opcode::type(bool first) const {
  std::string_view found;
  find_modifier(text, [&](std::string_view modifier) {
    if (bits_of_type(modifier) > 0) found = modifier;
    return first && !found.empty();
  });
  return found;
}

int Opcode::vector_length() const {
  const std::string_view found =
      find_modifier(text, [](std::string_view m) { return m == "v2" || m == "v4" || m == "v8"; });
  return found.empty() ? 1 : found[1] - '0';
}

void read_instruction(std::string_view text, InstructionText& parts) {
  Tokens tokens(text);
  parts.guard = parts.predicate = {};
  parts.terms.clear();
  if (tokens.take_if('@')) {
    tokens.take_if('!');
    parts.predicate = tokens.expect(Token::word, "a predicate").text;
    parts.guard = tokens.since(text.data());
  }
  const char* start = tokens.expect(Token::word, "an instruction").text.data();
  while (tokens.peek().kind == Token::dotted) tokens.take();
  parts.opcode = {tokens.since(start)};

  int operand = 0;
  int depth = 0;
  int in_address = 0;
  bool closed = false;
  while (!tokens.peek().is(';') && tokens.peek().kind != Token::end) {
    if (!ends_term(tokens.peek())) {
      if (closed && tokens.peek().kind == Token::word) tokens.fail("',' or ';'");
      read_term(tokens, parts.terms.emplace_back(Term{{}, 0, operand, in_address > 0}));
      continue;
    }
    const char sign = tokens.take().text[0];
    closed = sign == ']' || sign == '}' || sign == ')';
    depth += (sign == '[' || sign == '{' || sign == '(') - closed;
    in_address += (sign == '[') - (sign == ']');
    operand += sign == ',' && depth == 0;
  }
}

}  // namespace readpath::ptx
