// Asks the Python in patcher/, which has the parser. patcher/facts.py mirrors what is sent.
#include "programs/patch/source.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "programs/patch/rebuilder.hpp"
#include "programs/patch/words.hpp"
#include "programs/ptx/binaries/mangling.hpp"
#include "system/process.hpp"
#include "system/resources.hpp"

namespace readpath::programs {
namespace parsed {
namespace {

using Json = nlohmann::json;

constexpr int kExitNoParser = 3;

// Files and their names are bytes of any encoding, so each byte travels as a character.
std::string widened(std::string_view bytes) {
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += byte >= 0x80 ? static_cast<char>(byte & 0xBF) : letter;
  }
  return text;
}

std::string bytes_in(const Json& answer, const char* key) {
  const std::string text = answer.value(key, "");
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    bytes += byte >= 0x80 ? static_cast<char>(byte << 6 | (text[++at] & 0x3F)) : text[at];
  }
  return bytes;
}

Json place_json(const ptx::Module& module, const ptx::SourcePlace& place) {
  const auto file = module.files.find(place.file);
  const bool known = file != module.files.end() && place.line != 0;
  return {{"file", known ? widened(file->second) : ""}, {"line", place.line}};
}

Json holder_json(const std::optional<ptx::Holder>& holder) {
  if (!holder) return nullptr;
  const bool is_symbol = holder->space != ptx::Space::pointer;
  return {{"space", name_of(holder->space)},
          {"symbol", is_symbol ? widened(ptx::short_name(holder->name)) : ""},
          {"offset", holder->offset}};
}

Json use_json(const TableUse& use, const UseFacts& facts, const ptx::Table& table) {
  Json files = Json::array();
  for (const auto& [key, file] : use.module->files) files.push_back(widened(file));
  Json loads = Json::array();
  for (const LoadFacts& load : facts.loads) {
    Json frames = Json::array();
    for (const auto& frame : load.frames) frames.push_back(place_json(*use.module, frame));
    loads.push_back({{"frames", frames},
                     {"width", load.width},
                     {"assembly", load.assembly},
                     {"inlined", load.inlined}});
  }
  const ptx::Function& function = use.module->functions[use.kernel->function];
  return {{"files", files},
          {"language", name_of(use.kernel->language)},
          {"mangled", widened(function.name)},
          {"parameters", function.parameters.size()},
          {"mention", widened(ptx::mention_in(table.name))},
          {"kernel", widened(facts.kernel)},
          {"kernel_place", place_json(*use.module, facts.kernel_place)},
          {"instantiations", facts.instantiations},
          {"shares_lines", facts.shares_lines},
          {"has_shared", use.kernel->shared_bytes > 0},
          {"space", name_of(table.space)},
          {"symbol", widened(facts.symbol)},
          {"symbol_instantiations", facts.symbol_instantiations},
          {"assembly_anywhere", facts.assembly_anywhere},
          {"written_elsewhere", table.written_elsewhere},
          {"widest_anywhere", facts.widest_anywhere},
          {"bytes", table.bytes.value_or(0)},
          {"align", table.align},
          {"compared", table.compared},
          {"aligned", facts.aligned},
          {"argument", is_symbol(table) ? 0 : table.argument},
          {"offset", table.offset},
          {"holder", holder_json(table.holder)},
          {"place", place_json(*use.module, {table.file, table.line})},
          {"loads", loads}};
}

Json use_json(const TableUse& use, const UseFacts& facts) {
  return use_json(use, facts, table_of(use));
}

// What a copy is made of is sent as a table that no load reads.
Json copy_json(const TableUse& use, const ptx::LocalObject& copy) {
  const ptx::Module& module = *use.module;
  UseFacts facts = facts_of_kernel(use);
  ptx::Table table{.space = ptx::Space::argument, .argument = copy.argument};
  const auto symbol = module.symbols.find(copy.source);
  if (symbol != module.symbols.end() && symbol->second.kind == ptx::Item::variable) {
    const bool in_bank = module.variables[symbol->second.index].space == ptx::StateSpace::constant;
    table.space = in_bank ? ptx::Space::constant : ptx::Space::global;
    facts.symbol = ptx::short_name(copy.source);
  }
  Json readers = Json::array();
  for (const std::uint32_t function : copy.readers) {
    if (function == use.kernel->function) continue;
    readers.push_back(place_json(module, place_of(module.functions[function])));
  }
  return {
      {"cause", name_of(copy.cause)}, {"use", use_json(use, facts, table)}, {"readers", readers}};
}

Json cure_json(const Change& change, std::size_t bundle) {
  Json copies = Json::array();
  for (const ptx::LocalObject& copy : copies_in(*change.use.kernel)) {
    copies.push_back(copy_json(change.use, copy));
  }
  return {
      {"use", copies.at(0)["use"]}, {"cure", change.cure}, {"copies", copies}, {"bundle", bundle}};
}

Json edit_json(const Change& change) {
  const ptx::Edit edit = edit_of(table_of(change.use), change.path).value();
  const char* home = edit.home == ptx::StateSpace::constant ? "__constant__"
                     : edit.home == ptx::StateSpace::global ? "__device__"
                                                            : "";
  return {{"home", home},
          {"file_scope", edit.file_scope},
          {"before_launch", edit.before_launch},
          {"storage", edit.storage},
          {"fill", edit.fill},
          {"fill_of_pieces", edit.fill_of_pieces(staging_of(change))},
          {"table", edit.table},
          {"index", edit.index},
          {"narrow_index", edit.narrow_index},
          {"entry", edit.entry},
          {"function", edit.function}};
}

// The change, and one for each table that a load chooses between with it. Empty if some of them
// has no edit.
std::vector<Change> bundle_of(const Change& change, const std::vector<Change>& list) {
  if (!change.cure.empty()) return {change};
  const bool is_pointer = table_of(change.use).space == ptx::Space::pointer;
  if (change.count_varies && !(is_pointer && change.path == Path::shared)) return {};
  std::vector<Change> bundle = {change};
  const std::vector<ptx::Table>& tables = change.use.kernel->tables;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].group != table_of(change.use).group) continue;
    if (!tables[i].obstacle.empty() || !edit_of(tables[i], change.path)) return {};
    const auto is_it = [&](const Change& other) {
      return other.cure.empty() && &table_of(other.use) == &tables[i];
    };
    if (std::ranges::any_of(list, is_it)) continue;
    if (tables[i].space == ptx::Space::pointer) return {};  // its extent is not known
    bundle.push_back(change);
    bundle.back().use.table = i;
    bundle.back().count_varies = false;
  }
  return bundle;
}

