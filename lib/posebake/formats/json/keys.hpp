// What the keys of recorders' and estimators' JSON mean.
#pragma once

#include <cstdint>
#include <string_view>

namespace posebake {

// clang-format off
enum class JsonKey : std::uint8_t {
  Other,
  // Of a file.
  JointNames, Fps, Width, Height,
  // Of a frame.
  Bodies, ZedBodies, Time, Milliseconds, Microseconds, FrameNumber, Picture,
  // Of a body. WorldJoints are preferred to Joints, which beside them are in the picture.
  Id, TrackIndex, Category, Tracked, Skeleton, WorldJoints, Joints, Orientations, Hands, LeftHand, RightHand, WorldHands, LeftWorldHand, RightWorldHand,
  Confidences,
  // Of a joint.
  Name, Position, Orientation, Confidence, X, Y, Z, W, TurnX, TurnY, TurnZ, TurnW, Vector,
};
// clang-format on

/// Letter case and underscores do not count.
JsonKey json_key(std::string_view key);

}  // namespace posebake
