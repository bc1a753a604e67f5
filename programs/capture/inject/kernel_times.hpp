// The GPU time of every kernel of the process, those in graphs included.
#pragma once

namespace readpath::capture {

/// `try` is told the times as the process exits.
void start_timing_kernels();

/// Call it before a context is destroyed.
void collect_kernel_times();

}  // namespace readpath::capture
