#include "pages_needed.hpp"

#include "programs/replay/isolated.hpp"

namespace readpath::programs {

std::optional<std::vector<capture::Range>> pages_needed(const capture::Kernel& kernel,
                                                        const capture::Message& reach,
                                                        CodeShelf& shelf, const Bench& bench) try {
  const ModuleCode& code = shelf.code(kernel.ptx);
  const Subject subject{shelf.folder(), kernel,      reach.launch,
                        reach.memory,   code.module, *code.find(kernel.name)};
  return scout_isolated(bench, subject, reach.untaken);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace readpath::programs