class ParsedSource : public Source {
 public:
  ParsedSource(const std::filesystem::path& root,
               std::optional<std::filesystem::file_time_type> built)
      : root_(std::filesystem::absolute(root)), built_(built), rebuilder_(root_) {}

  std::vector<TableInSource> describe(const std::vector<TableUse>& uses) override {
    FactFinder finder(root_);
    Json questions = Json::array();
    for (const TableUse& use : uses) questions.push_back(use_json(use, finder.find(use)));
    std::vector<TableInSource> tables(uses.size());
    const Json answers = ask("describe", questions);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const Json& answer = answers[i];
      tables.at(i) = {bytes_in(answer, "name"),         answer.value("entry_bytes", std::int64_t{}),
                      answer.value("read_only", false), answer.value("entries", std::int64_t{}),
                      bytes_in(answer, "bound"),        answer.value("may_stop_short", false)};
    }
    return tables;
  }

  std::optional<std::int64_t> evaluate(const TableUse& use, const std::string& expression,
                                       const ArgumentBytes* arguments) override {
    const Json question = {{"use", use_json(use, FactFinder(root_).find(use))},
                           {"expression", widened(expression)},
                           {"arguments", arguments != nullptr ? Json(*arguments) : Json()}};
    const Json answers = ask("evaluate", Json::array({question}));
    if (answers.empty() || !answers[0].contains("value")) return std::nullopt;
    return answers[0]["value"].get<std::int64_t>();
  }

  std::vector<Draft> draft(const std::vector<std::vector<Change>>& lists) override {
    FactFinder finder(root_);
    Json questions = Json::array();
    for (const std::vector<Change>& list : lists) questions.push_back(list_json(list, finder));
    const Json answers = ask("draft", questions);
    std::vector<Draft> drafts(lists.size());
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const Json answer = answers.empty() ? Json::object() : answers.at(i);
      drafts[i].diff = bytes_in(answer, "diff");
      drafts[i].unit = bytes_in(answer, "unit");
      for (const Json& file : answer.value("files", Json::array())) {
        drafts[i].files[bytes_in(file, "name")] = bytes_in(file, "text");
      }
      std::size_t asked = 0;
      for (const Change& change : lists[i]) {
        const std::vector<Change> bundle = bundle_of(change, lists[i]);
        Json placed = {{"kind", "hidden"}, {"cause", widened(failure_)}};
        if (answer.contains("placements") && !bundle.empty())
          placed = answer["placements"].at(asked);
        drafts[i].placements.push_back(placement_of(bundle, placed, finder));
        asked += bundle.size();
      }
    }
    return drafts;
  }

  std::optional<Rebuilt> rebuild(const TableUse& use, const Draft& draft) override {
    if (use.kernel->language != ptx::Language::cuda) return std::nullopt;
    return rebuilder_.rebuild(use, draft);
  }

  std::string missing_parser() override {
    if (!has_parser_) run("describe", Json::array());
    if (has_parser_.value_or(true)) return "";
    return fmt::format("{} -m pip install tree-sitter tree-sitter-cuda", find_python());
  }

 private:
  static Json list_json(const std::vector<Change>& list, FactFinder& finder) {
    Json changes = Json::array();
    std::map<std::pair<const ptx::Kernel*, std::size_t>, std::size_t> bundles;
    for (const Change& first : list) {
      const auto key =
          std::pair(first.use.kernel, first.cure.empty() ? table_of(first.use).group : SIZE_MAX);
      const std::size_t bundle = bundles.try_emplace(key, bundles.size()).first->second;
      if (!first.cure.empty()) {
        changes.push_back(cure_json(first, bundle));
        continue;
      }
      for (const Change& change : bundle_of(first, list)) {
        changes.push_back({{"use", use_json(change.use, finder.find(change.use))},
                           {"path", name_of(change.path)},
                           {"edit", edit_json(change)},
                           {"keeps_both", change.keeps_both},
                           {"bytes", change.bytes},
                           {"entries", widened(change.entries)},
                           {"flat_blocks", change.flat_blocks},
                           {"count_varies", change.count_varies},
                           {"bulk", change.bulk},
                           {"bundle", bundle}});
      }
    }
    return changes;
  }

  static Placement placement_of(const std::vector<Change>& bundle, const Json& placed,
                                FactFinder& finder) {
    if (bundle.empty()) return {Placement::withheld, "no edit of the source takes it that way"};
    if (placed["kind"] == "patched") return {Placement::patched};
    const std::string cause = bytes_in(placed, "cause");
    const bool is_cuda = bundle[0].use.kernel->language == ptx::Language::cuda;
    if (placed["kind"] == "withheld" || !bundle[0].cure.empty() || !is_cuda)
      return {Placement::withheld, cause};
    const Seen seen = !placed.contains("fills_known")     ? Seen::nothing
                      : placed["fills_known"].get<bool>() ? Seen::every_fill
                                                          : Seen::macros;
    Placement all{Placement::described, cause};
    for (const Change& change : bundle) {
      const std::string name = &change == bundle.data() ? bytes_in(placed, "name") : "";
      Placement one = describe_in_words(change, finder.find(change.use), name, cause, seen);
      if (one.kind == Placement::withheld) return one;
      all.words += one.words;
    }
    return all;
  }

  // No answers if the parser failed, and then `failure_` says how.
  Json ask(const char* verb, const Json& questions) {
    return questions.empty() || has_parser_ == false ? Json::array() : run(verb, questions);
  }

  Json run(const char* verb, const Json& questions) {
    Json request = {{"verb", verb},
                    {"root", widened(root_.string())},
                    {"built", nullptr},
                    {"questions", questions}};
    if (built_) {
      const auto time = std::chrono::file_clock::to_sys(*built_).time_since_epoch();
      request["built"] = std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
    }
    failure_ = "the parser is not installed";
    has_parser_ = false;
    const auto script = find_resource("programs/patch/answer.py");
    if (!script) return Json::array();
    try {
      const Transcript transcript = run_for_output({find_python(), "-B", *script}, request.dump());
      if (transcript.exit.status() == kExitNoParser) return Json::array();
      has_parser_ = true;
      failure_ = "the parser failed on the source";
      Json answers = Json::parse(transcript.output, nullptr, false);
      return answers.is_array() ? answers : Json::array();
    } catch (const std::system_error&) {
      return Json::array();
    }
  }

  std::filesystem::path root_;
  std::optional<std::filesystem::file_time_type> built_;
  Rebuilder rebuilder_;
  std::optional<bool> has_parser_;
  std::string failure_;
};

}  // namespace
}  // namespace parsed

std::unique_ptr<Source> open_source(const std::filesystem::path& root,
                                    std::optional<std::filesystem::file_time_type> built) {
  return std::make_unique<parsed::ParsedSource>(root, built);
}

}  // namespace readpath::programs
