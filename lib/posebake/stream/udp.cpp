#include "posebake/stream/udp.hpp"

#include <algorithm>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include "posebake/core/error.hpp"
#include "posebake/core/platform/system.hpp"

namespace posebake {
namespace {

using asio::ip::udp;

/// Room for bursts. The system may grant less.
constexpr int kReceiveBufferBytes = 1 << 22;
constexpr std::size_t kLongestDatagram = std::size_t{1} << 16U;

/// Asio's own words are not UTF-8 on Windows.
std::string cause_of(const asio::error_code& error) {
  return describe({error.value(), std::system_category()});
}

}  // namespace

struct UdpSocket::Connection {
  asio::io_context context;
  udp::socket socket{context};
  udp::endpoint address;
  std::string buffer;
};

UdpSocket::UdpSocket(Role role, const std::string& host, int port)
    : name_(fmt::format("{}:{}", host, port)), connection_(std::make_unique<Connection>()) {
  auto& [context, socket, address, buffer] = *connection_;
  asio::error_code error;
  const auto found =
      udp::resolver(context).resolve(host, std::to_string(port), udp::resolver::numeric_service, error);
  if (error || found.empty()) fail_at({name_}, "no such host");
  // VMC programs listen on IPv4, while "localhost" often gives IPv6 first.
  const auto ipv4 = std::find_if(found.begin(), found.end(),
                                 [](const auto& entry) { return entry.endpoint().address().is_v4(); });
  address = (ipv4 == found.end() ? found.begin() : ipv4)->endpoint();
  try {
    socket.open(address.protocol());
    if (role == Role::Send) return;
    socket.bind(address);
    name_ = fmt::format("{}:{}", host, socket.local_endpoint().port());
  } catch (const asio::system_error& failure) {
    fail_at({name_}, "cannot {}: {}", role == Role::Send ? "open a socket" : "listen",
            cause_of(failure.code()));
  }
  // NOLINTNEXTLINE(bugprone-unused-return-value, cert-err33-c): a smaller buffer works too.
  socket.set_option(udp::socket::receive_buffer_size(kReceiveBufferBytes), error);
  buffer.resize(kLongestDatagram);
}

UdpSocket::~UdpSocket() = default;

void UdpSocket::send(std::string_view datagram) {
  asio::error_code error;
  connection_->socket.send_to(asio::buffer(datagram), connection_->address, 0, error);
  if (error) fail_at({name_}, "cannot send: {}", cause_of(error));
}

std::optional<std::string_view> UdpSocket::receive(double seconds) {
  Connection& own = *connection_;
  std::optional<std::string_view> datagram;
  own.socket.async_receive(asio::buffer(own.buffer), [&](const asio::error_code& error, std::size_t size) {
    if (!error) datagram = std::string_view(own.buffer).substr(0, size);
  });
  own.context.restart();
  own.context.run_for(std::chrono::milliseconds(static_cast<int>(1000 * seconds)));
  // The handler must have run before its variables go, whether with a datagram or as cancelled.
  if (!own.context.stopped()) own.socket.cancel();
  own.context.run();
  return datagram;
}

}  // namespace posebake
