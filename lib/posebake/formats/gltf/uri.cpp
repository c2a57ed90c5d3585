#include "posebake/formats/gltf/uri.hpp"

#include <array>
#include <charconv>
#include <cstdint>

#include "posebake/core/error.hpp"

namespace posebake {

std::string data_uri_bytes(std::string_view uri) {
  constexpr std::string_view kMark = ";base64,";
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t mark = uri.find(kMark);
  if (mark == std::string_view::npos) fail("a data URI is not in base64");
  std::array<std::size_t, 256> value_of{};
  for (std::size_t code = 0; code < value_of.size(); ++code)
    value_of[code] = kDigits.find(static_cast<char>(code));

  std::string bytes;
  std::size_t bits = 0;
  unsigned held = 0;
  for (const char digit : uri.substr(0, uri.find_last_not_of('=') + 1).substr(mark + kMark.size())) {
    const std::size_t value = value_of[static_cast<std::uint8_t>(digit)];
    if (value >= kDigits.size()) fail("a data URI is damaged after {} bytes", bytes.size());
    bits = bits << 6U | value;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

std::string uri_path(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    std::uint8_t code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], &uri[at + 2] + 1, code, 16).ptr > &uri[at + 2];
    path += is_escape ? static_cast<char>(code) : uri[at];
    if (is_escape) at += 2;
  }
  return path;
}

}  // namespace posebake
