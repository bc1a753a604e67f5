#include "machine_check.hpp"

#include "programs/ptx/cubins/machine_code.hpp"

namespace readpath::scan {
namespace {

class MachineCode {
 public:
  explicit MachineCode(const std::vector<Input>& inputs) : inputs_(inputs) {}

  // With those of the functions that it calls, which have sections of their own under -rdc.
  std::optional<ptx::MachineLoads> loads_of(const ScannedKernel& kernel) {
    if (!kernel.resources) return std::nullopt;
    const std::string& architecture = kernel.resources->architecture;
    const auto [entry, added] = read_.try_emplace({kernel.input, architecture});
    auto& functions = entry->second;
    if (added) functions = ptx::count_machine_loads(inputs_[kernel.input].file, architecture);
    if (!functions.contains(kernel.name)) return std::nullopt;
    ptx::MachineLoads loads;
    for (const std::uint32_t function : kernel.facts.functions) {
      const auto found = functions.find(std::string(kernel.module->functions[function].name));
      if (found != functions.end()) loads += found->second;
    }
    return loads;
  }

 private:
  const std::vector<Input>& inputs_;
  std::map<std::pair<std::size_t, std::string>, std::map<std::string, ptx::MachineLoads>> read_;
};

bool has_its_load(Finding::Kind kind, const ptx::MachineLoads& loads) {
  switch (kind) {
    case Finding::per_lane_constant:
      return loads.lane_constant > 0;
    case Finding::loop_counter:
      return loads.uniform_constant > 0;
    case Finding::local_copy:
      return loads.local_stores + loads.generic > 0;
    default:
      return loads.indexed_local + loads.generic > 0;
  }
}

}  // namespace

void check_against_machine_code(Scan& scan) {
  MachineCode code(scan.inputs);
  std::vector<Finding> kept;
  for (Finding& finding : scan.findings) {
    const bool in_doubt = !finding.minor && finding.kind != Finding::not_read_only;
    const auto loads = in_doubt ? code.loads_of(scan.kernels[finding.kernel]) : std::nullopt;
    finding.confirmed = loads.has_value();
    if (!loads || has_its_load(finding.kind, *loads)) kept.push_back(std::move(finding));
  }
  scan.findings = std::move(kept);
}

}  // namespace readpath::scan
