#include "programs/ptx/flow/names.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace readpath::ptx {
namespace {

bool same_in_a_warp(std::string_view name) {
  for (const char* start : {"%ctaid", "%ntid", "%nctaid", "%gridid", "%cluster", "%ncluster",
                            "%nwarpid", "%nsmid", "%envreg"}) {
    if (name.starts_with(start)) return true;
  }
  return name.ends_with("smem_size");
}

bool looks_numbered(std::string_view name) {
  return name.starts_with('%') && name.back() >= '0' && name.back() <= '9';
}

bool in_toolkit(std::string_view file) {
  const std::size_t include = file.rfind("/include/");
  if (include == std::string_view::npos) return false;
  const std::string_view rest = file.substr(include + 9);
  for (const char* start : {"sm_", "cuda_", "crt/", "cccl/", "cub/", "cuda/", "thrust/", "device_",
                            "vector_", "__clang_cuda", "cooperative_groups", "c++/"}) {
    if (rest.starts_with(start)) return true;
  }
  return false;
}

}  // namespace

void Names::enter(const Function& function) {
  while (!open_.empty()) close_scope();
  labels_.assign(1, {});
  std::vector<std::size_t> path = {0};
  for (const Statement& statement : function.body) {
    if (statement.kind == Statement::open) {
      path.push_back(labels_.size());
      labels_.emplace_back();
    } else if (statement.kind == Statement::close) {
      path.pop_back();
    } else if (statement.kind == Statement::label) {
      labels_[path.back()].push_back(Tokens(statement.text()).peek().text);
    }
  }
  opened_ = 0;
  open_scope();
}

void Names::open_scope() {
  open_.emplace_back();
  for (const std::string_view label : labels_[opened_++]) {
    bind(label, {Operand::label, static_cast<Id>(code_.labels.size())});
    code_.labels.push_back(kNone);
  }
}

void Names::close_scope() {
  for (const std::string_view name : open_.back()) meanings_[name].pop_back();
  open_.pop_back();
}

void Names::bind(std::string_view name, const Meaning& meaning) {
  std::vector<Meaning>& meanings = meanings_[name];
  if (meanings.size() > kMaxNesting) {
    throw Malformed{name.data(), fmt::format("{:.60} is declared again and again", name)};
  }
  lone_numbered_ |= meaning.registers == 0 && looks_numbered(name);
  meanings.push_back(meaning);
  open_.back().push_back(name);
}

Id Names::new_register(int bits) {
  code_.registers.push_back({.bits = static_cast<std::uint16_t>(bits)});
  return static_cast<Id>(code_.registers.size() - 1);
}

Id Names::declare(const Variable& variable) {
  if (variable.space == StateSpace::reg) {
    const int bits = variable.element_bits;
    const Id id = variable.registers > 0 ? families_++ : new_register(bits);
    bind(variable.name, {Operand::reg, id, variable.registers, bits});
    return kNone;
  }
  const auto id = static_cast<Id>(code_.symbols.size());
  code_.symbols.push_back({variable});
  bind(variable.name, {Operand::symbol, id});
  return id;
}

bool Names::resolve_local(std::string_view name, Operand& operand) {
  const auto innermost = [&](std::string_view key, const auto& fits) -> const Meaning* {
    const auto found = meanings_.find(key);
    if (found == meanings_.end()) return nullptr;
    const auto meaning = std::find_if(found->second.rbegin(), found->second.rend(), fits);
    return meaning == found->second.rend() ? nullptr : &*meaning;
  };
  // A look-up that fails is slow among a large kernel's labels, so most registers are spared it.
  const auto lone = [](const Meaning& m) { return m.registers == 0; };
  if (const Meaning* one =
          lone_numbered_ || !looks_numbered(name) ? innermost(name, lone) : nullptr) {
    operand.kind = one->kind;
    operand.id = one->id;
    return true;
  }
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = 0;
  if (std::from_chars(name.data() + digits, name.data() + name.size(), number).ec != std::errc()) {
    return false;
  }
  const Meaning* family =
      innermost(name.substr(0, digits), [&](const Meaning& m) { return number < m.registers; });
  if (family == nullptr) return false;
  const auto [entry, added] = numbered_.try_emplace(std::uint64_t{family->id} << 32 | number);
  if (added) entry->second = new_register(family->bits);
  operand.kind = Operand::reg;
  operand.id = entry->second;
  return true;
}

bool Names::resolve_global(std::string_view name, Operand& operand) {
  const auto found = module_.symbols.find(name);
  if (found == module_.symbols.end()) return false;
  operand.id = found->second.index;
  if (found->second.kind == Item::function) return true;
  const auto [entry, added] = globals_.try_emplace(operand.id, code_.symbols.size());
  if (added) code_.symbols.push_back({module_.variables[operand.id], operand.id});
  operand.kind = Operand::symbol;
  operand.id = entry->second;
  return true;
}

Operand Names::resolve(const Term& term) {
  Operand operand{term.number, kNone, Operand::unknown, term.address, term.plain};
  const std::string_view name = term.name;
  if (name.empty()) {
    operand.kind = term.plain ? Operand::number : Operand::uniform;
  } else if (resolve_local(name, operand) || resolve_global(name, operand)) {
    return operand;
  } else if (name == "WARP_SZ" || same_in_a_warp(name)) {
    operand.kind = Operand::uniform;
    code_.reads_shared_size |= name.ends_with("smem_size");
  } else if (term.address || (name[0] != '%' && name != "_")) {  // other % names are the GPU's
    throw Malformed{name.data(), fmt::format("{:.80} is not declared", name)};
  }
  return operand;
}

SourceLines::Key SourceLines::read_key(Tokens& tokens) const {
  const char* where = tokens.peek().text.data();
  const std::int64_t file = tokens.expect_integer("a file");
  const std::int64_t line = tokens.expect_integer("a line");
  if (file > kNone || !module_.files.contains(file)) {
    throw Malformed{where, fmt::format("no .file {} is declared: the text may be cut short", file)};
  }
  return {file, line, tokens.expect_integer("a column")};
}

void SourceLines::read(std::string_view directive) {
  Tokens tokens(directive);
  tokens.take();
  const auto place_of = [](const Key& key) {
    return Place{static_cast<std::uint32_t>(std::get<0>(key)),
                 static_cast<std::uint32_t>(std::get<1>(key))};
  };
  const Key key = read_key(tokens);
  Place place = place_of(key);
  if (tokens.peek().kind != Token::end && in_toolkit(module_.files.at(place.file))) {
    while (tokens.peek().kind != Token::end) {
      if (tokens.take().text != "inlined_at") continue;
      const Key caller = read_key(tokens);
      const auto known = callers_.find(caller);
      place = callers_[key] = known == callers_.end() ? place_of(caller) : known->second;
    }
  }
  if (place.line != 0) current = place;  // line 0 marks code that the compiler made up or moved
}

}  // namespace readpath::ptx
