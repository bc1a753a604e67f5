// The words for an object in local memory, which `scan` and `try` share.
#pragma once

#include "programs/plan/record.hpp"

namespace readpath::programs {

struct LocalAdvice {
  std::string fault;  // without a full stop
  std::string cure;
  std::string subject;
};

/// `source` is the object's, as a reader knows it.
LocalAdvice advice_on(const ptx::LocalObject& local, const std::string& source);

/// "argument 1 out of local memory (a reference and `__forceinline__`)", which follows "move".
std::string cure_in_words(const KernelRecord& kernel, const Cure& cure);
std::string steps_in_words(const Cure& cure);

/// "argument 1", "the parameter of total".
std::string copied_in_words(const CopyRecord& copy);

/// Where the kernel's copies are made, what they cost, and how to remove them. Empty unless that is
/// left to the author.
std::vector<std::string> sentences_on_copies(const KernelRecord& kernel);

}  // namespace readpath::programs
