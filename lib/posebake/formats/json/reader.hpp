// Bodies in JSON: Azure Kinect's offline_processor, pyKinectAzure, Kinectron, the Kinect v2 SDK's Body,
// MMPose, MediaPipe, OpenPose, AlphaPose, Ultralytics, and whatever else uses the keys of keys.cpp.
#pragma once

#include "posebake/formats/io/input.hpp"
#include "posebake/formats/joints/dump.hpp"

namespace posebake {

bool is_json(std::string_view head);
bool json_is_cut_short(Input& input);

Dump read_json(Input& input, const ReadOptions& options, Notes& notes);

}  // namespace posebake
