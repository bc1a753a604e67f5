#include <algorithm>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {
namespace {

// Editors add the byte order mark, and NVRTC's size counts a closing zero.
std::string_view without_wrapping(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (text.ends_with('\0')) text.remove_suffix(1);
  return text;
}

std::string unquote(std::string_view text) {
  std::string plain;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    const bool escape = text[i] == '\\';
    const auto octal = escape ? bits_of(fmt::format("0{}", text.substr(i + 1, 3))) : std::nullopt;
    if (octal && text[i + 1] <= '3') {
      plain += static_cast<char>(*octal);
      i += 3;
    } else {
      if (escape && (text[i + 1] == '\\' || text[i + 1] == '"')) ++i;
      plain += text[i];
    }
  }
  return plain;
}

class Reader {
 public:
  explicit Reader(Module& module) : module_(module), tokens_(without_wrapping(*module.storage)) {}

  void read() {
    read_version();
    while (tokens_.peek().kind != Token::end) read_item();
    if (module_.target.empty()) tokens_.fail("a .target directive");
  }

 private:
  const char* here() const { return tokens_.peek().text.data(); }

  void read_version() {
    const char* start = here();
    if (tokens_.peek().text != ".version") tokens_.fail("PTX to start with .version");
    tokens_.take();
    const std::string_view text = tokens_.expect(Token::number, "a version").text;
    if (text.size() != 3 || text[0] == '0' || text[1] != '.' || text[2] > '9' || text[2] < '0') {
      throw Malformed{start, fmt::format("PTX version {:.20} is unknown: this readpath reads 1.0 "
                                         "to {}.x",
                                         text, kNewestVersion / 10)};
    }
    module_.version = (text[0] - '0') * 10 + (text[2] - '0');
    module_.items.push_back({Item::directive, 0, tokens_.since(start)});
  }

  // The first directive that says what a statement is, past `.visible` and the like.
  std::string_view keyword() const {
    Tokens ahead = tokens_;
    for (const char* linkage : {".extern", ".visible", ".weak", ".common"}) {
      if (ahead.peek().text == linkage) ahead.take();
    }
    if (ahead.peek().kind != Token::dotted) ahead.fail("a directive");
    return ahead.peek().text.substr(1);
  }

  void read_item() {
    const char* start = here();
    if (tokens_.take_if(';')) return;
    const std::string_view word = keyword();
    if (word == "version") throw Malformed{start, "a second module starts here; give one a file"};
    if (word == "entry" || word == "func") return read_function(word == "entry");
    if (state_space_named(word)) {
      std::vector<Variable> variables = read_declaration(tokens_);
      for (Variable& variable : variables) {
        const auto index = static_cast<std::uint32_t>(module_.variables.size());
        add({Item::variable, index, tokens_.since(start)}, variable.name,
            variable.linkage != ".extern");
        module_.variables.push_back(std::move(variable));
      }
      return;
    }
    read_directive();
    const Item::Kind kind = word == "section" ? Item::section : Item::directive;
    module_.items.push_back({kind, 0, tokens_.since(start)});
  }

  void add(const Item& item, std::string_view name, bool defines) {
    module_.items.push_back(item);
    if (defines || !module_.symbols.contains(name)) module_.symbols.insert_or_assign(name, item);
  }

  // Those named here have no semicolon.
  void read_directive() {
    const std::string_view word = tokens_.take().text;
    if (word == ".target") {
      do {
        const std::string_view name = tokens_.expect(Token::word, "a target").text;
        if (name.starts_with("sm_") || name.starts_with("compute_")) module_.target = name;
        module_.debug |= name == "debug";
      } while (tokens_.take_if(','));
    } else if (word == ".address_size") {
      module_.address_bits = tokens_.expect_integer("32 or 64") == 64 ? 64 : 32;
    } else if (word == ".file") {
      std::string& file = module_.files[tokens_.expect_integer("a file's number")];
      file = unquote(tokens_.expect(Token::string, "a file's name").text);
      if (tokens_.peek().kind == Token::string) file += "/" + unquote(tokens_.take().text);
      while (tokens_.take_if(',')) tokens_.expect_integer("a file's time or size");
    } else if (word == ".loc") {
      for (int i = 0; i < 3; ++i) tokens_.expect_integer("a file, a line and a column");
      while (tokens_.take_if(',')) {
        if (tokens_.expect(Token::word, "function_name or inlined_at").text != "inlined_at") {
          tokens_.take();
        }
        while (tokens_.peek().kind == Token::number || tokens_.peek().is('+')) tokens_.take();
      }
    } else if (word == ".section") {
      skip_past('}');
    } else {
      skip_past(';');
    }
  }

