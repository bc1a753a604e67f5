#include "recording.hpp"

#include <chrono>
#include <cstring>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <readpath/model/errors.hpp>

#include "programs/capture/format/channel.hpp"
#include "system/interrupt.hpp"
#include "system/private_folder.hpp"

namespace readpath::cli {
namespace {

constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";
constexpr std::chrono::seconds kGraceAfterInterrupt{1};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start_program(const Recording& recording, const std::string& socket_file) {
  std::vector<std::string> words = recording.command;
  std::vector<std::string> settings = {
      fmt::format("{}={}", kInjectionVariable, capture_library().string()),
      fmt::format("{}={}", capture::kFolderVariable, recording.folder.string()),
      fmt::format("{}={}", capture::kSocketVariable, socket_file)};
  for (char** setting = environ; *setting != nullptr; ++setting) settings.emplace_back(*setting);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (recording.output_to_errors)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), &actions, nullptr,
                                 pointers_to(words).data(), pointers_to(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InputError(fmt::format("cannot run {}: {}", words[0], std::strerror(error)));
  return child;
}

}  // namespace

std::filesystem::path capture_library() {
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::filesystem::path library = prefix / "lib/readpath/libreadpath_capture.so";
  if (!exists(library)) {
    throw UnavailableError(library.string() +
                           " is missing; keep lib/ beside bin/ when moving readpath");
  }
  return library;
}

int record(const Recording& recording, tryout::LaunchChooser& chooser) {
  if (std::getenv(kInjectionVariable) != nullptr) {
    throw UnavailableError(fmt::format(
        "another tool has set {}, and a program takes only one; capture with --keep DIR, and give "
        "that tool --replay DIR",
        kInjectionVariable));
  }
  const PrivateFolder meeting_place;  // a socket's name must be short, and --keep's may not be
  const std::string socket_file = meeting_place.path() / "socket";
  const capture::Listener listener(socket_file);
  const auto reply = [&chooser](std::string_view request) {
    try {
      return encode(chooser.answer(capture::decode_message(request)));
    } catch (const std::exception& error) {  // the program must go on
      return encode(chooser.answer({.topic = capture::Topic::failure, .obstacle = error.what()}));
    }
  };
  const pid_t child = start_program(recording, socket_file);
  Interrupt::pass_on_to(child);
  auto last_undisturbed = std::chrono::steady_clock::now();
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    listener.serve(10, reply);
    const auto now = std::chrono::steady_clock::now();
    if (Interrupt::signal() == 0) last_undisturbed = now;
    if (now - last_undisturbed > kGraceAfterInterrupt) kill(child, SIGKILL);
  }
  Interrupt::pass_on_to(0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace readpath::cli
