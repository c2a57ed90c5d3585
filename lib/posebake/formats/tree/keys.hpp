// What the keys of recorders, estimators and data sets mean, in any container.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace posebake {

// clang-format off
enum class TreeKey : std::uint8_t {
  Other,
  // Of a file.
  JointNames, ScoreNames, Fps, OtherRate, Width, Height, Frames, Repetitions, FlatHandMean, Scaling, Shape,
  // Of a frame or a body, each a single number or name.
  Time, Seconds, Milliseconds, Microseconds, FrameNumber, Picture, Id, TrackIndex, Category, Tracked, UnseenFor, Length,
  // Of a frame.
  Bodies,
  // Of a body. WorldJoints are preferred to Joints and FlatJoints, which beside them are in the picture.
  WorldJoints, Joints, FlatJoints, SpareJoints, Orientations, Confidences, Camera,
  Hands, WorldHands, LeftHand, RightHand, LeftWorldHand, RightWorldHand, FaceScores, FaceMesh,
  // Of SMPL. No key names the CameraPose: it is the pelvis's turn in the camera's axes, beside that in the world's.
  FullPose, Root, CameraPose, RootAboutOrigin, BodyPose, Translation, HandPoses, LeftHandPose, RightHandPose,
  JawPose, EyePoses, LeftEyePose, RightEyePose, Expression,
  // Of a joint.
  Name, Position, Orientation, Confidence, X, Y, Z, W, TurnX, TurnY, TurnZ, TurnW, Vector,
};
// clang-format on

/// Letter case and punctuation do not count, nor does what stands before a dot or a slash.
TreeKey tree_key(std::string_view key);

/// Whether the key holds one of these words, which are in small letters.
bool key_mentions(std::string_view key, std::initializer_list<std::string_view> words);

struct NumberedKey {
  enum class Of : std::uint8_t { Frame, Person, Either };
  double number;
  Of of;
};

/// For a key such as "12", "frame_12", "take/0012.jpg" or "person_2".
std::optional<NumberedKey> numbered_key(std::string_view key);

}  // namespace posebake
