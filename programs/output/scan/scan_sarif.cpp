// SARIF 2.1.0, for the code scanning of GitHub, GitLab and editors.
#include <filesystem>

#include <fmt/format.h>

#include <readpath/model/text.hpp>

#include "document/json.hpp"
#include "print.hpp"
#include "programs/scan/baseline.hpp"
#include "sentences.hpp"

namespace readpath::scan {
namespace {

constexpr const char* kRoot = "SRCROOT";

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const unsigned char byte : path) {
    const bool plain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                       std::string_view("/-._~").find(static_cast<char>(byte)) != std::string::npos;
    uri += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// A viewer takes [a](b) for a link and {0} for a placeholder, and C++ names have both.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    if (letter == '{' || letter == '}') escaped += letter;
    escaped += letter;
  }
  return {{"text", escaped}};
}

class SarifWriter {
 public:
  explicit SarifWriter(const Scan& scan) : scan_(scan), here_(current_folder()) {}

  Json run(std::string_view version) {
    Json rules = Json::array();
    for (const Finding::Kind kind : Finding::kKinds) {
      rules.push_back({{"id", name_of(kind)}, {"shortDescription", sarif_message(title_of(kind))}});
    }
    const Json root = {{"uri", "file://" + percent_encoded(here_)}};
    return {{"tool", {{"driver", {{"name", "readpath"}, {"version", version}, {"rules", rules}}}}},
            {"invocations", Json::array({invocation()})},
            {"originalUriBaseIds", {{kRoot, root}}},
            {"results", array_of(scan_.findings, [&](const Finding& f) { return result(f); })}};
  }

 private:
  // Code scanning links a file to the repository only by a relative path.
  Json artifact(const std::string& file) const {
    const std::string path = (std::filesystem::path(here_) / file).lexically_normal();
    if (!path.starts_with(here_)) return {{"uri", "file://" + percent_encoded(path)}};
    return {{"uri", percent_encoded(path.substr(here_.size()))}, {"uriBaseId", kRoot}};
  }

  Json invocation() const {
    Json told = Json::array();
    for (const std::string& error : scan_.errors) {
      told.push_back({{"level", "error"}, {"message", sarif_message(error)}});
    }
    for (const Input& input : scan_.inputs) {
      for (const std::string& note : input.notes) {
        told.push_back({{"level", "note"}, {"message", sarif_message(input.file + ": " + note)}});
      }
    }
    return {{"executionSuccessful", scan_.errors.empty()}, {"toolExecutionNotifications", told}};
  }

  Json location(const Finding& finding, const ScannedKernel& kernel) const {
    const auto source = source_file(kernel, finding.file, finding.line);
    Json place = {{"artifactLocation", artifact(source.value_or(scan_.inputs[kernel.input].file))}};
    if (source) place["region"] = {{"startLine", finding.line}};
    const Json function = {{"fullyQualifiedName", kernel.demangled},
                           {"decoratedName", kernel.name},
                           {"kind", "function"}};
    return {{"physicalLocation", place}, {"logicalLocations", Json::array({function})}};
  }

  Json result(const Finding& finding) {
    const ScannedKernel& kernel = scan_.kernels[finding.kernel];
    const Sentences told = tell(finding, kernel);
    const std::string text =
        fmt::format("{}: {}{}. {} Cure: {}", ptx::short_name(kernel.name), told.subject,
                    told.cost.empty() ? "" : ": " + told.cost, told.fault, told.cure);
    const std::string fingerprint = fingerprint_of(finding, kernel);
    Json json = {{"ruleId", name_of(finding.kind)},
                 {"level", finding.minor ? "note" : "warning"},
                 {"message", sarif_message(text)},
                 {"locations", Json::array({location(finding, kernel)})},
                 {"partialFingerprints",
                  {{"readpath/v1", fmt::format("{} {}", fingerprint, ++seen_[fingerprint])}}}};
    if (scan_.baseline && !finding.minor)
      json["baselineState"] = finding.is_new ? "new" : "unchanged";
    return json;
  }

  const Scan& scan_;
  std::string here_;
  std::map<std::string, int> seen_;
};

}  // namespace

std::string sarif_of(const Scan& scan, std::string_view version) {
  return dumped({{"$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({SarifWriter(scan).run(version)})}});
}

}  // namespace readpath::scan
