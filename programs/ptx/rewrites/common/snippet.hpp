// A few instructions in a scope of their own, so that their registers clash with nothing.
#pragma once

#include <string>

#include <fmt/format.h>

namespace readpath::ptx {

/// Has the registers %rp0.. of 32 bits, %rpd0.. of 64, %rph of 16, and the predicate %rpp.
class Snippet {
 public:
  explicit Snippet(std::string_view guard = "") : guard_(guard) {}

  template <class... Values>
  void add(fmt::format_string<Values...> instruction, Values&&... values) {
    text_ += fmt::format("\t{}{}{};\n", guard_, guard_.empty() ? "" : " ",
                         fmt::format(instruction, std::forward<Values>(values)...));
  }
  /// Has no guard but `condition`, such as "@%rpp ".
  void branch(std::string_view condition, std::string_view label) {
    text_ += fmt::format("\t{}bra {};\n", condition, label);
  }
  void label(std::string_view name) { text_ += fmt::format("{}:\n", name); }

  std::string text() const {
    return fmt::format(
        "{{ .reg .b32 %rp<12>; .reg .b64 %rpd<4>; .reg .b16 %rph; .reg .pred %rpp;\n{}\t}}", text_);
  }

 private:
  std::string_view guard_;
  std::string text_;
};

}  // namespace readpath::ptx
