// Child processes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace readpath {

inline constexpr int kExitAfterSignal = 128;

struct Exit {
  int code = 0;
  int signal = 0;  // that killed it

  /// As a shell has it.
  int status() const { return signal != 0 ? kExitAfterSignal + signal : code; }
  /// "exit code 1", "Segmentation fault".
  std::string cause() const;
};

struct Invocation {
  std::vector<std::string> words;            // the first is looked up on the PATH
  std::vector<std::string> settings;         // NAME=VALUE, before those that it inherits
  int input = -1, output = -1, errors = -1;  // descriptors; by default, ours
};

/// A child that has not ended by the destructor is killed. The constructors throw
/// std::system_error.
class Process {
 public:
  explicit Process(Invocation invocation);
  /// A copy of this process, which does the work and exits, and dies with its parent.
  explicit Process(const std::function<void()>& work);
  Process(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// Nothing while it runs.
  std::optional<Exit> poll();
  Exit wait();
  Exit kill();

 private:
  void reap(int options);

  pid_t id_ = 0;
  std::optional<Exit> exit_;
};

struct Transcript {
  Exit exit;
  std::string output, errors;
};

/// Runs a program to its end, or until its output passes `most_bytes`. Throws std::system_error.
Transcript run_for_output(std::vector<std::string> words, std::string_view input = "",
                          std::size_t most_bytes = SIZE_MAX);

}  // namespace readpath
