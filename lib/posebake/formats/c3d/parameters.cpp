#include "posebake/formats/c3d/parameters.hpp"

#include "posebake/core/text.hpp"
#include "posebake/formats/io/input.hpp"

namespace posebake {
namespace {

int signed_byte(ByteReader& in) {
  const int byte = in.get<std::uint8_t>();
  return byte < 128 ? byte : byte - 256;
}

C3dParameter read_value(C3dNumbers in) {
  const int type = signed_byte(in);
  const std::string_view sizes = in.take(in.get<std::uint8_t>());
  // The product stops just past what the file can hold, so that it cannot overflow.
  std::uint64_t count = 1;
  for (const char size : sizes)
    count = std::min<std::uint64_t>(count * static_cast<std::uint8_t>(size), in.left() + 1);
  if (count > in.left()) fail("byte {}: a parameter is longer than the file's parameters", in.place());
  C3dParameter value;
  const std::size_t width = type == -1 && !sizes.empty() ? static_cast<std::uint8_t>(sizes[0]) : 1;
  for (auto left = static_cast<std::size_t>(count); left > 0; left -= width) {
    if (type == -1) {
      const std::string_view text = in.take(width);
      value.texts.emplace_back(trimmed(text.substr(0, text.find('\0'))));
    } else {
      value.numbers.push_back(type == 4 ? in.real()
                                        : static_cast<float>(type == 2 ? in.word() : in.get<std::uint8_t>()));
    }
  }
  return value;
}

}  // namespace

std::uint16_t C3dNumbers::word() {
  const unsigned bits = get<std::uint16_t>();
  return static_cast<std::uint16_t>(processor_ == C3dProcessor::Mips ? bits << 8U | bits >> 8U : bits);
}

float C3dNumbers::real() {
  if (processor_ == C3dProcessor::Intel) return get<float>();
  const std::uint32_t high = word();
  // DEC's exponent has another bias.
  return std::bit_cast<float>(high << 16U | word()) / (processor_ == C3dProcessor::Dec ? 4.0F : 1.0F);
}

C3dParameters read_c3d_parameters(C3dNumbers in) {
  std::map<int, std::string> groups;
  std::vector<std::tuple<int, std::string, C3dNumbers>> records;
  while (in.left() >= 2) {
    const int length = std::abs(signed_byte(in));
    const int group = signed_byte(in);
    if (length == 0 || group == 0) break;
    const std::string name = lowercase(in.take(length));
    const std::size_t to_next = in.word();
    if (group < 0) groups[-group] = name;
    if (group > 0) records.emplace_back(group, name, in);
    if (to_next < 2 || to_next - 2 > in.left()) break;
    in.skip(to_next - 2);
  }
  C3dParameters parameters;
  for (const auto& [group, name, value] : records) {
    if (groups[group] == "point" || groups[group] == "trial" || groups[group] == "rotation")
      parameters[groups[group] + ':' + name] = read_value(value);
  }
  return parameters;
}

}  // namespace posebake
