// Open Sound Control 1.0 packets.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace posebake {

/// A message as far as VMC needs it: its first text, and all its numbers.
struct OscMessage {
  std::string address;
  std::string types;  ///< Without the comma.
  std::string text;
  std::vector<float> numbers;
  std::string arguments;  ///< Of one that was parsed from a packet: all of them, as a replay has them.
};

/// `text` for a line of a replay. Control characters and those of `more` are written as \x0A is.
std::string osc_escaped(std::string_view text, std::string_view more = "");

/// A bundle to be delivered at once. The messages' types are s, i and f.
std::string osc_bundle(std::span<const OscMessage> messages);

/// Appends the messages of a bare message or a bundle. For a malformed packet it appends none, and returns
/// false.
bool parse_osc(std::string_view packet, std::vector<OscMessage>& messages);

}  // namespace posebake
