#include "worker.hpp"

#include <array>
#include <chrono>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include "system/interrupt.hpp"

namespace readpath::programs {
namespace {

constexpr double kSecondsBetweenSteps = 60;  // before the first, and to exit

struct Packet {
  enum Kind : std::uint64_t { request, step, answer, fault, out_of_memory, unavailable };
  struct {
    Kind kind;
    double seconds;
    std::size_t bytes;
  } head;
  std::string text;
};

bool send_all(const Descriptor& socket, const void* data, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes;) {
    const ssize_t sent = TEMP_FAILURE_RETRY(
        send(socket.get(), static_cast<const char*>(data) + at, bytes - at, MSG_NOSIGNAL));
    if (sent < 0) return false;
    at += sent;
  }
  return true;
}

bool receive_all(const Descriptor& socket, void* data, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes;) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(recv(socket.get(), static_cast<char*>(data) + at, bytes - at, 0));
    if (got <= 0) return false;
    at += got;
  }
  return true;
}

// A peer that has gone shows at the next receive.
void send_packet(const Descriptor& socket, Packet::Kind kind, std::string_view text,
                 double seconds = 0) {
  const decltype(Packet::head) head{kind, seconds, text.size()};
  if (send_all(socket, &head, sizeof head)) send_all(socket, text.data(), text.size());
}

std::optional<Packet> receive_packet(const Descriptor& socket) {
  Packet packet{};
  if (!receive_all(socket, &packet.head, sizeof packet.head)) return std::nullopt;
  packet.text.resize(packet.head.bytes);
  if (!receive_all(socket, packet.text.data(), packet.text.size())) return std::nullopt;
  return packet;
}

void serve(const Descriptor& socket, const Worker::Answer& answer) try {
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere.get(), stream);
  const BeginStep begin_step = [&socket](const std::string& form, double seconds) {
    send_packet(socket, Packet::step, form, seconds);
  };
  while (const auto request = receive_packet(socket)) {
    send_packet(socket, Packet::answer, answer(request->text, begin_step));
  }
} catch (const UnavailableError& error) {
  send_packet(socket, Packet::unavailable, error.what());
} catch (const ReplayFault& fault) {
  send_packet(socket, fault.out_of_memory ? Packet::out_of_memory : Packet::fault, fault.what());
} catch (const std::bad_alloc&) {
  send_packet(socket, Packet::out_of_memory, "the host");
} catch (const std::exception& error) {
  send_packet(socket, Packet::fault, error.what());
}

// False if nothing came in time, or an Interrupt did.
bool has_news(const Descriptor& socket, double seconds, int requests) {
  const auto began = std::chrono::steady_clock::now();
  for (pollfd waiting{socket.get(), POLLIN, 0}; Interrupt::requests() == requests;) {
    if (poll(&waiting, 1, 20) > 0) return true;
    if (std::chrono::steady_clock::now() - began > std::chrono::duration<double>(seconds)) break;
  }
  return false;
}

}  // namespace

// It is let exit, since a profiler saves its records then.
Worker::~Worker() {
  if (!child_) return;
  shutdown(socket_.get(), SHUT_WR);
  if (has_news(socket_, kSecondsBetweenSteps, Interrupt::requests())) child_->wait();
}

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor its_end(ends[1]);
  child_.emplace([&] { serve(its_end, answer_); });
}

std::string Worker::ask(const std::string& request) {
  if (!child_) start();
  send_packet(socket_, Packet::request, request);
  try {
    return await();
  } catch (const std::exception&) {
    child_.reset();
    throw;
  }
}

std::string Worker::await() {
  const int requests = Interrupt::requests();
  std::string step;
  for (double seconds = kSecondsBetweenSteps;;) {
    if (!has_news(socket_, seconds, requests)) {
      if (Interrupt::requests() != requests) throw ReplayFault("it was interrupted");
      throw ReplayFault(fmt::format("it did not end within {:.0f} s", seconds), step);
    }
    std::optional<Packet> packet = receive_packet(socket_);
    if (!packet) throw ReplayFault("it crashed: " + child_.value().wait().cause(), step);
    const Packet::Kind kind = packet->head.kind;
    if (kind == Packet::answer) return std::move(packet->text);
    if (kind == Packet::unavailable) throw UnavailableError(packet->text);
    if (kind != Packet::step) throw ReplayFault(packet->text, step, kind == Packet::out_of_memory);
    step = packet->text;
    seconds = packet->head.seconds;
  }
}

}  // namespace readpath::programs
