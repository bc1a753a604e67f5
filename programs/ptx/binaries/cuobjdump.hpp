#pragma once

#include <filesystem>
#include <string>

namespace readpath::ptx {

/// Writes a binary's cubins for that architecture into `folder`. Returns whether that worked.
bool extract_cubins(const std::filesystem::path& file, const std::string& architecture,
                    const std::filesystem::path& folder);

/// The PTX and the kernels' resources in a binary, as cuobjdump prints them. Throws InputError if
/// the file has none or is damaged, and UnavailableError if cuobjdump cannot be run.
std::string dump_cuda_code(const std::filesystem::path& file);

/// Every section of its cubins for that architecture, or of all if none is given. Throws the same.
std::string dump_cubins(const std::filesystem::path& file, const std::string& architecture);

}  // namespace readpath::ptx
