// The text that Ultralytics' YOLO-pose saves. A line has a class, a box, the keypoints as shares of the
// picture, and then perhaps the box's score and a track's id.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_yolo(std::string_view head);

/// In a folder each file is a frame. In one file each line is, unless the lines have ids.
Dump read_yolo(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
