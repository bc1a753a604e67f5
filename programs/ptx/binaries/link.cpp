#include "programs/ptx/binaries/link.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/binaries/ptxas_options.hpp"
#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {
namespace {

constexpr const char* kImportedName = "$L__linked";  // `.loc` must name the function; none reads it

// Most modules import nothing but what the driver supplies, and need not be parsed.
bool may_import(std::string_view text) {
  for (std::size_t at = 0; (at = text.find(".extern", at + 1)) != text.npos;) {
    const std::string_view declaration = text.substr(at, text.find(';', at) - at);
    const auto has = [&](const char* word) { return declaration.find(word) != text.npos; };
    if (std::ranges::none_of(std::array{".shared", " vprintf", " __assertfail"}, has)) return true;
  }
  return false;
}

// A variable or a function of one unit.
struct Piece {
  const Module* unit;
  const Item* item;
  auto operator<=>(const Piece&) const = default;  // NOLINT(modernize-use-nullptr)

  const Function* function() const {
    return item->kind == Item::function ? &unit->functions[item->index] : nullptr;
  }
  std::string_view name() const {
    return function() != nullptr ? function()->name : unit->variables[item->index].name;
  }
  // Each unit keeps its own name for dynamic shared memory, and so the alignment that it asks for.
  bool is_declared_only() const {
    const bool is_dynamic =
        item->text.starts_with(".extern .shared") && item->text.ends_with("[];");
    return item->text.starts_with(".extern") && !is_dynamic;
  }
  bool is_strong() const { return item->text.starts_with(".visible"); }
  bool is_public() const {
    return is_strong() || item->text.starts_with(".weak") || item->text.starts_with(".common");
  }

  // A linked program holds a unit several times, with other spacing and source lines.
  std::vector<std::string_view> contents() const {
    std::vector<std::string_view> words;
    const auto add = [&](std::string_view text) {
      for (Tokens tokens(text); tokens.peek().kind != Token::end;)
        words.push_back(tokens.take().text);
    };
    if (function() == nullptr) {
      add(item->text);
      return words;
    }
    for (const Statement& statement : function()->body) {
      if (statement.kind == Statement::instruction) add(statement.text());
    }
    return words;
  }
};

class Exports {
 public:
  void add(const Module& unit) {
    for (const auto& [name, item] : unit.symbols) {
      if (const Piece piece{&unit, &item}; piece.is_public()) {
        pieces_[{unit.target, name}].push_back(piece);
      }
    }
  }

  std::optional<Piece> find(std::string_view target, std::string_view name) const {
    const auto found = pieces_.find({target, name});
    if (found == pieces_.end()) return std::nullopt;
    const std::vector<Piece>& all = found->second;
    const auto strong = std::ranges::find_if(all, &Piece::is_strong);
    if (strong == all.end()) return all[0];
    const auto is_rival = [&](const Piece& other) {
      return other.is_strong() && other.contents() != strong->contents();
    };
    return std::any_of(strong + 1, all.end(), is_rival) ? std::nullopt : std::optional(*strong);
  }

 private:
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Piece>> pieces_;
};

class Linker {
 public:
  Linker(const Module& main, const Exports& exports) : main_(main), exports_(exports) {
    for (const auto& [name, item] : main.symbols) taken_.emplace(name);
    for (const auto& [number, name] : main.files) files_.try_emplace(name, number);
    last_file_ = main.files.empty() ? 0 : main.files.rbegin()->first;
  }

  /// Nothing if the unit takes nothing.
  std::optional<std::string> link() {
    for (const Item& item : main_.items) {
      if (item.kind == Item::variable) need(resolve(main_, main_.variables[item.index].name));
      if (item.kind == Item::function) need(resolve(main_, main_.functions[item.index].name));
    }
    for (std::size_t done = 0; done < functions_.size(); ++done) {  // the list grows
      const Piece function = functions_[done];
      bodies_ += translate(function, function.item->text) + '\n';
    }
    if (!imports_) return std::nullopt;
    return fmt::format(".version {:.1f}\n.target {}\n.address_size {}\n{}{}{}{}{}", version_ / 10.0,
                       main_.target, main_.address_bits, prototypes_, variables_, bodies_,
                       trailer(), comment_for(ptxas_options_of(*main_.storage)));
  }

 private:
  // What a name means in that unit. Each public name has one meaning, the main unit's if it has it.
  Piece resolve(const Module& unit, std::string_view name) {
    const Piece own{&unit, &unit.symbols.at(name)};
    if (!own.is_public() && !own.is_declared_only()) return own;
    if (const auto known = public_.find(name); known != public_.end()) return known->second;
    const auto in_main = main_.symbols.find(name);
    Piece piece = own;
    if (in_main != main_.symbols.end() && Piece{&main_, &in_main->second}.is_public()) {
      piece = {&main_, &in_main->second};
    } else if (own.is_declared_only()) {
      piece = exports_.find(main_.target, name).value_or(own);
    }
    return public_[name] = piece;
  }

