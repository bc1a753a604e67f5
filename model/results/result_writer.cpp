#include <charconv>
#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <readpath/model/result_file.hpp>

#include "records.hpp"

namespace readpath {
namespace {

using Json = nlohmann::ordered_json;

Json exact(double value) {
  const bool whole = std::abs(value) < 0x1p63 && value == std::floor(value);
  return whole ? Json(std::llround(value)) : Json(value);
}

// Counts stay exact. Seven digits are far finer than any timing, and keep the file small.
Json figure(double value) {
  if (!std::isfinite(value)) return nullptr;
  if (std::abs(value) >= 1e6) return exact(std::round(value));
  const std::string digits = fmt::format("{:.7g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return exact(value);
}

Json param(const ParamValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  const auto* real = std::get_if<double>(&value);
  return real != nullptr && std::isfinite(*real) ? exact(*real) : Json(to_text(value));
}

// What is unknown or not finite becomes null, and is left out of a list. These are members so that
// they may call one another.
struct Writer {
  static Json write(double number) { return figure(number); }
  static Json write(const JsonText& object) {
    return object.text.empty() ? Json() : Json::parse(object.text);
  }
  static Json write(const std::optional<double>& amount) {
    return amount && records::is_amount(*amount) ? figure(*amount) : Json();
  }
  static Json write(const std::optional<Estimate>& estimate) {
    return estimate && records::is_sound(*estimate) ? write(*estimate) : Json();
  }
  template <class Value>
  static Json write(const std::optional<Value>& value) {
    return value ? write(*value) : Json();
  }
  template <class Item>
  static Json write(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items) {
      if (Json written = write(item); !written.is_null()) array.push_back(std::move(written));
    }
    return array;
  }
  template <class Value>
  static Json write(const std::map<std::string, Value>& values) {
    Json object = Json::object();
    for (const auto& [name, value] : values) {
      if (Json written = write(value); !written.is_null()) object[name] = std::move(written);
    }
    return object;
  }
  template <class Value>
  static Json write(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      return records::names_of(value).at(static_cast<std::size_t>(value));
    } else if constexpr (std::is_integral_v<Value> || std::is_same_v<Value, std::string>) {
      return value;
    } else {
      return with_fields(Json::object(), value);
    }
  }

  template <class Record>
  static Json with_fields(Json object, const Record& record) {
    records::fields(
        record, [&]<class Value>(const char* name, const Value& value, records::Rule rule) {
          Json written = write(value);
          if (std::is_same_v<Value, JsonText> && !written.is_null() && !written.is_object())
            throw std::invalid_argument(fmt::format("{} must be an object", name));
          if (rule != records::Rule::sparse || written != write(Value{}))
            object[name] = std::move(written);
        });
    return object;
  }
};

Json case_json(const CaseResult& given) {
  CaseResult result = given;
  result.failure = failure_of(given);
  Json object = {{"name", result.id.name()},
                 {"suite", result.id.suite},
                 {"path", result.id.path},
                 {"pattern", result.id.pattern},
                 {"params", Json::object()}};
  for (const auto& [key, value] : result.id.params) object["params"][key] = param(value);
  return Writer::with_fields(std::move(object), result);
}

Json row_json(const BenchmarkRow& row) {
  if (!std::isfinite(row.real_time) || !std::isfinite(row.cpu_time)) return nullptr;
  Json object = Writer::write(row);
  object.update({{"per_family_instance_index", 0},
                 {"run_name", row.name},
                 {"run_type", "iteration"},
                 {"threads", 1},
                 {"time_unit", "ns"}});
  return object;
}

Json context_json(const RunContext& context) {
  Json object = Writer::write(context.host);
  object["readpath"] = Writer::with_fields({{"schema", kSchemaVersion}}, context);
  // Google Benchmark's tools look for labels here. One named like a field does not replace it.
  for (const auto& [key, value] : context.labels) object.emplace(key, value);
  return object;
}

// A host name or a command line need not be UTF-8, and that must not cost the run.
std::string dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Item>
std::string one_a_line(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  std::string lines;
  for (const Item& item : items) {
    const Json value = convert(item);
    if (!value.is_null()) lines.append(lines.empty() ? "\n" : ",\n").append(dump(value));
  }
  return lines;
}

}  // namespace

std::string name_of(Status status) { return Writer::write(status).get<std::string>(); }

std::string name_of(Metric metric) { return Writer::write(metric).get<std::string>(); }

std::string to_json(const Run& run) {
  return fmt::format("{{\n\"context\": {},\n\"cases\": [{}\n],\n\"benchmarks\": [{}\n]\n}}\n",
                     dump(context_json(run.context), 2), one_a_line(run.cases, case_json),
                     one_a_line(run.benchmarks, row_json));
}

void save_run(const Run& run, const std::filesystem::path& file) {
  write_atomically(file, to_json(run));
}

}  // namespace readpath
