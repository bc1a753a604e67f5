// What `cuobjdump -all -ptx -res-usage` prints of a program, a library or a fat binary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "programs/ptx/binaries/ptxas_options.hpp"

namespace readpath::ptx {

/// Of one kernel's machine code.
struct Resources {
  std::string kernel;
  std::string architecture;  // empty for a bare cubin
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;  // of each thread, with its stack
  std::int64_t shared_bytes = 0;
  bool may_have_lines = false;  // nvcc names the source in the header only with -lineinfo or -G
};

struct EmbeddedPtx {
  std::string_view text;  // points into the dump
  PtxasOptions options;
};

struct Dump {
  std::vector<EmbeddedPtx> modules;
  std::vector<Resources> resources;
  bool relocatable = false;  // some of it is. Such code shows no stack until it is linked
};

Dump read_dump(std::string_view text);

inline constexpr int kCannotRun = 1000;  // the least misfit of such code

/// Smaller is better: the newest code that the GPU can run, or else the oldest that it cannot.
/// `gpu` is 90 for compute capability 9.0, and `architecture` is as "sm_90a".
int misfit(std::string_view architecture, int gpu);

}  // namespace readpath::ptx
