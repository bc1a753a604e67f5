// Answers requests in a child process, so that a kernel that crashes or hangs costs only its own
// step. The parent must not have started CUDA.
#pragma once

#include "replayer.hpp"
#include "system/descriptor.hpp"
#include "system/process.hpp"

namespace readpath::programs {

class Worker {
 public:
  /// It runs in the child, where what it prints is dropped: a kernel has said it once, in the
  /// program, and a fault comes as one.
  using Answer = std::function<std::string(const std::string& request, const BeginStep&)>;

  explicit Worker(Answer answer) : answer_(std::move(answer)) {}
  Worker(const Worker&) = delete;
  ~Worker();

  /// Throws ReplayFault if the answer throws, crashes or is late, or a new Interrupt comes; the
  /// next request then gets a new child. An UnavailableError comes through.
  std::string ask(const std::string& request);

 private:
  void start();
  std::string await();

  Answer answer_;
  Descriptor socket_;
  std::optional<Process> child_;
};

}  // namespace readpath::programs
