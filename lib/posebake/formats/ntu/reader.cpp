#include "posebake/formats/ntu/reader.hpp"

#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/formats/io/lines.hpp"
#include "posebake/formats/table/cells.hpp"

namespace posebake {
namespace {

constexpr int kJointFields = 12;  // x y z, depth x y, colour x y, quaternion w x y z, state

bool is_count(std::string_view line) {
  line = trimmed(line);
  return !line.empty() && line.size() < 10 && std::ranges::all_of(line, is_digit);
}

class NtuParser {
 public:
  explicit NtuParser(Input& input) : lines(input) {}

  /// Each returns nothing, or false, at the end of the file.
  std::optional<int> count(const char* what, int most) {
    const auto line = lines.next();
    if (!line) return std::nullopt;
    if (!is_count(*line) || *parse_number(trimmed(*line)) > most)
      fail_at(lines.at(), "expected a count of {} up to {}, found {}", what, most, quote(*line));
    return static_cast<int>(*parse_number(trimmed(*line)));
  }

  bool read_body(std::string& id, Sighting& sighting) {
    const auto header = lines.next();
    if (!header) return false;
    id = cells_.split(*header).front();
    const auto joints = count("joints", kMaxBones);
    for (int joint = 0; joint < joints.value_or(0); ++joint) {
      const auto line = lines.next();
      if (!line) return false;
      const auto& fields = cells_.split(*line);
      if (size_of(fields) < kJointFields && !lines.was_ended()) return false;
      if (size_of(fields) != kJointFields)
        fail_at(lines.at(), "expected {} numbers for a joint, found {}", kJointFields, fields.size());
      const auto at = [&](int field) {
        return static_cast<float>(blaming(lines.at(), [&] { return cell_number(fields[field]); }));
      };
      sighting.position.emplace_back(at(0), at(1), at(2));
      sighting.orientation.emplace_back(at(7), at(8), at(9), at(10));
      sighting.confidence.push_back(at(11));
    }
    return joints.has_value();
  }

  bool read_frame(Dump& dump) {
    const auto bodies = count("bodies", kMaxBodiesInFrame);
    if (!bodies) return false;
    std::vector<std::pair<std::string, Sighting>> seen(*bodies);
    for (auto& [id, sighting] : seen) {
      if (!read_body(id, sighting)) return false;
    }
    blaming(lines.at(), [&] {
      dump.begin_frame();
      for (const auto& body : seen) dump.add(body.first, body.second);
    });
    return true;
  }

  Lines lines;

 private:
  Cells cells_{' '};
};

}  // namespace

bool is_ntu(std::string_view head) {
  const auto lines = first_lines(head, 3);
  return lines.size() == 3 && is_count(lines[0]) && is_count(lines[1]) &&
         (is_count(lines[2]) || Cells(' ').split(lines[2]).size() == 10);
}

Dump read_ntu(Input& input, const ReadOptions& /*options*/, Notes& notes) {
  Dump dump;
  dump.layout = "kinect-v2";
  dump.space = {Axis::PosY, Axis::NegZ, Handedness::Right, 1};
  dump.fps = 30;
  NtuParser parser(input);
  const int promised = parser.count("frames", kMaxFrames).value_or(0);
  while (parser.read_frame(dump)) continue;
  if (dump.times.empty()) fail_at(parser.lines.at(), "is truncated: it ends within its first frame");
  if (size_of(dump.times) < promised) {
    notes.push_back(warning(
        "read", "cut_short",
        fmt::format("the file is cut short: it holds {} of its {} frames", dump.times.size(), promised)));
  }
  return dump;
}

}  // namespace posebake
