#include "copies.hpp"

namespace readpath::programs {
namespace {

// The one with the fewest steps first, as it stands for all that come to the same edit.
const std::vector<Cure>& all_cures() {
  static const std::vector<Cure> cures = {{CureStep::reference},
                                          {CureStep::grid_constant},
                                          {CureStep::inlined},
                                          {CureStep::folded},
                                          {CureStep::reference, CureStep::grid_constant},
                                          {CureStep::reference, CureStep::inlined}};
  return cures;
}

// Empty if nothing is.
std::string objection_to(const std::optional<Rebuilt>& rebuilt, std::size_t copies) {
  if (!rebuilt) return "nvcc with plain flags does not make this kernel from the source";
  if (!rebuilt->error.empty()) return "the edit does not compile: " + rebuilt->error;
  if (rebuilt->ptx.empty() || !rebuilt->spares_others) return "the edit may change other kernels";
  return rebuilt->copies < copies ? "" : "no edit that is known to be right removes the copy";
}

}  // namespace

std::vector<CopyRecord> describe_copies(const Candidate& candidate, std::int64_t local_bytes) {
  std::vector<CopyRecord> copies;
  const std::map<std::int64_t, std::string>& files = candidate.code->module.files;
  for (const ptx::LocalObject& local : copies_in(*candidate.kernel)) {
    // ptxas may keep some of it in registers, or all.
    if (2 * local_bytes < local.bytes) continue;
    CopyRecord& copy = copies.emplace_back(CopyRecord{local});
    copy.local.source = ptx::short_name(local.source);
    if (local.line != 0 && files.contains(local.file)) copy.file = files.at(local.file);
  }
  return copies;
}

std::vector<Cured> compile_cures(Candidate& candidate, Source& source,
                                 const std::function<bool()>& goes_on) {
  const TableUse use = candidate.use_of(0);
  std::vector<std::vector<Change>> lists;
  for (const Cure& cure : all_cures()) lists.push_back({{.use = use, .cure = cure}});
  const std::vector<Draft> drafts = source.draft(lists);

  std::vector<Cured> cured;
  std::set<std::string> diffs;
  std::string withheld, failed;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    const Placement& placement = drafts[i].placements.at(0);
    if (placement.kind != Placement::patched && withheld.empty()) withheld = placement.cause;
    if (drafts[i].diff.empty() || !diffs.insert(drafts[i].diff).second) continue;
    if (diffs.size() > 1 && !goes_on()) break;
    const std::optional<Rebuilt> rebuilt = source.rebuild(use, drafts[i]);
    failed = objection_to(rebuilt, copies_in(*candidate.kernel).size());
    if (!rebuilt) break;
    if (failed.empty()) cured.push_back({all_cures()[i], rebuilt->ptx});
  }
  if (cured.empty()) candidate.record.uncured_by = withheld.empty() ? failed : withheld;
  return cured;
}

}  // namespace readpath::programs
