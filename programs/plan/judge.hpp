// From a capture to what `try` concludes: the kernels that matter are replayed (trials/), and then
// judged together (verdict/).
#pragma once

#include "programs/plan/verdict/knowledge.hpp"
#include "programs/replay/replayer.hpp"

namespace readpath::programs {

struct Inquiry {
  std::filesystem::path folder;  // of the capture
  Wishes wishes;
  std::uint64_t launch = 0;  // that was asked for, if one was
  std::vector<Assumption> assumptions;
  MeasureOptions measuring;
  double seconds = 60;  // after which no further replay starts
  bool saves_traces = false;
  std::function<void(const std::string& kernel, std::size_t done, std::size_t all)> progress;
  std::function<bool()> should_stop;
};

struct Judgement {
  Record record;
  Run run;  // every time that was taken
};

/// Throws InputError for an assumption that cannot hold, or a selection that matches nothing.
Judgement judge(const capture::Capture& capture, const Inquiry& inquiry, CodeShelf& shelf,
                const Bench& bench, Source& source);

/// When the captured code was built, if that is known.
std::optional<std::filesystem::file_time_type> built_at(const capture::Capture& capture);

}  // namespace readpath::programs
