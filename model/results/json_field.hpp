// Reading JSON so that every refusal says where the fault lies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <readpath/model/result_file.hpp>

#include "model/text/input_file.hpp"

namespace readpath {

/// A value and its place in the file. An absent value, like null, reads as empty, zero or false.
/// A value of another type than the one asked for throws InputError.
class JsonField {
 public:
  JsonField(const nlohmann::json* value, std::string place, const ByteSource& source);

  bool present() const { return value_ != nullptr; }
  bool is_number() const;
  bool is_object() const;

  const JsonField& required() const;
  JsonField operator[](std::string_view key) const;
  std::vector<JsonField> items() const;
  std::vector<std::pair<std::string, JsonField>> members() const;

  std::string text() const;
  /// Text, or a bare number such as 9.0 as it was written.
  std::string version() const;
  /// A whole object as JSON, with its keys sorted.
  std::string object_text() const;
  bool boolean() const;
  double number() const;
  std::int64_t integer() const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  void expect(bool has_type, std::string_view type) const;

  const nlohmann::json* value_;
  std::string place_;
  const ByteSource* source_;
};

/// Throws InputError for what is not JSON, or is past a limit. Skipped rows may be left out.
nlohmann::json read_json(ByteSource& source, Rows rows);

}  // namespace readpath
