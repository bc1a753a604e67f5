#include "programs/ptx/syntax/places.hpp"

namespace readpath::ptx {
namespace {

// .loc 2 134 49, function_name f, inlined_at 1 7 1
struct Location {
  SourcePlace place;
  std::optional<SourcePlace> caller;
};

SourcePlace read_place(Tokens& tokens) {
  const auto next = [&](const char* what) {
    return static_cast<std::uint32_t>(tokens.expect_integer(what));
  };
  return {next("a file"), next("a line"), next("a column")};
}

Location read_location(std::string_view directive) {
  Tokens tokens(directive);
  tokens.take();
  Location location{read_place(tokens)};
  while (tokens.peek().kind != Token::end) {
    if (tokens.take().text == "inlined_at") location.caller = read_place(tokens);
  }
  return location;
}

}  // namespace

// A record names only its caller's place. The latest record of that place names the next caller.
std::vector<SourcePlace> inlining_of(const Module& module, Site site) {
  const std::vector<Statement>& body = module.functions[site.function].body;
  std::vector<SourcePlace> places;
  try {
    for (std::uint32_t i = site.statement; i-- > 0;) {
      if (body[i].kind != Statement::location) continue;
      const auto [place, caller] = read_location(body[i].text());
      if (places.empty()) {
        if (place.line == 0) break;
        places.push_back(place);
      }
      if (place != places.back()) continue;
      if (!caller) break;
      places.push_back(*caller);
    }
  } catch (const Malformed& fault) {
    explain(module, fault);
  }
  return places;
}

}  // namespace readpath::ptx
