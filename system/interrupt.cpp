#include "interrupt.hpp"

#include <atomic>
#include <cstdint>
#include <ctime>

namespace readpath {
namespace {

// `timeout` and job schedulers send one signal twice, which is one request.
constexpr std::int64_t kEchoMilliseconds = 200;

std::atomic<int> received{0};
std::atomic<int> request_count{0};
std::atomic<int> most_requests{1};
std::atomic<pid_t> child_process{0};
std::atomic<std::int64_t> last_request_at{0};

void on_signal(int number) {
  if (const pid_t child = child_process; child != 0) kill(child, SIGTERM);
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = 1000 * now.tv_sec + now.tv_nsec / 1'000'000;
  const bool is_first = received.exchange(number) == 0;
  if (!is_first && milliseconds - last_request_at < kEchoMilliseconds) return;
  last_request_at = milliseconds;
  if (++request_count <= most_requests) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

Interrupt::Interrupt(int patience) {
  received = request_count = 0;
  most_requests = patience;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    const bool under_nohup = kSignals[i] == SIGHUP && previous_[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kSignals[i], &action, nullptr);
  }
}

Interrupt::~Interrupt() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  received = request_count = 0;
}

int Interrupt::signal() { return received; }

int Interrupt::requests() { return request_count; }

void Interrupt::pass_on_to(pid_t child) {
  child_process = child;
  if (child != 0 && received != 0) kill(child, SIGTERM);
}

}  // namespace readpath
