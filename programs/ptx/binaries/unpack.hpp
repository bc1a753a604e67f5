// The PTX of a program, a library, a fat binary or a cubin, wherever its build keeps it.
#pragma once

#include <filesystem>

#include "programs/ptx/binaries/dump.hpp"

namespace readpath::ptx {

struct Unpacked {
  std::vector<std::string> modules;  // those that were embedded as PTX come first
  std::vector<Resources> resources;
  bool relocatable = false;
};

/// Of what cuobjdump printed of one: only the PTX that was embedded as such.
Unpacked unpack_dump(std::string_view text);

/// Also the PTX in the debug section of machine code that fits `gpu` better than any embedded PTX
/// of its kernel. Throws what dump_cuda_code throws.
Unpacked unpack_binary(const std::filesystem::path& file, int gpu);

}  // namespace readpath::ptx
