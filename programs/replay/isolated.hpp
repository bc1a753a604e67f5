// A Bench as the parent sees it: each request goes to a Worker.
#pragma once

#include "replayer.hpp"

namespace readpath::programs {

/// Throws UnavailableError.
Run describe_isolated(const Bench& bench);

/// Its requests throw ReplayFault, after which it takes the next one as if nothing had happened.
std::unique_ptr<Replayer> open_isolated(const Bench& bench, const Subject& subject);

/// Throws ReplayFault.
std::vector<capture::Range> scout_isolated(const Bench& bench, const Subject& subject,
                                           const std::vector<capture::Range>& untaken);

}  // namespace readpath::programs
