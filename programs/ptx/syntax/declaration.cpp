#include "programs/ptx/syntax/declaration.hpp"

#include <algorithm>

namespace readpath::ptx {
namespace {

constexpr std::int64_t kMaxVariableBytes = std::int64_t{1} << 40;

void read_qualifiers(Tokens& tokens, Variable& variable) {
  const char* type_start = nullptr;
  int lanes = 1;
  bool has_space = false;
  while (tokens.peek().kind == Token::dotted) {
    const std::string_view text = tokens.take().text;
    const std::string_view word = text.substr(1);
    const bool vector = word == "v2" || word == "v4" || word == "v8";
    if (const auto space = state_space_named(word)) {
      if (!has_space) variable.space = *space;  // a second one is what a .ptr points to
      has_space = true;
    } else if (word == "align") {
      variable.align = std::clamp<std::int64_t>(tokens.expect_integer("an alignment"), 1, 1 << 24);
    } else if (word == "visible" || word == "weak" || word == "extern" || word == "common") {
      variable.linkage = text;
    } else if (word == "ptr") {
      variable.pointer = true;
    } else if (word == "attribute") {
      for (int depth = 0; tokens.peek().is('(') || depth > 0;) {
        if (tokens.peek().kind == Token::end) tokens.fail("')'");
        const Token token = tokens.take();
        depth += token.is('(') - token.is(')');
        variable.managed |= token.text == ".managed";
      }
    } else if (vector || bits_of_type(word) > 0) {
      if (vector) lanes = word[1] - '0';
      variable.element_bits = lanes * bits_of_type(word);
      if (type_start == nullptr) type_start = text.data();
      variable.type = tokens.since(type_start);
    }
  }
  variable.align = std::max<std::int64_t>(variable.align, variable.element_bits / 8);
}

// Returns how many elements the outermost braces hold.
std::int64_t read_initializer(Tokens& tokens, Variable& variable) {
  std::int64_t elements = 1;
  for (int depth = 0; depth > 0 || !(tokens.peek().is(';') || tokens.peek().is(','));) {
    const Token& next = tokens.peek();
    if (next.kind == Token::end || next.is(';')) tokens.fail("the rest of an initializer");
    depth += next.is('{') + next.is('(') - next.is('}') - next.is(')');
    if (depth < 0) tokens.fail("';'");
    elements += depth == 1 && next.is(',');
    if (next.kind == Token::word && next.text != "generic") variable.mentions.push_back(next.text);
    tokens.take();
  }
  return elements;
}

void read_definition(Tokens& tokens, Variable& variable) {
  variable.name = tokens.expect(Token::word, "a name").text;
  variable.bytes = variable.element_bits / 8;
  variable.registers = 0;
  variable.mentions.clear();
  const auto repeat = [&](std::int64_t count) {
    if (count > kMaxVariableBytes / std::max<std::int64_t>(variable.bytes, 1)) {
      throw Malformed{variable.name.data(), "a variable is larger than 1 TiB"};
    }
    variable.bytes *= count;
  };
  if (tokens.take_if('<')) {
    variable.registers = tokens.expect_integer("a number of registers");
    if (!tokens.take_if('>')) tokens.fail("'>'");
  }
  bool open_ended = false;
  while (tokens.take_if('[')) {
    if (tokens.peek().is(']')) {
      open_ended = true;
    } else {
      repeat(tokens.expect_integer("an array's length"));
    }
    if (!tokens.take_if(']')) tokens.fail("']'");
  }
  const std::int64_t listed = tokens.take_if('=') ? read_initializer(tokens, variable) : 0;
  if (open_ended) repeat(listed);
  variable.definition = tokens.since(variable.name.data());
}

}  // namespace

std::optional<StateSpace> state_space_named(std::string_view word) {
  word = word.substr(0, word.find(':'));
  if (word == "global") return StateSpace::global;
  if (word == "param") return StateSpace::param;
  if (word == "const") return StateSpace::constant;
  if (word == "shared") return StateSpace::shared;
  if (word == "local") return StateSpace::local;
  if (word == "reg") return StateSpace::reg;
  if (word == "tex") return StateSpace::other;
  return std::nullopt;
}

Variable read_variable(Tokens& tokens) {
  Variable variable;
  read_qualifiers(tokens, variable);
  read_definition(tokens, variable);
  return variable;
}

std::vector<Variable> read_declaration(Tokens& tokens) {
  std::vector<Variable> variables = {read_variable(tokens)};
  while (tokens.take_if(',')) {
    variables.push_back(variables.back());
    read_definition(tokens, variables.back());
  }
  if (!tokens.take_if(';')) tokens.fail("';'");
  return variables;
}

}  // namespace readpath::ptx
