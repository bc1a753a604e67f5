// What each kernel of a module reads and never writes. Facts only: nothing is changed.
//
//   for (const Kernel& kernel : find_tables(module))
//     for (const Table& table : kernel.tables) use(table.name, table.loads);
#pragma once

#include <array>

#include "programs/ptx/remarks/remarks.hpp"
#include "programs/ptx/syntax/module.hpp"

namespace readpath::ptx {

enum class Space : std::uint8_t { constant, global, argument, pointer, local };
enum class Language : std::uint8_t { cuda, numba, triton, torch_compile, jax };
enum class Index : std::uint8_t { fixed, uniform, per_lane };

inline std::string_view name_of(Space space) {
  return std::array{"constant", "global", "argument", "pointer", "local"}[static_cast<int>(space)];
}
inline std::string_view name_of(Language language) {
  return std::array{"CUDA", "Numba", "Triton", "torch.compile", "JAX"}[static_cast<int>(language)];
}
std::string_view name_of(Index index);

/// Both ends are included.
struct Range {
  std::int64_t low = 0, high = 0;
};

/// A load that chooses between tables is listed with each.
struct Load {
  Site site;
  Index index = Index::per_lane;
  int width = 0;                                      // bytes; 0 for a texture fetch
  std::uint32_t file = 0;                             // a key of the module's files
  std::uint32_t line = 0;                             // 0 if unknown
  std::optional<Range> offsets;                       // that it may start at, where that is proven
  bool counter = false;                               // uniform, and moved along by a loop
  bool read_only = false;                             // it is __ldg
  bool copies = false;                                // it fills a local table
  std::uint16_t address_bits = 64, result_bits = 32;  // of its registers
  bool thinning = false;  // a counter in a loop that some lanes may leave before others
  Habit habit;
};

/// An instruction that makes a table's address, or only changes the address's space.
struct AddressStep {
  Site site;
  std::uint16_t result = 0;  // which of its results
  std::uint16_t bits = 64;
};

/// What holds a pointer that the kernel loads from memory, at one place for the whole launch.
struct Holder {
  std::string name;               // as a table: a symbol, or a pointer among the arguments
  Space space = Space::constant;  // or global, or pointer
  std::int64_t offset = 0;        // of the pointer in it
  bool read_only = false;         // by the code, so the pointer stays as the launch finds it
};

/// Other paths need a copy that the host fills, and it does not have such a pointer at the launch.
inline constexpr const char* kHeldPaths = "a pointer in memory moves only to ldg or shared";

struct Table {
  std::string name;  // as in the PTX; "k_param_1+8" for a pointer in a struct
  Space space = Space::constant;
  std::optional<std::int64_t> bytes;  // a pointer's extent is known only at run time
  std::int64_t align = 1;
  std::vector<Load> loads;
  std::string obstacle;   // why it cannot be moved safely; empty if it can
  std::size_t group = 0;  // the first of the tables that must move with this one

  std::uint32_t variable = 0;      // a symbol: which of the module's variables
  bool written_elsewhere = false;  // a symbol: another kernel of the module may write it,
  bool escapes_elsewhere = false;  // or hands its address on, so that any kernel may
  std::uint32_t argument = 0;      // an argument or a pointer: which parameter, from 0
  bool texture = false;     // a pointer: it is a texture object's handle, and its loads are fetches
  std::int64_t offset = 0;  // a pointer: where it is in that parameter
  std::optional<Holder>
      holder;  // a pointer in memory; `argument` and `offset` are then the holder's

  std::vector<Site> stores;             // a local table: what fills it,
  std::uint32_t file = 0, line = 0;     // and where;
  std::optional<std::string> contents;  // its bytes, if they are known before the launch;
  std::optional<Space> copy_of;         // or else where they come from

  std::vector<AddressStep> births, conversions;
  bool compared = false;  // its address is compared or cut to 32 bits, so it must not be near 0
};

struct Kernel {
  std::uint32_t function = 0;  // of the module
  std::vector<Table> tables;
  std::vector<std::uint32_t> functions;  // all that it may run, with itself
  std::vector<std::uint32_t> variables;  // of the module, that those name
  std::int64_t local_bytes = 0;          // as declared: ptxas may need less, or spill more
  std::int64_t shared_bytes = 0;         // static
  std::string dynamic_shared;            // the name of its dynamic shared memory, if it has any
  bool stores_repeatedly = false;  // in a loop or at many places, where it may hit any global table
  bool reads_shared_size = false;
  bool waits_for_grid = false;  // griddepcontrol.wait: before it, inputs may not be written yet
  bool all_reads_seen = true;   // false if it calls unknown code, or a table's address escapes

  Language language = Language::cuda;
  Remarks remarks;
  std::vector<Table> hidden_tables;  // behind a register that is used again; none can be moved
};

/// Throws InputError for a malformed instruction.
std::vector<Kernel> find_tables(const Module& module);

/// What each of its threads copies to local memory, if ptxas finds no way round it.
std::vector<LocalObject> copies_in(const Kernel& kernel);

/// The first and the last byte that the table's loads can read in any launch, from the code alone.
/// Nothing unless every load's offsets are proven. A launch need not read as far as that.
std::optional<Range> proven_bytes(const Table& table);

}  // namespace readpath::ptx
