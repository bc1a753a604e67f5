// The GPU time of every launch of the process, those in graphs included, and what else is told to
// `try` in passing. Any thread may call these.
#pragma once

#include <optional>

#include "programs/capture/format/messages.hpp"

namespace readpath::capture {

/// From now on `try` gets news several times a second, as a program that is killed says no goodbye.
void open_ledger();

/// What CUPTI's record of that launch will not say.
struct LaunchNote {
  std::uint64_t image = 0, signature = 0, memory = 0;
  /// How often any stream has been told to wait for another; nothing on the legacy default stream,
  /// which waits by itself.
  std::optional<std::uint64_t> waits;
  std::uint64_t queued_at = 0;  // filled in here
};
void note_launch(std::uint32_t correlation, LaunchNote note);
/// For the next launch of that kernel in a graph, whose nodes all have one correlation.
void note_next_node(const std::string& kernel, LaunchNote note);
void note_room(const KernelRoom& room);
void note_symbol_address(std::uint64_t address);

/// Takes in the launches that have ended. Call it before a context is destroyed.
void collect_kernel_times();

/// Sends a message to `try`, with the news. The empty order comes back once that has gone.
Order tell(Message message);

}  // namespace readpath::capture
