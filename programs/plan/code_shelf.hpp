// The PTX of a captured program: unpacked from its images, read once, and saved beside them.
#pragma once

#include <memory>

#include "programs/plan/launches.hpp"
#include "programs/plan/variants.hpp"

namespace readpath::cli {

struct ModuleCode {
  ptx::Module module;
  std::vector<ptx::Kernel> kernels;

  /// Null if the module does not define it.
  const ptx::Kernel* find(const std::string& name) const;
};

struct Selectors {
  std::function<bool(const std::string&)> kernel;  // null takes all
  tryout::Wishes wishes;

  bool wants_kernel(const std::string& mangled) const;
};

class CodeShelf {
 public:
  explicit CodeShelf(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Saves the kernel's PTX if it is worth capturing.
  tryout::Prospect inspect(const capture::Message& launch, const Selectors& selectors);

  /// Whether an image could not be unpacked for want of the tool.
  bool lacked_tool() const { return lacked_tool_; }

  /// Of a module that was saved. Throws InputError.
  const ModuleCode& code(std::uint64_t ptx);

 private:
  struct Unpacked {
    std::vector<ptx::Module> modules;
    std::string fault;
  };

  const Unpacked& unpack(std::uint64_t image);

  std::filesystem::path folder_;
  std::map<std::uint64_t, Unpacked> images_;
  std::map<std::uint64_t, ModuleCode> modules_;
  bool lacked_tool_ = false;
};

/// Of what can be moved.
bool has_only_pointers(const ptx::Kernel& kernel);

/// Why a kernel is not worth a replay, from its code alone; empty if it is.
std::string why_passed_over(const ptx::Kernel& kernel, const Selectors& selectors);

}  // namespace readpath::cli
