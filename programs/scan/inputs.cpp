#include "inputs.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <ar.h>
#include <elf.h>
#include <fmt/format.h>

#include <readpath/analysis/wording.hpp>
#include <readpath/model/errors.hpp>

#include "model/text/text_source.hpp"
#include "programs/ptx/binaries/unpack.hpp"

namespace readpath::scan {
namespace {

using Modules = std::vector<std::shared_ptr<const ptx::Module>>;

bool elf_is_whole(std::string_view start, std::uintmax_t size) {
  Elf64_Ehdr header{};
  if (start.size() < sizeof header) return false;
  std::memcpy(&header, start.data(), sizeof header);
  const std::uint64_t sections = std::uint64_t{header.e_shnum} * header.e_shentsize;
  return header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shoff + sections <= size;
}

bool archive_is_whole(const std::string& file, std::uintmax_t size) {
  std::ifstream stream(file, std::ios::binary);
  for (std::uintmax_t at = SARMAG; at < size; at += at % 2) {
    ar_hdr member{};
    stream.seekg(static_cast<std::streamoff>(at));
    if (!stream.read(reinterpret_cast<char*>(&member), sizeof member)) return false;
    std::uintmax_t length = 0;
    std::from_chars(std::begin(member.ar_size), std::end(member.ar_size), length);
    at += sizeof member + length;
    if (at > size) return false;
  }
  return true;
}

// An ELF file, an archive or a fat binary. cuobjdump finds no code in the first two when they are
// cut short, which would be the wrong thing to tell.
bool is_binary(ByteSource& bytes) {
  const std::string_view start = bytes.peek(sizeof(Elf64_Ehdr));
  const bool elf = start.starts_with(ELFMAG);
  const bool archive = start.starts_with(ARMAG);
  if (start.starts_with("!<thin>"))
    bytes.refuse("a thin archive holds only names: scan its members");
  if (!elf && !archive && !start.starts_with("\x50\xed\x55\xba")) return false;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(bytes.name(), error);
  if (error) bytes.refuse("a binary must be a file, not a pipe");
  if ((elf && !elf_is_whole(start, size)) || (archive && !archive_is_whole(bytes.name(), size))) {
    bytes.refuse("it is cut short");
  }
  return true;
}

std::string read_text(ByteSource& bytes) {
  TextSource source(bytes);
  std::string text;
  while (text.size() <= ptx::kMaxModuleBytes && source.append_to(text)) {
  }
  if (text.empty()) bytes.refuse("it is empty");
  if (text.size() > ptx::kMaxModuleBytes) bytes.refuse("more than the limit of 1 GiB of PTX");
  return text;
}

// What cuobjdump -ptx printed, which people save as .ptx.
bool is_dump(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  return text.starts_with("Fatbin ") || text.starts_with("member ");
}

class InputReader {
 public:
  InputReader(const std::string& file, int gpu) : gpu_(gpu), input_{file} {}

  void read_into(Scan& scan) {
    std::ifstream stream = open_input(input_.file);
    ByteSource bytes(stream, input_.file);
    Modules modules = read_modules(bytes);
    std::stable_sort(modules.begin(), modules.end(), [&](const auto& a, const auto& b) {
      return ptx::misfit(a->target, gpu_) < ptx::misfit(b->target, gpu_);
    });
    for (const auto& module : modules) add_kernels(module);
    for (const std::string& used : input_.architectures) std::erase(input_.passed_over, used);
    add_machine_code();
    if (kernels_.empty()) bytes.refuse("it defines no kernel, or is cut short before the first");
    for (ScannedKernel& kernel : kernels_) {
      kernel.input = scan.inputs.size();
      scan.kernels.push_back(std::move(kernel));
    }
    scan.inputs.push_back(std::move(input_));
  }

 private:
  Modules read_modules(ByteSource& bytes) {
    if (is_binary(bytes)) return modules_in(ptx::unpack_binary(input_.file, gpu_));
    std::string text = read_text(bytes);
    if (is_dump(text)) return modules_in(ptx::unpack_dump(text));
    if (!ptx::starts_like_ptx(text) && !input_.file.ends_with(".ptx")) {
      bytes.refuse(
          "it holds no CUDA code in compiled form: scan reads a program, library, object "
          "file, fat binary, or the .ptx that `nvcc -ptx -lineinfo` makes");
    }
    return {std::make_shared<ptx::Module>(ptx::read_module(std::move(text), input_.file))};
  }

