// Parts of the body that the user does not want believed.
#pragma once

#include <string_view>

#include "posebake/interpret/people.hpp"

namespace posebake {

struct Distrust {
  std::vector<Point> points;
  std::vector<Bone> bones;  ///< Whose orientations go too.
  Span frames;              ///< Their numbers, as Timeline counts them.
  std::string person;       ///< Empty for everyone.
};

/// `text` is a list of [PERSON:]PART[@A:B], with commas between. Throws, naming the parts, on anything else.
std::vector<Distrust> parse_distrust(std::string_view text);

/// The frames that "A:B" picks, from 0 and with both ends included. An open end is kMaxFrames. `key` is for
/// the message.
Span parse_frame_range(std::string_view text, std::string_view key = "input.frames");

/// The names of the parts, from the smallest to `all`.
std::vector<std::string> distrust_parts();

/// The smallest part that has this point. It is empty for a point of the trunk, which only `all` has.
std::string distrust_part_of(Point point);

/// Marks those parts as unseen, in an input of `frames` frames. Someone of whom nothing is left leaves the
/// cast.
void distrust(Cast& cast, std::string_view text, int frames, Notes& notes);

}  // namespace posebake
