#pragma once

#include "options/gpu_options.hpp"
#include "programs/plan/judge.hpp"

namespace readpath::cli {

class TryOptions {
 public:
  /// They fill this object, which must outlive them.
  std::vector<Option> declare();

  /// Once they are parsed from `words`. Throws InputError.
  void read(const std::vector<std::string>& words);

  /// Standard output is taken, so the program's goes to standard error.
  bool owns_output() const { return json || writes_to_output(); }
  /// And the text is not printed.
  bool writes_to_output() const;

  std::vector<std::string> program;
  std::optional<std::string> keep, replay, out, patch;
  bool json = false;
  std::optional<double> seconds;
  programs::CaptureLimits limits;
  programs::Inquiry inquiry;

 private:
  void read_paths();
  void check_outputs() const;

  std::vector<std::string> paths_, assumptions_;
  std::optional<std::string> kernel_, launch_, max_kernels_, max_bytes_, seconds_, budget_;
  GpuOptions gpu_;
};

}  // namespace readpath::cli
