#include "fuzz.hpp"
#include "programs/ptx/binaries/dump.hpp"
#include "programs/ptx/cubins/debug_ptx.hpp"
#include "programs/ptx/rewrites/moves.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace readpath;
  return fuzz(data, size, [](std::string_view text) {
    ptx::read_dump(text);
    ptx::debug_ptx_in(text, "fuzz.cubin");
    const ptx::Module module = ptx::read_module(std::string(text), "fuzz.ptx");
    const std::string printed = ptx::print(module);
    try {
      require(ptx::print(ptx::read_module(printed, "printed.ptx")) == printed);
    } catch (const InputError&) {
      require(false);
    }
    for (const ptx::Kernel& kernel : ptx::find_tables(module)) {
      for (std::size_t table = 0; table < kernel.tables.size(); ++table) {
        const ptx::RunFacts facts{.extents = {{table, {4, 8, 100}}}};
        for (const Path path : ptx::kMovePaths) {
          if (ptx::why_not(module, kernel, {{table, path}}, &facts)) continue;
          require(ptx::rewrite(module, kernel, {{table, path}}, &facts).loads_changed > 0);
        }
      }
    }
  });
}
