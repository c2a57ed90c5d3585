#include "support/loopback.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/catch.hpp"

namespace posebake::test {

Loopback::Loopback() : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
  const int room = 1 << 22;
  setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
  port_ = ntohs(address.sin_port);
}

Loopback::~Loopback() { close(socket_); }

std::vector<std::string> Loopback::collect(const std::function<bool()>& done) const {
  std::vector<std::string> datagrams;
  std::string buffer(65536, '\0');
  for (bool last_round = false; !last_round;) {
    last_round = done();
    for (pollfd watched{socket_, POLLIN, 0}; poll(&watched, 1, 20) > 0;) {
      datagrams.push_back(buffer.substr(0, recv(socket_, buffer.data(), buffer.size(), 0)));
    }
  }
  return datagrams;
}

}  // namespace posebake::test
