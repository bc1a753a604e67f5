#include "channel.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace readpath::capture {
namespace {

constexpr timeval kLongestSilence = {10, 0};  // of a program that was stopped in mid-sentence

template <class Call>
bool at_address(Call call, const Descriptor& socket, const std::string& file) {
  sockaddr_un address{AF_UNIX, {}};
  errno = ENAMETOOLONG;
  if (file.size() >= sizeof address.sun_path) return false;
  file.copy(address.sun_path, file.size());
  const auto* general = reinterpret_cast<const sockaddr*>(&address);
  return TEMP_FAILURE_RETRY(call(socket.get(), general, sizeof address)) == 0;
}

bool send_line(const Descriptor& socket, std::string_view text) {
  const std::string line = std::string(text) + '\n';
  for (std::size_t at = 0; at < line.size();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket.get(), &line[at], line.size() - at, MSG_NOSIGNAL));
    if (sent < 0) return false;
    at += sent;
  }
  return true;
}

std::optional<std::string> receive_line(const Descriptor& socket) {
  std::string line;
  std::array<char, 4096> piece{};
  while (!line.ends_with('\n')) {
    const ssize_t got = TEMP_FAILURE_RETRY(recv(socket.get(), piece.data(), piece.size(), 0));
    if (got <= 0) return std::nullopt;
    line.append(piece.data(), got);
  }
  line.pop_back();
  return line;
}

}  // namespace

std::optional<std::string> request(const std::string& socket_file, std::string_view text) {
  const Descriptor peer(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!at_address(connect, peer, socket_file) || !send_line(peer, text)) return std::nullopt;
  return receive_line(peer);
}

Listener::Listener(const std::string& socket_file)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  if (!at_address(bind, socket_, socket_file) || listen(socket_.get(), SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot listen at " + socket_file);
  }
}

bool Listener::serve(int milliseconds,
                     const std::function<std::string(std::string_view)>& reply) const {
  pollfd waiting{socket_.get(), POLLIN, 0};
  if (poll(&waiting, 1, milliseconds) <= 0) return false;
  const Descriptor peer(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  setsockopt(peer.get(), SOL_SOCKET, SO_RCVTIMEO, &kLongestSilence, sizeof kLongestSilence);
  if (const auto text = receive_line(peer)) send_line(peer, reply(*text));
  return true;
}

}  // namespace readpath::capture
