// A rewrite is one file beside this one: when it is refused, its PTX, and its edit in the source.
// It is made of the steps in common/.
#pragma once

#include "programs/ptx/rewrites/common/loads.hpp"
#include "programs/ptx/rewrites/common/passes.hpp"

namespace readpath::ptx {

/// References, so that a row with a part missing does not compile.
struct Rewrite {
  /// Whether the load goes this way as it is.
  bool (&is_already)(const Table& table, const Load& load);
  /// Says where the bytes go, or throws the Refusal.
  void (&lay_out)(Layout& layout, const Planning& planning);
  /// Adds what the loads rely on, such as a copy at the kernel's entry.
  void (&prepare)(Rewriting& rewriting, const Layout& layout);
  /// Writes what stands for one load.
  void (&read)(LoadWriter& load);
  std::optional<Edit> (&edit)(const Table& table);
};

inline bool never_already(const Table&, const Load&) { return false; }
inline void nothing_to_prepare(Rewriting&, const Layout&) {}

extern const Rewrite kToConstant, kToConstantIndexed, kToLdg, kToGlobal, kToTexture, kToShared,
    kToSharedReplicated, kToShuffle, kToRegisters;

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
    case Path::shuffle:
      return &kToShuffle;
    case Path::registers:
      return &kToRegisters;
    case Path::param:  // would change the kernel's arguments
      break;
  }
  return nullptr;
}

}  // namespace readpath::ptx
