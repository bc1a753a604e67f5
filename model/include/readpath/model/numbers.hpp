// Numbers as people type them. `what` names the option in the InputError that bad text throws.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace readpath {

/// A positive number of bytes: 4096, 4k, 4 KiB, 1.5M, 3,000 B. Every unit is a power of 1,024.
std::int64_t parse_size(std::string_view text, std::string_view what);

/// A whole number: 4096, 4,096, 0x1000, 1e6, or 4k for 4,096.
std::int64_t parse_integer(std::string_view text, std::string_view what, std::int64_t min,
                           std::int64_t max);
double parse_real(std::string_view text, std::string_view what, double min, double max);

/// As parse_real, with or without a percent sign: both 5 and 5% give 5.
double parse_percent(std::string_view text, std::string_view what, double min, double max);

/// "48 B", "3,000 B", "16 KiB", "256 MiB": always exact.
std::string format_size(std::int64_t bytes);

}  // namespace readpath
