// UDP sockets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace posebake {

class UdpSocket {
 public:
  enum class Role { Send, Listen };

  /// `host` is a name or an address. A listener's port may be 0, for any that is free. Throws on failure.
  UdpSocket(Role role, const std::string& host, int port);
  ~UdpSocket();
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;

  /// Nobody need be listening.
  void send(std::string_view datagram);
  /// Valid until the next call; nothing if none came within `seconds`.
  std::optional<std::string_view> receive(double seconds);

  /// "127.0.0.1:39539", with the port that a listener got.
  const std::string& name() const { return name_; }

 private:
  struct Connection;

  std::string name_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace posebake