  // Returns its name in the result. A variable is written after those that its initializer names.
  const std::string& need(const Piece& piece) {
    const auto [entry, is_new] = names_.try_emplace(piece, piece.name());
    std::string& name = entry->second;
    if (!is_new) return name;
    if (piece.unit != &main_) {
      imports_ = true;
      version_ = std::max(version_, piece.unit->version);
      const auto in_main = main_.symbols.find(piece.name());
      const bool is_awaited = in_main != main_.symbols.end() &&
                              Piece{&main_, &in_main->second}.is_declared_only() &&
                              (piece.is_public() || piece.is_declared_only());
      while (!is_awaited && !taken_.insert(name).second) name += '$';
    }
    if (const Function* function = piece.function()) {
      prototypes_ += translate(piece, function->header) + ";\n";
      if (function->defined) functions_.push_back(piece);
    } else if (written_.insert(piece.item->text.data()).second) {  // it may declare several names
      const std::string declaration = translate(piece, piece.item->text);
      variables_ += declaration + '\n';
    }
    return name;
  }

  // With the result's names and numbers of files. Comments stay, as they mark inline assembly.
  std::string translate(const Piece& piece, std::string_view text) {
    const Module& unit = *piece.unit;
    const bool is_imported = &unit != &main_;
    std::string out;
    const char* copied = text.data();
    const auto replace = [&](std::string_view token, const std::string& with) {
      out.append(copied, token.data()) += with;
      copied = token.data() + token.size();
    };
    std::string_view before;
    for (Tokens tokens(text); tokens.peek().kind != Token::end;) {
      const Token token = tokens.take();
      if (is_imported && token.kind == Token::number &&
          (before == ".loc" || before == "inlined_at")) {
        replace(token.text, std::to_string(file_number(unit, bits_of(token.text).value_or(0))));
      } else if (is_imported && before == "function_name") {
        replace(token.text, kImportedName);
      } else if (token.kind == Token::word && unit.symbols.contains(token.text)) {
        replace(token.text, need(resolve(unit, token.text)));
      }
      before = token.text;
    }
    return out.append(copied, text.data() + text.size());
  }

  std::int64_t file_number(const Module& unit, std::int64_t number) {
    const auto file = unit.files.find(number);
    const std::string name = file == unit.files.end() ? "" : file->second;
    const auto [entry, is_new] = files_.try_emplace(name, last_file_ + 1);
    if (is_new) added_files_ += fmt::format(".file {} \"{}\"\n", ++last_file_, escaped(name));
    return entry->second;
  }

  static std::string escaped(std::string_view name) {
    std::string text;
    for (const unsigned char letter : name) {
      const bool is_plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
      text +=
          is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
    }
    return text;
  }

  std::string trailer() const {
    std::string text;
    for (const Item& item : main_.items) {
      const bool is_head = item.text.starts_with(".version") || item.text.starts_with(".target") ||
                           item.text.starts_with(".address_size");
      if (item.kind == Item::section || (item.kind == Item::directive && !is_head)) {
        text.append(item.text) += '\n';
      }
    }
    if (last_file_ == 0) return text;
    return fmt::format("{}{}.section .debug_str\n{{\n{}:\n.b8 0\n}}\n", text, added_files_,
                       kImportedName);
  }

  const Module& main_;
  const Exports& exports_;
  int version_ = main_.version;
  bool imports_ = false;
  std::map<std::string_view, Piece> public_;
  std::map<Piece, std::string> names_;
  std::set<std::string> taken_;
  std::set<const char*> written_;
  std::vector<Piece> functions_;
  std::map<std::string, std::int64_t> files_;
  std::int64_t last_file_;
  std::string prototypes_, variables_, bodies_, added_files_;
};

}  // namespace

void link_units(std::vector<std::string>& units) {
  if (units.size() < 2 || std::ranges::none_of(units, may_import)) return;
  std::map<std::size_t, Module> modules;
  Exports exports;
  for (std::size_t i = 0; i < units.size(); ++i) {
    try {
      Module module = read_module(units[i], "");
      if (!module.debug) exports.add(modules[i] = std::move(module));
    } catch (const InputError&) {  // whoever reads it next can name it
    }
  }
  for (const auto& [i, module] : modules) {
    if (!may_import(units[i]) || std::ranges::none_of(module.functions, &Function::kernel))
      continue;
    if (auto linked = Linker(module, exports).link()) units[i] = std::move(*linked);
  }
}

}  // namespace readpath::ptx
