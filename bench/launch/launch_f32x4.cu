#include "launch_kernels.cuh"

namespace readpath {

template StandIns<LaunchJob> place_launch_table<16>(Path, const std::vector<std::uint8_t>&);

}  // namespace readpath
