#include "json_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <readpath/model/numbers.hpp>

#include "text/ascii.hpp"
#include "text/text_source.hpp"

namespace readpath {
namespace {

using nlohmann::json;

// An editor that saved one accented letter as Latin-1 must not cost the whole file.
std::string as_valid_utf8(std::string_view text) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  std::string valid;
  valid.reserve(text.size());
  for (const char* at = text.begin(); at != text.end();) {
    const char* const start = std::find_if_not(at, text.end(), is_ascii);
    valid.append(at, start);
    at = std::find_if(start, text.end(), is_ascii);
    const std::string quoted =
        json(std::string(start, at)).dump(-1, ' ', false, json::error_handler_t::replace);
    valid.append(quoted, 1, quoted.size() - 2);
  }
  return valid;
}

// Builds the document from the parser's events. The library's own builders either have no limit on
// depth, or take time that grows with the square of an array's length.
struct Builder {
  const ByteSource& source;
  std::string_view text;
  Rows rows;
  json root;
  std::vector<json*> open;
  json* member = nullptr;  // where the value after a key goes

  json& place() {
    if (open.empty()) return root;
    return open.back()->is_array() ? open.back()->emplace_back() : *member;
  }
  bool add(const auto& value) {
    place() = value;
    return true;
  }
  bool enter(json::value_t type) {
    if (open.size() == kMaxResultDepth) {
      source.refuse(
          fmt::format("it is nested deeper than the limit of {} levels", kMaxResultDepth));
    }
    open.push_back(&(place() = json(type)));
    return true;
  }
  bool key(const std::string& name) {
    if (rows == Rows::skip && open.size() == 1 && name == "benchmarks" && only_rows_remain())
      return false;
    member = &(*open.back())[name];
    return true;
  }
  // As readpath saves a run, the rows come last. A cut file, or two joined, must still be refused.
  bool only_rows_remain() const {
    return root.contains("context") && root.contains("cases") && text.ends_with("]\n}\n") &&
           text.find("\"benchmarks\"") == text.rfind("\"benchmarks\"");
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool binary(const json::binary_t& value) { return add(value); }
  bool start_object(std::size_t /*size*/) { return enter(json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return enter(json::value_t::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open.pop_back();
    return true;
  }
  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const json::exception& error) const {
    if (byte > text.size() && trimmed(text).starts_with('{')) {
      source.refuse("it is truncated: the JSON ends before it is complete");
    }
    const std::string_view message = error.what();
    source.refuse("it is not valid JSON: " + excerpt(message.substr(message.find("] ") + 2), 240));
  }
};

}  // namespace

json read_json(ByteSource& source, Rows rows) {
  std::string text;
  for (TextSource pieces(source); pieces.append_to(text);) {
    if (text.size() > kMaxResultBytes) {
      source.refuse("it is over the limit of " + format_size(kMaxResultBytes));
    }
  }
  if (trimmed(text).empty()) source.refuse("it is empty");
  text = as_valid_utf8(text);
  Builder builder{source, text, rows};
  json::sax_parse(text, &builder);
  return std::move(builder.root);
}

JsonField::JsonField(const json* value, std::string place, const ByteSource& source)
    : value_(value == nullptr || value->is_null() ? nullptr : value),
      place_(std::move(place)),
      source_(&source) {}

bool JsonField::is_number() const { return present() && value_->is_number(); }
bool JsonField::is_object() const { return present() && value_->is_object(); }

const JsonField& JsonField::required() const {
  if (!present()) refuse("is missing");
  return *this;
}

JsonField JsonField::operator[](std::string_view key) const {
  const json* member = nullptr;
  if (present()) {
    expect(value_->is_object(), "an object");
    if (const auto found = value_->find(key); found != value_->end()) member = &*found;
  }
  return {member, (place_.empty() ? "" : place_ + ".").append(key), *source_};
}

std::vector<JsonField> JsonField::items() const {
  std::vector<JsonField> items;
  if (!present()) return items;
  expect(value_->is_array(), "an array");
  for (const json& item : *value_) {
    items.emplace_back(&item, fmt::format("{}[{}]", place_, items.size()), *source_).required();
  }
  return items;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  std::vector<std::pair<std::string, JsonField>> members;
  if (!present()) return members;
  expect(value_->is_object(), "an object");
  for (const auto& member : value_->items()) {
    members.emplace_back(member.key(), (*this)[member.key()]);
  }
  return members;
}

std::string JsonField::text() const {
  if (!present()) return "";
  expect(value_->is_string(), "a string");
  return value_->get<std::string>();
}

std::string JsonField::version() const { return is_number() ? value_->dump() : text(); }

std::string JsonField::object_text() const {
  if (!present()) return "";
  expect(value_->is_object(), "an object");
  return value_->dump();
}

bool JsonField::boolean() const {
  if (!present()) return false;
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::number() const {
  if (!present()) return 0;
  expect(value_->is_number(), "a number");
  return value_->get<double>();
}

std::int64_t JsonField::integer() const {
  if (!present()) return 0;
  const bool exact = value_->is_number_unsigned()
                         ? value_->get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max()
                         : value_->is_number_integer();
  if (exact) return value_->get<std::int64_t>();
  expect(is_number() && number() == std::floor(number()), "a whole number");
  if (std::abs(number()) >= 0x1p63) refuse("is too large");
  return static_cast<std::int64_t>(number());
}

void JsonField::refuse(std::string_view cause) const {
  source_->refuse(fmt::format("{} {}", excerpt(place_, 120), cause));
}

void JsonField::expect(bool has_type, std::string_view type) const {
  if (!has_type) refuse(fmt::format("must be {}, not {}", type, excerpt(value_->dump())));
}

}  // namespace readpath
