// Compiles a patch in a copy of the source, so that what is replayed is what the user will build.
// The build's own flags are not known, so this works only where the plainest ones give its code.
#pragma once

#include "programs/patch/source.hpp"

namespace readpath::programs {

class Rebuilder {
 public:
  explicit Rebuilder(std::filesystem::path root) : root_(std::move(root)) {}

  /// As Source::rebuild. It keeps what it has compiled, so the module must outlive it.
  std::optional<Rebuilt> rebuild(const TableUse& use, const Draft& draft);

 private:
  struct Compiled {
    std::optional<ptx::Module> module;  // with the captured module's names
    std::string error;                  // empty if there is no compiler, or it took too long
  };

  Compiled compile(const ptx::Module& captured, const Draft& draft) const;

  std::filesystem::path root_;
  std::map<std::pair<const ptx::Module*, std::string>, Compiled> compiled_;  // by the diff
};

}  // namespace readpath::programs
