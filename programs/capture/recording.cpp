#include "recording.hpp"

#include <fmt/format.h>

#include <readpath/model/errors.hpp>

#include "programs/capture/format/channel.hpp"
#include "stopper.hpp"
#include "system/failure.hpp"
#include "system/interrupt.hpp"
#include "system/private_folder.hpp"

namespace readpath::capture {
namespace {

constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";

Process start_program(const Recording& recording, const std::string& socket_file) try {
  std::vector<std::string> settings = recording.settings;
  settings.push_back(fmt::format("{}={}", kInjectionVariable, recording.library.string()));
  settings.push_back(fmt::format("{}={}", kFolderVariable, recording.folder.string()));
  settings.push_back(fmt::format("{}={}", kSocketVariable, socket_file));
  return Process({.words = recording.command,
                  .settings = settings,
                  .output = recording.output_to_errors ? STDERR_FILENO : -1});
} catch (const std::system_error& error) {
  throw InputError(fmt::format("cannot run {}: {}", recording.command[0], error.code().message()));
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

Recorded record(const Recording& recording, const std::function<Order(const Message&)>& answer) {
  if (std::getenv(kInjectionVariable) != nullptr) {
    throw UnavailableError(fmt::format(
        "another tool has set {}, and a program takes only one; capture with --keep DIR, and give "
        "that tool --replay DIR",
        kInjectionVariable));
  }
  const PrivateFolder meeting_place;  // a socket's name must be short, and --keep's may not be
  const std::string socket_file = meeting_place.path() / "socket";
  const Listener listener(socket_file);
  const auto reply = [&answer](std::string_view request) {
    try {
      return encode(answer(decode_message(request)));
    } catch (const std::exception& error) {  // the program must go on
      return encode(answer(
          {.topic = Topic::failure, .obstacle = {Obstacle::capture_failed, describe(error)}}));
    }
  };
  Stopper stopper(recording.seconds);
  Process program = start_program(recording, socket_file);
  for (bool runs = true; runs;) {
    listener.serve(10, reply);
    runs = !program.poll();
    stopper.act();  // after that, as Ctrl-C may be what ended it
    runs = runs || stopper.is_waiting();
  }
  const int status = program.wait().status();
  const bool as_asked = status == 0 || status == kExitAfterSignal + stopper.signal();
  return {status, stopper.signal() != 0 && as_asked, Interrupt::requests()};
}

}  // namespace readpath::capture
