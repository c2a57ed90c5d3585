#include "posebake/formats/vmc/osc.hpp"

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

bool parse_message(Cursor in, OscMessage& message) {
  message.address = in.text();
  if (!message.address.starts_with('/')) return false;
  const std::string_view types = in.bytes.empty() ? "," : in.text();
  if (!types.starts_with(',')) return false;
  message.types = types.substr(1);
  for (const char type : message.types) {
    if (type == 'f') message.numbers.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(in.word())));
    if (type == 'i') message.numbers.push_back(static_cast<float>(static_cast<std::int32_t>(in.word())));
    if (type == 'd') message.numbers.push_back(static_cast<float>(std::bit_cast<double>(in.word(8))));
    if (type == 's' || type == 'S') {
      const std::string_view text = in.text();
      if (message.text.empty()) message.text = text;
    }
    if (type == 'h' || type == 't') in.take(8);
    if (type == 'c' || type == 'r' || type == 'm') in.take(4);
    if (type == 'b') in.take((in.word() + 3) / 4 * 4);
  }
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
