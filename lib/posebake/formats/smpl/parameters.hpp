// SMPL's parameters, whatever a file calls them and however it shapes them.
#pragma once

#include <map>

#include "posebake/core/grid.hpp"
#include "posebake/core/math.hpp"
#include "posebake/core/notes.hpp"

namespace posebake {

struct NumberArray {
  std::vector<std::size_t> shape;
  std::vector<float> values;  ///< The last axis runs fastest.
};

/// By their keys in the file, with the keys of what holds them in front.
using NamedArrays = std::map<std::string, NumberArray>;

/// Which parameter a key names.
enum class SmplKey : std::uint8_t {
  Other,
  Frames,
  FullPose,
  Root,
  RootAboutOrigin,
  BodyPose,
  BothHands,
  LeftHand,
  RightHand,
  Translation,
  Scaling,
  Shape,
  Face,
};

SmplKey smpl_key(std::string_view key);

inline constexpr int kSmplBodyJoints = 22;
inline constexpr int kSmplHandJoints = 15;

/// Each grid has a row for each frame. A rotation that was not a number is NaN.
struct SmplParameters {
  Grid<Quat> body;                  ///< Against the parent, from the pelvis to the wrists.
  Grid<Quat> hands;                 ///< The left and then the right; empty where there are none.
  std::vector<Vec3> translation;    ///< Metres; empty where there is none.
  std::vector<double> frames;       ///< The number of each row in the video, rising.
  bool turns_about_origin = false;  ///< EasyMocap turns the whole model, and not its pelvis.
};

/// Whether an array of this shape can be the pose that `key` names.
bool is_smpl_pose(SmplKey key, const std::vector<std::size_t>& shape);

/// How many frames that pose has; 0 for any other array.
std::size_t pose_frames(SmplKey key, const NumberArray& array);

/// The arrays of each person, where a pose has an axis of people before that of frames.
std::vector<NamedArrays> split_people(NamedArrays arrays);

/// Throws unless there is a pose. Of two arrays for one parameter, it takes the one in world axes.
SmplParameters smpl_parameters(const NamedArrays& arrays, Notes& notes);

}  // namespace posebake
