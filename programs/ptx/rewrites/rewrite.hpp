// What each path's file gives.
#pragma once

#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::ptx {

struct Rewrite {
  std::optional<Edit> (*edit)(const Table& table);
};

extern const Rewrite kToConstant, kToConstantIndexed, kToLdg, kToGlobal, kToTexture, kToShared,
    kToSharedReplicated;

/// Null for a path that has no rewrite. A path without a case does not compile.
constexpr const Rewrite* rewrite_to(Path path) {
  switch (path) {
    case Path::constant:
      return &kToConstant;
    case Path::constant_indexed:
      return &kToConstantIndexed;
    case Path::ldg:
      return &kToLdg;
    case Path::global:
      return &kToGlobal;
    case Path::texture:
      return &kToTexture;
    case Path::shared:
      return &kToShared;
    case Path::shared_replicated:
      return &kToSharedReplicated;
    case Path::param:
    case Path::shuffle:
    case Path::registers:
      break;
  }
  return nullptr;
}

}  // namespace readpath::ptx
