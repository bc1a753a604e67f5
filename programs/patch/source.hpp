// The user's source: what it says of a table, and the replacements that make a change in it.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "programs/patch/cure.hpp"
#include "programs/ptx/rewrites/moves.hpp"

namespace readpath::programs {

/// One table, as one kernel reads it.
struct TableUse {
  const ptx::Module* module = nullptr;
  const std::vector<ptx::Kernel>* kernels = nullptr;  // all of the module's, launched or not
  const ptx::Kernel* kernel = nullptr;
  std::size_t table = 0;
};

/// What is not known is empty, or 0.
struct TableInSource {
  std::string name;  // of the parameter, member or variable: "curve", "params.weights"
  std::int64_t entry_bytes = 0;
  bool read_only = false;       // a pointer that is `const __restrict__`, a `const` symbol, or an
                                // array that Numba captures and nothing changes
  std::int64_t entries = 0;     // of a pointer: every index is a loop counter below this constant,
  std::string bound;            // or below this expression of the kernel's parameters
  bool may_stop_short = false;  // a test may end its loop early, so the PTX proves no length
};

/// One kernel reads one table by another path.
struct Change {
  TableUse use;
  Path path = Path::global;
  /// A symbol stays as it is for other kernels, and this one reads a second that is filled alike.
  bool keeps_both = false;
  std::int64_t bytes = 0;   // of a pointer: how many are copied, from where it points
  std::string entries;      // and their count as the user spelt it, if they did
  bool flat_blocks = true;  // no recorded launch had threads along y or z
  /// `entries` names the kernel's parameters, and `bytes` is the room for them. A launch that has
  /// more reads them where they are. Only for a pointer to `shared`.
  bool count_varies = false;
  bool bulk = false;  // see ptx::Move
  /// If given, this is made of all that the kernel copies, and only `use`'s kernel counts.
  Cure cure;
};

/// The bytes of each of a launch's arguments.
using ArgumentBytes = std::vector<std::vector<std::uint8_t>>;

/// What became of one change.
struct Placement {
  enum Kind {
    patched,    // it is in the diff
    described,  // its place is hidden, but made as `words` say, it is right for every kernel
    withheld,   // no edit is known to be right
  };
  Kind kind = withheld;
  std::string cause;  // unless patched: "a macro declares it", "other kernels run the same lines"
  std::string words;  // if described: plain CUDA, with each step's place in a comment
};

struct Draft {
  std::string diff;                                    // unified, for `git apply` and `patch -p1`
  std::vector<Placement> placements;                   // one for each change
  std::map<std::filesystem::path, std::string> files;  // as the diff leaves them, by its names
  std::filesystem::path unit;  // the one file that includes the first change's kernel, if known
};

/// A kernel as nvcc compiles it from the patched source.
struct Rebuilt {
  std::string error;       // the compiler's first, if it fails
  std::string ptx;         // of the kernel alone; empty if it needs host code that the patch adds
  std::size_t copies = 0;  // that its threads still make
  bool spares_others = false;  // the module's other kernels are shown to stay as they were
};

/// Each call takes many questions, as it starts the parser anew. None throws for a source that is
/// missing or cannot be read.
class Source {
 public:
  virtual ~Source() = default;

  virtual std::vector<TableInSource> describe(const std::vector<TableUse>& uses) = 0;

  /// The value of a constant expression, such as `2 * TAPS`, where that kernel stands. With
  /// `arguments`, it may name the kernel's integer parameters, as they are at its start.
  virtual std::optional<std::int64_t> evaluate(const TableUse& use, const std::string& expression,
                                               const ArgumentBytes* arguments) = 0;

  /// A draft for each list of changes that are to be made together.
  virtual std::vector<Draft> draft(const std::vector<std::vector<Change>>& lists) = 0;

  /// Nothing unless nvcc, with no more than the folders of the source, makes the very kernel that
  /// was captured from the files as they are.
  virtual std::optional<Rebuilt> rebuild(const TableUse& use, const Draft& draft) = 0;

  /// What to install, if the parser is missing; else empty.
  virtual std::string missing_parser() = 0;
};

/// Diffs apply in `root`, and touch no file outside it. A file that was changed after `built` is
/// not what the program was compiled from.
std::unique_ptr<Source> open_source(const std::filesystem::path& root,
                                    std::optional<std::filesystem::file_time_type> built);

}  // namespace readpath::programs
