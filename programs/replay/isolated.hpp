// A Bench as the parent sees it: each request goes to a Worker.
#pragma once

#include "replayer.hpp"

namespace readpath::programs {

/// Throws UnavailableError.
Run describe_isolated(const Bench& bench);

/// Its requests throw ReplayFault, after which it takes the next one as if nothing had happened.
std::unique_ptr<Replayer> open_isolated(const Bench& bench, const Subject& subject);

}  // namespace readpath::programs
