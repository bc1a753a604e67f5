#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <readpath/model/errors.hpp>
#include <readpath/model/result_file.hpp>

#include "json_field.hpp"
#include "records.hpp"
#include "text/ascii.hpp"

namespace readpath {
namespace {

using records::Rule;

// Each reads a field that is present. They are members so that they may call one another.
struct Reader {
  static void read(const JsonField& field, std::string& text) { text = field.text(); }
  static void read(const JsonField& field, bool& truth) { truth = field.boolean(); }
  static void read(const JsonField& field, std::int64_t& whole) { whole = field.integer(); }
  static void read(const JsonField& field, double& number) { number = field.number(); }
  static void read(const JsonField& field, JsonText& object) { object.text = field.object_text(); }

  static void read(const JsonField& field, std::optional<double>& amount) {
    if (!records::is_amount(amount.emplace(field.number()))) field.refuse("must not be negative");
  }
  static void read(const JsonField& field, std::optional<Estimate>& estimate) {
    read(field, estimate.emplace());
    if (!records::is_sound(*estimate)) field.refuse("must have 0 <= low <= median <= high");
  }
  static void read(const JsonField& field, std::optional<Figures>& counters) {
    read<double>(field, counters.emplace());
  }
  // A later version may keep more than numbers among the details.
  static void read(const JsonField& field, Figures& details) {
    for (const auto& [name, value] : field.members()) {
      if (value.is_number()) details[name] = value.number();
    }
  }
  template <class Value>
  static void read(const JsonField& field, std::optional<Value>& value) {
    read(field, value.emplace());
  }
  template <class Item>
  static void read(const JsonField& field, std::vector<Item>& items) {
    for (const JsonField& item : field.items()) read(item, items.emplace_back());
  }
  template <class Value>
  static void read(const JsonField& field, std::map<std::string, Value>& values) {
    for (const auto& [name, value] : field.members()) {
      if (value.present()) read(value, values[name]);
    }
  }

  template <class Record>
  static void read(const JsonField& object, Record& record) {
    records::fields(record, [&]<class Value>(const char* name, Value& value, Rule rule) {
      const JsonField field = object[name];
      if (rule == Rule::required) field.required();
      if (!field.present()) return;
      if constexpr (std::is_enum_v<Value>) {
        read_name(field, value, rule);
      } else if constexpr (std::is_same_v<Value, std::string>) {
        value = rule == Rule::version ? field.version() : field.text();
      } else {
        read(field, value);
      }
    });
  }

  template <class Enum>
  static void read_name(const JsonField& field, Enum& value, Rule rule) {
    const auto names = records::names_of(value);
    if (const auto found = std::find(names.begin(), names.end(), field.text());
        found != names.end()) {
      value = static_cast<Enum>(found - names.begin());
    } else if (rule == Rule::required) {
      field.refuse(fmt::format("must be {} or {}, not '{}'",
                               fmt::join(names.begin(), names.end() - 1, ", "), names.back(),
                               excerpt(field.text())));
    }
  }
};

// The name says it all. The fields that repeat its parts are there for other programs.
CaseId read_id(const JsonField& field) {
  for (const char* part : {"suite", "path", "pattern"}) field[part].text();
  field["params"].members();
  const std::string name = field["name"].required().text();
  if (name.size() > kMaxCaseNameBytes) {
    field["name"].refuse(fmt::format("is over the limit of {} bytes", kMaxCaseNameBytes));
  }
  try {
    return parse_case_name(name);
  } catch (const InputError& error) {
    field["name"].refuse(error.what());
  }
}

double nanoseconds_per(const JsonField& unit) {
  const std::string name = unit.text();
  if (name.empty() || name == "ns") return 1;
  if (name == "us") return 1e3;
  if (name == "ms") return 1e6;
  if (name != "s") unit.refuse("must be ns, us, ms or s");
  return 1e9;
}

void require_known_schema(const JsonField& root, const ByteSource& source) {
  if (!root.is_object() || !root["context"]["readpath"].present()) {
    source.refuse(root.is_object() && root["benchmarks"].present() && !root["cases"].present()
                      ? "it is plain Google Benchmark output, without readpath's cases; use the "
                        "file that `readpath run --out` writes"
                      : "it is not a readpath result file: it has no context.readpath");
  }
  const JsonField schema = root["context"]["readpath"]["schema"];
  if (schema.required().integer() < 1) schema.refuse("must be 1 or more");
  if (schema.integer() > kSchemaVersion) {
    source.refuse(fmt::format("it has schema {}, newer than this program's {}; update readpath",
                              schema.integer(), kSchemaVersion));
  }
}

Run read_run(std::istream& stream, std::string_view name, Rows rows) {
  ByteSource source(stream, name);
  const nlohmann::json document = read_json(source, rows);
  const JsonField root(&document, "", source);
  require_known_schema(root, source);

  Run run;
  Reader::read(root["context"], run.context.host);
  Reader::read(root["context"]["readpath"], run.context);
  for (const JsonField& field : root["benchmarks"].items()) {
    if (rows == Rows::skip || field["run_type"].text() == "aggregate") continue;
    BenchmarkRow& row = run.benchmarks.emplace_back();
    Reader::read(field, row);
    const double unit = nanoseconds_per(field["time_unit"]);
    row.real_time *= unit;
    row.cpu_time *= unit;
  }
  std::set<std::string> names;
  for (const JsonField& field : root["cases"].required().items()) {
    CaseResult& result = run.cases.emplace_back(CaseResult{read_id(field)});
    Reader::read(field, result);
    result.failure = failure_of(result);
    if (const std::string case_name = result.id.name(); !names.insert(case_name).second) {
      field.refuse(fmt::format("is a duplicate: an earlier case is also named '{}'", case_name));
    }
  }
  return run;
}

}  // namespace

Run parse_run(std::string_view json, std::string_view source, Rows rows) {
  std::istringstream stream{std::string(json)};
  return read_run(stream, source, rows);
}

Run load_run(const std::filesystem::path& file, Rows rows) {
  std::ifstream stream = open_input(file);
  return read_run(stream, file.string(), rows);
}

}  // namespace readpath
