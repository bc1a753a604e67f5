// What `cuobjdump -all -ptx -res-usage` prints of a program, a library or a fat binary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace readpath::ptx {

/// Of one kernel's machine code.
struct Resources {
  std::string kernel;
  std::string architecture;  // empty for a bare cubin
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;  // of each thread, with its stack
  std::int64_t shared_bytes = 0;
};

struct Dump {
  std::vector<std::string_view> modules;  // of PTX, pointing into the text
  std::vector<Resources> resources;
  bool relocatable =
      false;  // some of it is, and such machine code shows no stack until it is linked
};

Dump read_dump(std::string_view text);

/// Smaller is better: the newest code that the GPU can run, or else the oldest that it cannot.
/// `gpu` is 90 for compute capability 9.0, and `architecture` is as "sm_90a".
int misfit(std::string_view architecture, int gpu);

}  // namespace readpath::ptx
