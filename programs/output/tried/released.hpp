#pragma once

#include <nlohmann/json.hpp>

#include "programs/plan/record.hpp"

namespace readpath::programs {

/// From what version 0.2.0 saved. Throws nlohmann::json::exception.
Record released_record(const nlohmann::json& tried);

}  // namespace readpath::programs
