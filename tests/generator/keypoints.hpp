// A motion as the trackers of 2D keypoints save it.
#pragma once

#include "generator/camera.hpp"

namespace posebake::generator {

/// The joints of a built-in layout as x and y in pixels and a score, with a row for each frame.
Grid<Vec3> keypoints(const Motion& motion, const std::string& layout, const VideoCamera& camera = {});

/// Each of these gives one person in one frame, without a line ending.
std::string openpose_person(std::span<const Vec3> joints);
std::string alphapose_person(std::span<const Vec3> joints, int frame);
std::string mmpose_person(std::span<const Vec3> joints);
std::string ultralytics_person(std::span<const Vec3> joints);
/// As shares of the camera's picture.
std::string yolo_person(std::span<const Vec3> joints, const VideoCamera& camera = {});

}  // namespace posebake::generator
