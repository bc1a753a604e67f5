// From a path chosen at run time to its type.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include <readpath/table.cuh>

namespace readpath {

template <class... Paths>
struct PathList {};

/// Param's sizes rise, so the first that fits is the smallest.
template <class Tag, class... More>
using PathsAnd = PathList<Constant<Tag>, Param<kParamSizes[0]>, Param<kParamSizes[1]>,
                          Param<kParamSizes[2]>, Param<kParamSizes[3]>, Param<kParamSizes[4]>, Ldg,
                          Texture, Shared, Global, SharedReplicated, More...>;

/// For kernels that write table[i], and for those that write table.warp_read(i).
template <class Tag>
using LanePaths = PathsAnd<Tag>;
template <class Tag>
using AllPaths = PathsAnd<Tag, Shuffle>;

/// Calls visitor(P{}) with the first type in the list that is `path` and holds `size` elements T.
/// Throws CapacityError if none does.
template <class T, class Visitor, class... Paths>
void visit_path(PathList<Paths...> /*list*/, Path path, std::size_t size, Visitor&& visitor) {
  std::string limit = "this kernel is not compiled for " + name_of(path);
  const auto visit_if_fit = [&](auto type) {
    using P = decltype(type);
    if (P::id != path) return false;
    if (const auto reason = Table<T, P>::why_unsupported(size)) {
      limit = *reason;
      return false;
    }
    visitor(type);
    return true;
  };
  if (!(visit_if_fit(Paths{}) || ...)) throw CapacityError(limit);
}

}  // namespace readpath
