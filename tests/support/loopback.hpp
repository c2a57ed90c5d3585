// A UDP socket on a loopback port that the system picks.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace posebake::test {

class Loopback {
 public:
  Loopback();
  ~Loopback();
  Loopback(const Loopback&) = delete;
  Loopback& operator=(const Loopback&) = delete;

  int port() const { return port_; }
  /// Every datagram that arrives until the sender is `done`.
  std::vector<std::string> collect(const std::function<bool()>& done) const;

 private:
  int socket_;
  int port_ = 0;
};

}  // namespace posebake::test
