#include "programs/ptx/binaries/unpack.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "programs/ptx/binaries/cuobjdump.hpp"
#include "programs/ptx/binaries/dump_text.hpp"
#include "programs/ptx/binaries/link.hpp"
#include "programs/ptx/cubins/debug_ptx.hpp"

namespace readpath::ptx {
namespace {

// Of each kernel's best PTX. A search is enough, and a program may have many modules to parse.
std::map<std::string_view, int> misfits_of_ptx(std::span<const std::string> modules, int gpu) {
  const auto word_after = [](std::string_view text, std::size_t at) {
    std::string_view rest = text.substr(std::min(at, text.size()));
    take_word(rest);
    return rest.substr(0, rest.find_first_of("(, \t\r\n"));
  };
  std::map<std::string_view, int> misfits;
  for (const std::string_view text : modules) {
    const int found = misfit(word_after(text, text.find(".target")), gpu);
    for (std::size_t at = 0; (at = text.find(".entry", at + 1)) != text.npos;) {
      int& least = misfits.try_emplace(word_after(text, at), found).first->second;
      least = std::min(least, found);
    }
  }
  return misfits;
}

std::set<std::string> architectures_to_search(const Unpacked& unpacked, int gpu) {
  std::map<std::string_view, const Resources*> best;
  for (const Resources& code : unpacked.resources) {
    const Resources*& known = best.try_emplace(code.kernel, &code).first->second;
    if (misfit(code.architecture, gpu) < misfit(known->architecture, gpu)) known = &code;
  }
  std::erase_if(best, [](const auto& entry) { return !entry.second->may_have_lines; });
  if (best.empty()) return {};
  const std::map<std::string_view, int> embedded = misfits_of_ptx(unpacked.modules, gpu);
  std::set<std::string> architectures;
  for (const auto& [kernel, code] : best) {
    const auto ptx = embedded.find(kernel);
    if (ptx == embedded.end() || misfit(code->architecture, gpu) < ptx->second) {
      architectures.insert(code->architecture);
    }
  }
  return architectures;
}

// A linked cubin has all its units, though only some may lack PTX.
void drop_known_units(std::vector<std::string>& recovered, std::span<const std::string> embedded,
                      int gpu) {
  const std::map<std::string_view, int> known = misfits_of_ptx(embedded, gpu);
  std::erase_if(recovered, [&](const std::string& unit) {
    const std::map<std::string_view, int> kernels = misfits_of_ptx({&unit, 1}, gpu);
    return !kernels.empty() && std::ranges::all_of(kernels, [&](const auto& kernel) {
      return known.contains(kernel.first) && known.at(kernel.first) <= kernel.second;
    });
  });
}

Unpacked units_in(std::string_view text) {
  Dump dump = read_dump(text);
  Unpacked unpacked{{}, std::move(dump.resources), dump.relocatable};
  for (const EmbeddedPtx& module : dump.modules) {
    unpacked.modules.push_back(std::string(module.text) + comment_for(module.options));
  }
  return unpacked;
}

}  // namespace

Unpacked unpack_dump(std::string_view text) {
  Unpacked unpacked = units_in(text);
  link_units(unpacked.modules);
  return unpacked;
}

Unpacked unpack_binary(const std::filesystem::path& file, int gpu) {
  Unpacked unpacked = units_in(dump_cuda_code(file));
  std::vector<std::string> recovered;
  for (const std::string& architecture : architectures_to_search(unpacked, gpu)) {
    const std::string name = file.string() + " (PTX of a debug section)";
    std::ranges::move(debug_ptx_in(dump_cubins(file, architecture), name),
                      std::back_inserter(recovered));
  }
  if (!recovered.empty()) drop_known_units(recovered, unpacked.modules, gpu);
  std::ranges::move(recovered, std::back_inserter(unpacked.modules));
  link_units(unpacked.modules);
  return unpacked;
}

}  // namespace readpath::ptx
