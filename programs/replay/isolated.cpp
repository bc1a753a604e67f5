#include "isolated.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <readpath/model/errors.hpp>

#include "programs/capture/format/channel.hpp"
#include "system/interrupt.hpp"

namespace readpath::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kSecondsBetweenSteps = 60;  // before the first, and after the last

// The child sends records: one of these, a text, and a zero.
enum Record : char { kStep = 's', kResult = 'r', kFault = 'f', kUnavailable = 'u' };

void send_record(int pipe, Record kind, std::string_view text) {
  std::string record = static_cast<char>(kind) + std::string(text);
  std::erase(record, '\0');
  for (std::size_t at = 0; at <= record.size();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(write(pipe, record.c_str() + at, record.size() + 1 - at));
    if (sent < 0) _exit(1);
    at += sent;
  }
}

[[noreturn]] void be_the_child(int pipe, const std::function<std::string(const BeginStep&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  try {
    send_record(pipe, kResult, work([pipe](const std::string& name, double seconds) {
                  send_record(pipe, kStep, fmt::format("{} {}", seconds, name));
                }));
  } catch (const UnavailableError& error) {
    send_record(pipe, kUnavailable, error.what());
  } catch (const std::exception& error) {
    send_record(pipe, kFault, error.what());
  }
  std::exit(0);  // and not _exit, since a profiler saves its records now
}

class ChildWatch {
 public:
  explicit ChildWatch(int pipe) : pipe_(pipe) { allow(kSecondsBetweenSteps); }

  // Returns false once the child has closed its end.
  bool listen() {
    pollfd waiting{pipe_, POLLIN, 0};
    if (poll(&waiting, 1, 50) <= 0) return true;
    std::array<char, 1 << 16> piece{};
    const ssize_t got = TEMP_FAILURE_RETRY(read(pipe_, piece.data(), piece.size()));
    if (got <= 0) return false;
    received_.append(piece.data(), got);
    for (std::size_t end = 0; (end = received_.find('\0')) != std::string::npos;) {
      take(received_[0], received_.substr(1, end - 1));
      received_.erase(0, end + 1);
    }
    return true;
  }

  bool is_late() const { return Clock::now() - began_ > std::chrono::duration<double>(seconds_); }

  Ending ending(int status, bool late) {
    if (unavailable_) throw UnavailableError(ending_.fault);
    if (ending_.result || !ending_.fault.empty()) return ending_;
    ending_.fault =
        late ? fmt::format("it did not end within {:.0f} s", seconds_)
             : fmt::format("it crashed: {}",
                           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "its process ended");
    return ending_;
  }

 private:
  void allow(double seconds) {
    began_ = Clock::now();
    seconds_ = seconds;
  }

  void take(char kind, const std::string& text) {
    allow(kind == kStep ? std::stod(text) : kSecondsBetweenSteps);
    unavailable_ = kind == kUnavailable;
    if (kind == kStep) {
      ending_.step = text.substr(text.find(' ') + 1);
    } else if (kind == kResult) {
      ending_.result = text;
    } else {
      ending_.fault = text;
    }
  }

  int pipe_;
  std::string received_;
  Clock::time_point began_;
  double seconds_ = 0;
  Ending ending_;
  bool unavailable_ = false;
};

}  // namespace

Ending run_isolated(const std::function<std::string(const BeginStep&)>& work) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  const Descriptor from_child(ends[0]);
  const pid_t child = fork();
  if (child == 0) be_the_child(ends[1], work);
  close(ends[1]);
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");

  ChildWatch watch(from_child.get());
  bool late = false;
  while (watch.listen()) {
    late = watch.is_late();
    if (!late && Interrupt::signal() == 0) continue;
    kill(child, SIGKILL);
    break;
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return watch.ending(status, late);
}

}  // namespace readpath::cli
