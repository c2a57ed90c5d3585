#include "posebake/formats/vmc/reader.hpp"

#include <charconv>

#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/rigs/avatar.hpp"
#include "posebake/formats/table/cells.hpp"
#include "posebake/formats/vmc/listener.hpp"
#include "posebake/formats/vmc/messages.hpp"

namespace posebake {
namespace {

/// "SSSSSSSS.FFFFFFFF": seconds and a 32-bit fraction, in hexadecimal.
std::optional<double> seconds_of(std::string_view tag) {
  if (tag.size() != 17 || tag[8] != '.') return std::nullopt;
  std::array<std::uint32_t, 2> parts{};
  for (const std::size_t part : {0, 1}) {
    const char* start = tag.data() + 9 * part;
    if (std::from_chars(start, start + 8, parts[part], 16).ptr != start + 8) return std::nullopt;
  }
  return parts[0] + parts[1] / 4294967296.0;
}

/// `words` are the time tag, the address, the types and the arguments.
std::optional<OscMessage> message_of(const std::vector<std::string_view>& words) {
  OscMessage message{std::string(words[1]), std::string(words.size() > 2 ? words[2] : "")};
  // Other messages can hold any text, which a replay does not mark off from the next argument.
  if (message.address != kVmcBone && message.address != kVmcRoot && message.address != kVmcTime)
    return message;
  for (std::size_t at = 0; at < message.types.size(); ++at) {
    const char type = message.types[at];
    if (type != 's' && type != 'f' && type != 'i' && type != 'd') break;
    if (3 + at >= words.size()) return std::nullopt;
    if (type == 's') {
      if (message.text.empty()) message.text = words[3 + at];
    } else if (const auto number = parse_cell(words[3 + at])) {
      message.numbers.push_back(static_cast<float>(*number));
    } else {
      return std::nullopt;
    }
  }
  return message;
}

/// An expression's name may hold any character, so it reaches from the line's first quote to its last.
std::optional<OscMessage> weight_in_line(std::string_view line) {
  const std::size_t first = line.find('"');
  const std::size_t last = line.rfind('"');
  const std::optional<double> weight =
      first == last ? std::nullopt : parse_cell(trimmed(line.substr(last + 1)));
  if (!weight) return std::nullopt;
  return OscMessage{std::string(kVmcWeight),
                    "sf",
                    std::string(line.substr(first + 1, last - first - 1)),
                    {static_cast<float>(*weight)}};
}

VmcListener heard_replay(Input& input) {
  VmcListener listener;
  Lines lines(input);
  Cells cells(' ');
  while (const auto line = lines.next()) {
    const auto& words = cells.split(*line);
    const std::optional<double> arrival = words.size() >= 2 ? seconds_of(words[0]) : std::nullopt;
    if (!arrival && lines.was_ended())
      fail_at(lines.at(), "expected a time tag and an address, found {}", quote(*line));
    const bool is_weight = arrival && words[1] == kVmcWeight;
    if (const auto message = is_weight ? weight_in_line(*line) : arrival ? message_of(words) : std::nullopt) {
      listener.hear(*message, *arrival);
    } else {
      listener.count_malformed();
    }
  }
  return listener;
}

}  // namespace

bool is_vmc(std::string_view head) {
  const auto lines = first_lines(head, 1);
  return !lines.empty() && seconds_of(lines[0].substr(0, 17)) && lines[0].substr(17).starts_with(" /");
}

Face read_vmc_face(Input& input, Notes& notes) { return heard_replay(input).finish_face(notes); }

MotionFile read_vmc(Input& input, const ReadOptions& options, Notes& notes) {
  const std::optional<Rig> sender = load_avatar(options.avatar, options.bone_map);
  VmcListener listener = heard_replay(input);
  std::vector<Bone> lacking(kAllBones.begin(), kAllBones.end());
  std::erase_if(lacking, [&](Bone bone) { return listener.has_heard(bone); });
  return {listener.finish(sender ? &*sender : nullptr, notes), kUnitySpace, lacking};
}

}  // namespace posebake
