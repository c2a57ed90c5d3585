#include "posebake/interpret/distrust.hpp"

#include "posebake/core/error.hpp"
#include "posebake/core/limits.hpp"
#include "posebake/core/text.hpp"
#include "posebake/interpret/time_grid.hpp"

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
    {{"leg", "legs", Point::LeftKnee, Point::LeftToe, Bone::LeftUpperLeg, Bone::LeftToes},
     {"arm", "arms", Point::LeftElbow, Point::LeftPinky, Bone::LeftUpperArm, Bone::LeftHand},
     {"hand", "hands", Point::LeftHand, Point::LeftPinky, Bone::LeftHand, Bone::LeftHand}}};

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
      if (name != part.both && name != fmt::format("{}-{}", side == Side::Left ? "left" : "right", part.name))
        continue;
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
    const std::string name = lowercase(trimmed(item.substr(0, at)));
    Distrust& one = all.emplace_back(part_named(name));
    one.frames = parse_frame_range(at == std::string_view::npos ? ":" : trimmed(item.substr(at + 1)),
                                   "input.distrust's range");
    if (name == "all" && one.frames == Span{0, kMaxFrames})
      fail("input.distrust would leave nothing; give all a range, such as all@120:150");
  }
  return all;
}

void distrust(Recording& recording, std::string_view text, Notes& notes) {
  std::vector<Span> frames;
  for (const Distrust& part : parse_distrust(text)) {
    const int count = grid_frames(recording);
    if (part.frames.begin >= count)
      fail("--distrust starts at frame {}, and the last is {}", part.frames.begin, count - 1);
    frames.push_back(part.frames.within({0, count}));
    for (Body& body : recording.bodies) {
      const Span rows = rows_of(body, recording, part.frames);
      for (int row = rows.begin; row < rows.end; ++row) {
        for (const Point point : part.points) {
          if (const int column = recording.column_of(point); column >= 0) body.confidence(row, column) = 0;
        }
        for (const Bone bone : part.bones) {
          if (index_of(bone) < body.orientations.weight.columns()) body.orientations.weight(row, bone) = 0;
        }
      }
    }
  }
  frames = merged(std::move(frames));
  if (!frames.empty())
    notes.push_back({"input", "distrusted", fmt::format("{} taken as unseen", printable(text)),
                     total_length(frames), frames});
}

}  // namespace posebake
