#include <array>
#include <ostream>

#include <fmt/format.h>

#include "document/json.hpp"
#include "print.hpp"
#include "sentences.hpp"

namespace readpath::scan {
namespace {

// A large module has millions of loads, so the long lists are written an item at a time.
std::string in_one_line(const Json& json) {
  std::string text = dumped(json, -1);
  text.pop_back();
  return text;
}

void open_object(const Json& fields, std::ostream& out) {
  std::string text = in_one_line(fields);
  text.pop_back();
  out << text;
}

template <class Item, class Write>
void write_list(const char* key, const std::vector<Item>& items, int depth, std::ostream& out,
                const Write& write) {
  out << ",\"" << key << "\":[";
  for (std::size_t i = 0; i < items.size(); ++i) {
    out << (i == 0 ? "\n" : ",\n") << std::string(depth, ' ');
    write(items[i], i);
  }
  out << ']';
}

template <class Value>
Json unless_empty(const Value& value) {
  return value == Value() ? Json() : Json(value);
}

// Quotes each file's name once.
class Places {
 public:
  std::string fields(const ScannedKernel& kernel, std::uint32_t file, std::uint32_t line) {
    if (line == 0) return R"("file":null,"line":null)";
    std::string& quoted = quoted_[{kernel.module.get(), file}];
    if (quoted.empty()) quoted = in_one_line(kernel.module->files.at(file));
    return fmt::format(R"("file":{},"line":{})", quoted, line);
  }

 private:
  std::map<std::pair<const ptx::Module*, std::uint32_t>, std::string> quoted_;
};

Json outlook_json(Outlook outlook) {
  return std::array{"no-ptx", "findings", "not-followed", "needs-try",
                    "nothing-to-gain"}[static_cast<int>(outlook)];
}

Json resources_json(const std::optional<ptx::Resources>& used) {
  if (!used) return nullptr;
  return {{"architecture", unless_empty(used->architecture)},
          {"registers", used->registers},
          {"shared_bytes", used->shared_bytes},
          {"local_bytes", used->local_bytes}};
}

void write_table(const ScannedKernel& kernel, std::size_t index, const Json& moves, Places& places,
                 std::ostream& out) {
  const ptx::Table& table = kernel.facts.tables[index];
  open_object({{"name", table.name},
               {"label", label_of(table)},
               {"space", ptx::name_of(table.space)},
               {"texture", table.texture},
               {"bytes", or_null(table.bytes)},
               {"movable", table.obstacle.empty()},
               {"reason", unless_empty(obstacle_of(table))},
               {"group", kernel.facts.tables[table.group].name},
               {"moves", moves}},
              out);
  write_list("loads", table.loads, 6, out, [&](const ptx::Load& load, std::size_t) {
    out << fmt::format(R"({{"index":"{}","width":{},{}}})", ptx::name_of(index_of(load)),
                       load.width == 0 ? "null" : std::to_string(load.width),
                       places.fields(kernel, load.file, load.line));
  });
  out << '}';
}

void write_kernel(const Scan& scan, const ScannedKernel& kernel, Places& places,
                  std::ostream& out) {
  open_object({{"name", kernel.name},
               {"demangled", kernel.demangled},
               {"input", scan.inputs[kernel.input].file},
               {"architecture", kernel.module ? Json(kernel.module->target) : Json()},
               {"outlook", outlook_json(kernel.outlook)},
               {"local_bytes", kernel.local_bytes()},
               {"resources", resources_json(kernel.resources)}},
              out);
  if (!kernel.module) {
    out << R"(,"tables":null})";
    return;
  }
  std::vector<Json> moves(kernel.facts.tables.size(), Json::array());
  for (const Emitted& move : kernel.emitted) {
    moves[move.table].push_back({{"path", name_of(move.path)},
                                 {"file", unless_empty(move.file)},
                                 {"reason", unless_empty(move.reason)}});
  }
  write_list("tables", moves, 4, out, [&](const Json& own, std::size_t table) {
    write_table(kernel, table, own, places, out);
  });
  out << '}';
}

// All but its place.
Json finding_json(const Finding& finding, const ScannedKernel& kernel, bool compared) {
  const Sentences told = tell(finding, kernel);
  const Price& price = finding.price;
  return {{"kind", name_of(finding.kind)},
          {"kernel", kernel.name},
          {"tables", table_names(finding, kernel)},
          {"cause", finding.local ? Json(name_of(finding.local->cause)) : Json()},
          {"confirmed", finding.confirmed},
          {"minor", finding.minor},
          {"new", compared ? Json(finding.is_new) : Json()},
          {"message", told.fault},
          {"cost", price.slowdown ? told.cost : "no figure: " + price.lacking},
          {"cure", told.cure},
          {"predicted", !price.slowdown ? Json()
                                        : Json{{"least_cycles", or_null(price.least)},
                                               {"most_cycles", or_null(price.most)},
                                               {"cured_cycles", or_null(price.cured)},
                                               {"slowdown", *price.slowdown},
                                               {"bytes", price.bytes}}}};
}

}  // namespace

void print_json(const Scan& scan, std::ostream& out) {
  Places places;
  open_object({{"predicted_from", {{"gpu", scan.gpu}, {"origin", scan.origin}}}}, out);
  write_list("inputs", scan.inputs, 2, out, [&](const Input& input, std::size_t) {
    out << in_one_line({{"file", input.file},
                        {"architectures", input.architectures},
                        {"passed_over", input.passed_over},
                        {"notes", input.notes}});
  });
  write_list("kernels", scan.kernels, 2, out, [&](const ScannedKernel& kernel, std::size_t) {
    write_kernel(scan, kernel, places, out);
  });
  const auto apart_from_place = [&](std::size_t i) {
    const Finding& f = scan.findings[i];
    return std::tie(f.kind, f.kernel, f.tables, f.width, f.span);
  };
  std::string start;
  write_list("findings", scan.findings, 2, out, [&](const Finding& finding, std::size_t i) {
    const ScannedKernel& kernel = scan.kernels[finding.kernel];
    if (i == 0 || finding.local || apart_from_place(i) != apart_from_place(i - 1)) {
      start = in_one_line(finding_json(finding, kernel, scan.baseline.has_value()));
      start.back() = ',';
    }
    out << start << places.fields(kernel, finding.file, finding.line) << '}';
  });
  out << "}\n";
}

}  // namespace readpath::scan
