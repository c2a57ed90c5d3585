#include "posebake/formats/vmc/osc.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

namespace posebake {
namespace {

constexpr std::string_view kBundleTag("#bundle\0", 8);
constexpr int kMostNesting = 8;

void put_word(std::string& out, std::uint32_t word) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) out += static_cast<char>(word >> shift);
}

void put_text(std::string& out, std::string_view text) { out.append(text).append(4 - text.size() % 4, '\0'); }

/// Reads from the front. Once it has run out, `ok` is false and it gives zeros.
struct Cursor {
  std::string_view take(std::size_t count) {
    ok &= count <= bytes.size();
    const std::string_view taken = ok ? bytes.substr(0, count) : "";
    bytes.remove_prefix(ok ? count : bytes.size());
    return taken;
  }
  std::uint64_t word(std::size_t size = 4) {
    std::uint64_t value = 0;
    for (const char byte : take(size)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }
  std::string_view text() {
    const std::size_t length = std::min(bytes.find('\0'), bytes.size());
    return take(length / 4 * 4 + 4).substr(0, length);
  }

  std::string_view bytes;
  bool ok = true;
};

/// Returns the argument as liblo's oscdump prints it, but with all the digits of a number.
std::string take_argument(char type, Cursor& in, OscMessage& message) {
  const auto number = [&](auto value) {
    message.numbers.push_back(static_cast<float>(value));
    return fmt::format(" {}", value);
  };
  const auto hexadecimal = [&](std::size_t count) {
    std::string digits;
    for (const char byte : in.take(count)) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return digits;
  };
  switch (type) {
    case 'f':
      return number(std::bit_cast<float>(static_cast<std::uint32_t>(in.word())));
    case 'i':
      return number(static_cast<std::int32_t>(in.word()));
    case 'd':
      return number(std::bit_cast<double>(in.word(8)));
    case 'h':
      return fmt::format(" {}", static_cast<std::int64_t>(in.word(8)));
    case 's':
    case 'S': {
      const std::string_view text = in.text();
      if (message.text.empty()) message.text = text;
      return fmt::format(" \"{}\"", osc_escaped(text));
    }
    case 't':
      return ' ' + hexadecimal(8);
    case 'c':
    case 'r':
    case 'm':
      return ' ' + hexadecimal(4);
    case 'b': {
      const std::size_t size = in.word();
      return fmt::format(" [{}b {}]", size, hexadecimal((size + 3) / 4 * 4).substr(0, 2 * size));
    }
    default:
      return "";  // Its type is all that there is to it.
  }
}

bool parse_message(Cursor in, OscMessage& message) {
  message.address = in.text();
  if (!message.address.starts_with('/')) return false;
  const std::string_view types = in.bytes.empty() ? "," : in.text();
  if (!types.starts_with(',')) return false;
  message.types = types.substr(1);
  for (const char type : message.types) message.arguments += take_argument(type, in, message);
  return in.ok;
}

bool parse_element(std::string_view bytes, int depth, std::vector<OscMessage>& messages) {
  Cursor in{bytes};
  if (!bytes.starts_with(kBundleTag)) return parse_message(in, messages.emplace_back());
  in.take(16);
  while (!in.bytes.empty()) {
    if (depth == kMostNesting || !parse_element(in.take(in.word()), depth + 1, messages)) return false;
  }
  return in.ok;
}

}  // namespace

std::string osc_escaped(std::string_view text, std::string_view more) {
  std::string escaped;
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && more.find(c) == std::string_view::npos;
    escaped += is_plain ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

std::string osc_bundle(std::span<const OscMessage> messages) {
  std::string bundle(kBundleTag);
  put_word(bundle, 0);
  put_word(bundle, 1);
  std::string bytes;
  for (const OscMessage& message : messages) {
    bytes.clear();
    put_text(bytes, message.address);
    put_text(bytes, ',' + message.types);
    auto number = message.numbers.begin();
    for (const char type : message.types) {
      if (type == 's') put_text(bytes, message.text);
      if (type == 'i') put_word(bytes, static_cast<std::uint32_t>(*number++));
      if (type == 'f') put_word(bytes, std::bit_cast<std::uint32_t>(*number++));
    }
    put_word(bundle, static_cast<std::uint32_t>(bytes.size()));
    bundle += bytes;
  }
  return bundle;
}

bool parse_osc(std::string_view packet, std::vector<OscMessage>& messages) {
  const std::size_t before = messages.size();
  if (parse_element(packet, 0, messages)) return true;
  messages.resize(before);
  return false;
}

}  // namespace posebake