  Modules modules_in(ptx::Unpacked dump) {
    relocatable_ = dump.relocatable;
    const auto rank = [&](const ptx::Resources& used) {
      return std::pair(ptx::misfit(used.architecture, gpu_), -used.local_bytes);
    };
    for (ptx::Resources& used : dump.resources) {
      ptx::Resources& best = resources_.try_emplace(used.kernel, used).first->second;
      if (rank(used) < rank(best)) best = used;
    }
    if (dump.modules.empty() && resources_.empty()) {
      throw InputError(
          fmt::format("{}: it holds neither PTX nor a kernel's machine code; build it "
                      "with -arch=sm_{}, and without -dlto",
                      input_.file, gpu_));
    }
    Modules modules;
    for (std::string& module : dump.modules) {
      const std::string name = fmt::format("{} (PTX {})", input_.file, modules.size() + 1);
      modules.push_back(std::make_shared<ptx::Module>(ptx::read_module(std::move(module), name)));
    }
    return modules;
  }

  // Units may each have a kernel of one name: the same template, or static ones that differ.
  bool is_new(const ptx::Module& module, const ptx::Function& kernel) {
    const auto found = taken_.find(kernel.name);
    if (found == taken_.end()) return true;
    const auto instructions = [](const ptx::Function& function) {
      std::vector<std::string_view> texts;
      for (const ptx::Statement& statement : function.body) {
        if (statement.kind != ptx::Statement::instruction) continue;
        if (statement.text().find("bra") == std::string_view::npos)
          texts.push_back(statement.text());
      }
      return texts;  // without branches, whose labels are numbered within their unit
    };
    const auto& [target, function] = found->second;
    return target == module.target && instructions(*function) != instructions(kernel);
  }

  void add_kernels(const std::shared_ptr<const ptx::Module>& module) {
    std::set<std::size_t> wanted;
    bool has_kernels = false;
    for (std::size_t i = 0; i < module->functions.size(); ++i) {
      const ptx::Function& function = module->functions[i];
      has_kernels |= function.kernel && function.defined;
      if (function.kernel && function.defined && is_new(*module, function)) wanted.insert(i);
    }
    if (has_kernels)
      add_once(wanted.empty() ? input_.passed_over : input_.architectures, module->target);
    if (wanted.empty()) return;
    for (ptx::Kernel& facts : ptx::find_tables(*module)) {
      if (!wanted.contains(facts.function)) continue;
      const ptx::Function& function = module->functions[facts.function];
      taken_.try_emplace(function.name, module->target, &function);
      add(std::string(function.name)).module = module;
      kernels_.back().facts = std::move(facts);
    }
    // The device runtime brings PTX for another target, which no flag of the user's reaches.
    if (module->files.empty() && module->target == input_.architectures.front()) {
      add_once(input_.notes, "build with -lineinfo to see source lines");
    }
    if (module->debug) {
      add_once(input_.notes,
               "this is a debug build (-G), whose loads are not those of a release build");
    }
    if (module->version > ptx::kNewestVersion) {
      add_once(input_.notes,
               fmt::format("PTX {:.1f} is newer than this readpath, and was read as {:.1f}",
                           module->version / 10.0, ptx::kNewestVersion / 10.0));
    }
  }

  ScannedKernel& add(const std::string& name) {
    ScannedKernel kernel{.name = name, .demangled = ptx::demangle(name)};
    if (const auto found = resources_.find(name); found != resources_.end()) {
      kernel.resources = found->second;
      kernel.stack_known = !relocatable_ || found->second.local_bytes > 0;
    }
    return kernels_.emplace_back(std::move(kernel));
  }

  void add_machine_code() {
    std::size_t count = 0;
    for (const auto& [name, used] : resources_) {
      if (taken_.contains(name)) continue;
      add(name);
      ++count;
    }
    if (count == 0) return;
    input_.notes.push_back(
        fmt::format("no PTX for {}, so no tables can be found there; build with -lineinfo, which "
                    "NVCC_APPEND_FLAGS=-lineinfo adds to any build (clang: --cuda-include-ptx=all)",
                    counted(count, "kernel")));
  }

  int gpu_;
  bool relocatable_ = false;
  scan::Input input_;
  std::vector<ScannedKernel> kernels_;
  std::map<std::string, ptx::Resources> resources_;
  std::unordered_map<std::string_view, std::pair<std::string_view, const ptx::Function*>> taken_;
};

}  // namespace

void read_input(const std::string& file, int gpu, Scan& scan) {
  InputReader(file, gpu).read_into(scan);
}

}  // namespace readpath::scan
