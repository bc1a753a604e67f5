#include "report.hpp"

#include <algorithm>
#include <cctype>

#include "programs/scan/scan.hpp"

namespace readpath::tryout {

bool Report::has_failure() const {
  return program_exit != 0 || std::ranges::any_of(kernels, [](const KernelReport& kernel) {
           return std::ranges::count(kernel.variants, Standing::failed, &Variant::status) > 0;
         });
}

void append_run(Run& run, const Run& more) {
  if (run.cases.empty() && !more.cases.empty()) run.context = more.context;
  for (const BenchmarkRow& row : more.benchmarks) {
    run.benchmarks.emplace_back(row).family_index += std::ssize(run.cases);
  }
  run.cases.insert(run.cases.end(), more.cases.begin(), more.cases.end());
}

std::string plain_name(std::string_view name) {
  constexpr std::size_t kLongest = 60;
  std::string plain(name.substr(0, kLongest));
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return plain;
}

}  // namespace readpath::tryout
