#include "patch_proof.hpp"

#include <readpath/analysis/ranking.hpp>

#include "programs/plan/trials/gain.hpp"

namespace readpath::programs {
namespace {

// What goes wrong with one table's copy is likely to with any other's. A new declaration is tried
// for itself, as it adds no code, and so is the loop that a bulk copy replaced.
bool is_alike(const VariantRecord& variant, const VariantRecord& failed) {
  return &variant == &failed || std::ranges::any_of(variant.moves, [&](const ptx::Move& move) {
    return move.path != Path::global && std::ranges::any_of(failed.moves, [&](const auto& one) {
             return one.path == move.path && (move.bulk || !one.bulk);
           });
  });
}

}  // namespace

std::string PatchProof::fault_of(Candidate& mover, const Draft& draft) {
  KernelRecord& kernel = mover.record;
  const std::optional<Rebuilt> rebuilt = source_.rebuild(mover.use_of(0), draft);
  kernel.proof = rebuilt ? Proof::compiled : Proof::none;
  if (!rebuilt) return "";
  if (!rebuilt->error.empty()) return "does not compile: " + rebuilt->error;
  if (rebuilt->ptx.empty()) return "";

  auto& [ptx, replayed] = last_[&mover];
  if (std::exchange(ptx, rebuilt->ptx) != rebuilt->ptx)
    replayed = try_patched(mover, ptx, setting_);
  if (!replayed) return "";
  const auto& [original, patched] = *replayed;
  if (!patched.standing.runs() || patched.standing.kind == Standing::sums_unjudged) {
    return "fails or changes the output, once compiled";
  }
  if (is_disturbed(original) || is_disturbed(patched)) return "";
  kernel.proof = Proof::replayed;
  // Of several launches, this one need not be where the gain lies.
  const bool gains = kernel.launches.size() == 1 ? is_faster(patched.time_ns, original.time_ns)
                                                 : !is_faster(original.time_ns, patched.time_ns);
  return gains ? "" : "gains nothing, once compiled";
}

bool PatchProof::holds(Candidate& mover, const Draft& draft) {
  const std::string fault = fault_of(mover, draft);
  if (fault.empty()) return true;
  KernelRecord& kernel = mover.record;
  kernel.proof = Proof::none;
  const VariantRecord& failed = kernel.variants[kernel.moved.value()];
  for (VariantRecord& variant : kernel.variants) {
    if (is_alike(variant, failed)) variant.doubt_patch(fault);
  }
  return false;
}

void PatchProof::correct_time(Candidate& mover) const {
  KernelRecord& kernel = mover.record;
  if (kernel.proof != Proof::replayed || kernel.launches.size() != 1) return;
  const auto& [original, patched] = last_.at(&mover).second.value();
  VariantRecord& variant = kernel.variants[kernel.moved.value()];
  const double original_ns = kernel.variants[0].time_ns.median;
  const double scale = original_ns / original.time_ns.median;
  const Estimate& time = patched.time_ns;
  variant.time_ns = {scale * time.median, scale * time.low, scale * time.high};
  const LaunchRecord& launch = kernel.launches[0];
  if (launch.time_ns == 0) return;
  const auto count = static_cast<double>(launch.count);
  variant.saving_ns = launch.time_ns - count * predicted_ns(launch.time_ns / count, original_ns,
                                                            variant.time_ns.median);
}

}  // namespace readpath::programs
