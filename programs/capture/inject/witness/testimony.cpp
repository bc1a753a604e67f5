#include "testimony.hpp"

#include <chrono>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>

#include "system/descriptor.hpp"

namespace readpath::capture {
namespace {

constexpr std::size_t kStreamsRemembered = 256;

// Its room is taken first, as a full disk would otherwise kill the program at a later store.
Sheet* mapped_sheet(const std::filesystem::path& folder) {
  std::string name = folder / "XXXXXX";
  const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  int error = file.get() < 0 ? errno : posix_fallocate(file.get(), 0, sizeof(Sheet));
  if (error == 0) {
    void* start = mmap(nullptr, sizeof(Sheet), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (start != MAP_FAILED) return static_cast<Sheet*>(start);  // all zeros, as a new Sheet is
    error = errno;
  }
  throw std::system_error(error, std::generic_category(), "cannot keep the digests of its output");
}

}  // namespace

Testimony::Testimony(const std::filesystem::path& folder) : sheet_(mapped_sheet(folder)) {
  sheet_->opened_ns = std::chrono::steady_clock::now().time_since_epoch().count();
}

bool Testimony::launched(const std::string& kernel, CUstream stream) {
  const std::lock_guard lock(mutex_);
  const bool is_first = !last_kernel_;
  if (last_kernels_.size() > kStreamsRemembered) last_kernels_.clear();
  last_kernel_ = last_kernels_[stream] = kernel;
  if (last_kernels_.size() > 1 || stream == CU_STREAM_PER_THREAD) sheet_->several_streams = 1;
  return is_first;
}

void Testimony::name_gpu(std::string_view name) {
  const std::lock_guard lock(mutex_);
  sheet_->gpu = sheet_->add_text(name);
}

void Testimony::failed(std::string_view call, std::string_view error) {
  const std::lock_guard lock(mutex_);
  if (sheet_->failures++ != 0) return;
  sheet_->failed_call = sheet_->add_text(call);
  sheet_->failed_with = sheet_->add_text(error);
  sheet_->failed_kernel = sheet_->add_text(last_kernel_.value_or(""));
}

Sheet::Copy Testimony::begin(std::uint64_t bytes, std::optional<CUstream> stream) {
  note_thread();
  const std::lock_guard lock(mutex_);
  Sheet::Copy copy{.number = ++sheet_->begun,
                   .bytes = bytes,
                   .after_kernel = last_kernel_.has_value(),
                   .managed = !stream};
  if (stream && std::exchange(stream_, stream).value_or(*stream) != *stream) {
    sheet_->several_sources = 1;
  }
  if (!last_kernel_) return copy;
  // The legacy stream waits for the others.
  const auto own =
      stream && stream != CU_STREAM_LEGACY ? last_kernels_.find(*stream) : last_kernels_.end();
  const auto [text, is_new] =
      texts_.try_emplace(own != last_kernels_.end() ? own->second : *last_kernel_);
  if (is_new) text->second = sheet_->add_text(text->first);
  copy.kernel = text->second;
  return copy;
}

void Testimony::end(const Sheet::Copy& copy) {
  const std::lock_guard lock(mutex_);
  sheet_->enter(copy);
}

void Testimony::note_thread() {
  const std::lock_guard lock(mutex_);
  const std::thread::id thread = std::this_thread::get_id();
  if (std::exchange(thread_, thread).value_or(thread) != thread) sheet_->several_sources = 1;
}

void Testimony::count(std::uint64_t Sheet::*counter, std::int64_t more) {
  const std::lock_guard lock(mutex_);
  sheet_->*counter += more;
}

}  // namespace readpath::capture
