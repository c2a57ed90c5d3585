// Parts of the body that the user does not want believed.
#pragma once

#include <string_view>

#include "posebake/core/notes.hpp"
#include "posebake/core/recording.hpp"

namespace posebake {

struct Distrust {
  std::vector<Point> points;
  std::vector<Bone> bones;  ///< Whose orientations go too.
  Span frames;              ///< Their numbers, as Timeline counts them.
};

/// `text` is a list of PART or PART@A:B, with commas between. Throws, naming the parts, on anything else.
std::vector<Distrust> parse_distrust(std::string_view text);

/// The frames that "A:B" picks, from 0 and with both ends included. An open end is kMaxFrames. `key` is for
/// the message.
Span parse_frame_range(std::string_view text, std::string_view key = "input.frames");

/// Marks those parts of every body as unseen.
void distrust(Recording& recording, std::string_view text, Notes& notes);

}  // namespace posebake
