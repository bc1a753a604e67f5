// The PTX of a captured program: unpacked from its images, read once, and saved beside them.
#pragma once

#include <memory>

#include "launch_chooser.hpp"
#include "wishes.hpp"

namespace readpath::programs {

struct ModuleCode {
  ptx::Module module;
  std::vector<ptx::Kernel> kernels;

  /// Null if the module does not define it.
  const ptx::Kernel* find(const std::string& name) const;
};

class CodeShelf {
 public:
  explicit CodeShelf(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Saves the kernel's PTX if it is worth capturing.
  Prospect inspect(const capture::Message& launch, const Wishes& wishes);

  const std::filesystem::path& folder() const { return folder_; }
  bool has(std::uint64_t ptx) const { return exists(capture::ptx_file(folder_, ptx)); }

  /// Of a module that was saved. Throws InputError.
  const ModuleCode& code(std::uint64_t ptx);

 private:
  struct Unpacked {
    std::vector<ptx::Module> modules;
    capture::Obstacle fault;
  };

  const Unpacked& unpack(std::uint64_t image, int gpu);

  std::filesystem::path folder_;
  std::map<std::pair<std::uint64_t, int>, Unpacked> images_;
  std::map<std::uint64_t, ModuleCode> modules_;
};

/// Of what can be moved.
bool has_only_pointers(const ptx::Kernel& kernel);

/// Why a kernel is not worth a replay, from its code alone.
capture::Obstacle obstacle_in(const ptx::Kernel& kernel, const Wishes& wishes);

}  // namespace readpath::programs
