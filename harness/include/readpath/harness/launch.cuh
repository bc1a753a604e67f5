// Binds a kernel to its shape and arguments.
#pragma once

#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>

#include <readpath/harness/kernel_info.hpp>
#include <readpath/harness/trial.hpp>

namespace readpath {

/// The arguments are copied now. Throws CapacityError if a block needs too much shared memory.
template <class... Parameters, class... Arguments>
Launch bind_launch(void (*kernel)(Parameters...), const LaunchShape& shape,
                   const Arguments&... arguments) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  auto bound = std::make_shared<std::tuple<std::decay_t<Parameters>...>>(arguments...);
  const auto enqueue = [function, shape, bound](cudaStream_t stream) {
    const auto launch = [&](auto&... values) {
      void* addresses[] = {&values..., nullptr};
      launch_kernel(function, shape, addresses, stream);
    };
    std::apply(launch, *bound);
  };
  return {enqueue, prepare_kernel(function, shape)};
}

}  // namespace readpath
