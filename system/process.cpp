#include "process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "descriptor.hpp"

namespace readpath {
namespace {

void require(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Unlike a pipe, it never fills up while we wait at another one.
Descriptor file_in_memory(std::string_view contents) {
  Descriptor file(memfd_create("readpath", MFD_CLOEXEC));
  require(pwrite(file.get(), contents.data(), contents.size(), 0) == std::ssize(contents),
          "memfd_create");
  return file;
}

std::string read_up_to(const Descriptor& from, std::size_t most_bytes) {
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (text.size() <= most_bytes) {
    const ssize_t got = TEMP_FAILURE_RETRY(read(from.get(), piece.data(), piece.size()));
    if (got <= 0) break;
    text.append(piece.data(), got);
  }
  return text;
}

}  // namespace

std::string Exit::cause() const {
  return signal != 0 ? strsignal(signal) : "exit code " + std::to_string(code);
}

Process::Process(Invocation invocation) {
  const std::vector<std::string> given = invocation.settings;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    // Of two settings of one name, getenv takes the first, and a shell the last.
    const std::string_view name(*setting, std::strcspn(*setting, "="));
    const auto sets_it = [&](std::string_view one) { return one.substr(0, one.find('=')) == name; };
    if (std::ranges::none_of(given, sets_it)) invocation.settings.emplace_back(*setting);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [from, to] :
       {std::pair(invocation.input, STDIN_FILENO), std::pair(invocation.output, STDOUT_FILENO),
        std::pair(invocation.errors, STDERR_FILENO)}) {
    if (from >= 0) posix_spawn_file_actions_adddup2(&actions, from, to);
  }
  const int error =
      posix_spawnp(&id_, invocation.words.at(0).c_str(), &actions, nullptr,
                   pointers_to(invocation.words).data(), pointers_to(invocation.settings).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

Process::Process(const std::function<void()>& work) {
  std::fflush(nullptr);
  id_ = fork();
  require(id_ >= 0, "fork");
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  [&work]() noexcept { work(); }();  // an exception must not go on into the parent's code
  std::exit(0);                      // and not _exit, since a profiler saves its records now
}

Process::~Process() { kill(); }

void Process::reap(int options) {
  int status = 0;
  if (exit_ || TEMP_FAILURE_RETRY(waitpid(id_, &status, options)) == 0) return;
  exit_ = WIFSIGNALED(status) ? Exit{0, WTERMSIG(status)} : Exit{WEXITSTATUS(status)};
}

std::optional<Exit> Process::poll() {
  reap(WNOHANG);
  return exit_;
}

Exit Process::wait() {
  reap(0);
  return *exit_;
}

Exit Process::kill() {
  if (!poll()) ::kill(id_, SIGKILL);
  return wait();
}

Transcript run_for_output(std::vector<std::string> words, std::string_view input,
                          std::size_t most_bytes) {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "pipe");
  const Descriptor output(ends[0]), given = file_in_memory(input), errors = file_in_memory("");
  Process child({std::move(words), {}, given.get(), Descriptor(ends[1]).get(), errors.get()});
  Transcript transcript{.output = read_up_to(output, most_bytes)};
  transcript.exit = transcript.output.size() > most_bytes ? child.kill() : child.wait();
  lseek(errors.get(), 0, SEEK_SET);
  transcript.errors = read_up_to(errors, SIZE_MAX);
  return transcript;
}

}  // namespace readpath
