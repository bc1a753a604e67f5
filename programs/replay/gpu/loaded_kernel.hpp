// One form of the captured kernel, compiled, with its symbols filled and its launch bound.
#pragma once

#include <memory>

#include <cuda.h>

#include <readpath/model/result.hpp>

#include "memory.hpp"
#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::programs {

/// Stays loaded as long as the process lives.
class LoadedKernel {
 public:
  /// `code.ptx` may also be a fat binary or a cubin. Throws CapacityError if the kernel needs more
  /// than the GPU has, and std::runtime_error for any other fault.
  LoadedKernel(const Subject& subject, const Memory& memory, const ptx::Rewritten& code,
               bool cap_registers = false);

  /// With the copies that the edited program would make before each launch. Throws as the
  /// constructor does.
  void launch(cudaStream_t stream) const;

  const Places& places() const { return places_; }
  KernelInfo info() const;
  int most_threads() const;

 private:
  struct Copy {
    CUdeviceptr to = 0, from = 0;
    std::size_t bytes = 0;
    std::string contents;  // if it comes from the host
  };

  /// 0 if the compiler has dropped it.
  CUdeviceptr find_symbol(const std::string& name) const;
  CUdeviceptr symbol(const std::string& name) const;
  void follow_alias(const capture::Block& symbol);
  void fill(const Memory& memory, const ptx::Rewritten& code);

  const Subject& subject_;
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
  unsigned shared_bytes_;  // dynamic
  std::vector<capture::Bytes> arguments_;
  Places places_;
  std::vector<Copy> copies_;
};

}  // namespace readpath::programs
