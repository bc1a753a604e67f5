// Libraries that may be missing at run time, without which the program must still start.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

#include <dlfcn.h>
#include <link.h>

#include <readpath/model/errors.hpp>

namespace readpath {

/// Stays loaded for good: the CUDA driver keeps callbacks into these.
class SharedLibrary {
 public:
  /// Opens the first of `names` that loads.
  SharedLibrary(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (handle_ == nullptr) handle_ = dlopen(name, RTLD_NOW);
    }
  }

  bool is_loaded() const { return handle_ != nullptr; }

  /// Where it was found. It must be loaded.
  std::filesystem::path folder() const {
    const link_map* map = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, &map);
    return std::filesystem::path(map->l_name).parent_path();
  }

  template <class Function>
  Function* function(const char* name) const {
    void* address = is_loaded() ? dlsym(handle_, name) : nullptr;
    if (address == nullptr) throw UnavailableError(std::string(name) + " is not available");
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace readpath
