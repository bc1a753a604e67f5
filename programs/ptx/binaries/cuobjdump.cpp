#include "cuobjdump.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/ptx/syntax/module.hpp"
#include "system/process.hpp"
#include "system/resources.hpp"

namespace readpath::ptx {
namespace {

std::vector<std::string> places_of_cuobjdump() {
  const char* chosen = std::getenv("READPATH_CUOBJDUMP");
  if (chosen != nullptr && *chosen != '\0') return {chosen};
  std::vector<std::string> places = {"cuobjdump", READPATH_TOOLKIT_BIN "/cuobjdump"};
  if (const auto fetched = find_resource(".deps/bin/cuobjdump")) places.push_back(*fetched);
  return places;
}

Transcript run_cuobjdump(const std::vector<std::string>& arguments) {
  const std::vector<std::string> places = places_of_cuobjdump();
  std::error_code last;
  for (const std::string& program : places) {
    try {
      // Without -all, the units of a program built with -rdc are left out.
      std::vector<std::string> words = {program, "-all"};
      words.insert(words.end(), arguments.begin(), arguments.end());
      return run_for_output(words, "", kMaxModuleBytes);
    } catch (const std::system_error& error) {
      last = error.code();
    }
  }
  throw UnavailableError(fmt::format(
      "cannot run {} ({}), which unpacks binaries: put the toolkit's bin on PATH, install the "
      "package cuda-cuobjdump, or set READPATH_CUOBJDUMP. A .ptx file needs none",
      places[0], last.message()));
}

std::string dump_with(std::vector<std::string> options, const std::filesystem::path& file) {
  options.push_back(std::filesystem::absolute(file));
  auto [exit, dump, said] = run_cuobjdump(options);
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", file.string(), cause));
  };
  if (dump.size() > kMaxModuleBytes) throw refusal("more than the limit of 1 GiB of PTX");
  if (exit.status() == 0) return std::move(dump);
  if (said.find("does not contain device code") != std::string::npos) {
    throw refusal("it holds no CUDA code; if a library has the kernels, scan that");
  }
  throw refusal(fmt::format("it is damaged, cut short, or newer than this cuobjdump: {}",
                            exit.signal != 0 ? exit.cause() : said.substr(0, said.find('\n'))));
}

}  // namespace

std::string dump_cuda_code(const std::filesystem::path& file) {
  return dump_with({"-ptx", "-res-usage"}, file);
}

std::string dump_cubins(const std::filesystem::path& file, const std::string& architecture) {
  if (architecture.empty()) return dump_with({"-elf"}, file);
  return dump_with({"-elf", "-arch", architecture}, file);
}

bool extract_cubins(const std::filesystem::path& file, const std::string& architecture,
                    const std::filesystem::path& folder) {
  for (std::filesystem::path program : places_of_cuobjdump()) {
    if (program.has_parent_path()) program = std::filesystem::absolute(program);
    try {
      // cuobjdump writes only to its current folder.
      const Transcript done =
          run_for_output({"env", "-C", folder, program, "-all", "-xelf", "." + architecture + ".",
                          std::filesystem::absolute(file)});
      if (done.exit.status() == 0) return true;
    } catch (const std::system_error&) {
      break;
    }
  }
  return false;
}

}  // namespace readpath::ptx
