// The verdicts as sentences.
#pragma once

#include "programs/plan/record.hpp"

namespace readpath::programs {

/// Of the whole program: its gain, or how much of it was not examined. Empty if there is neither.
std::string headline_of(const Record& record);

/// "move T to shared. 11× faster, 507 to 45.3 µs, same output."
std::string verdict_of(const KernelRecord& kernel);

/// What stands between the kernel's faster variant and a move.
std::string question_on_faster(const KernelRecord& kernel);

/// What to do about the kernel's copies, and then that.
std::string question_of(const KernelRecord& kernel);

/// The values of --assume that make that variant a move; none if no option does.
std::vector<std::string> answers_of(const KernelRecord& kernel);

/// The faster variant with its gain, its question and its option, for a reader.
std::vector<std::string> sentences_on_faster(const Record& record, const KernelRecord& kernel);

/// What follows the verdict: the copies that are left to the author, and an ask's question.
std::vector<std::string> sentences_after_verdict(const Record& record, const KernelRecord& kernel);

/// What a move rests on, and why the diff lacks some of it.
std::vector<std::string> conditions_of(const KernelRecord& kernel);

}  // namespace readpath::programs
