#include "compilers.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace readpath::capture {
namespace {

// nvrtcCompileProgram and nvJitLinkCreate are called alike.
using Compile = int(void* subject, int count, const char* const* options);

template <int kCompiler>
struct WithLines {
  static inline Compile* real = nullptr;

  static int compile(void* subject, int count, const char* const* options) {
    if (count < 0 || (count > 0 && options == nullptr)) return real(subject, count, options);
    std::vector<const char*> all(options, options + count);
    const auto has_lines = [](const char* option) {
      const std::string_view text = option != nullptr ? option : "";
      return text == "-G" || text == "-g" || text == "--device-debug" ||
             text.ends_with("-lineinfo") || text.ends_with("-generate-line-info");
    };
    if (std::ranges::none_of(all, has_lines)) all.push_back("-lineinfo");
    return real(subject, static_cast<int>(all.size()), all.data());
  }

  // Null if it already stands for another version of the function.
  static Compile* in_place_of(const char* name) {
    auto* function = reinterpret_cast<Compile*>(dlsym(RTLD_DEFAULT, name));
    if (function == nullptr || (real != nullptr && real != function)) return nullptr;
    real = function;
    return compile;
  }
};

Compile* stand_in_for(const char* name) {
  const std::string_view text = name;
  if (text == "nvrtcCompileProgram") return WithLines<0>::in_place_of(name);
  const bool links = text == "nvJitLinkCreate" || text.starts_with("__nvJitLinkCreate_");
  return links ? WithLines<1>::in_place_of(name) : nullptr;
}

template <class Value>
Value* at_address(Elf64_Addr address) {
  return reinterpret_cast<Value*>(address);  // NOLINT(performance-no-int-to-ptr)
}

class LoadedFile {
 public:
  explicit LoadedFile(const dl_phdr_info& file)
      : base_(file.dlpi_addr), segments_(file.dlpi_phdr, file.dlpi_phnum) {}

  void redirect_imports() const {
    const auto* symbols = at_address<const Elf64_Sym>(address_of(DT_SYMTAB));
    const auto* names = at_address<const char>(address_of(DT_STRTAB));
    const std::span imports(at_address<const Elf64_Rela>(address_of(DT_JMPREL)),
                            entry(DT_PLTRELSZ) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& import : imports) {
      Compile* stand_in = stand_in_for(names + symbols[ELF64_R_SYM(import.r_info)].st_name);
      if (stand_in != nullptr) write(base_ + import.r_offset, stand_in);
    }
  }

 private:
  const Elf64_Phdr* segment(Elf64_Word type) const {
    const auto found = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
    return found != segments_.end() ? &*found : nullptr;
  }

  Elf64_Xword entry(Elf64_Sxword tag) const {
    const Elf64_Phdr* dynamic = segment(PT_DYNAMIC);
    if (dynamic == nullptr) return 0;
    const auto* one = at_address<const Elf64_Dyn>(base_ + dynamic->p_vaddr);
    while (one->d_tag != DT_NULL && one->d_tag != tag) ++one;
    return one->d_tag == tag ? one->d_un.d_val : 0;
  }

  // The loader makes these absolute, unless the section is read-only.
  Elf64_Addr address_of(Elf64_Sxword tag) const {
    return entry(tag) < base_ ? base_ + entry(tag) : entry(tag);
  }

  void write(Elf64_Addr slot, Compile* function) const {
    const Elf64_Addr page_bytes = getpagesize();
    const Elf64_Addr page = slot / page_bytes * page_bytes;
    const Elf64_Phdr* sealed = segment(PT_GNU_RELRO);
    const bool is_sealed = sealed != nullptr && slot >= base_ + sealed->p_vaddr &&
                           page + page_bytes <= base_ + sealed->p_vaddr + sealed->p_memsz;
    if (mprotect(at_address<void>(page), page_bytes, PROT_READ | PROT_WRITE) != 0) return;
    *at_address<Compile*>(slot) = function;
    if (is_sealed) mprotect(at_address<void>(page), page_bytes, PROT_READ);
  }

  Elf64_Addr base_;
  std::span<const Elf64_Phdr> segments_;
};

}  // namespace

void make_compilers_keep_ptx() {
  std::vector<LoadedFile> files;  // dlsym must not be called while the loader lists them
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t, void* list) {
        static_cast<std::vector<LoadedFile>*>(list)->emplace_back(*file);
        return 0;
      },
      &files);
  for (const LoadedFile& file : files) file.redirect_imports();
}

}  // namespace readpath::capture
