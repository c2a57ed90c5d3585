#include "posebake/interpret/distrust.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/kinematics/bone_lengths.hpp"

namespace posebake {
namespace {

/// On the left. A limb leaves its hip or shoulder to the trunk.
struct Part {
  std::string_view name;
  std::string_view both;
  Point first;
  Point last;
  Bone first_bone;
  Bone last_bone;
};

constexpr std::array<Part, 3> kSidedParts{
    {{"hand", "hands", Point::LeftHand, Point::LeftPinky, Bone::LeftHand, Bone::LeftHand},
     {"leg", "legs", Point::LeftKnee, Point::LeftToe, Bone::LeftUpperLeg, Bone::LeftToes},
     {"arm", "arms", Point::LeftElbow, Point::LeftPinky, Bone::LeftUpperArm, Bone::LeftHand}}};

std::string sided_name(const Part& part, Side side) {
  return fmt::format("{}-{}", side == Side::Left ? "left" : "right", part.name);
}

template <class Enum>
void add_run(std::vector<Enum>& list, Side side, Enum first, Enum last) {
  for (int index = index_of(first); index <= index_of(last); ++index)
    list.push_back(on(side, static_cast<Enum>(index)));
}

Distrust part_named(const std::string& name) {
  Distrust found;
  if (name == "all") {
    for (int index = 0; index < kPointCount; ++index) found.points.push_back(static_cast<Point>(index));
    found.bones.assign(kAllBones.begin(), kAllBones.end());
  }
  for (const Side side : kSides) {
    if (name == "head") {
      add_run(found.points, side, Point::Head, Point::LeftEar);
      add_run(found.bones, side, Bone::Neck, Bone::Head);
    }
    for (const Part& part : kSidedParts) {
      if (name != part.both && name != sided_name(part, side)) continue;
      add_run(found.points, side, part.first, part.last);
      add_run(found.bones, side, part.first_bone, part.last_bone);
      if (part.last_bone == Bone::LeftHand)
        add_run(found.bones, side, Bone::LeftThumbProximal, Bone::LeftLittleDistal);
    }
  }
  if (found.points.empty())
    fail(
        "input.distrust has no part {}; use all, legs, arms, head, hands, or a side of one, such as left-arm",
        quote(name));
  return found;
}

void hide(Observations& person, const Distrust& part) {
  PointTracks& points = person.points;
  Channels<float>& weights = person.orientations.weight;
  const Span frames = points.timeline.frames(part.frames).within({0, points.frames()});
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    for (const Point point : part.points) {
      if (points.has(point)) points.confidence_at(frame, point) = 0;
    }
    for (const Bone bone : part.bones) {
      if (index_of(bone) < weights.count()) weights(frame, bone) = 0;
    }
  }
}

void drop_unseen(Cast& cast) {
  for (int index = size_of(cast.people) - 1; index >= 0; --index) {
    const PointTracks& points = cast.people[index].points;
    if (std::ranges::any_of(points.list(), [&](Point point) { return has_been_seen(points, point); }))
      continue;
    cast.people.erase(cast.people.begin() + index);
    cast.identities.erase(cast.identities.begin() + index);
  }
  if (cast.people.empty()) fail("--distrust leaves nobody in the frames to convert");
}

}  // namespace

Span parse_frame_range(std::string_view text, std::string_view key) {
  const std::vector<std::string_view> ends = split(text, ':');
  const auto frame = [&](std::string_view end, int open) {
    const std::optional<double> number = end.empty() ? open : parse_number(end);
    const bool in_range = number >= 0 && number <= 1e15;
    if (ends.size() != 2 || !in_range || *number != std::floor(*number))
      fail("{} must be A:B, A: or :B with whole numbers from 0, not {}", key, quote(text));
    return static_cast<int>(std::min<double>(*number, kMaxFrames - 1));
  };
  const Span range{frame(ends.front(), 0), frame(ends.back(), kMaxFrames) + 1};
  if (range.length() <= 0) fail("{} {} ends before it starts", key, quote(text));
  return range;
}

std::vector<Distrust> parse_distrust(std::string_view text) {
  std::vector<Distrust> all;
  for (const std::string_view item :
       trimmed(text).empty() ? std::vector<std::string_view>() : split(text, ',')) {
    const std::size_t at = item.find('@');
    const std::size_t colon = item.substr(0, at).rfind(':');
    const bool has_person = colon != std::string_view::npos;
    const std::string name = lowercase(trimmed(item.substr(0, at).substr(has_person ? colon + 1 : 0)));
    Distrust& one = all.emplace_back(part_named(name));
    if (has_person) one.person = trimmed(item.substr(0, colon));
    one.frames = parse_frame_range(at == std::string_view::npos ? ":" : trimmed(item.substr(at + 1)),
                                   "input.distrust's range");
    if (name == "all" && one.frames == Span{0, kMaxFrames})
      fail("input.distrust would leave nothing; give all a range, such as all@120:150");
  }
  return all;
}

std::vector<std::string> distrust_parts() {
  std::vector<std::string> names;
  for (const Part& part : kSidedParts)
    names.insert(names.end(),
                 {sided_name(part, Side::Left), sided_name(part, Side::Right), std::string(part.both)});
  names.insert(names.end(), {"head", "all"});
  return names;
}

std::string distrust_part_of(Point point) {
  for (const std::string& name : distrust_parts()) {
    if (name != "all" && std::ranges::count(part_named(name).points, point) > 0) return name;
  }
  return "";
}

void distrust(Cast& cast, std::string_view text, int frames, Notes& notes) {
  std::vector<Span> spans;
  for (const Distrust& part : parse_distrust(text)) {
    if (part.frames.begin >= frames)
      fail("--distrust starts at frame {}, and the last is {}", part.frames.begin, frames - 1);
    spans.push_back(part.frames.within({0, frames}));
    std::vector<std::string> others;
    for (std::size_t index = 0; index < cast.people.size(); ++index) {
      if (part.person.empty() || cast.identities[index].answers_to(part.person)) {
        hide(cast.people[index], part);
      } else {
        others.push_back(cast.identities[index].label);
      }
    }
    if (others.size() == cast.people.size())
      fail("has no person {} to distrust in the frames to convert; there is {}", quote(part.person),
           joined(others));
  }
  if (spans.empty()) return;
  drop_unseen(cast);
  spans = merged(std::move(spans));
  notes.push_back({"input", "distrusted", fmt::format("{} taken as unseen", printable(text)),
                   total_length(spans), spans});
}

}  // namespace posebake
