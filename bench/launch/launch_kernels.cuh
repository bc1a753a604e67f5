// Instantiates the stand-ins for every path. One unit per element includes this.
#pragma once

#include <readpath/harness/over_paths.cuh>

#include "launch.hpp"
#include "launch_loop.cuh"

namespace readpath {
namespace {
struct LaunchTag;
}

template <std::size_t ElementBytes>
StandIns<LaunchJob> place_launch_table(Path path, const std::vector<std::uint8_t>& table) {
  using T = detail::WordOfSize<ElementBytes>;
  // What an argument's size costs is taken off with the control, so two sizes are enough.
  using Paths =
      PathsWith<LaunchTag, kConstantBytes, Param<kParamSizes[2]>, Param<kParamSizes.back()>,
                Registers<register_size_for(1)>, Registers<>, Shuffle>;
  StandIns<LaunchJob> kernels;
  kernels.read_from(place_table<Paths>(path, reinterpret_cast<const T*>(table.data()),
                                       table.size() / ElementBytes, [&](auto& owner) {
                                         using Argument = ArgumentOf<decltype(owner)>;
                                         kernels.choose(held_loop<Argument>, launch_loop<Argument>);
                                       }));
  return kernels;
}

}  // namespace readpath
