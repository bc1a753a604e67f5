// The process's sheet, and what its entries need to remember.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <cuda.h>

#include "programs/capture/format/sheet.hpp"

namespace readpath::capture {

/// Any thread may call it. It never calls the driver, as host functions come here.
class Testimony {
 public:
  /// Throws std::system_error.
  explicit Testimony(const std::filesystem::path& folder);

  /// An empty name is a graph. Returns whether it is the first.
  bool launched(const std::string& kernel, CUstream stream);
  void name_gpu(std::string_view name);
  void failed(std::string_view call, std::string_view error);

  /// Numbers a copy, which counts as unseen until it ends. A managed allocation has no stream.
  Sheet::Copy begin(std::uint64_t bytes, std::optional<CUstream> stream);
  void end(const Sheet::Copy& copy);

  /// This thread does something that decides the order of the entries.
  void note_thread();

  void count(std::uint64_t Sheet::*counter, std::int64_t more = 1);

 private:
  std::mutex mutex_;
  Sheet* sheet_ = nullptr;
  std::optional<std::string> last_kernel_;
  std::map<CUstream, std::string> last_kernels_;
  std::map<std::string, Sheet::Text> texts_;
  std::optional<std::thread::id> thread_;
  std::optional<CUstream> stream_;
};

}  // namespace readpath::capture