  void skip_past(char last) {
    std::string closers;
    while (true) {
      const Token& next = tokens_.peek();
      const char sign = next.kind == Token::sign ? next.text[0] : '\0';
      const bool closes = sign == ')' || sign == ']' || sign == '}';
      if (next.kind == Token::end || (sign == ';' && !closers.empty()) ||
          (closes && !closers.ends_with(sign))) {
        tokens_.fail(fmt::format("'{}'", closers.empty() ? last : closers.back()).c_str());
      }
      if (closes) closers.pop_back();
      if (sign == '(') closers += ')';
      if (sign == '[') closers += ']';
      if (sign == '{') closers += '}';
      check_depth(closers.size());
      tokens_.take();
      if (sign == last && closers.empty()) return;
    }
  }

  void check_depth(std::size_t depth) const {
    if (depth <= kMaxNesting) return;
    throw Malformed{here(), fmt::format("brackets nest deeper than the limit of {}", kMaxNesting)};
  }

  std::vector<Variable> read_parameters() {
    std::vector<Variable> parameters;
    if (!tokens_.take_if('(') || tokens_.take_if(')')) return parameters;
    do {
      parameters.push_back(read_variable(tokens_));
    } while (tokens_.take_if(','));
    if (!tokens_.take_if(')')) tokens_.fail("')'");
    return parameters;
  }

  void read_function(bool kernel) {
    const char* start = here();
    Function function{.kernel = kernel};
    while (tokens_.peek().kind == Token::dotted) {
      if (tokens_.take().text == ".attribute") skip_past(')');
    }
    function.results = read_parameters();
    function.name = tokens_.expect(Token::word, "a function's name").text;
    function.parameters = read_parameters();
    while (!tokens_.peek().is('{') && !tokens_.peek().is(';')) {
      const Token next = tokens_.peek();
      if (next.kind != Token::dotted && next.kind != Token::number && !next.is(',')) {
        tokens_.fail("a function's body");
      }
      if (tokens_.take().text == ".pragma") skip_past(';');
    }
    function.header = tokens_.since(start);
    function.defined = tokens_.take().is('{');
    if (function.defined) read_body(function.body);
    const auto index = static_cast<std::uint32_t>(module_.functions.size());
    add({Item::function, index, tokens_.since(start)}, function.name, function.defined);
    module_.functions.push_back(std::move(function));
  }

  Statement::Kind read_statement() {
    if (tokens_.take_if('{')) return Statement::open;
    if (tokens_.take_if('}')) return Statement::close;
    if (tokens_.peek().kind == Token::dotted) {
      const std::string_view word = keyword();
      if (word == "entry" || word == "func") tokens_.fail("'}' before the next function");
      read_directive();
      if (word == "loc") return Statement::location;
      return state_space_named(word) ? Statement::declaration : Statement::directive;
    }
    if (!tokens_.take_if('@')) {
      tokens_.expect(Token::word, "an instruction or '}'");
      if (tokens_.take_if(':')) return Statement::label;
    }
    skip_past(';');
    return Statement::instruction;
  }

  void read_body(std::vector<Statement>& body) {
    for (int depth = 1;;) {
      if (tokens_.take_if(';')) continue;
      const char* start = here();
      const Statement::Kind kind = read_statement();
      depth += (kind == Statement::open) - (kind == Statement::close);
      if (depth == 0) return body.shrink_to_fit();
      check_depth(depth);
      if (body.size() == kMaxStatements) {
        throw Malformed{start, fmt::format("a function has more than the limit of {} statements",
                                           kMaxStatements)};
      }
      body.push_back({start, static_cast<std::uint32_t>(tokens_.since(start).size()), kind});
    }
  }

  Module& module_;
  Tokens tokens_;
};

}  // namespace

Module read_module(std::string text, std::string name) {
  if (text.size() > kMaxModuleBytes) {
    throw InputError(fmt::format("{}: more than the limit of 1 GiB of PTX", name));
  }
  Module module{std::make_shared<const std::string>(std::move(text)), std::move(name)};
  try {
    Reader(module).read();
  } catch (const Malformed& fault) {
    explain(module, fault);
  }
  return module;
}

bool starts_like_ptx(std::string_view text) {
  try {
    return Tokens(without_wrapping(text)).peek().kind == Token::dotted;
  } catch (const Malformed&) {
    return false;
  }
}

void explain(const Module& module, const Malformed& fault) {
  const auto line = 1 + std::count(module.storage->data(), fault.where, '\n');
  throw InputError(fmt::format("{}:{}: {}", module.name, line, fault.cause));
}

}  // namespace readpath::ptx
