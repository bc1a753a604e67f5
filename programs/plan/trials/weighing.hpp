// Sums what each replayed launch showed into the kernel's record, by the launches it stands for.
#pragma once

#include "launch_trial.hpp"

namespace readpath::programs {

/// Every trial has the same entrants in the same order: the kernel as it is written, the program's
/// machine code, and the variants.
void weigh_in(KernelRecord& record, const capture::Launch& launch, const LaunchTrial& trial);

/// Of the kernel's time in the program, what the replayed launches do not stand for.
double unreplayed_ns(const KernelRecord& record);

}  // namespace readpath::programs
