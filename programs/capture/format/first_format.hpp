#pragma once

#include <nlohmann/json.hpp>

namespace readpath::capture {

/// The index of a capture of format 1, as format 2 has it. Throws nlohmann::json::exception.
nlohmann::json from_first_format(const nlohmann::json& index);

}  // namespace readpath::capture
