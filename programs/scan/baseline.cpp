#include "baseline.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/results/json_field.hpp"

namespace readpath::scan {
namespace {

// Parameters are also part of the name of a table that a function declares.
std::string bare_name(std::string_view mangled) {
  std::string name;
  int depth = 0;
  for (const char letter : ptx::short_name(mangled)) {
    depth += letter == '(';
    if (depth == 0) name += letter;
    depth -= letter == ')';
  }
  return name;
}

// A fault of one table in one kernel, on however many lines, as the JSON names it.
struct Fault {
  std::string kind, kernel, table, cause;

  auto operator<=>(const Fault&) const = default;  // NOLINT(modernize-use-nullptr)

  // The compiler numbers stack frames and arguments, so only a symbol is known by its name. Local
  // memory is one kind, as 0.2.0 called some arrays copies.
  std::string fingerprint() const {
    if (kind.starts_with("local-")) return "local " + bare_name(kernel);
    const bool argument = table.starts_with(kernel + "_param_");
    return fmt::format("{} {} {}", kind, bare_name(kernel),
                       argument ? "argument" : bare_name(table));
  }

  // Tells which of several faults with one fingerprint is the new one.
  std::string details() const { return ptx::demangle(kernel) + cause; }
};

Fault fault_of(const Finding& finding, const ScannedKernel& kernel) {
  return {std::string(name_of(finding.kind)), kernel.name, table_names(finding, kernel)[0],
          std::string(finding.local ? name_of(finding.local->cause) : "")};
}

Fault read_fault(const JsonField& finding) {
  const std::vector<JsonField> tables = finding["tables"].required().items();
  if (tables.empty()) finding["tables"].refuse("is empty");
  return {finding["kind"].required().text(), finding["kernel"].required().text(), tables[0].text(),
          finding["cause"].text()};
}

}  // namespace

std::string fingerprint_of(const Finding& finding, const ScannedKernel& kernel) {
  return fault_of(finding, kernel).fingerprint();
}

Baseline::Baseline(std::string file) : file_(std::move(file)) {
  std::ifstream stream = open_input(file_);
  ByteSource source(stream, file_);
  const nlohmann::json document = read_json(source, Rows::skip);
  if (!document.contains("predicted_from") || !document.contains("findings")) {
    source.refuse("it is not a baseline; save one with `readpath scan FILE --json > OLD.json`");
  }
  std::set<Fault> faults;
  for (const JsonField& finding : JsonField(&document, "", source)["findings"].required().items()) {
    if (!finding["minor"].boolean()) faults.insert(read_fault(finding));
  }
  for (const Fault& fault : faults) known_[fault.fingerprint()].insert(fault.details());
}

// Each old fault excuses one, so a second array or overload with the same fault is new.
void Baseline::compare(Scan& scan) const {
  scan.baseline = file_;
  std::map<Fault, std::vector<Finding*>> unmatched;
  for (Finding& finding : scan.findings) {
    if (finding.minor) continue;
    unmatched[fault_of(finding, scan.kernels[finding.kernel])].push_back(&finding);
  }
  auto unused = known_;
  for (const bool exactly : {true, false}) {
    std::erase_if(unmatched, [&](const auto& entry) {
      std::multiset<std::string>& alike = unused[entry.first.fingerprint()];
      const auto match = exactly ? alike.find(entry.first.details()) : alike.begin();
      if (match == alike.end()) return false;
      alike.erase(match);
      return true;
    });
  }
  for (const auto& [fault, findings] : unmatched) {
    for (Finding* finding : findings) finding->is_new = true;
  }
}

}  // namespace readpath::scan
